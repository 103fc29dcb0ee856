// Ranks a suite's variants, or its git refs, over the same cases, and says which gaps are more than noise.

import { compareText, groupBy } from "../basics/text.js";
import { type CaseUsage, totalBill, totalUsage, type Usage } from "../cost/usage.js";
import type { RunReport } from "../report.js";
import { caseKeyText, type Result } from "../result.js";
import { countPasses, rounded } from "../trials.js";
import { type Cause, EPSILON, scoreOf } from "../verdict.js";
import { commonGround, type LeftOut } from "./common-ground.js";
import { exitCodeOf } from "./exit-code.js";
import { mean, signFlip, sum, wilson } from "./statistics.js";
import { caseLetters } from "./trial-summary.js";

/** The results of one replay: of the working tree, or of a git ref. */
export interface ComparedRun extends Pick<RunReport, "results" | "usage"> {
  ref?: string;
}

export interface RankedEntry {
  ref?: string;
  variant?: string;
  /** The rank starts at 1, and equal scores share one. An entry with an unevaluable case has no rank, score or rate. */
  rank?: number;
  score?: number;
  /** Wilson's 95% interval of the score, with the case as the unit. */
  interval?: [number, number];
  passRate?: number;
  /** The mean usage of one call. A figure that any case lacks is absent. */
  perCall: Usage;
  /** The models that have no price, and so leave the entry with no cost. */
  unpriced?: string[];
  /** Only `behind` is significantly worse than the leader. `too-few` means that no gap could have been significant. */
  standing?: "leader" | "behind" | "unclear" | "too-few";
  /** The numbers of cases that score below and above the leader. `p` is two-sided, and corrected for many pairs. */
  againstLeader?: { worse: number; better: number; p: number };
  unevaluable: { case: string; cause?: Cause }[];
}

export interface Ranking {
  suite: string;
  cases: number;
  /** The entries, with the best first and those with no rank last. */
  entries: RankedEntry[];
  leftOut: LeftOut[];
}

/** What `compare --format json` prints. */
export interface Comparison {
  formatVersion: 1;
  exitCode: 0 | 3;
  /** The refs that were compared. The working tree has no `commit`. */
  refs?: { ref: string; commit?: string }[];
  rankings: Ranking[];
  /** The suites that have nothing to rank. */
  skipped: { suite: string; message: string }[];
}

/** The greatest chance, for each suite, that two equally good entries are reported as different. */
const FALSE_ALARMS = 0.05;

/** Rounds a share so that only a perfect one reads as 1. */
const roundedShare = (value: number): number => (value < 1 ? Math.min(rounded(value), 0.999999) : 1);

interface ScoredEntry {
  entry: RankedEntry;
  /** The score of each case, in the same order for every entry. */
  scores: number[];
}

type Skipped = Comparison["skipped"][number];

function usagePerCall(usages: readonly (CaseUsage | undefined)[]): Usage {
  const calls = sum(usages.map((usage) => usage?.calls ?? 0));
  const totals = calls > 0 ? totalUsage(usages.map((usage) => usage ?? {})) : {};
  return Object.fromEntries(Object.entries(totals).map(([name, total]) => [name, rounded(total / calls)]));
}

function scoreEntry(cases: readonly Result[][], ref: string | undefined, usage: Map<string, CaseUsage>): ScoredEntry {
  const firsts = cases.map((caseResults) => caseResults[0] as Result);
  const { variant } = firsts[0] as Result;
  const usages = firsts.map((first) => usage.get(caseKeyText(first)));
  const { unpriced } = totalBill(usages.map((each) => each ?? {}));
  const name = {
    ...(ref !== undefined && { ref }),
    ...(variant !== undefined && { variant }),
    ...(unpriced && { unpriced }),
  };
  const perCall = usagePerCall(usages);
  const unevaluable = cases
    .flatMap((caseResults) => caseResults.find((result) => result.status === "unevaluable") ?? [])
    .map(({ case: id, cause }) => ({ case: id, ...(cause && { cause }) }));
  if (unevaluable.length > 0) return { entry: { ...name, perCall, unevaluable }, scores: [] };
  const scores = cases.map((caseResults) => mean(caseResults.map(scoreOf)));
  const figures = {
    score: roundedShare(mean(scores)),
    interval: wilson(sum(scores), scores.length).map(roundedShare) as [number, number],
    passRate: roundedShare(mean(cases.map(caseLetters).map((letters) => countPasses(letters) / letters.length))),
  };
  return { entry: { ...name, ...figures, perCall, unevaluable }, scores };
}

function ranked(measured: readonly ScoredEntry[]): RankedEntry[] {
  const overall = ({ entry }: ScoredEntry): number => entry.score as number;
  const scored = measured.filter(({ entry }) => entry.score !== undefined).sort((a, b) => overall(b) - overall(a));
  // The leader was chosen by its score, so any pair might have been tested. The correction counts all pairs.
  const pairs = (scored.length * (scored.length - 1)) / 2;
  const corrected = (oneSided: number): number => Math.min(1, 2 * oneSided * pairs);
  const entries = scored.map((each, index): RankedEntry => {
    const rank = scored.findIndex((other) => overall(other) === overall(each)) + 1;
    if (index === 0) return { ...each.entry, rank, standing: "leader" };
    const gaps = each.scores.map((score, at) => score - (scored[0]?.scores[at] as number));
    const p = rounded(corrected(signFlip(gaps)));
    const isTooFew = corrected(signFlip(gaps.map(() => -1))) > FALSE_ALARMS;
    const [worse, better] = [gaps.filter((gap) => gap < -EPSILON).length, gaps.filter((gap) => gap > EPSILON).length];
    const standing = p <= FALSE_ALARMS ? "behind" : isTooFew ? "too-few" : "unclear";
    return { ...each.entry, rank, standing, againstLeader: { worse, better, p } };
  });
  return [...entries, ...measured.flatMap(({ entry }) => (entry.score === undefined ? [entry] : []))];
}

/** Gives a ranking for each suite that has two entries or more. */
export function rankRuns(runs: readonly ComparedRun[]): Comparison {
  const indexed = runs.map(({ ref, results, usage = [] }) => ({
    ref,
    suites: groupBy(results, ({ suite }) => suite),
    usage: new Map(usage.map((each) => [caseKeyText(each), each])),
  }));

  function rankingOf(suite: string): Ranking | Skipped {
    const lacking = indexed.filter(({ suites }) => !suites.has(suite)).map(({ ref }) => ref);
    if (lacking.length > 0) return { suite, message: `it is not in ${lacking.join(" or ")}` };
    const entries = indexed.flatMap(({ ref, suites, usage }) => {
      const variants = groupBy(suites.get(suite) ?? [], ({ variant = "" }) => variant);
      // A case with a stored output has no variant, so in a suite with variants it belongs to no entry.
      if (variants.size > 1) variants.delete("");
      return [...variants].sort(([a], [b]) => compareText(a, b)).map(([, results]) => ({ ref, usage, results }));
    });
    if (entries.length < 2) return { suite, message: "it has fewer than two variants" };
    const all = indexed.flatMap(({ suites }) => suites.get(suite) ?? []);
    const { cases, leftOut } = commonGround(
      entries.map(({ results }) => results),
      all,
    );
    const size = cases[0]?.length ?? 0;
    if (size === 0) return { suite, message: "no assertion that can block is the same in all entries" };
    const measured = entries.map(({ ref, usage }, at) => scoreEntry(cases[at] as Result[][], ref, usage));
    return { suite, cases: size, entries: ranked(measured), leftOut };
  }

  const outcomes = [...new Set(indexed.flatMap(({ suites }) => [...suites.keys()]))].sort(compareText).map(rankingOf);
  const rankings = outcomes.filter((each) => "entries" in each);
  const skipped = outcomes.filter((each) => "message" in each);
  const isWhole = rankings.every(({ entries }) => entries.every(({ rank }) => rank !== undefined));
  return { formatVersion: 1, exitCode: exitCodeOf({ isUndecided: !isWhole }), rankings, skipped };
}
