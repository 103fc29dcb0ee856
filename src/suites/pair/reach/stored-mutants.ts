// How a mutant is written in the list of its function: as one line, with its place given in tokens, so that it can be
// found again after the file was reformatted or other functions were edited.
import type { Span } from "../../../analysis/positions.js";
import type { Mutant } from "../../../formats/tool-reports/stryker-report.js";
import { type CodeFile, tokensIn, type Unit } from "./code.js";

/** What is known about a mutant before any test has met it. */
export interface ListedMutant extends Pick<Mutant, "at" | "mutator" | "replacement" | "bySetting" | "wider"> {
  /** It is `Mutant.id` with `*` for the occurrence, which depends on the rest of the file. */
  id: string;
  /** It is never tried, because it is switched off or does not compile. */
  untried?: "ignored" | "invalid" | undefined;
}

/** A line is `ID FIRST-LAST MUTATOR REPLACEMENT`. Offsets from those tokens, and marks, follow the place if there are any. */
const LINE = /^(\S+) (-?\d+)-(-?\d+)(?:([-+]\d+)([-+]\d+))?((?:,\w+)*) (\S+) (.*)$/s;

export function spanAt(file: CodeFile, at: string): Span {
  const [line, column, endLine, endColumn] = at.split(/[:-]/).map(Number) as [number, number, number, number];
  return file.spanOf({ start: { line, column }, end: { line: endLine, column: endColumn } });
}

const edgesOf = ({ tokens, span }: Unit, first: number, last: number): Span => ({
  start: tokens[first]?.start ?? span.start,
  end: tokens[last]?.end ?? span.start,
});

export function mutantLine(file: CodeFile, unit: Unit, mutant: ListedMutant): string {
  const span = spanAt(file, mutant.at);
  const [first, last] = tokensIn(unit.tokens, span);
  const edges = edgesOf(unit, first, last);
  const offsets = [span.start - edges.start, span.end - edges.end];
  const shift = offsets.some(Boolean) ? offsets.map((offset) => (offset < 0 ? offset : `+${offset}`)).join("") : "";
  const marks = [mutant.untried, mutant.bySetting && "setting", mutant.wider && "wider"].filter(Boolean);
  const place = [`${first}-${last}${shift}`, ...marks].join(",");
  return `${mutant.id} ${place} ${mutant.mutator.replaceAll(" ", "_")} ${mutant.replacement}`;
}

export function readMutantLine(file: CodeFile, unit: Unit, line: string): ListedMutant {
  const [, id = "", first, last, before = 0, after = 0, marks = "", mutator = "", replacement = ""] =
    LINE.exec(line) ?? [];
  const edges = edgesOf(unit, Number(first), Number(last));
  const { start, end } = file.rangeOf({ start: edges.start + Number(before), end: edges.end + Number(after) });
  const mutant: ListedMutant = {
    id,
    at: `${start.line}:${start.column}-${end.line}:${end.column}`,
    mutator,
    replacement,
  };
  if (marks.includes(",ignored")) mutant.untried = "ignored";
  if (marks.includes(",invalid")) mutant.untried = "invalid";
  if (marks.includes(",setting")) mutant.bySetting = true;
  if (marks.includes(",wider")) mutant.wider = true;
  return mutant;
}

/** Gives the part of a line that says which mutant of the function it is, whatever the layout was when it was made. */
export const shapeOf = (line: string): string => line.replace(LINE, "$2 $3$6 $7");

export const withReplacement = (line: string, change: (replacement: string) => string): string =>
  line.replace(/^(\S+ \S+ \S+ )(.*)$/s, (_, start: string, replacement: string) => start + change(replacement));
