// Splits a source's coverage into a piece for each function, and puts the pieces together again. The pieces' counts add
// up to the coverage tool's own.

import type { Span } from "../../../analysis/positions.js";
import type { CoveredFunction, MeasuredLine, TestFailure } from "../../../assertions/pair/pair.js";
import { type Hasher, shortHash } from "../../../core/basics/hash.js";
import {
  type CountedLine,
  type FileCoverage,
  type LineCoverage,
  lineCoverage,
  type Tally,
} from "../../../formats/tool-reports/coverage.js";
import { LAYOUT, placeOfLine, sourceLines } from "../../../formats/tool-reports/stryker-report.js";
import type { CodeFile, Unit } from "./code.js";

const METRICS = ["lines", "branches", "functions", "statements"] as const;

/** Each of the metrics is a tally such as `3/4`, and is absent where the tool counted none. */
export type CoverageOfUnit = Partial<Record<(typeof METRICS)[number], string>> & {
  /** A hash of the unit's code and of how its tests cover it. */
  of: string;
  tool: string;
  /**
   * A word for each counted line, as in `12+a1b2c3=1/2`. It has the number of the line's first token, then `+`, `-` or
   * `?` for a line that ran, did not run or is not counted, then the line's id, and then any branches.
   */
  each: string;
  /** The tool leaves the file out of its report. */
  isOmitted?: true | undefined;
  unsteady?: TestFailure[] | undefined;
};

const LINE_WORD = /^(\d+)([-+?])(\w*)(?:=(.*))?$/;

const tallyText = ({ covered, total }: Tally): string => `${covered}/${total}`;

function parseTally(text = "0/0"): Tally {
  const [covered = 0, total = 0] = text.split("/").map(Number);
  return { covered, total };
}

const added = (tallies: readonly (Tally | undefined)[]): Tally =>
  tallies.reduce<Tally>(
    (sum, each) => ({ covered: sum.covered + (each?.covered ?? 0), total: sum.total + (each?.total ?? 0) }),
    { covered: 0, total: 0 },
  );

/** The numbers of a unit's tokens that start on each line. */
type TokensByLine = Map<number, number[]>;

function tokensByLine(file: CodeFile, { tokens }: Unit): TokensByLine {
  const byLine: TokensByLine = new Map();
  for (const [index, { start }] of tokens.entries()) {
    const { line } = file.positionAt(start);
    if (!byLine.get(line)?.push(index)) byLine.set(line, [index]);
  }
  return byLine;
}

/** Gives the first and the last line of a function. */
function linesOf(file: CodeFile, { span }: Unit): [number, number] {
  return [file.positionAt(span.start).line, file.positionAt(span.end - 1).line];
}

/** Says whether two functions have a line in common, so that neither can be counted without the other. */
export function shareLine(file: CodeFile, a: Unit, b: Unit): boolean {
  const [[first, last], [otherFirst, otherLast]] = [linesOf(file, a), linesOf(file, b)];
  return a.body !== undefined && b.body !== undefined && first <= otherLast && otherFirst <= last;
}

/**
 * Gives the unit that each line counts for. A line with any of a function on it is that function's. So are the comments
 * and blank lines above it, which some tools count, so that adding a function leaves the top level as it is.
 */
function lineOwners(file: CodeFile): (line: number) => Unit {
  const [top, ...functions] = file.units() as [Unit, ...Unit[]];
  const ofTop = tokensByLine(file, top);
  const owners = new Map<number, Unit>();
  for (const unit of functions) {
    const [first, last] = linesOf(file, unit);
    for (let line = first; line <= last; line++) if (!owners.has(line) || line > first) owners.set(line, unit);
    for (let line = first - 1; line > 0 && !owners.has(line) && !ofTop.has(line); line--) owners.set(line, unit);
  }
  return (line) => owners.get(line) ?? top;
}

/** A line of nothing but punctuation has no id. */
function lineId(ports: Hasher, { text }: CodeFile, tokens: readonly Span[]): string {
  const code = tokens.map(({ start, end }) => text.slice(start, end)).join("");
  return /\w/.test(code) ? shortHash(ports, code.replace(LAYOUT, "")).slice(0, 6) : "";
}

/** Lists the hashes by which the ids of items name a unit's lines. Coverage has one for each line, and mutants another. */
export function lineIdsOf(ports: Hasher, file: CodeFile, unit: Unit): string[] {
  const lines = sourceLines(file.text);
  return [...tokensByLine(file, unit)].flatMap(([line, numbers]) => {
    const tokens = numbers.map((index) => unit.tokens[index] as Span);
    return [lineId(ports, file, tokens), placeOfLine(ports, lines[line - 1] ?? "")];
  });
}

/** Gives a function from a unit to its part of a file's coverage. */
export function splitCoverage(
  ports: Hasher,
  file: CodeFile,
  coverage: LineCoverage,
): (unit: Unit) => Omit<CoverageOfUnit, "of" | "tool"> {
  const ownerOf = lineOwners(file);
  const sorted = [...coverage].sort(([a], [b]) => a - b);
  return (unit) => {
    const counted = sorted.filter(([line]) => ownerOf(line) === unit);
    const byLine = tokensByLine(file, unit);
    const words = counted.flatMap(([line, { isCovered, branches }]) => {
      const numbers = byLine.get(line);
      if (!numbers || (isCovered === undefined && !branches?.total)) return [];
      const tokens = numbers.map((index) => unit.tokens[index] as Span);
      const state = isCovered === undefined ? "?" : isCovered ? "+" : "-";
      return [`${numbers[0]}${state}${lineId(ports, file, tokens)}${branches?.total ? `=${tallyText(branches)}` : ""}`];
    });
    const tallyOn = (line: CountedLine, metric: (typeof METRICS)[number]): Tally | undefined =>
      metric === "lines"
        ? { covered: Number(line.isCovered === true), total: Number(line.isCovered !== undefined) }
        : line[metric];
    const tallies = METRICS.map((metric) => [metric, added(counted.map(([, line]) => tallyOn(line, metric)))] as const);
    const texts = tallies.flatMap(([metric, tally]) => (tally.total > 0 ? [[metric, tallyText(tally)]] : []));
    return { ...Object.fromEntries(texts), each: words.join(" ") };
  };
}

/** Gives the coverage of a file that no test loads: each line with code on it, not run. */
export function nothingCovered(file: CodeFile): LineCoverage {
  const lines = file.units().flatMap((unit) => [...tokensByLine(file, unit).keys()]);
  return new Map(lines.map((line) => [line, { isCovered: false }]));
}

export function coveredFunction(
  file: CodeFile,
  { name, code, tokens }: Unit,
  piece: Omit<CoverageOfUnit, "of" | "tool">,
): CoveredFunction {
  const lines = (piece.each === "" ? [] : piece.each.split(" ")).map((word): MeasuredLine => {
    const [, token, state, id = "", branches] = LINE_WORD.exec(word) ?? [];
    const { line } = file.positionAt(tokens[Number(token)]?.start ?? 0);
    return {
      id,
      line,
      isCovered: state === "?" ? undefined : state === "+",
      branches: branches ? parseTally(branches) : undefined,
    };
  });
  return { name, code, lines, tallies: { lines: parseTally(piece.lines), branches: parseTally(piece.branches) } };
}

export function joinCoverage(
  pieces: readonly Omit<CoverageOfUnit, "of" | "tool">[],
  functions: readonly CoveredFunction[],
): FileCoverage {
  const [lines, branches, called, statements] = METRICS.map((metric) =>
    added(pieces.map((piece) => parseTally(piece[metric]))),
  ) as [Tally, Tally, Tally, Tally];
  const missed = functions.flatMap((each) => each.lines).filter(({ isCovered }) => isCovered === false);
  const { missedLines } = lineCoverage(new Map(missed.map(({ line }) => [line, 0])));
  return { lines, branches, functions: called, ...(statements.total > 0 && { statements }), missedLines };
}
