// Suites whose true pass rates are known, put through the real diff and gate.

import { diffResults } from "../core/gate/diff.js";
import { gatedTrialChanges } from "../core/gate/noise-tests.js";
import { mean } from "../core/gate/statistics.js";
import { buildReport } from "../core/report.js";
import type { Result } from "../core/result.js";
import { baselineEntry } from "../core/store/baseline-entry.js";
import { foldTrials } from "../core/trials.js";
import { fail, pass } from "../core/verdict.js";

/** Mulberry32. */
function uniform(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** A case's true pass rate, from a uniform number. */
const POPULATIONS = {
  /** 70% of cases always pass, 5% never do, and the rest lie anywhere between. */
  steady: (draw: number): number => (draw < 0.7 ? 1 : draw < 0.75 ? 0 : (draw - 0.75) * 4),
  /** As noisy as a suite can be. */
  coins: (): number => 0.5,
};

export interface Setting {
  population: keyof typeof POPULATIONS;
  cases: number;
  trials: number;
  /** The baseline's, where it had another number. */
  trialsBefore?: number;
  /** Of the mean pass rate. Every case loses the same share of its own. */
  drop: number;
  suites: number;
  seed: number;
}

/** The shares of the suites that exit 1, and that exit 1 or 3. */
export interface Shares {
  blocked: number;
  nonZero: number;
}

export function simulate({ population, cases, trials, trialsBefore = trials, drop, suites, seed }: Setting): Shares {
  const random = uniform(seed);
  function recorded(rates: readonly number[], times: number, label: string): Result[] {
    const hashes = new Array(times).fill(label).join(" ");
    return rates.map((rate, index) => {
      const verdicts = Array.from({ length: times }, () => (random() < rate ? pass() : fail("no")));
      const verdict = times > 1 ? foldTrials(verdicts, 1) : (verdicts[0] as Result);
      const key = { suite: "simulated", case: String(index), assertion: "check" };
      return { ...verdict, ...key, kind: "exact", hash: "same", recorded: hashes, gate: "statistical" };
    });
  }
  let [blocked, nonZero] = [0, 0];
  for (let suite = 0; suite < suites; suite++) {
    const rates = Array.from({ length: cases }, () => POPULATIONS[population](random()));
    const kept = Math.max(0, 1 - drop / mean(rates));
    const baseline = recorded(rates, trialsBefore, "old").flatMap((result) => baselineEntry(result) ?? []);
    const results = recorded(
      rates.map((rate) => rate * kept),
      trials,
      "new",
    );
    const parts = { results, diff: diffResults(baseline, results), notes: [], policy: {} };
    const { exitCode } = buildReport(parts, { run: gatedTrialChanges(baseline, results), base: [] });
    if (exitCode === 1) blocked++;
    if (exitCode !== 0) nonZero++;
  }
  return { blocked: blocked / suites, nonZero: nonZero / suites };
}
