// Compares a result with an entry that a test suite has fitted to today's files. A source that is measured by function
// is judged by its items, and its combined score by its parts. Any other result goes on to compare-result.ts.

import { count } from "../basics/text.js";
import type { Accepted, DecidedResult, Result } from "../result.js";
import { EPSILON } from "../verdict.js";
import {
  CHANGED,
  type Change,
  compare,
  compareDecided,
  compareMeasures,
  type Difference,
  WIDER,
} from "./compare-result.js";
import { functionChanges } from "./function-changes.js";
import { UNITS } from "./function-items.js";

const NOTHING_LOST = "it is below the threshold, but nothing that was tested has been lost";

/**
 * Says whether coverage has fallen from a baseline that has only its score. More tests make V8 count more branches, so
 * those are compared only where nothing else would show a loss.
 */
function hasLostCoverage(before: Accepted, now: DecidedResult): boolean {
  const isLower = (now.score ?? 1) + EPSILON < (before.score ?? 0);
  return !before.functions && (UNITS.get(now.assertion) === "line" || before.fitted?.comparesScore === true) && isLower;
}

/** Compares a source's items where either side has them by function. See function-changes.ts. */
function compareFunctions(before: Accepted, now: DecidedResult): Difference | undefined {
  const { problems, findings, tolerated, mended, changedCode } = functionChanges(before, now);
  const { isPlaceholder, isNewlyMeasured } = before.fitted ?? {};
  const as = (change: Change, message = tolerated): Difference => ({
    change,
    ...(message && { message }),
    ...(changedCode && { changedCode }),
    findings,
  });
  if (problems.length > 0)
    return as(isPlaceholder && now.status === "fail" ? "added" : "regressed", problems.join("; "));
  if (!now.functions) return compareDecided(before, now);
  const byScore = hasLostCoverage(before, now) ? compareDecided(before, { ...now, findings: [] }) : undefined;
  if (byScore?.change === "regressed") return byScore;
  if (!isPlaceholder && before.hash !== now.hash) return as("changed", CHANGED.message);
  if (now.status === "fail")
    return as("known", isNewlyMeasured ? WIDER : (tolerated ?? (before.status === "pass" ? NOTHING_LOST : undefined)));
  if (isPlaceholder) return as("added");
  if (before.status === "fail") return as("fixed");
  if (changedCode) return as("edited");
  return mended > 0 && !tolerated ? as("improved", `${count(mended, "finding")} mended`) : undefined;
}

/** Compares with an entry as `Plan.fitBaseline` has left it. */
export function compareFitted(before: Accepted | undefined, now: Result): Difference | undefined {
  const { isPlaceholder, isNewlyMeasured, followed } = before?.fitted ?? {};
  const stored = isPlaceholder ? undefined : before;
  if (!before || now.status === "unevaluable") return compareMeasures(stored, now);
  if (now.functions ?? stored?.functions) return compareFunctions(before, now);
  if (now.status === "fail" && isNewlyMeasured) return { change: "known", message: WIDER };
  if (now.status === "pass" || !followed) return compareMeasures(stored, now);
  const [findings, uncertain] = [
    [...(before.findings ?? []), ...followed.findings],
    [...(before.uncertain ?? []), ...followed.uncertain],
  ];
  const judged = compare({ ...before, status: "fail", hash: stored?.hash ?? now.hash, findings, uncertain }, now);
  return judged?.change === "regressed" && !stored ? { ...judged, change: "added" } : judged;
}

const isWorsened = (judged: Difference | undefined, now: Result): boolean =>
  judged?.change === "regressed" || (judged?.change === "added" && now.status === "fail");

/** Says whether a result is a reason for its case's combined score to block. */
export function drags(before: Accepted | undefined, now: Result, judged: Difference | undefined): boolean {
  if (now.functions) return !before || isWorsened(judged, now);
  return now.kind === "semantic" && (now.score ?? 1) + EPSILON < (before?.score ?? 0);
}

/** A combined score falls when tested code moves or is deleted, so it blocks only along with one of its parts. */
export function withoutMereRatio(
  before: Accepted | undefined,
  now: Result,
  judged: Difference | undefined,
): Difference | undefined {
  const isChanged = before !== undefined && !before.fitted?.isPlaceholder && before.hash !== now.hash;
  if (!isWorsened(judged, now) || isChanged) return judged;
  return now.status === "fail" ? { change: "known", message: NOTHING_LOST } : undefined;
}
