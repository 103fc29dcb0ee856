// Compares one result with its entry in the baseline, in layers. `compareDecided` looks at the status, the findings and
// the score. `compareTrials` and `compareMetric` refine that for trials and for metrics. `compareMeasures` allows for a
// baseline that an earlier release wrote with a narrower measure.

import { count, percent } from "../basics/text.js";
import { type Accepted, type DecidedResult, type Result, toleranceOf } from "../result.js";
import { countPasses, LETTERS } from "../trials.js";
import { EPSILON, type Finding } from "../verdict.js";
import type { ChangedCode } from "./changed-code.js";
import { byEarlierMeasure } from "./earlier-measure.js";
import { findingChanges, listsNoFindings } from "./finding-changes.js";
import { type AcceptedMetric, isLooser, isWorse, limitFrom, type Measured, movementText } from "./metric.js";
import { hasDropped, trialChange } from "./trial-changes.js";

/**
 * The ways in which a result can differ from the baseline. `known` is a failure that the baseline has too. `improved`
 * is a better score or a fixed finding. `incomparable` is a score from another tool version or model. `flipped` is a
 * drop after a new recording that may be noise, which the statistical gate then decides. `edited` is a source that
 * passes, and whose new or edited code does not block.
 */
export type Change =
  | "added"
  | "regressed"
  | "known"
  | "fixed"
  | "changed"
  | "removed"
  | "improved"
  | "incomparable"
  | "moved"
  | "flipped"
  | "edited";

/** The part of a diff's entry that a comparison decides. */
export interface Difference {
  change: Change;
  message?: string;
  findings?: Finding[];
  changedCode?: ChangedCode;
  mayBeNoise?: true;
}

export const CHANGED: Difference = { change: "changed", message: "its parameters differ from the baseline's" };

export const scoreMove = (from: number, to: number): string => `score ${percent(from)} → ${percent(to)}`;

const REVEALED = "this version of replaygate finds more than the one that wrote the baseline";
const UNLISTED = "the recording is new, and the baseline is too old to say what was found before";

/** Compares the status, findings, score and parameters of a result that passed or failed. The worst change wins. */
export function compareDecided(before: Accepted, now: DecidedResult): Difference | undefined {
  const { reopened, fresh, mended, isRevealed } = findingChanges(before, now);
  const sameBasis = before.basis === now.basis;
  const [was, is] = [before.score, now.score];
  const hasScores = was !== undefined && is !== undefined;
  const tolerance = toleranceOf(before, now);
  const gain = hasScores && tolerance !== undefined ? is - was : 0;
  const scores = hasScores ? scoreMove(was, is) : "";
  const dropped = sameBasis && -gain > (tolerance ?? 0) + EPSILON;
  const blocking = fresh.filter(
    ({ forbidden, advisory }) => forbidden || (now.status === "fail" && (now.advisory || !advisory)),
  );
  const hasFlipped = before.status === "pass" && now.status === "fail";
  const isPlainFlip = hasFlipped && !before.findings && blocking.every(({ inMessage }) => inMessage);
  const problems = [
    reopened.length > 0 && `${count(reopened.length, "mutant")} that the baseline detected went undetected`,
    blocking.length > 0 && !isPlainFlip && (listsNoFindings(before) ? UNLISTED : count(blocking.length, "new finding")),
    dropped && `${scores}, past the tolerance of ${percent(tolerance ?? 0)}`,
  ].filter(Boolean);
  const isChanged = before.hash !== now.hash;
  if (hasFlipped && problems.length + blocking.length === 0 && !isChanged) {
    if (isRevealed) return { change: "known", message: REVEALED };
    if (now.toleratesFlip && sameBasis && hasScores)
      return { change: "flipped", message: `${scores}, within the tolerance of ${percent(tolerance ?? 0)}` };
  }
  if (problems.length > 0 || hasFlipped) {
    const message = [...problems, ...(isChanged ? ["its parameters changed too"] : [])].join("; ");
    const findings = (now.findings ?? []).filter((finding) => reopened.includes(finding) || fresh.includes(finding));
    return { change: "regressed", ...(message && { message }), findings };
  }
  if (isChanged) return CHANGED;
  if (before.status === "fail") return { change: now.status === "fail" ? "known" : "fixed" };
  if (!sameBasis && hasScores) return { change: "incomparable", message: `${scores}; ${before.basis} → ${now.basis}` };
  if (gain > EPSILON) return { change: "improved", message: scores };
  return mended > 0 ? { change: "improved", message: `${count(mended, "finding")} mended` } : undefined;
}

/** Refines the `plain` comparison by the number of trials that passed, and by whether the recording is new. */
function compareTrials(before: Accepted, now: DecidedResult, plain: Difference | undefined): Difference | undefined {
  const isPlain = !before.trials && !now.trials && !now.gate;
  if (isPlain && plain?.change !== "regressed") return plain;
  const trials = trialChange(before, now);
  const [was, is] = [before.trials ?? LETTERS[before.status], trials.now];
  const as = (change: Change, ...words: (string | false)[]): Difference => {
    const message = [plain?.message, ...words].filter(Boolean).join("; ");
    return { ...plain, change, ...(message && { message }) };
  };
  const isForbidden = plain?.findings?.some(({ forbidden }) => forbidden) === true;
  const mayBeNoise = trials.isRedone && before.hash === now.hash && !isForbidden;
  if (isPlain) return { ...as("regressed"), ...(mayBeNoise && { mayBeNoise }) };
  const hasFewer = is.length < was.length;
  if (plain?.change !== "regressed" && !hasFewer && findingChanges(before, now).isRevealed) return plain;
  const tallies =
    is.length + was.length > 2 &&
    `${countPasses(was)} of ${was.length} → ${countPasses(is)} of ${count(is.length, "trial")}`;
  const why = before.recorded ? "with no new recording" : "against a baseline that is too old to show a new recording";
  if (trials.broken > 0) return as("regressed", tallies, `${count(trials.broken, "flip")} ${why}`);
  const isLower = countPasses(is) * was.length < countPasses(was) * is.length;
  const hasRegressed = plain?.change === "regressed" || (isLower && now.status === "fail");
  if (now.gate && mayBeNoise && !hasFewer && (hasRegressed || isLower || hasDropped(trials)))
    return as("flipped", tallies, "after a new recording");
  if (hasRegressed) return { ...as("regressed", tallies), ...(!now.gate && mayBeNoise && { mayBeNoise }) };
  if (hasFewer) return as("changed", `it has fewer trials than the baseline's ${was.length}`);
  const isBetter = plain === undefined && countPasses(is) * was.length > countPasses(was) * is.length;
  return isBetter ? as("improved", tallies) : plain;
}

/** Holds a metric to the limit in the baseline too, so that an edit to the history cannot make a regression pass. */
function compareMetric(
  before: Accepted,
  stored: AcceptedMetric,
  now: DecidedResult,
  is: Measured,
): Difference | undefined {
  const plain = compareDecided(before, now);
  if (before.hash !== now.hash) return plain;
  // The limit that an earlier revision stored has no allowance for noise.
  const isOlder = (before.revision ?? 1) < (now.revision ?? 1);
  const was = isOlder && stored.limit !== undefined ? { ...stored, limit: limitFrom(stored.limit, is) } : stored;
  const value = is.value as number;
  const message = movementText(was.value, value);
  // Under a known failure, or with no history, the earlier value takes the reference's place.
  const limit = before.status === "fail" || was.limit === undefined ? limitFrom(was.value, is) : was.limit;
  if (plain?.change === "regressed" || isWorse(value, limit, was.direction)) return { change: "regressed", message };
  if (isLooser(is.limit, was))
    return { change: "changed", message: "its history asks less than when the baseline was written" };
  return plain ?? (isWorse(was.value, value, was.direction) ? { change: "improved", message } : undefined);
}

export function compare(before: Accepted | undefined, now: Result): Difference | undefined {
  if (!before) return { change: "added", findings: now.status === "fail" ? (now.findings ?? []) : [] };
  if (now.status !== "unevaluable") {
    return before.metric && now.metric
      ? compareMetric(before, before.metric, now, now.metric)
      : compareTrials(before, now, compareDecided(before, now));
  }
  if (before.hash !== now.hash) return CHANGED;
  return before.status === "pass" ? { change: "regressed" } : undefined;
}

export const WIDER = "this version of replaygate measures more than the one that wrote the baseline";

/**
 * Compares by the measure that the baseline was written with, so that measuring more blocks nothing. See earlier-measure.ts.
 */
export function compareMeasures(before: Accepted | undefined, now: Result): Difference | undefined {
  const narrow = before && byEarlierMeasure(before, now);
  const judged = compare(before, narrow ?? now);
  if (!narrow || ["regressed", "changed", "flipped"].includes(judged?.change as Change)) return judged;
  if (now.status === "fail") return { change: "known", message: WIDER };
  return before.status === "fail" ? { change: "fixed" } : { change: "incomparable", message: WIDER };
}
