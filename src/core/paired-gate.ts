// The statistical gate: whether the flips after a new recording are more than noise.
import { type Pairing, pairUp } from "./pairing.js";
import {
  type Accepted,
  type GroupKey,
  groupKeyOf,
  groupOf,
  isExcused,
  keyOf,
  type Result,
  type ResultKey,
} from "./result.js";
import { fisher, mean, rejected, signFlip, sum } from "./statistics.js";
import { compareText, groupBy } from "./text.js";
import { passesIn, rounded } from "./trials.js";
import { EPSILON } from "./verdict.js";

/** For one run. Its suites and variants share it equally. */
const FALSE_ALARMS = 0.05;
/** Of a suite's share, the collapses get half. With too few trials for any, the suite's test gets this much. */
const WITH_NO_COLLAPSE = 0.8;
/** A suite that could miss a larger drop than this does not get to say "no regression". */
const LARGEST_BLIND_SPOT = 0.3;

export interface PairedTest extends GroupKey {
  verdict: "regression" | "no-regression" | "too-few";
  /** Compared with the baseline; of those, how many got worse and better; and how many could not be evaluated. */
  cases: number;
  worse: number;
  better: number;
  unevaluable: number;
  /** Of the mean pass rate, from -1 to 1. */
  change: number;
  /** One-sided, of the sign-flip test over the cases. It blocks at `alpha` or below. */
  p: number;
  alpha: number;
  /** The smallest drop that this test would have blocked, had whole cases failed on top of this noise. Absent if none would. */
  detectable?: number;
  /** Single cases whose drop is significant by Fisher's test, after correction. */
  collapsed: string[];
}

/** What the gate needs of each result that it applies to. Shards hand these to `merge`. */
export function pairingsOf(baseline: readonly Accepted[], results: readonly Result[]): Pairing[] {
  const gated = results.filter((result) => result.gate && !isExcused(result));
  const accepted = new Map(gated.length > 0 ? baseline.map((entry) => [keyOf(entry), entry]) : []);
  return gated.flatMap((result) => {
    const before = accepted.get(keyOf(result));
    return before?.hash === result.hash ? [pairUp(before, result)] : [];
  });
}

const tally = (outcomes: string): [number, number] => [passesIn(outcomes), outcomes.length];

/** Assertions that always agree, as all do on a malformed output, are one test. */
function collapsedAmong(cases: readonly Pairing[][], alpha: number): string[] {
  const tests = cases.flatMap((own) =>
    [...groupBy(own, ({ before, now }) => `${before} ${now}`).values()].flatMap((alike) => {
      const { case: id, before, now } = alike[0] as Pairing;
      return alike.some(({ isRedone }) => isRedone) ? [{ id, ...fisher(tally(before), tally(now)) }] : [];
    }),
  );
  return [...new Set(rejected(tests, alpha).map(({ id }) => id))].sort();
}

/** The same noise, with its signs evened out, and then as many of the steady cases failing as it takes. */
function detectableDrop(cases: readonly Pairing[][], shifts: readonly number[], alpha: number): number | undefined {
  const sizes = shifts
    .map(Math.abs)
    .filter((size) => size > EPSILON)
    .sort((a, b) => b - a);
  const noise = sizes.map((size, index) => (index % 2 === 0 ? size : -size));
  const room = cases
    .filter((_, index) => Math.abs(shifts[index] as number) <= EPSILON)
    .map((own) => mean(own.map(({ before }) => passesIn(before) / before.length)))
    .filter((rate) => rate > 0)
    .sort((a, b) => b - a);
  // Once the steady cases are used up, the noisy ones that got better turn too.
  const drops = [
    ...room.map((rate) => ({ from: 0, to: -rate })),
    ...noise.filter((size) => size > 0).map((size) => ({ from: size, to: -size })),
  ];
  const after = (turned: number): number[] => [
    ...noise.filter((size) => size < 0),
    ...drops.map(({ from, to }, index) => (index < turned ? to : from)),
  ];
  if (signFlip(after(drops.length)) > alpha) return undefined;
  let [low, high] = [0, drops.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (signFlip(after(middle)) <= alpha) high = middle;
    else low = middle;
  }
  return rounded(-sum(after(high)) / cases.length);
}

function testGroup(pairings: readonly Pairing[], share: number): PairedTest {
  // By the numbers of trials alone, since a level must not depend on the outcomes.
  const mayCollapse = pairings.some(
    ({ before, now }) => fisher([before.length, before.length], [0, now.length]).p <= share / 2,
  );
  const alpha = share * (mayCollapse ? 0.5 : WITH_NO_COLLAPSE);
  const all = [...groupBy(pairings, (pairing) => pairing.case).values()];
  const cases = all.map((own) => own.filter(({ now }) => !now.includes("?"))).filter((own) => own.length > 0);
  const shifts = cases.map((own) => mean(own.map(({ shift }) => shift)));
  const p = signFlip(shifts);
  const collapsed = collapsedAmong(cases, share / 2);
  const detectable = detectableDrop(cases, shifts, alpha);
  const isBlind = detectable === undefined || detectable > LARGEST_BLIND_SPOT;
  return {
    ...groupOf(pairings[0] as Pairing),
    verdict: p <= alpha || collapsed.length > 0 ? "regression" : isBlind ? "too-few" : "no-regression",
    cases: cases.length,
    worse: shifts.filter((shift) => shift < -EPSILON).length,
    better: shifts.filter((shift) => shift > EPSILON).length,
    unevaluable: all.filter((own) => own.some(({ now }) => now.includes("?"))).length,
    change: cases.length > 0 ? Number(mean(shifts).toFixed(6)) || 0 : 0,
    p: rounded(p),
    alpha: rounded(alpha),
    ...(detectable !== undefined && { detectable }),
    collapsed,
  };
}

/** One test for each suite and variant that has a new recording. */
export function pairedTests(pairings: readonly Pairing[]): PairedTest[] {
  const groups = [...groupBy(pairings, groupKeyOf)]
    .filter(([, own]) => own.some(({ isRedone }) => isRedone))
    .sort(([a], [b]) => compareText(a, b));
  return groups.map(([, own]) => testGroup(own, FALSE_ALARMS / groups.length));
}

/** Makes regressions of the flips that a test found significant. */
export function withVerdicts<T extends ResultKey & { change: string; message?: string; minor?: true }>(
  entries: readonly T[],
  tests: readonly PairedTest[],
): T[] {
  const failed = new Map(
    tests.filter(({ verdict }) => verdict === "regression").map((test) => [groupKeyOf(test), test]),
  );
  return entries.map((entry) => {
    const test = entry.change === "flipped" ? failed.get(groupKeyOf(entry)) : undefined;
    const isCollapsed = test?.collapsed.includes(entry.case);
    if (!test || (!isCollapsed && test.p > test.alpha)) return entry;
    const why = isCollapsed ? "this case's drop is more than noise" : "the suite's drop is more than noise";
    const { minor: _minor, ...rest } = entry;
    return { ...rest, change: "regressed", message: `${entry.message}; ${why}` } as T;
  });
}
