// Excerpts and differences as a terminal shows them.
import type { ShownOutput } from "../../core/attachment.js";
import { count } from "../../core/basics/text.js";
import { caseTitle } from "../rows.js";
import { type Paint, printable } from "../terminal.js";
import { changedOutputLines } from "./excerpts.js";

const MOST_CASES = 3;

export const paintedLines = (lines: readonly string[], paint: Paint): string[] =>
  lines.map((line) => {
    const colour = line.startsWith("- ") ? "red" : line.startsWith("+ ") ? "green" : undefined;
    return `      ${colour ? paint(colour, printable(line)) : printable(line)}`;
  });

/** Gives the differences of the first few outputs, or of all. `howToSeeAll` is the flag or command that shows the rest. */
export function changedOutputsText(
  outputs: readonly ShownOutput[],
  { paint, verbose, howToSeeAll }: { paint: Paint; verbose: boolean; howToSeeAll: string },
): string[] {
  const shown = verbose ? outputs : outputs.slice(0, MOST_CASES);
  const rest = outputs.length - shown.length;
  return [
    ...shown.flatMap((output) => [
      `  ${paint("bold", printable(caseTitle(output)))}`,
      ...paintedLines(changedOutputLines(output, verbose), paint),
    ]),
    ...(rest > 0 ? [`  and ${count(rest, "more case")} (${howToSeeAll} shows them)`] : []),
  ];
}
