// A case's old and new output, side by side.
import type { ShownOutput, ShownText } from "../../core/attachment.js";
import { align, type Run } from "../outputs/align.js";
import { piecesOf } from "../outputs/differences.js";
import { viewName } from "../outputs/excerpts.js";
import type { Panel } from "./cards.js";
import { type Content, counted, html, type Markup } from "./markup.js";

const CONTEXT = 6;
const MOST_ROWS = 1000;
const LONGEST_WORD_DIFF = 20_000;

/** A carriage return is shown only where it may be the difference. */
const joined = (lines: readonly string[]): string => lines.join("\n").replace(/\r(?=\n|$)/g, "");

function markWords(before: string, after: string): [Content, Content] {
  if (before.length + after.length > LONGEST_WORD_DIFF) return [before, after];
  const { runs, rough } = align(piecesOf(before), piecesOf(after));
  const shared = runs.reduce((sum, run) => sum + (run.same ? run.before.join("").trim().length : 0), 0);
  // In lines that have little in common, the marks would only be noise.
  if (rough || shared * 3 <= Math.min(before.length, after.length)) return [before, after];
  const side = (name: "before" | "after"): Content =>
    runs.map((run) =>
      run.same ? run[name].join("") : run[name].length > 0 && html`<mark>${run[name].join("")}</mark>`,
    );
  return [side("before"), side("after")];
}

function changedRow(before: string | undefined, after: string | undefined): Markup {
  const [left, right] = before !== undefined && after !== undefined ? markWords(before, after) : [before, after];
  const none = html`<span class="none"></span>`;
  return html`<div class="pair">${left === undefined ? none : html`<del>${left}</del>`}${right === undefined ? none : html`<ins>${right}</ins>`}</div>`;
}

function sameRow(lines: readonly string[]): Markup {
  const text = joined(lines);
  return html`<div class="pair same"><span>${text}</span><span aria-hidden="true">${text}</span></div>`;
}

function sameRows(lines: readonly string[]): Content {
  if (lines.length <= CONTEXT * 3) return sameRow(lines);
  const inner = lines.slice(CONTEXT, -CONTEXT);
  return [
    sameRow(lines.slice(0, CONTEXT)),
    html`<details class="fold"><summary>${counted(inner.length, "unchanged line")}</summary><pre>\n${joined(inner)}</pre></details>`,
    sameRow(lines.slice(-CONTEXT)),
  ];
}

const heightOf = ({ before, after }: Run): number => Math.max(before.length, after.length);

/** Past `MOST_ROWS` the rest is two blocks of text, which costs a browser little. */
function rowsOf(runs: readonly Run[]): Content[] {
  const rows: Content[] = [];
  const rest: Run[] = [];
  for (const run of runs) {
    if (rest.length > 0) rest.push(run);
    else if (run.same) rows.push(sameRows(run.before));
    else {
      const fits = Math.max(0, Math.min(heightOf(run), MOST_ROWS - rows.length));
      for (let at = 0; at < fits; at++) rows.push(changedRow(run.before[at], run.after[at]));
      if (fits < heightOf(run))
        rest.push({ same: false, before: run.before.slice(fits), after: run.after.slice(fits) });
    }
  }
  if (rest.length === 0) return rows;
  const [before, after] = [joined(rest.flatMap((run) => run.before)), joined(rest.flatMap((run) => run.after))];
  return [
    rows,
    html`<details class="fold"><summary>The rest differs too, and is not marked</summary><div class="pair"><span>${before}</span><span>${after}</span></div></details>`,
  ];
}

function whole(title: string, note: string, text: string): Panel {
  const body = text === "" ? html`<p class="aside">The output is empty.</p>` : html`<pre>\n${joined([text])}</pre>`;
  return { title, note, body };
}

function textPanel({ before, after }: ShownText, since: string | undefined): Panel | undefined {
  if (after === undefined) return before === undefined ? undefined : whole("Old output", "there is no new one", before);
  if (before === undefined) return whole("Output", "no earlier one is known", after);
  if (before === after) return whole("Output", "unchanged", after);
  const { runs, rough } = align(before.split("\n"), after.split("\n"));
  const changed = runs.reduce((sum, run) => sum + (run.same ? 0 : heightOf(run)), 0);
  return {
    title: "Old and new output",
    note: `${counted(changed, "differing line")}${since === undefined ? "" : ` since ${since}`}${rough ? ", compared by position" : ""}`,
    body: html`<div class="outputs"><div class="pair heads"><b>− Old</b><b>+ New</b></div>${rowsOf(runs)}</div>`,
  };
}

const caption = (text: string): Markup => html`<p class="caption">${text}</p>`;

/** Gives a case's input, then what each troubled assertion read where that is less or another trial, then its output. */
export function outputPanel(output: ShownOutput): Panel | undefined {
  const { input, since, parts = [] } = output;
  const panel = textPanel(output, since);
  if (!panel || (input === undefined && output.trial === undefined && parts.length === 0)) return panel;
  const views = new Map([...parts, output].map((view) => [viewName(view), view]));
  const body = [
    input !== undefined && [caption("input"), html`<pre>\n${joined([input])}</pre>`],
    [...views].map(([name, view]) => [caption(name), (view === output ? panel : textPanel(view, since))?.body]),
  ];
  return { ...panel, body: html`<div class="views">${body}</div>` };
}
