// Which part of a source to instrument, and which test files each of its mutants is tried on.
import type { Position } from "../../../analysis/positions.js";
import { normalizeLineEnds } from "../../../core/basics/text.js";
import type { ReportedMutant } from "../../../formats/tool-reports/stryker-report.js";
import { mutantKey, type Range, type Region } from "../../function-tools.js";

const compare = (a: Position, b: Position): number => a.line - b.line || a.column - b.column;

const holds = (outer: Range, inner: Range): boolean =>
  compare(outer.start, inner.start) <= 0 && compare(inner.end, outer.end) <= 0;

/** Stryker's instrumenter counts lines and columns from 0. */
export function shifted({ start, end }: Range, by: number): Range {
  const shift = ({ line, column }: Position): Position => ({ line: line + by, column: column + by });
  return { start: shift(start), end: shift(end) };
}

/**
 * Gives the ranges to instrument, or `true` for the whole file. In a component, Stryker counts a range from the start of
 * each script. And it misses a `// Stryker disable` comment in code that it skips.
 */
export function rangesToMutate(source: string, text: string, regions: readonly Region[]): Range[] | true {
  if (!/\.[cm]?[jt]sx?$/.test(source) || /Stryker (?:disable|restore)/.test(text)) return true;
  return regions.filter(({ tests }) => tests !== undefined).map(({ range }) => shifted(range, -1));
}

/** Gives the test files to try on a mutant, or `undefined` for one that was not asked for. */
export function testsFor(mutant: ReportedMutant, regions: readonly Region[]): string[] | undefined {
  const { start, end } = mutant.location;
  let smallest: Region | undefined;
  for (const region of regions)
    if (holds(region.range, mutant.location) && (!smallest || holds(smallest.range, region.range))) smallest = region;
  const at = `${start.line}:${start.column}-${end.line}:${end.column}`;
  const key = mutantKey(at, mutant.mutatorName, normalizeLineEnds(mutant.replacement ?? ""));
  return smallest?.tests && (smallest.only?.[key] ?? smallest.tests);
}
