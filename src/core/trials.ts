// A case is played once for each variant and trial. Its trials are folded into one verdict for each assertion.

import { percent } from "./basics/text.js";
import { mean, wilson } from "./gate/statistics.js";
import { type Decided, EPSILON, gravest, isUnevaluable, type Status, scoreOf, type Verdict } from "./verdict.js";

/** Identifies one trial of a case. */
export interface TrialKey {
  variant?: string | undefined;
  /** The trial's number, from 0. */
  trial: number;
}

/** Names a slot within a trial. The first trial keeps the plain name, so adding trials records only the new ones. */
export function trialSlot({ variant, trial }: TrialKey, slot: string): string {
  return `${variant === undefined ? "" : `[${variant}]/`}${trial === 0 ? "" : `trial-${trial + 1}/`}${slot}`;
}

/** Which cases of a suite are under the statistical gate: all of them, or those that have several trials. */
export type Gate = "statistical" | "with-trials" | undefined;

/** Reads a suite's `gate` key. With no key, the cases that have several trials are under the statistical gate. */
export function gateFromSetting(key: "statistical" | "any-flip" | undefined, hasTrials: boolean): Gate {
  if (key === "statistical") return key;
  return key === undefined && hasTrials ? "with-trials" : undefined;
}

export const isStatistical = (gate: Gate, trials: number): boolean =>
  gate === "statistical" || (gate === "with-trials" && trials > 1);

export interface Trials {
  passed: number;
  total: number;
  /** A letter for each trial: `P`, `F`, or `?` for unevaluable. */
  outcomes: string;
  /** Wilson's 95% interval of the pass rate, if every trial was evaluated. */
  interval?: [number, number];
  /** The score of each trial, with spaces between them, if every trial has one. */
  scores?: string;
  /** The number of findings in each trial, with spaces between them, if some trial has several. */
  found?: string;
}

export const countPasses = (outcomes: string): number => outcomes.split("P").length - 1;

export function trialsFromLetters(outcomes: string): Trials {
  return { passed: countPasses(outcomes), total: outcomes.length, outcomes };
}

/** Rounds to the six digits that reports show, which keeps rounding errors out of a report's bytes. */
export const rounded = (value: number): number => Number(value.toPrecision(6));

export const intervalText = ([low, high]: readonly [number, number]): string =>
  `95% interval ${percent(low)} to ${percent(high)}`;

export const LETTERS = { pass: "P", fail: "F", unevaluable: "?" };

/** Gives a letter for each trial of a result, even if it has only one. */
export const trialLetters = ({ trials, status }: { trials?: Trials; status: Status }): string =>
  trials?.outcomes ?? LETTERS[status];

/**
 * Folds the verdicts of several trials into one. `passRate` is the share of them that must pass. A single unevaluable
 * trial makes the whole unevaluable, since leaving it out could hide a failure.
 */
export function foldTrials(verdicts: readonly Verdict[], passRate: number): Verdict & { trials: Trials } {
  const trials = trialsFromLetters(verdicts.map(({ status }) => LETTERS[status]).join(""));
  const { passed, total, outcomes } = trials;
  const absent = verdicts.filter(isUnevaluable);
  const worst = gravest(absent);
  if (worst) {
    const message = `${total - absent.length} of ${total} trials evaluated; trial ${verdicts.indexOf(worst) + 1}: ${worst.message}`;
    return { ...worst, message, trials };
  }
  const decided = verdicts as readonly Decided[];
  const interval = wilson(passed, total).map(rounded) as [number, number];
  const failed = outcomes.indexOf("F");
  const { message, reason } = decided[Math.max(0, failed)] as Decided;
  const tally = `${passed} of ${total} trials passed (${intervalText(interval)}), minimum ${percent(passRate)}`;
  const findings = [...new Map(decided.flatMap((each) => each.findings ?? []).map((each) => [each.id, each])).values()];
  const scores = decided.every(({ score }) => score !== undefined) && decided.map(scoreOf).map(rounded).join(" ");
  const counts = decided.map((each) => each.findings?.length ?? 0);
  const found = counts.some((each) => each > 1) && counts.join(" ");
  const basis = decided.find((each) => each.basis !== undefined)?.basis;
  const earlier = decided.flatMap(({ narrower }) => narrower ?? []);
  return {
    ...(earlier.length === total && { narrower: foldTrials(earlier, passRate) as Decided }),
    status: passed / total + EPSILON >= passRate ? "pass" : "fail",
    score: mean(decided.map(scoreOf)),
    message: failed < 0 || message === undefined ? tally : `${tally}; trial ${failed + 1}: ${message}`,
    ...(reason !== undefined && { reason }),
    ...(findings.length > 0 && { findings }),
    ...(decided.some(({ caveat }) => caveat) && { caveat: true }),
    ...(basis !== undefined && { basis }),
    trials: { ...trials, interval, ...(scores && { scores }), ...(found && { found }) },
  };
}
