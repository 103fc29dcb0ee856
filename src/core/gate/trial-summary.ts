// Sums up how reliable each variant of a suite is. A case's trials are averaged first, so each case counts once.

import { compareText, groupBy } from "../basics/text.js";
import { type GroupKey, groupKeyText, isExcused, pickGroupKey, type Result } from "../result.js";
import { countPasses, rounded, trialLetters } from "../trials.js";
import { mean, passAll, passAny, sum, wilson } from "./statistics.js";

export interface TrialSummary extends GroupKey {
  cases: number;
  /** The number of cases that have an unevaluable trial. If there are any, the summary has no rates. */
  unmeasured: number;
  /** The share of trials in which every assertion that can block passes. */
  passRate?: number;
  interval?: [number, number];
  /** pass@k and pass^k, by k. */
  passAtK?: Record<string, number>;
  passHatK?: Record<string, number>;
  /** The cases that pass in some trials and fail in others. */
  flaky: string[];
}

/** Gives a letter for each trial of one case, which is the worst letter of its assertions in that trial. */
export function caseLetters(results: readonly Result[]): string {
  const counted = results.every(isExcused) ? results : results.filter((result) => !isExcused(result));
  const all = counted.map(trialLetters);
  const letterAt = (trial: number): string =>
    ["?", "F"].find((letter) => all.some((each) => each[trial] === letter)) ?? "P";
  return Array.from(all[0] ?? "", (_, trial) => letterAt(trial)).join("");
}

function summaryOf(results: readonly Result[], wanted: readonly number[] | undefined): TrialSummary {
  const cases = [...groupBy(results, (result) => result.case)].map(([id, group]) => ({
    id,
    outcomes: caseLetters(group),
  }));
  const unmeasured = cases.filter(({ outcomes }) => outcomes.includes("?")).length;
  const flaky = cases.filter(({ outcomes }) => outcomes.includes("P") && outcomes.includes("F")).map(({ id }) => id);
  const counts = { ...pickGroupKey(results[0] as Result), cases: cases.length, unmeasured };
  if (unmeasured > 0) return { ...counts, flaky };
  const tallies = cases.map(({ outcomes }) => [countPasses(outcomes), outcomes.length] as const);
  const fewest = tallies.reduce((least, [, total]) => Math.min(least, total), Number.POSITIVE_INFINITY);
  const byK = (chance: typeof passAll): Record<string, number> =>
    Object.fromEntries(
      (wanted ?? [1, 2, 3, 4, 5, fewest])
        .filter((k) => k <= fewest)
        .map((k) => [k, rounded(mean(tallies.map(([passed, total]) => chance(passed, total, k))))]),
    );
  const passed = sum(tallies.map(([passes, total]) => passes / total));
  return {
    ...counts,
    passRate: rounded(passed / cases.length),
    interval: wilson(passed, cases.length).map(rounded) as [number, number],
    passAtK: byK(passAny),
    passHatK: byK(passAll),
    flaky,
  };
}

/** Gives a summary for each suite and variant, except for suites that have neither trials nor variants. */
export function trialSummaries(
  results: readonly Result[],
  kOf: (suite: string) => readonly number[] | undefined,
): TrialSummary[] {
  const sampled = new Set(results.filter(({ trials, variant }) => trials || variant !== undefined).map(groupKeyText));
  if (sampled.size === 0) return [];
  return [...groupBy(results, groupKeyText)]
    .filter(([key]) => sampled.has(key))
    .sort(([a], [b]) => compareText(a, b))
    .map(([, group]) => summaryOf(group, kOf((group[0] as Result).suite)));
}
