// Compares the trials of one assertion with those in the baseline, and counts the good trials of a case. The
// statistical gate (noise-tests.ts) tests those counts.

import { type Accepted, pickResultKey, type Result, type ResultKey, toleranceOf } from "../result.js";
import { LETTERS, trialLetters } from "../trials.js";
import { EPSILON } from "../verdict.js";
import { sum, type Tally } from "./statistics.js";
import type { Stratum } from "./stratified.js";

/** The trials of one assertion on one case, in the baseline and now. */
export interface TrialChange extends ResultKey {
  /**
   * A letter for each trial, with a `?` where one is unevaluable. A trial that kept its recording has today's letter
   * on both sides, because a change on the same recording is not chance and must not enter a test.
   */
  before: string;
  now: string;
  /** Some trial has a recording that the baseline has not seen. */
  isRedone: boolean;
  /** The number of trials that passed and now fail, on a recording that is the same or not known to differ. */
  broken: number;
  /** The trials' scores, where some two of them lie further apart than the tolerance. */
  scores?: TrialFigures;
  /** The number of findings in each trial of a known failure, where some trial has several. */
  found?: TrialFigures;
}

/** A number for each trial, in the baseline and now. */
type TrialFigures = { before: number[]; now: number[] };

/** Where either side lacks the score of each trial, the two means are compared as if each were one trial. */
function trialScores(accepted: Accepted, result: Result): TrialFigures | undefined {
  const tolerance = toleranceOf(accepted, result);
  if (tolerance === undefined || accepted.basis !== result.basis) return undefined;
  if (accepted.score === undefined || result.score === undefined) return undefined;
  const each = ({ length }: string, mean: number, scores?: string): number[] | undefined =>
    length === 1 ? [mean] : scores?.split(" ").map(Number);
  const before = each(accepted.trials ?? "P", accepted.score, accepted.scores);
  const now = each(trialLetters(result), result.score, result.trials?.scores);
  const sides = before && now ? { before, now } : { before: [accepted.score], now: [result.score] };
  const all = [...sides.before, ...sides.now];
  return Math.max(...all) - Math.min(...all) > tolerance + EPSILON ? sides : undefined;
}

function findingCounts(accepted: Accepted, result: Result): TrialFigures | undefined {
  if (accepted.findings === undefined || accepted.status === "pass" || result.status !== "fail") return undefined;
  const each = (letters: string, { length }: readonly unknown[] = [], found?: string): number[] =>
    found?.split(" ").map(Number) ??
    [...letters].map((letter) => (letters.length > 1 ? Number(letter === "F") : length));
  const before = each(accepted.trials ?? "F", accepted.findings, accepted.found);
  const now = each(trialLetters(result), result.findings, result.trials?.found);
  return [...before, ...now].some((found) => found > 1) ? { before, now } : undefined;
}

export function trialChange(accepted: Accepted, result: Result): TrialChange {
  const letters = [...(accepted.trials ?? LETTERS[accepted.status])];
  const now = trialLetters(result);
  const [was, is] = [accepted.recorded?.split(" "), result.recorded?.split(" ")];
  const isNew = (trial: number): boolean => was !== undefined && is !== undefined && was[trial] !== is[trial];
  const isKept = (trial: number): boolean => trial < now.length && !isNew(trial);
  const isRedone = [...now].some((_, trial) => isNew(trial));
  const [scores, found] = isRedone ? [trialScores(accepted, result), findingCounts(accepted, result)] : [];
  return {
    ...pickResultKey(result),
    before: letters.map((letter, trial) => (isKept(trial) ? now[trial] : letter)).join(""),
    now,
    isRedone,
    broken: letters.filter((letter, trial) => isKept(trial) && letter === "P" && now[trial] !== "P").length,
    ...(scores && { scores }),
    ...(found && { found }),
  };
}

/** Adds up the assertions' figures for each trial that all of them have. */
function sumByTrial(assertions: readonly TrialFigures[]): TrialFigures {
  const side = (name: keyof TrialFigures): number[] =>
    Array.from({ length: Math.min(...assertions.map((each) => each[name].length)) }, (_, trial) =>
      sum(assertions.map((each) => each[name][trial] as number)),
    );
  return { before: side("before"), now: side("now") };
}

/** Counts the better half of all the trials as good, or as near to half as ties allow. It gives nothing if all tie. */
function splitAtMedian({ before, now }: TrialFigures): Stratum | undefined {
  const sorted = [...before, ...now].sort((a, b) => a - b);
  const offCentre = (index: number): number => Math.abs(2 * index - sorted.length);
  const [cut] = [...sorted.keys()]
    .filter((index) => (sorted[index] as number) - (sorted[index - 1] as number) > EPSILON)
    .sort((a, b) => offCentre(a) - offCentre(b));
  if (cut === undefined) return undefined;
  const tally = (values: number[]): Tally => [
    values.filter((value) => value >= (sorted[cut] as number)).length,
    values.length,
  ];
  return { before: tally(before), now: tally(now) };
}

const negated = ({ before, now }: TrialFigures): TrialFigures => ({
  before: before.map((each) => -each),
  now: now.map((each) => -each),
});

const passFigures = ({ before, now }: TrialChange): TrialFigures => {
  const figures = (letters: string): number[] => [...letters].map((letter) => Number(letter === "P"));
  return { before: figures(before), now: figures(now) };
};

/**
 * Counts the good trials of one case, by these assertions of it. Trials are ranked by how many assertions they pass,
 * or else by their scores, or else by how few findings they have. So for one assertion a good trial is usually one that
 * passes. The ranking does not look at which side a trial is on, and that keeps the tests exact.
 */
export function goodTrials(changes: readonly TrialChange[]): Stratum {
  const redone = changes.filter(({ isRedone }) => isRedone);
  const ranked = [
    redone.map(passFigures),
    redone.flatMap(({ scores }) => scores ?? []),
    redone.flatMap(({ found }) => (found ? negated(found) : [])),
  ]
    .map((figures) => (figures.length > 0 ? splitAtMedian(sumByTrial(figures)) : undefined))
    .find(Boolean);
  const { before, now } = changes[0] as TrialChange;
  const canDrop = changes.some((change) => change.before.includes("P"));
  const steady = ({ length }: string): Tally => [canDrop ? length : 0, length];
  return ranked ?? { before: steady(before), now: steady(now) };
}

export const goodShare = ([good, total]: Tally): number => good / total;

/** The change of the share of good trials, from -1 to 1. */
export const shareChange = ({ before, now }: Stratum): number => goodShare(now) - goodShare(before);

/** Says whether a smaller share of one assertion's trials is good than in the baseline. */
export const hasDropped = (change: TrialChange): boolean => shareChange(goodTrials([change])) < -EPSILON;
