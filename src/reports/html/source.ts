// A pair's source, with its findings under their lines and the lines that no test ran.
import type { Attachments } from "../../core/attachment.js";
import { groupBy, normalizeLineEnds } from "../../core/basics/text.js";
import { findingText, type Row } from "../rows.js";
import { findingDiff, type Panel } from "./cards.js";
import { counted, html, type Markup } from "./markup.js";

export type Source = NonNullable<Attachments["sources"]>[number];

export function sourcePanel({ file, text, uncovered }: Source, rows: readonly Row[]): Panel {
  const lines = normalizeLineEnds(text).replace(/\n$/, "").split("\n");
  const found = rows.flatMap(({ assertion, result, change, weakening }) => {
    const fresh = new Set(
      [...(change?.findings ?? []), ...(change?.changedCode?.findings ?? []), ...(weakening?.findings ?? [])].map(
        ({ id }) => id,
      ),
    );
    // An uncovered line has its own mark, and needs no note under it.
    const all = assertion === "coverage(lines)" ? [] : (result?.findings ?? []);
    const here = all.filter((finding) => finding.file === file);
    const isMutant = assertion === "mutation-score";
    return here.map((finding) => ({ finding, isMutant, assertion, isNew: fresh.has(finding.id) }));
  });
  const byLine = groupBy(found, ({ finding: { line = 0 } }) => (lines[line - 1] === undefined ? "" : String(line)));
  const notes = (line: string): Markup[] | undefined =>
    byLine.get(line)?.map(({ finding, isMutant, assertion, isNew }) => {
      const label = html`<b>${isMutant ? "▲ Mutant" : `● ${assertion}`}</b>${isNew && html` <span class="tag">new</span>`}`;
      return html`<div class="note">${label} ${findingText(finding)}${findingDiff(finding)}</div>`;
    });
  const notRun = new Set(uncovered);
  const items = lines.map((line, index) => {
    const [under, isCold] = [notes(String(index + 1)), notRun.has(index + 1)];
    if (!under && !isCold) return html`<li>${line}</li>`;
    return html`<li class="${isCold ? "cold" : "noted"}">${isCold && html`<span class="tag">not run</span>`}${line}${under}</li>`;
  });
  const mutants = found.filter(({ isMutant }) => isMutant).length;
  const counts = [
    mutants > 0 && counted(mutants, "surviving mutant"),
    found.length > mutants && counted(found.length - mutants, "finding"),
    notRun.size > 0 && `${counted(notRun.size, "line")} not run`,
  ];
  // With a stale recording there are no marks either, which must not read as a clean file.
  const isPartial = rows.some(({ kind, result }) => kind === "exact" && result?.status === "unevaluable");
  return {
    title: "Source",
    note: [...counts, isPartial && "not everything was measured"].filter(Boolean).join(", ") || "nothing marked",
    body: html`<div class="source">${notes("")}<ol>${items}</ol></div>`,
  };
}
