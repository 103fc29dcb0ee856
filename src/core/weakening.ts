// What a change did to the gate itself, seen from the baseline at an earlier commit.
import { type Accepted, type Change, diffResults } from "./diff.js";
import { blocks, type Weakening } from "./gate.js";
import { keyOf, type Result, subjectOf } from "./result.js";
import { percent } from "./text.js";
import { passesIn } from "./trials.js";
import { EPSILON } from "./verdict.js";

export interface BaseComparison {
  /** As it was given to `--base`. */
  ref: string;
  weakenings: Weakening[];
}

/** An entry as a result. Without its basis, so that a new tool version cannot hide a drop. */
function asResult({ findings = [], basis: _basis, trials, ...entry }: Accepted, today: Result | undefined): Result {
  const known = new Map(today?.findings?.map((finding) => [finding.id, finding]));
  return {
    ...entry,
    findings: findings.map((id) => known.get(id) ?? { id, message: `a finding that only the baseline has (${id})` }),
    ...(trials && { trials: { passed: passesIn(trials), total: trials.length, outcomes: trials } }),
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

/** How `after` is weaker than `before`, by the one diff. `today` supplies the tolerances and the findings' words. */
export function weakeningsOf(
  before: readonly Accepted[],
  after: readonly Accepted[],
  today: ReadonlyMap<string, Result>,
): Weakening[] {
  const results = after.map((entry) => asResult(entry, today.get(keyOf(entry))));
  const earlier = new Map(before.map(({ basis: _basis, ...entry }) => [keyOf(entry), entry]));
  const found = new Map<string, Weakening>();
  for (const result of results) {
    const { score, status } = earlier.get(keyOf(result)) ?? {};
    if (!status || result.tolerance === undefined || (result.score ?? 1) + EPSILON >= (score ?? 0)) continue;
    const message = `score ${percent(score as number)} → ${percent(result.score as number)}, within the tolerance`;
    const states = { from: status, to: result.status, findings: [] };
    found.set(keyOf(result), { ...subjectOf(result), change: "lowered", ...states, message, minor: true });
  }
  for (const entry of diffResults([...earlier.values()], results)) {
    const { change, from, to, findings } = entry;
    const plain = PLAIN_MESSAGES[change];
    if (plain === undefined || (change === "added" && to === "pass")) continue;
    found.set(keyOf(entry), {
      ...subjectOf(entry),
      change: change as Weakening["change"],
      ...(from && { from }),
      ...(to && { to }),
      message: (change !== "changed" && entry.message) || plain,
      findings,
      ...(!blocks(entry, {}) && { minor: true }),
    });
  }
  return [...found.values()];
}
