// Chooses what a report says about new and edited code: its uncovered lines, and its few most telling survivors.
//
// The survivors are chosen as in Petrović et al., "Practical Mutation Testing at Scale": at most one for each line, only
// on lines that a test runs, and only a handful, since a reviewer who is shown many reads none.

import { compareText, count, groupBy, listSome } from "../core/basics/text.js";
import type { ChangedCode } from "../core/gate/diff.js";
import { sum } from "../core/gate/statistics.js";
import type { Finding } from "../core/verdict.js";
import { findingsOf, type Row } from "./rows.js";

/** A finding that may stand for several lines. `endLine` ends the first range of them. */
export type Spot = Finding & { endLine?: number };

interface RowSpot {
  row: Row;
  spot: Spot;
}

export interface ChangedCodeSummary {
  /** Such as `14 of 18 lines covered, 9 of 12 mutants detected`. */
  totals: string;
  /** What to show, by file and line. */
  spots: RowSpot[];
  /** Counts what is not shown, if there is any. */
  more: string | undefined;
}

export const CHANGED_CODE = "Changed code";

const MOST_GAPS = 10;
const MOST_SURVIVORS = 7;

type Unit = ChangedCode["unit"];

const TOTALS: Record<Unit, string> = { line: "lines covered", branch: "branches covered", mutant: "mutants detected" };

/** Joins line numbers, which are sorted and distinct, into ranges. */
function rangesOf(lines: readonly number[]): [first: number, last: number][] {
  const ranges: [number, number][] = [];
  for (const line of lines) {
    const last = ranges.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}

/** Turns a finding for each uncovered line or branch into one for each function. */
function joinLines(findings: readonly Finding[], unit: Unit): Spot[] {
  return [...groupBy(findings, (finding) => finding.function ?? "").values()].map((some): Spot => {
    const first = some[0] as Finding;
    const lines = [...new Set(some.flatMap(({ line }) => line ?? []))].sort((a, b) => a - b);
    const ranges = rangesOf(lines);
    if (!ranges[0]) return first;
    const texts = ranges.map(([from, to]) => (from === to ? `${from}` : `${from}-${to}`));
    const where = `${lines.length === 1 ? "line" : "lines"} ${listSome(texts, 8)}`;
    const message = unit === "line" ? `no test runs ${where}` : `no test takes a branch on ${where}`;
    return { ...first, line: ranges[0][0], endLine: ranges[0][1], message };
  });
}

/**
 * The mutators of Stryker, Stryker.NET and mutmut, from the most telling to the least. A moved boundary or a changed
 * condition names a case that no test tries, while a changed text is seldom worth a test. Others rank in the middle.
 */
const RANKS: [RegExp, number][] = [
  [/^Equality|^operator$/, 0],
  [/^(?:Conditional|Logical|Boolean|Negate|if_expression|keyword|operator)/, 1],
  [/^(?:Arithmetic|Update|Unary|Assignment|number|assignment\.)/, 2],
  [/^string/i, 4],
];
const MIDDLE_RANK = 3;
const LOGGING_RANK = 5;

/** Matches the first line of a mutant's diff, if that code writes to a log. */
const LOGGING = /^- (?:\w+\.)*_?(?:console|log|logger|logging|debug|print|warnings)[.(]/i;

function rankOf({ mutator = "", diff }: Finding): number {
  if (LOGGING.test(diff?.[0] ?? "")) return LOGGING_RANK;
  return RANKS.find(([names]) => names.test(mutator))?.[1] ?? MIDDLE_RANK;
}

const placeOf = ({ file, line }: Finding): string => `${file}:${line}`;

/** Keeps the first few. Each row that blocks gets one before any row gets a second, so that it has its evidence. */
function firstFew(spots: readonly RowSpot[], most: number): RowSpot[] {
  const blocking = spots.filter(({ row }) => row.blocks);
  const seen = new Set<Row>();
  const evidence = blocking.filter(({ row }) => !seen.has(row) && seen.add(row));
  return [...new Set([...evidence, ...spots])].slice(0, most);
}

function mostTelling(survivors: readonly RowSpot[]): RowSpot[] {
  const ranked = [...survivors].sort((a, b) => rankOf(a.spot) - rankOf(b.spot));
  const bestOfEachLine = [...groupBy(ranked, ({ spot }) => placeOf(spot)).values()].map(([best]) => best as RowSpot);
  return firstFew(bestOfEachLine, MOST_SURVIVORS);
}

/** It gives nothing where no changed code was measured. `verbose` leaves nothing out. */
export function changedCodeOf(rows: readonly Row[], verbose = false): ChangedCodeSummary | undefined {
  const changed = rows.flatMap((row) => (row.change?.changedCode ? [{ row, ...row.change.changedCode }] : []));
  if (changed.length === 0) return undefined;
  const inUnit = (unit: string): typeof changed => changed.filter((each) => each.unit === unit);
  const spotsOf = (unit: Unit, choose: (findings: Finding[]) => Spot[]): RowSpot[] =>
    inUnit(unit).flatMap(({ row, findings }) => choose(findings).map((spot) => ({ row, spot })));
  const uncovered = new Set(inUnit("line").flatMap(({ findings }) => findings.map(placeOf)));
  const isRun = (finding: Finding): boolean => !uncovered.has(placeOf(finding));
  const gaps = [
    ...spotsOf("line", (findings) => joinLines(findings, "line")),
    ...spotsOf("branch", (findings) => joinLines(findings.filter(isRun), "branch")),
  ];
  const survivors = spotsOf("mutant", (findings) => findings);
  const shownGaps = verbose ? gaps : firstFew(gaps, MOST_GAPS);
  const shownSurvivors = verbose ? survivors : mostTelling(survivors.filter(({ spot }) => isRun(spot)));
  const more = [
    gaps.length > shownGaps.length && `${count(gaps.length - shownGaps.length, "more gap")} in coverage`,
    survivors.length > shownSurvivors.length &&
      count(survivors.length - shownSurvivors.length, "more undetected mutant"),
  ].filter(Boolean);
  const totals = Object.entries(TOTALS).flatMap(([unit, words]) => {
    const [sound, total] = (["sound", "total"] as const).map((figure) => sum(inUnit(unit).map((each) => each[figure])));
    return total ? [`${sound} of ${total} ${words}`] : [];
  });
  return {
    totals: totals.join(", "),
    spots: [...shownGaps, ...shownSurvivors].sort(
      ({ spot: a }, { spot: b }) => compareText(a.file ?? "", b.file ?? "") || (a.line ?? 0) - (b.line ?? 0),
    ),
    more: more.length > 0 ? `and ${more.join(" and ")}` : undefined,
  };
}

const COVERAGE_UNITS = new Map<string, Unit>([
  ["coverage(lines)", "line"],
  ["coverage(branches)", "branch"],
]);

/** Gives the findings to list under a row, in a report that shows the changed code by itself. */
export function findingsOutsideChange(row: Row): Spot[] {
  const shownAbove = new Set(row.change?.changedCode?.findings.map(({ id }) => id));
  const findings = findingsOf(row).filter(({ id }) => !shownAbove.has(id));
  const unit = COVERAGE_UNITS.get(row.assertion);
  return unit ? joinLines(findings, unit) : findings;
}
