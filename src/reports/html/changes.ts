// The rows that are in the page itself, so that they can be read with scripts off.

import { groupBy } from "../../core/basics/text.js";
import { caseKeyText } from "../../core/result.js";
import {
  caseTitle,
  foldDeletedFiles,
  inSections,
  messagesOf,
  type Row,
  type Section,
  sectionOf,
  stateOf,
} from "../rows.js";
import { type SharedCause, splitSharedCauses } from "../shared-causes.js";
import { card, MARKS } from "./cards.js";
import type { Evidence } from "./evidence.js";
import { type Content, counted, figure, html } from "./markup.js";
import type { Part, View } from "./view.js";

const QUIET: readonly Section[] = ["inherited", "known", "advisory", "caveats", "passed"];
const MOST_CASES = 20;
const MOST_ROWS = 200;
const OPEN_OUTPUTS = 5;

export function isPressing(row: Row): boolean {
  const { result, change } = row;
  const isNews = change !== undefined && change.change !== "known" && change.change !== "moved";
  const isWorse = result?.status === "fail" || (change?.change === "regressed" && result?.status === "pass");
  return !QUIET.includes(sectionOf(row)) || (isNews && isWorse);
}

/** A browser lays out only the blocks of text that are in view, so no list of changes is cut short. */
function overflow(rows: readonly Row[]): Content {
  if (rows.length === 0) return undefined;
  if (!rows.some(isPressing)) return html`<p class="aside">And ${figure(rows.length)} more.</p>`;
  const lines = rows.map((row) =>
    [caseTitle(row), row.assertion, stateOf(row), ...messagesOf(row)].join(" · ").replace(/\s+/g, " "),
  );
  const blocks = Array.from(
    { length: Math.ceil(lines.length / MOST_ROWS) },
    (_, at) => html`<pre>${lines.slice(at * MOST_ROWS, (at + 1) * MOST_ROWS).join("\n")}</pre>`,
  );
  return html`<details class="panel rest"><summary><b>${figure(rows.length)} more, as text</b></summary><div>${blocks}</div></details>`;
}

const causeCard = ({ rows: [row], line, names }: SharedCause): Content =>
  html`<article><h4><bdi class="suite">${row.suite}</bdi></h4><ul class="rows"><li><div class="head unevaluable"><i aria-hidden="true">${MARKS.unevaluable}</i><span>${line}</span> <span class="state">${row.result?.cause}</span></div><p>${names}</p></li></ul></article>`;

export function sectionsOf(rows: readonly Row[], evidence: Evidence): Content {
  return inSections(rows).map(({ section, title, rows: all }) => {
    const { shared, rest: own } = splitSharedCauses(all);
    const cases = [...groupBy(own.slice(0, MOST_ROWS), caseKeyText).values()].slice(0, MOST_CASES);
    const cards = cases.map((some, at) => {
      const first = some[0] as Row;
      return card(some, evidence.fileOf(first), evidence.panelsOf(first, at < OPEN_OUTPUTS));
    });
    const rest = own.slice(cases.flat().length);
    const link = html`<a class="scripted" hidden href="#results" data-filter="section=${section}">Filter the results by this</a>`;
    return html`<div class="group" data-section="${section}"><div class="title"><h3>${title} <span class="count">${figure(all.length)}</span></h3>${rest.length + shared.length > 0 && link}</div>${shared.map(causeCard)}${cards}${overflow(rest)}</div>`;
  });
}

export function changes({ rows, evidence }: View): Part {
  const pressing = foldDeletedFiles(rows.filter(isPressing));
  const added = rows.filter((row) => row.change?.change === "added" && !row.change.accepted && !isPressing(row)).length;
  const body = [
    pressing.length === 0 && html`<p class="empty">No change needs attention.</p>`,
    sectionsOf(pressing, evidence),
    added > 0 && html`<p class="aside">Not in the baseline yet: ${counted(added, "other assertion")}.</p>`,
  ];
  return { id: "what-changed", title: "Changes", body: html`${body}` };
}
