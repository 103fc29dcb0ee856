// The report of `improve`: the matrix of changes, each attempt's fate, and the patch.

import { count, listSome, percent } from "../../core/basics/text.js";
import { criterionLabel, findByKey, type Improvement, type Shift } from "../../core/gate/improvement.js";
import type { Result } from "../../core/result.js";
import { type TableCell, tableLines } from "../columns.js";
import { type Colour, type Paint, painter, printable } from "../terminal.js";

const MARKS: Record<Shift, { sign: string; colour?: Colour }> = {
  better: { sign: " +", colour: "green" },
  worse: { sign: " -", colour: "red" },
  same: { sign: "" },
  unevaluable: { sign: "", colour: "yellow" },
};

function figureOf({ kind, status, score, findings = [] }: Result): string {
  if (status === "unevaluable") return status;
  if (score !== undefined) return percent(score);
  return kind !== "exact" && findings.length > 0 ? count(findings.length, "finding") : status;
}

function matrix({ criterion, original, attempts }: Improvement, paint: Paint): string[] {
  const scored = attempts.flatMap(({ results }, index) =>
    results ? [{ results, title: `Attempt ${index + 1}` }] : [],
  );
  const head = ["  Criterion", "Original", ...scored.map(({ title }) => title)];
  const rows = original.map((before): TableCell[] => [
    `${criterion && findByKey([before], criterion) ? ">" : " "} ${printable(criterionLabel(criterion ?? original[0], before))}`,
    figureOf(before),
    ...scored.map(({ results }) => {
      const now = findByKey(results, before);
      const { sign, colour } = MARKS[now?.shift ?? "unevaluable"];
      return { text: now ? figureOf(now) + sign : "gone", colour };
    }),
  ]);
  return tableLines([head.map((text) => ({ text, colour: "dim" })), ...rows], { paint });
}

function patchLines(patch: string, paint: Paint): string[] {
  return patch
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => printable(line.replaceAll("\t", "  ")))
    .map((line) => (line.startsWith("+") ? paint("green", line) : line.startsWith("-") ? paint("red", line) : line));
}

/** `next` is what to type next. */
export function formatImprovement(report: Improvement, next: readonly string[], colour?: boolean): string {
  const paint = painter(colour);
  const fates = report.attempts.flatMap(({ outcome, message, leftOut }, index) => [
    printable(`Attempt ${index + 1}, ${outcome}: ${message}`),
    ...(leftOut ? [`  ${printable(`New files were left out: ${listSome(leftOut)}`)}`] : []),
  ]);
  const parts = [
    matrix(report, paint),
    fates,
    report.patch === undefined ? [] : patchLines(report.patch, paint),
    [...report.notes.map(printable), paint("bold", printable(report.message)), ...next.map(printable)],
  ];
  return `${parts.flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n")}\n`;
}
