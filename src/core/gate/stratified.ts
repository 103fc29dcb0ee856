// Exact permutation tests over trials, stratified by case. If nothing changed, the trials of one case could have been
// split between the baseline and the new recording in any way, and each case independently of the others. A p-value is
// the share of those splits that look at least as bad as the real one.

import { passChances, sum, type Tally } from "./statistics.js";

/** The good trials of one case, in the baseline and in the new recording. */
export interface Stratum {
  before: Tally;
  now: Tally;
}

interface Significance {
  p: number;
  /** The smallest p that any split of these trials gives. */
  least: number;
}

/** Totals with a negligible chance are dropped, which keeps the work far below the square of the number of cases. */
const isPossible = (chance: number): boolean => chance > 1e-30;

/** Rates how bad a case looks with `passes` more good trials than the fewest possible, as a whole number from 0. */
type Harm = (passes: number, chances: readonly number[]) => number;

function permutationTest(strata: readonly Stratum[], harmOf: Harm): Significance {
  // `totals[i]` is the chance that the cases so far add up to a harm of `lowest + i`.
  let [totals, lowest, observed, least] = [Float64Array.of(1), 0, 0, 1];
  for (const { before, now } of strata) {
    const { chances, seen } = passChances(before, now);
    if (chances.length === 1) continue;
    const harms = chances.map((_, passes) => harmOf(passes, chances));
    const next = new Float64Array(totals.length + (harms[0] as number));
    for (const [passes, harm] of harms.entries()) {
      const chance = chances[passes] as number;
      for (let total = 0; total < totals.length; total++)
        next[total + harm] = (next[total + harm] as number) + (totals[total] as number) * chance;
    }
    const first = next.findIndex(isPossible);
    totals = next.subarray(first, next.findLastIndex(isPossible) + 1);
    lowest += first;
    observed += harms[seen] as number;
    least *= chances[0] as number;
  }
  return { p: Math.min(1, Math.max(least, sum([...totals.subarray(Math.max(0, observed - lowest))]))), least };
}

/**
 * Tests whether fewer trials are good in all. With one trial on each side this is the exact McNemar test, and with one
 * case it is Fisher's exact test.
 */
export const testTotal = (strata: readonly Stratum[]): Significance =>
  permutationTest(strata, (passes, chances) => chances.length - 1 - passes);

const MOST_HALVINGS = 20;

/**
 * Tests whether some cases fell steeply, whatever the others gained. A case counts with the number of times that 1 can
 * be halved before it is below the case's own p-value, as in Fisher's method of combining tests.
 */
export const testLosses = (strata: readonly Stratum[]): Significance =>
  permutationTest(strata, (passes, chances) => {
    let halvings = 0;
    for (let p = sum(chances.slice(0, passes + 1)); p < 0.500001 && halvings < MOST_HALVINGS; p *= 2) halvings++;
    return halvings;
  });
