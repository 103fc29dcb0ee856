// Shows the steps of a review, and asks about each.

import { count, groupBy } from "../../core/basics/text.js";
import { caseKeyText } from "../../core/result.js";
import type { Step } from "../../features/review/steps.js";
import { formatRow } from "../../reports/pretty.js";
import { remarkText, testLine, withVariant } from "../../reports/remarks.js";
import { isSnapshotChange, stateOf } from "../../reports/rows.js";
import { painter, printable } from "../../reports/terminal.js";

export interface Dialogue {
  print(text: string): void;
  /** The next key. The end of the input and Ctrl-C read as `q`. */
  key(): Promise<string>;
  colour: boolean;
  verbose: boolean;
}

const HELP = [
  "a  accept this change, and write it to the baseline now",
  "s  skip it",
  "c  accept it and the rest of this case",
  "v  show all of it",
  "q  quit, and keep what was accepted",
];

const ANSWERS = new Map<string, "accept" | "skip" | "case" | "quit">([
  ["a", "accept"],
  ["s", "skip"],
  ["c", "case"],
  ["q", "quit"],
]);

function inBrief({ sort, rows }: Step): string {
  if (sort === "passes") return count(rows.length, "new passing assertion");
  if (rows.length > 1) return `${count(rows.length, "assertion")}  ${stateOf(rows[0])}`;
  return `${printable(withVariant(rows[0].assertion, rows[0]))}  ${stateOf(rows[0])}`;
}

function recordingLines({ rows, test, steady = [] }: Step, colour: boolean, verbose: boolean): string[] {
  const title = `${withVariant(rows[0].suite, rows[0])}: a new recording, which is accepted whole or not at all`;
  return [
    `  ${painter(colour)("bold", printable(title))}`,
    ...(verbose
      ? linesOf({ sort: "change", rows }, colour, true)
      : rows.map((row) => `    ${printable(`${row.case}: ${row.assertion}`)}  ${stateOf(row)}`)),
    ...(steady.length > 0 ? [`    and ${count(steady.length, "result")} with the same verdict as before`] : []),
    ...(test ? [`  ${printable(remarkText(testLine(test)))}`] : []),
  ];
}

function linesOf(step: Step, colour: boolean, verbose: boolean): string[] {
  const { sort, rows, caseKey } = step;
  const paint = painter(colour);
  if (sort === "recording") return recordingLines(step, colour, verbose);
  if (sort === "change" || (sort === "passes" && verbose))
    return rows.flatMap((row, at) => {
      const hasTitleAlready = at > 0 && caseKeyText(rows[at - 1] ?? row) === caseKeyText(row);
      return formatRow(row, { colour, verbose }).slice(hasTitleAlready ? 1 : 0);
    });
  const passes = `${paint("green", "✓")} ${inBrief(step)}`;
  if (caseKey === undefined) {
    const suites = [...groupBy(rows, (row) => row.suite)].map(
      ([suite, some]) =>
        `    ${printable(suite)}: ${some.length} in ${count(new Set(some.map((row) => row.case)).size, "case")}`,
    );
    return [`  ${passes}`, ...suites];
  }
  const [{ suite, case: id, change }] = rows;
  return [
    `  ${paint("bold", printable(`${suite} › ${id}`))}`,
    `    moved from ${printable(change.movedFrom ?? "")}`,
    ...(sort === "passes" ? [`    ${passes}`] : []),
  ];
}

/** Calls `accept` for each step that the user takes, before it shows the next. */
export async function stepThrough(
  steps: readonly Step[],
  dialogue: Dialogue,
  accept: (step: Step) => void,
): Promise<void> {
  const { print, colour, verbose } = dialogue;
  const paint = painter(colour);
  const show = (lines: readonly string[]): void => print(`${lines.join("\n")}\n`);
  const cases = groupBy(steps, ({ caseKey = "" }) => caseKey);

  async function ask(step: Step, place: string, hasRest: boolean): Promise<string> {
    const choices = ["a accept", "s skip", ...(hasRest ? ["c rest of case"] : []), "q quit", "? help"];
    for (;;) {
      print(`${paint("bold", place)} ${choices.join(", ")}: `);
      const key = await dialogue.key();
      const answer = ANSWERS.get(key);
      print(`${answer ?? ""}\n`);
      if (answer) return answer;
      show(key === "v" ? linesOf(step, colour, true) : HELP.map((line) => `  ${line}`));
    }
  }

  let answer = "";
  for (const [at, step] of steps.entries()) {
    const ofCase = cases.get(step.caseKey ?? "") as Step[];
    const [isFirst, hasRest] = [step === ofCase[0], step !== ofCase.at(-1)];
    const place = `[${at + 1}/${steps.length}]`;
    show(["", ...linesOf(step, colour, verbose)]);
    // `c` must not take anything that the user has not seen.
    if (isFirst && hasRest)
      show(["    The rest of this case:", ...ofCase.slice(1).map((each) => `      ${inBrief(each)}`)]);
    // The list above does not show a snapshot's difference, so that is always asked about.
    if (answer === "case" && !isFirst && !step.rows.some(isSnapshotChange))
      show([`${paint("bold", place)} accepted with its case`]);
    else answer = await ask(step, place, hasRest);
    if (answer === "quit") return;
    if (answer !== "skip") accept(step);
  }
}
