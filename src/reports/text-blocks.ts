// What the reports of `audit`, `calibrate` and `score` share.
import { percent } from "../core/basics/text.js";
import { type Paint, printable } from "./terminal.js";

export type Block = [title: string, lines: readonly string[]];

/** The text of each block that has any lines, under its title. */
export const titled = (paint: Paint, blocks: readonly Block[]): string[] =>
  blocks.flatMap(([title, lines]) =>
    lines.length === 0 ? [] : [paint("bold", printable(title)), ...lines].join("\n"),
  );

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
