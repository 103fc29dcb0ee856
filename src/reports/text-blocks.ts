// What the reports of `audit`, `calibrate` and `score` share.
import { percent } from "../core/basics/text.js";
import { type Paint, printable } from "./terminal.js";

/** One block of text, or none where there are no lines. */
export const titled = (paint: Paint, title: string, lines: readonly string[]): string[] =>
  lines.length === 0 ? [] : [[paint("bold", printable(title)), ...lines].join("\n")];

export const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${printable(line)}`);

/** The verdict on a share of damage that was noticed. */
export function noticedLine(
  sentence: string,
  { score, min, exitCode }: { score: number; min: number | undefined; exitCode: number },
  isIncomplete: boolean,
): string {
  const word = isIncomplete ? "INCOMPLETE" : score >= 0.9 ? "STRONG" : score >= 0.6 ? "FAIR" : "WEAK";
  const limit = min === undefined ? "" : `, minimum ${percent(min)}`;
  return `${word}: ${sentence} (${percent(score)}${limit}; exit ${exitCode})`;
}
