// The decisions of `improve`: which criterion of a pair is the weakest, and whether an agent's attempt improved it.

import { isExcused, keyText, type Result, type ResultKey } from "../result.js";
import { baselineEntry } from "../store/baseline-entry.js";
import { EPSILON } from "../verdict.js";
import { diffResults } from "./diff.js";

export type Shift = "better" | "worse" | "same" | "unevaluable";

export interface Attempt {
  /** `failed`: the agent failed. `refused`: its change was not allowed. `unproven`: a criterion was unevaluable. */
  outcome: "better" | "same" | "worse" | "unproven" | "refused" | "failed";
  message: string;
  /** The results of an attempt that was scored, each with how it moved from the original's. */
  results?: (Result & { shift: Shift })[];
  /** The files that the agent made which are neither scored nor in its patch. */
  leftOut?: string[];
}

/** What `improve` found. `--format json` prints it as it is. */
export interface Improvement {
  formatVersion: 1;
  exitCode: 0 | 1 | 3;
  message: string;
  criterion?: ResultKey;
  original: Result[];
  attempts: Attempt[];
  /** The number of the best attempt, from 1. */
  best?: number;
  /** The redacted patch, which is only for reading. `patchFile` holds the exact one. */
  patch?: string;
  patchFile?: string;
  applied: boolean;
  notes: string[];
}

const findingCount = ({ findings = [] }: Result): number => findings.length;

/** Rates a result from 0 to 1. A criterion with no score is rated lower with each finding. */
const rating = (result: Result): number => result.score ?? 1 / (1 + findingCount(result));

export const canRise = (result: Result): boolean => result.status === "fail" || rating(result) < 1 - EPSILON;

const isDerived = ({ assertion }: Result): boolean => assertion === "combined-score";

/** Picks the criterion to improve. Those that can block come first, then those that fail, then the lowest rating. */
export function weakestCriterion(results: readonly Result[]): Result | undefined {
  const rank = (result: Result): number => (isExcused(result) ? 2 : 0) + (result.status === "fail" ? 0 : 1);
  const open = results.filter((result) => canRise(result) && !isDerived(result));
  return open.sort((a, b) => rank(a) - rank(b) || rating(a) - rating(b))[0];
}

/**
 * Says how a criterion moved, by the gate's own diff with no tolerance. The result is marked as advisory, because the
 * diff then counts advisory findings too.
 */
export function criterionShift(before: Result, now: Result | undefined): Shift {
  const accepted = baselineEntry(before);
  if (!accepted || !now || now.status === "unevaluable") return "unevaluable";
  if (before.score !== undefined && now.score !== undefined && before.basis !== now.basis) return "unevaluable";
  const change = diffResults([accepted], [{ ...now, tolerance: 0, mayLose: 0, advisory: true }])[0]?.change;
  if (change === "regressed" || change === "changed") return "worse";
  const hasRisen = change === "fixed" || rating(now) > rating(before) + EPSILON;
  // A finding that was only hidden from the static criteria is no improvement.
  return hasRisen && (now.doubted ?? 0) <= (before.doubted ?? 0) ? "better" : "same";
}

export const findByKey = <T extends ResultKey>(results: readonly T[], key: ResultKey): T | undefined =>
  results.find((result) => keyText(result) === keyText(key));

/** Gives a criterion's name, with its suite and case if they are not those of the pair that is being improved. */
export const criterionLabel = (pair: ResultKey | undefined, { suite, case: id, assertion }: ResultKey): string =>
  !pair || (suite === pair.suite && id === pair.case) ? assertion : `${suite} › ${id}: ${assertion}`;

export function judgeAttempt(original: readonly Result[], scored: readonly Result[], criterion: ResultKey): Attempt {
  const rows = original.map((before) => {
    const now = findByKey(scored, before);
    return { before, now, shift: criterionShift(before, now) };
  });
  const results = rows.flatMap(({ now, shift }) => (now ? [{ ...now, shift }] : []));
  for (const [shift, outcome] of [
    ["worse", "worse"],
    ["unevaluable", "unproven"],
  ] as const) {
    const row = rows.find((each) => each.shift === shift);
    if (!row) continue;
    const why = row.now?.message ?? "it is no longer measured";
    return { outcome, message: `${criterionLabel(criterion, row.before)} is ${shift}: ${why}`, results };
  }
  return findByKey(results, criterion)?.shift === "better"
    ? { outcome: "better", message: `${criterion.assertion} is better, and nothing is worse`, results }
    : { outcome: "same", message: `${criterion.assertion} is no better`, results };
}

/** Picks the attempt that rates highest on the criterion. Ties go to the sum of all criteria, then to the earliest. */
export function bestAttempt(attempts: readonly Attempt[], criterion: ResultKey): Attempt | undefined {
  const onIt = ({ results = [] }: Attempt): number => rating(findByKey(results, criterion) as Result);
  const onAll = ({ results = [] }: Attempt): number => results.reduce((sum, result) => sum + rating(result), 0);
  return attempts
    .filter(({ outcome }) => outcome === "better")
    .sort((a, b) => onIt(b) - onIt(a) || onAll(b) - onAll(a))[0];
}
