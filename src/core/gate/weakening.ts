// Lists the ways in which one baseline asks less than an earlier one. The later entries are turned back into results
// and put through the gate's own diff, so whatever would block a run counts as a weakening.

import { type Accepted, type DecidedResult, keyText, pickKeyAndKind, type Result } from "../result.js";
import { trialsFromLetters } from "../trials.js";
import { EPSILON } from "../verdict.js";
import { scoreMove } from "./compare-result.js";
import { type Change, diffResults } from "./diff.js";
import { functionChanges } from "./function-changes.js";
import { blocks, type Weakening } from "./gate.js";
import { type AcceptedMetric, isLooser, isWorse, type Measured, movementText } from "./metric.js";

export interface BaseComparison {
  /** The git ref as it was given to `--base`. */
  ref: string;
  weakenings: Weakening[];
}

/** Rebuilds a metric's figures with the earlier entry's limit, since its own limit moves with each accepted value. */
function asMeasured(metric: AcceptedMetric, earlier: Accepted | undefined, today: Result | undefined): Measured {
  const { value, direction } = metric;
  const limit = earlier?.metric?.limit;
  const rule = today?.metric ?? { name: "", measure: "", against: "last", tolerance: 0, history: [] };
  return { ...rule, value, direction, ...(limit !== undefined && { limit }) };
}

/** Describes a drop that is too small to block a run, if there is one. */
function describeSmallDrop(before: Accepted, after: Accepted, tolerance: number | undefined): string | undefined {
  const [was, is] = [before.metric, after.metric];
  if (was && is && before.hash === after.hash) {
    if (isWorse(is.value, was.value, was.direction))
      return `${movementText(was.value, is.value)}, within the tolerance`;
    if (isLooser(is.limit, was))
      return is.limit === undefined
        ? "it has no limit"
        : `its limit moved: ${movementText(was.limit as number, is.limit)}`;
  }
  if (tolerance === undefined || (after.score ?? 1) + EPSILON >= (before.score ?? 0)) return undefined;
  return `${scoreMove(before.score as number, after.score as number)}, within the tolerance`;
}

/** Leaves out the basis where scores are compared, so that a new tool version cannot hide a drop. */
function withoutBasis(entry: Accepted, earlier: Accepted | undefined): Accepted {
  const { basis: _basis, ...rest } = entry;
  return earlier?.functions ? entry : rest;
}

/**
 * Gives a result with items today's limits, and today's findings for those of its functions that are the same. The
 * baseline does not hold the tool's own score, so that is known only where all of them are.
 */
function withTodaysFacts(stored: DecidedResult, today: Result | undefined): DecidedResult {
  const { score: _score, ...result } = stored;
  const { functions } = result;
  if (!functions) return stored;
  const { findings = [], threshold = 0, mayLose = 0, score } = today ?? {};
  const isSame = (name = ""): boolean => functions[name] === today?.functions?.[name];
  return {
    ...result,
    findings: findings.filter((finding) => isSame(finding.function)),
    threshold,
    mayLose,
    ...(score !== undefined && Object.keys(functions).every(isSame) && { score }),
  };
}

/** Turns an entry back into a result. */
function asResult(
  { findings = [], uncertain, trials, scores, found, metric, ...entry }: Accepted,
  earlier: Accepted | undefined,
  today: Result | undefined,
): DecidedResult {
  const known = new Map(today?.findings?.map((finding) => [finding.id, finding]));
  return {
    ...entry,
    findings: findings.map((id) => ({
      ...(known.get(id) ?? { id, message: `a finding that only the baseline has (${id})` }),
      ...(uncertain?.includes(id) && { uncertain: true as const }),
    })),
    ...(trials && { trials: { ...trialsFromLetters(trials), scores, found } }),
    ...(metric && { metric: asMeasured(metric, earlier, today) }),
    ...(today?.toleratesFlip && { toleratesFlip: true }),
    ...(today?.combinesFunctions && { combinesFunctions: true }),
    ...(today?.gate && { gate: today.gate }),
    ...(today?.tolerance !== undefined && { tolerance: today.tolerance }),
  };
}

const PLAIN_MESSAGES: Partial<Record<Change, string>> = {
  regressed: "it passed at the base",
  flipped: "it flipped after a new recording",
  added: "a new failure was accepted",
  changed: "its parameters differ from those at the base, or it has fewer trials",
  removed: "the base's baseline has it, and today's does not",
};

/** Lists how `after` is weaker than `before`. `today` supplies the tolerances and the findings' messages. */
export function weakeningsBetween(
  before: readonly Accepted[],
  after: readonly Accepted[],
  today: ReadonlyMap<string, Result>,
): Weakening[] {
  const earlier = new Map(before.map((entry) => [keyText(entry), withoutBasis(entry, entry)]));
  const stored = after.filter(({ fitted }) => !fitted?.isPlaceholder && !fitted?.isObsolete);
  const results = stored.map((entry) => {
    const [was, now] = [earlier.get(keyText(entry)), today.get(keyText(entry))];
    return withTodaysFacts(asResult(withoutBasis(entry, was), was, now), now);
  });
  const found = new Map<string, Weakening>();
  for (const [index, entry] of stored.entries()) {
    const [was, result] = [earlier.get(keyText(entry)), results[index] as DecidedResult];
    const message =
      was &&
      (entry.functions ? functionChanges(was, result).tolerated : describeSmallDrop(was, entry, result.tolerance));
    if (!message) continue;
    const states = { from: was.status, to: entry.status, findings: [] };
    found.set(keyText(entry), { ...pickKeyAndKind(entry), change: "lowered", ...states, message, minor: true });
  }
  for (const entry of diffResults([...earlier.values()], results)) {
    const { change, from, to, findings } = entry;
    const plain = PLAIN_MESSAGES[change];
    if (plain === undefined || entry.obsolete || (change === "added" && to === "pass")) continue;
    found.set(keyText(entry), {
      ...pickKeyAndKind(entry),
      change: change as Weakening["change"],
      ...(from && { from }),
      ...(to && { to }),
      message: (change !== "changed" && entry.message) || plain,
      findings,
      // Removing a known failure blocks no run, but it makes a red case go away, so it is never minor.
      ...(!blocks(entry, {}) && change !== "removed" && { minor: true }),
    });
  }
  return [...found.values()];
}
