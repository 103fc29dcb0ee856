// The lines that show a case's input and output under its results, for every format that is text.
import type { ShownOutput, ShownPart } from "../../core/attachment.js";
import { count, shorten } from "../../core/basics/text.js";
import { caseKeyText } from "../../core/result.js";
import { isSnapshotChange, type Row } from "../rows.js";
import { differenceLines, literal, spelledOut, valueIn } from "./differences.js";

const LONGEST_EXCERPT = 160;
const MOST_DIFFERENCES = 3;

/** A case's whole output, or what one assertion read of it. */
type View = Omit<ShownPart, "assertion">;

export const viewName = ({ at, trial }: View): string =>
  `output${at === undefined ? "" : ` at ${at}`}${trial === undefined ? "" : ` of trial ${trial}`}`;

function excerpt(name: string, text: string, isWhole: boolean): string[] {
  const lines = text.split("\n");
  if (isWhole && lines.length > 1) return [`${name}:`, ...lines.map((line) => `  ${spelledOut(line)}`)];
  const line = literal(valueIn(text));
  return [`${name}: ${isWhole ? line : shorten(line, LONGEST_EXCERPT)}`];
}

/** Gives the differences of a view from its earlier text, if it has any. */
function changeLines({ before, after }: View, isWhole: boolean): string[] {
  if (before === undefined || after === undefined) return [];
  const all = differenceLines(before, after, isWhole);
  const shown = isWhole ? all : all.slice(0, MOST_DIFFERENCES);
  const rest = all.length - shown.length;
  return [...shown.flat(), ...(rest > 0 ? [`and ${count(rest, "more difference")}`] : [])];
}

function viewLines(view: View, since: string | undefined, isWhole: boolean): string[] {
  const own = excerpt(viewName(view), view.after ?? "", isWhole);
  const changes = changeLines(view, isWhole);
  if (changes.length === 0) return own;
  const changed = since === undefined ? "changed" : `changed since ${since}`;
  // The difference of a short text already holds all of it.
  const isRepeated = changes.length === 2 && changes[1] === `+ ${literal(valueIn(view.after ?? ""))}`;
  return isRepeated ? [`${viewName(view)}, ${changed}:`, ...changes] : [...own, `${changed}:`, ...changes];
}

/** Says whether the output explains a row. That of a known failure is shown only with `verbose`. */
function showsOutput(row: Row, verbose: boolean): boolean {
  const { result, change, weakening, output } = row;
  if (!output || !result) return false;
  if (isSnapshotChange(row) || change?.change === "regressed" || change?.change === "flipped") return true;
  return result.status !== "pass" && (verbose || row.blocks || weakening !== undefined || change?.change !== "known");
}

/** Gives the views that these rows of one case read, each of them once. */
function viewsOf(rows: readonly Row[], output: ShownOutput): View[] {
  const views = rows.flatMap((row): View[] => {
    const own = output.parts?.filter(({ assertion }) => assertion === row.assertion) ?? [];
    return own.length > 0 ? own : [output];
  });
  return [...new Map(views.map((view) => [viewName(view), view])).values()];
}

const NO_EARLIER = "git has no recording of the earlier output, so the difference cannot be shown";
const READS_ALIKE = "it reads as before, so a redacted value or parse has changed, or git lacks the accepted output";

/** Says why a changed snapshot shows no difference, if it shows none. */
function whyNoDifference(row: Row, output: ShownOutput): string | undefined {
  const isChanged = isSnapshotChange(row) && (row.change ?? row.weakening)?.from !== undefined;
  const views = viewsOf([row], output);
  if (!isChanged || views.some(({ before, after }) => before !== undefined && before !== after)) return undefined;
  return views.some(({ before }) => before !== undefined) ? READS_ALIKE : NO_EARLIER;
}

/** Gives the excerpts for rows of one case. The lines of a difference start with `- ` or `+ `, and no others do. */
export function excerptLines(rows: readonly Row[], verbose = false, isWhole = verbose): string[] {
  const explained = rows.filter((row) => showsOutput(row, verbose));
  const output = explained[0]?.output;
  if (!output) return [];
  return [
    ...(output.input === undefined ? [] : excerpt("input", output.input, verbose)),
    ...viewsOf(explained, output).flatMap((view) => viewLines(view, output.since, isWhole)),
    ...new Set(explained.flatMap((row) => whyNoDifference(row, output) ?? [])),
  ];
}

/** Lists the changed outputs that no row shows already, as those of cases whose assertions all hold. */
export function otherChangedOutputs(rows: readonly Row[], verbose: boolean): ShownOutput[] {
  const changed = rows.filter(({ result, output }) => output && result?.outputChange === "changed");
  const shown = new Set(changed.filter((row) => showsOutput(row, verbose)).map(caseKeyText));
  return [...new Set(changed.flatMap((row) => (shown.has(caseKeyText(row)) ? [] : (row.output ?? []))))];
}

/** Gives the differences of a changed output, under a line that says what it was compared with. */
export function changedOutputLines(output: ShownOutput, isWhole: boolean): string[] {
  const changes = changeLines(output, isWhole);
  const title = `${viewName(output)}, changed since ${output.since}`;
  return changes.length > 0 ? [`${title}:`, ...changes] : [`${title}, past the part that a report keeps`];
}
