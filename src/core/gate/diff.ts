// Compares today's results with the baseline. The diff only says what changed; gate.ts says which changes block.
//
// A result is compared in layers. `compareDecided` looks at the status, the findings and the score. `compareTrials` and
// `compareMetric` refine that for trials and for metrics. `compareMeasures` allows for a baseline that an earlier
// release wrote with a narrower measure. A source that is measured by function takes `compareFunctions` instead.

import { count, percent } from "../basics/text.js";
import {
  type Accepted,
  caseKeyText,
  compareCases,
  type DecidedResult,
  type Excuse,
  indexByKey,
  pickKeyAndKind,
  type Result,
  type ResultKey,
  toleranceOf,
} from "../result.js";
import { countPasses, LETTERS, trialLetters } from "../trials.js";
import { EPSILON, type Finding, type Kind, type Status } from "../verdict.js";
import type { ChangedCode } from "./changed-code.js";
import { byEarlierMeasure } from "./earlier-measure.js";
import { findingChanges, listsNoFindings } from "./finding-changes.js";
import { functionChanges, ungatedMoves } from "./function-changes.js";
import { UNITS } from "./function-items.js";
import {
  type AcceptedMetric,
  acceptedMetric,
  isLooser,
  isWorse,
  limitFrom,
  type Measured,
  movementText,
} from "./metric.js";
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

/** How one result differs from the baseline. */
export interface DiffEntry extends ResultKey, Excuse {
  kind: Kind;
  change: Change;
  from?: Status;
  to?: Status;
  /** The case's id in the baseline. Where nothing else has changed, the change is `moved`. */
  movedFrom?: string;
  /** Explains the change, where the two statuses do not. */
  message?: string;
  /** The findings that the baseline does not have. */
  findings: Finding[];
  /** It is there wherever new or edited code has something to measure, whether or not the entry blocks. */
  changedCode?: ChangedCode;
  /** The assertion was removed along with the file that it was about, which does not block. */
  obsolete?: true;
  /** The statistical gate could not tell this flip from noise, which makes the exit code 3. */
  undecided?: true;
  /** The regression came with a new recording, and no statistical gate has said whether it is noise. */
  mayBeNoise?: true;
}

export type { ChangedCode };

export type Diff = DiffEntry[];

/** Gives the entry that a baseline would keep for a result. An unevaluable result is never kept. */
export function baselineEntry(result: Result): Accepted | undefined {
  const { status, hash, revision, cleared, functions, testFiles, trials, recorded, metric } = result;
  if (status === "unevaluable") return undefined;
  // An edit to any function changes a combined score, so two branches would conflict over it. Only a tolerance needs it.
  const { score, basis }: Partial<Result> = result.combinesFunctions && result.tolerance === undefined ? {} : result;
  const findings = (!functions && result.findings) || [];
  const uncertain = findings.filter((finding) => finding.uncertain).map(({ id }) => id);
  return {
    ...pickKeyAndKind(result),
    status,
    hash,
    ...(score !== undefined && { score }),
    ...(basis !== undefined && { basis }),
    ...(revision !== undefined && { revision }),
    ...((findings.length > 0 || (!functions && trialLetters(result).includes("F"))) && {
      findings: findings.map(({ id }) => id).sort(),
    }),
    ...(uncertain.length > 0 && { uncertain: uncertain.sort() }),
    ...(!functions && cleared?.length && { cleared: [...cleared].sort() }),
    ...(functions && { functions }),
    ...(testFiles && { testFiles }),
    ...(trials && { trials: trials.outcomes }),
    ...(trials?.scores && { scores: trials.scores }),
    ...(trials?.found && { found: trials.found }),
    ...(recorded !== undefined && { recorded }),
    ...(metric && { metric: acceptedMetric(metric) }),
  };
}

type Difference = Pick<DiffEntry, "change" | "message" | "changedCode" | "mayBeNoise"> & { findings?: Finding[] };

const CHANGED: Difference = { change: "changed", message: "its parameters differ from the baseline's" };

export const scoreMove = (from: number, to: number): string => `score ${percent(from)} → ${percent(to)}`;

const REVEALED = "this version of replaygate finds more than the one that wrote the baseline";
const UNLISTED = "the recording is new, and the baseline is too old to say what was found before";

/** Compares the status, findings, score and parameters of a result that passed or failed. The worst change wins. */
function compareDecided(before: Accepted, now: DecidedResult): Difference | undefined {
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

function compare(before: Accepted | undefined, now: Result): Difference | undefined {
  if (!before) return { change: "added", findings: now.status === "fail" ? (now.findings ?? []) : [] };
  if (now.status !== "unevaluable") {
    return before.metric && now.metric
      ? compareMetric(before, before.metric, now, now.metric)
      : compareTrials(before, now, compareDecided(before, now));
  }
  if (before.hash !== now.hash) return CHANGED;
  return before.status === "pass" ? { change: "regressed" } : undefined;
}

const WIDER = "this version of replaygate measures more than the one that wrote the baseline";

/**
 * Compares by the measure that the baseline was written with, so that measuring more blocks nothing. See earlier-measure.ts.
 */
function compareMeasures(before: Accepted | undefined, now: Result): Difference | undefined {
  const narrow = before && byEarlierMeasure(before, now);
  const judged = compare(before, narrow ?? now);
  if (!narrow || ["regressed", "changed", "flipped"].includes(judged?.change as Change)) return judged;
  if (now.status === "fail") return { change: "known", message: WIDER };
  return before.status === "fail" ? { change: "fixed" } : { change: "incomparable", message: WIDER };
}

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
function compareFitted(before: Accepted | undefined, now: Result): Difference | undefined {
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
function drags(before: Accepted | undefined, now: Result, judged: Difference | undefined): boolean {
  if (now.functions) return !before || isWorsened(judged, now);
  return now.kind === "semantic" && (now.score ?? 1) + EPSILON < (before?.score ?? 0);
}

/** A combined score falls when tested code moves or is deleted, so it blocks only along with one of its parts. */
function withoutMereRatio(
  before: Accepted | undefined,
  now: Result,
  judged: Difference | undefined,
): Difference | undefined {
  const isChanged = before !== undefined && !before.fitted?.isPlaceholder && before.hash !== now.hash;
  if (!isWorsened(judged, now) || isChanged) return judged;
  return now.status === "fail" ? { change: "known", message: NOTHING_LOST } : undefined;
}

function diffEntry(before: Accepted | undefined, now: Result | undefined, judged: Difference): DiffEntry {
  const either = (now ?? before) as Result | Accepted;
  return {
    ...pickKeyAndKind(either),
    change: judged.change,
    ...(before && !before.fitted?.isPlaceholder && { from: before.status }),
    ...(now && { to: now.status }),
    ...(before?.movedFrom && { movedFrom: before.movedFrom }),
    ...(judged.message !== undefined && { message: judged.message }),
    ...(judged.mayBeNoise && { mayBeNoise: true }),
    findings: judged.findings ?? [],
    ...(judged.changedCode && { changedCode: judged.changedCode }),
    ...(before?.fitted?.isObsolete && { obsolete: true }),
    ...(now?.advisory && { advisory: true }),
    ...(now?.waived !== undefined && { waived: now.waived }),
  };
}

/** Lists how the results differ from the baseline. Pass only the selected entries, or the rest will read as removed. */
export function diffResults(baseline: readonly Accepted[], results: readonly Result[]): DiffEntry[] {
  const unmatched = indexByKey(baseline);
  const entries: DiffEntry[] = [];
  const dragged = new Set<string>();
  const combined = results.filter((result) => result.combinesFunctions);
  const partsFirst = [...results.filter((result) => !result.combinesFunctions), ...combined];
  for (const result of partsFirst) {
    const before = unmatched.take(result);
    let judged = compareFitted(before, result);
    if (result.combinesFunctions) {
      if (!dragged.has(caseKeyText(result))) judged = withoutMereRatio(before, result, judged);
    } else if (combined.length > 0 && drags(before, result, judged)) dragged.add(caseKeyText(result));
    if (judged || before?.movedFrom) entries.push(diffEntry(before, result, judged ?? { change: "moved" }));
  }
  for (const before of unmatched.rest()) {
    if (before.fitted?.isPlaceholder) continue;
    const message = ungatedMoves(before);
    entries.push(diffEntry(before, undefined, { change: "removed", ...(message && { message }) }));
  }
  return entries.sort(compareCases);
}
