// Intervals and tests for counts of passes. They use only +, -, *, / and sqrt, whose results are the same on every
// machine.

const Z_95 = 1.959963984540054;

/** Gives Wilson's 95% interval. `passed` may be a fraction, as a sum of cases' pass rates is. */
export function wilson(passed: number, total: number): [low: number, high: number] {
  const rate = passed / total;
  const spread = (Z_95 * Z_95) / total;
  const centre = (rate + spread / 2) / (1 + spread);
  const half = (Z_95 * Math.sqrt((rate * (1 - rate) + spread / 4) / total)) / (1 + spread);
  return [passed === 0 ? 0 : centre - half, passed === total ? 1 : centre + half];
}

/** Gives pass^k: the chance that k trials, drawn from these, all pass. */
export function passAll(passed: number, total: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, passed - drawn) / (total - drawn);
  return chance;
}

/** Gives pass@k: the chance that at least one of k trials, drawn from these, passes. */
export const passAny = (passed: number, total: number, k: number): number => 1 - passAll(total - passed, total, k);

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
export const mean = (values: readonly number[]): number => sum(values) / values.length;

/**
 * Gives the chances of the values 0 to `last`, from the ratio of each chance to the one before. It works outwards from
 * the likeliest value, so that no weight overflows.
 */
function chances(last: number, ratio: (value: number) => number): number[] {
  let mode = 0;
  while (mode < last && ratio(mode + 1) > 1) mode++;
  const weights = new Array<number>(last + 1).fill(1);
  for (let value = mode + 1; value <= last; value++) weights[value] = (weights[value - 1] as number) * ratio(value);
  for (let value = mode; value > 0; value--) weights[value - 1] = (weights[value] as number) / ratio(value);
  const whole = sum(weights);
  return weights.map((weight) => weight / whole);
}

export type Tally = readonly [passed: number, total: number];

/**
 * Gives the hypergeometric distribution of sharing out the passes of both tallies at random. `chances[i]` is the chance
 * that `now` gets i passes more than the fewest that it can get, and `seen` is the i that it really has.
 */
export function passChances(before: Tally, now: Tally): { chances: number[]; seen: number } {
  const passes = before[0] + now[0];
  const [fewest, most] = [Math.max(0, passes - before[1]), Math.min(passes, now[1])];
  const ratio = (step: number): number => {
    const passed = fewest + step;
    return ((passes - passed + 1) * (now[1] - passed + 1)) / (passed * (before[1] - passes + passed));
  };
  return { chances: chances(most - fewest, ratio), seen: now[0] - fewest };
}

/**
 * Picks the significant tests, so that where nothing changed the chance of picking any is at most `alpha`. The k-th
 * smallest of m p-values is held to k/m of the level (Simes), so one more collapse can never undo a rejection, as it
 * can under Holm's method. A test that could not give so small a p, whatever its outcome, is not among the m (Tarone).
 */
export function significantTests<T extends { p: number; least: number }>(tests: readonly T[], alpha: number): T[] {
  const floors = tests.map(({ least }) => least).sort((a, b) => a - b);
  const sorted = tests.filter(({ p }) => p <= alpha).sort((a, b) => a.p - b.p);
  let [family, last] = [0, 0];
  for (const [index, { p }] of sorted.entries()) {
    while ((floors[family] ?? 2) <= p * (1 + 1e-9)) family++;
    // The level is a little lower, since leaving tests out in this way would otherwise raise it a little.
    if (p * family <= (index + 1) * alpha * (1 - alpha)) last = index + 1;
  }
  return sorted.slice(0, last);
}

/** Sizes are counted in this many steps, because every denominator up to 10 divides it. */
const STEPS = 2520;
const MOST_WORK = 20_000_000;

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** Gives the chance of at most `heads` heads in so many tosses of a fair coin. */
function binomialTail(heads: number, tosses: number): number {
  return Math.min(1, sum(chances(tosses, (value) => (tosses - value + 1) / value).slice(0, heads + 1)));
}

/**
 * The one-sided sign-flip test: the chance of a sum this low, were each difference as likely to have the other sign.
 * With differences of one size it is the exact McNemar test. Sizes are rounded, coarsely where there are very many,
 * which costs a little power and leaves the test exact.
 */
export function signFlip(differences: readonly number[]): number {
  const changed = differences.filter((difference) => Math.abs(difference) > 1e-9);
  const largest = changed.reduce((most, difference) => Math.max(most, Math.abs(difference)), 0);
  for (let steps = STEPS; changed.length > 0; steps = Math.ceil(steps / 2)) {
    const rounded = changed.map((difference) => Math.ceil((Math.abs(difference) / largest) * steps - 1e-6) || 1);
    const unit = rounded.reduce(gcd);
    const sizes = rounded.map((size) => size / unit);
    const gained = sum(sizes.filter((_, index) => (changed[index] as number) > 0));
    if (sizes.every((size) => size === 1)) return binomialTail(gained, sizes.length);
    if (sizes.length * gained > MOST_WORK) continue;
    const chance = new Float64Array(gained + 1);
    chance[0] = 1;
    for (const size of sizes) {
      for (let total = gained; total >= 0; total--)
        chance[total] = ((chance[total] as number) + (total < size ? 0 : (chance[total - size] as number))) / 2;
    }
    return Math.min(1, sum([...chance]));
  }
  return 1;
}
