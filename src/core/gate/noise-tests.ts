// The statistical gate decides whether the flips after a new recording are a regression, are noise, or cannot be told.
//
// Four tests share a run's chance of a false alarm. The main one asks whether fewer trials of the suite are good. The
// other three see what a total hides: one case that collapsed, one assertion that fell across the cases, and several
// cases that fell while others gained. Where no test is significant, the flips count as noise only if the gate could
// have told the difference. Otherwise they are undecided, and the exit code is 3.

import { compareText, groupBy } from "../basics/text.js";
import {
  type Accepted,
  type GroupKey,
  groupKeyText,
  isExcused,
  keyText,
  pickGroupKey,
  type Result,
  type ResultKey,
} from "../result.js";
import { rounded } from "../trials.js";
import { EPSILON } from "../verdict.js";
import { byEarlierMeasure } from "./earlier-measure.js";
import { mean, significantTests, sum, type Tally } from "./statistics.js";
import { type Stratum, testLosses, testTotal } from "./stratified.js";
import { goodShare, goodTrials, hasDropped, shareChange, type TrialChange, trialChange } from "./trial-changes.js";

/** The chance of a false alarm in one run. Its suites and variants with a new recording share it equally. */
const FALSE_ALARMS = 0.05;
/** How the tests divide a suite's share. With too few trials for one case to be significant, that test gets none. */
const SHARES = { total: 0.6, collapse: 0.3, masked: 0.05 };
const SHARES_WITH_FEW_TRIALS = { total: 0.9, collapse: 0, masked: 0.05 };
/** A drop of this size is not called noise merely because it is not significant. */
const LARGE_DROP = 0.2;
/** Above this p, the gains of other cases show that the suite is noisy enough to explain even a large drop. */
const PLAINLY_NOISE = 0.125;
/** A suite that could miss a larger drop than this is reported as `too-few`, and not as `no-regression`. */
const LARGEST_BLIND_SPOT = 0.3;
const ADVISED_TRIALS = [3, 5, 10, 20, 50, 100];

export interface PairedTest extends GroupKey {
  /** `undecided` is exit 3. `too-few` is exit 0: the drop was small or none, though a large one could be missed. */
  verdict: "regression" | "no-regression" | "too-few" | "undecided";
  /** The cases compared with the baseline, how many of them got worse and better, and how many are unevaluable. */
  cases: number;
  worse: number;
  better: number;
  unevaluable: number;
  /** The change of the mean share of good trials, from -1 to 1. */
  change: number;
  /** The one-sided p-value of the test of the whole suite, which blocks at `alpha` or below. */
  p: number;
  alpha: number;
  /** The smallest drop that would have blocked, had whole cases failed on top of this noise. Absent if none would. */
  detectable?: number;
  /** The cases whose own drop is significant. */
  collapsed: string[];
  /** The assertions whose drop across the cases is significant. */
  dropped?: string[];
  /** The cases that got worse did so significantly, though the gains of others hide that in the total. */
  masked?: true;
  /** For an undecided test, the number of trials with which the drop would block if the pass rates stayed the same. */
  trialsNeeded?: number;
}

/** Lists how the trials changed for each result that is under the statistical gate. Shards hand these to `merge`. */
export function gatedTrialChanges(baseline: readonly Accepted[], results: readonly Result[]): TrialChange[] {
  const gated = results.filter((result) => result.gate && !isExcused(result));
  const accepted = new Map(gated.length > 0 ? baseline.map((entry) => [keyText(entry), entry]) : []);
  return gated.flatMap((result) => {
    const before = accepted.get(keyText(result));
    return before?.hash === result.hash ? [trialChange(before, byEarlierMeasure(before, result) ?? result)] : [];
  });
}

const allFailing = ({ before, now }: Stratum): Stratum => ({ before, now: [0, now[1]] });
const worstCase = ({ before, now }: Stratum): Stratum => allFailing({ before: [before[1], before[1]], now });
const meanDrop = (strata: readonly Stratum[], cases: number): number => -sum(strata.map(shareChange)) / cases;

/** The significance level of each test of a suite, and the `share` of false alarms that they divide. */
type Levels = Record<keyof typeof SHARES | "share", number>;

/** The levels go by the numbers of trials alone, since they must not depend on which side did better. */
function significanceLevels(strata: readonly Stratum[], share: number): Levels {
  const mayCollapse = strata.some((each) => testTotal([worstCase(each)]).p <= share * SHARES.collapse);
  const { total, collapse, masked } = mayCollapse ? SHARES : SHARES_WITH_FEW_TRIALS;
  return { share, total: share * total, collapse: share * collapse, masked: share * masked };
}

/**
 * Tests the whole suite. Where no outcome of the trials can reach the usual level, the other tests cannot reach theirs
 * either, so this one gets the whole share. That is how 3 of 3 to 0 of 3 blocks, at p = 0.05.
 */
function testSuite(
  strata: readonly Stratum[],
  { share, total }: Levels,
): { p: number; alpha: number; blocks: boolean } {
  const { p, least } = testTotal(strata);
  const alpha = rounded(least > total && least <= share + EPSILON ? share : total);
  return { p: rounded(p), alpha, blocks: rounded(p) <= alpha };
}

/** Lists the cases that dropped significantly. Assertions that agree in every trial of a case count as one test. */
function collapsedAmong(cases: readonly TrialChange[][], alpha: number): string[] {
  const tests = cases.flatMap((changes) =>
    [
      ...groupBy(changes, ({ before, now, scores, found }) => JSON.stringify([before, now, scores, found])).values(),
    ].map((alike) => ({
      id: (alike[0] as TrialChange).case,
      ...testTotal([goodTrials(alike)]),
    })),
  );
  return [...new Set(significantTests(tests, alpha).map(({ id }) => id))].sort();
}

/** Tests each assertion that several cases have. A suite's only assertion needs no test beside the suite's. */
function testAssertions(cases: readonly TrialChange[][]): { id: string; drop: number; p: number; least: number }[] {
  const assertions = [...groupBy(cases.flat(), ({ assertion }) => assertion)];
  return assertions
    .filter(([, changes]) => changes.length > 1 && assertions.length > 1)
    .map(([id, changes]) => {
      const strata = changes.map((each) => goodTrials([each]));
      return { id, drop: meanDrop(strata, cases.length), ...testTotal(strata) };
    });
}

/** Finds the smallest drop that would block, by failing more and more cases, those with the most to lose first. */
function detectableDrop(strata: readonly Stratum[], levels: Levels): number | undefined {
  const ordered = [...strata].sort(
    (a, b) => goodShare(b.before) + goodShare(b.now) - goodShare(a.before) - goodShare(a.now),
  );
  const after = (turned: number): Stratum[] => ordered.map((each, index) => (index < turned ? allFailing(each) : each));
  const blocks = (turned: number): boolean => testSuite(after(turned), levels).blocks;
  let [low, high] = [-1, 1];
  for (; !blocks(high); high *= 2) {
    if (high >= ordered.length) return undefined;
    low = high;
  }
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (blocks(middle)) high = middle;
    else low = middle;
  }
  return rounded(Math.max(0, meanDrop(after(high), strata.length)));
}

function trialsNeeded(strata: readonly Stratum[], share: number): number | undefined {
  const withTrials = (trials: number): Stratum[] =>
    strata.map(({ before, now }) => ({ before, now: [Math.round(goodShare(now) * trials), trials] as Tally }));
  return ADVISED_TRIALS.find(
    (trials) => strata.every(({ now }) => now[1] < trials) && testTotal(withTrials(trials)).p <= share * SHARES.total,
  );
}

/**
 * Says whether there are several trials and none ever disagree, so that no noise was seen that could explain a flip.
 */
const showsNoNoise = (trialChanges: readonly TrialChange[]): boolean =>
  trialChanges.every(({ before, now }) => now.length > 1 && new Set(before).size + new Set(now).size === 2);

type Figures = Pick<PairedTest, "better" | "change" | "p" | "detectable">;

/** Says whether the suite dropped by too much, or could see too little, for the drop to be called noise. */
function isDropUnexplained({ better, change, p, detectable }: Figures): boolean {
  const isSerious = change < 0 && (detectable === undefined || -change >= LARGE_DROP);
  return isSerious && (better === 0 || p <= PLAINLY_NOISE);
}

/** Tests the cases of one suite and variant. Each case has the changes of those assertions that could be evaluated. */
function testCases(
  cases: readonly TrialChange[][],
  share: number,
  unevaluable: number,
): Omit<PairedTest, keyof GroupKey> {
  const strata = cases.map(goodTrials);
  const levels = significanceLevels(strata, share);
  const { p, alpha, blocks } = testSuite(strata, levels);
  const collapsed = collapsedAmong(cases, levels.collapse);
  const assertions = testAssertions(cases);
  const dropped = significantTests(assertions, levels.masked).map(({ id }) => id);
  const masked = !blocks && testLosses(strata).p <= levels.masked;
  const detectable = detectableDrop(strata, levels);
  const shifts = strata.map(shareChange);
  const change = shifts.length > 0 ? Number(mean(shifts).toFixed(6)) || 0 : 0;
  const better = shifts.filter((shift) => shift > EPSILON).length;

  function decide(): PairedTest["verdict"] {
    if (blocks || masked || collapsed.length + dropped.length > 0) return "regression";
    const canNeverBlock = detectable === undefined && !testSuite(strata.map(worstCase), levels).blocks;
    const mayNotBeNoise =
      canNeverBlock ||
      showsNoNoise(cases.flat()) ||
      isDropUnexplained({ better, change, p, detectable }) ||
      assertions.some((each) => rounded(each.drop) >= LARGE_DROP && rounded(each.p) <= share);
    if (mayNotBeNoise && cases.flat().some(hasDropped)) return "undecided";
    return detectable === undefined || detectable > LARGEST_BLIND_SPOT ? "too-few" : "no-regression";
  }

  const verdict = decide();
  const needed = verdict === "undecided" ? trialsNeeded(strata, share) : undefined;
  return {
    verdict,
    cases: cases.length,
    worse: shifts.filter((shift) => shift < -EPSILON).length,
    better,
    unevaluable,
    change,
    p,
    alpha,
    ...(detectable !== undefined && { detectable }),
    collapsed,
    ...(dropped.length > 0 && { dropped: dropped.sort() }),
    ...(masked && { masked }),
    ...(needed !== undefined && { trialsNeeded: needed }),
  };
}

const isEvaluated = ({ now }: TrialChange): boolean => !now.includes("?");

/** Tests one suite and variant. An assertion with an unevaluable trial is left out, and its case is counted. */
function testGroup(trialChanges: readonly TrialChange[], share: number): PairedTest {
  const all = [...groupBy(trialChanges, (each) => each.case).values()];
  const cases = all.map((changes) => changes.filter(isEvaluated)).filter((changes) => changes.length > 0);
  const unevaluable = all.filter((changes) => !changes.every(isEvaluated)).length;
  return { ...pickGroupKey(trialChanges[0] as TrialChange), ...testCases(cases, share, unevaluable) };
}

/** Gives one test for each suite and variant that has a new recording. */
export function pairedTests(trialChanges: readonly TrialChange[]): PairedTest[] {
  const groups = [...groupBy(trialChanges, groupKeyText)]
    .filter(([, changes]) => changes.some(({ isRedone }) => isRedone))
    .sort(([a], [b]) => compareText(a, b));
  return groups.map(([, changes]) => testGroup(changes, FALSE_ALARMS / groups.length));
}

function whySignificant(test: PairedTest, entry: ResultKey): string | undefined {
  if (test.collapsed.includes(entry.case)) return "this case's drop is more than noise";
  if (test.p <= test.alpha) return "the suite's drop is more than noise";
  if (test.dropped?.includes(entry.assertion)) return "this assertion's drop across the cases is more than noise";
  return test.masked && "the cases that got worse fell by more than noise";
}

/** Turns the flips that a test found significant into regressions, and marks those that nobody can tell from noise. */
export function applyPairedTests<T extends ResultKey & { change: string; message?: string; minor?: true }>(
  entries: readonly T[],
  tests: readonly PairedTest[],
): T[] {
  const testOf = new Map(tests.map((test) => [groupKeyText(test), test]));
  return entries.map((entry) => {
    const test = entry.change === "flipped" ? testOf.get(groupKeyText(entry)) : undefined;
    if (!test) return entry;
    const { minor: _minor, ...rest } = entry;
    const why = whySignificant(test, entry);
    if (why) return { ...rest, change: "regressed", message: `${entry.message}; ${why}` } as T;
    if (test.verdict !== "undecided") return entry;
    return {
      ...rest,
      undecided: true,
      message: `${entry.message}; too few trials to tell this from noise`,
    } as unknown as T;
  });
}
