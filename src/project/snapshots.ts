// What a run makes of snapshots, beyond the gate's own rules. assertions/snapshot.ts tells how they work. This file
// imports nothing from Node.
import { asForbidden } from "../assertions/findings.js";
import type { Assertion } from "../assertions/output/output.js";
import { hasSnapshot } from "../assertions/snapshot.js";
import type { DiffEntry } from "../core/gate/diff.js";
import type { Weakening } from "../core/gate/gate.js";
import type { Leniency } from "../core/gate/since-base.js";
import type { PlannedCase } from "../core/plan.js";
import { keyText, pickKeyAndKind, type Result } from "../core/result.js";
import { unevaluable } from "../core/verdict.js";

/**
 * Makes a prohibition of every finding of a case's snapshots. A trial whose output is malformed has no hash, and would
 * otherwise pass for noise. The results come variant by variant, each in the order of the assertions.
 */
export function withStrictSnapshots(results: readonly Result[], { assertions }: PlannedCase): Result[] {
  return results.map((result, index) => {
    const { isSnapshot } = assertions[index % assertions.length] as Assertion;
    return isSnapshot && result.findings ? { ...result, findings: result.findings.map(asForbidden) } : result;
  });
}

/**
 * Turns the entry of a new or changed snapshot into a change that blocks. The diff alone lets every new assertion that
 * passes through, so a snapshot that nobody accepted would stay green whatever the output.
 */
export function withSnapshotChanges(diff: readonly DiffEntry[], results: readonly Result[]): DiffEntry[] {
  const snapshots = new Map(results.filter(hasSnapshot).map((result) => [keyText(result), result]));
  return diff.map((entry) => {
    if (snapshots.size === 0 || entry.to !== "pass") return entry;
    if (hasSnapshot(entry)) return { ...entry, change: "changed", message: "another output was accepted before" };
    const findings = entry.change === "added" && snapshots.get(keyText(entry))?.findings;
    return findings ? { ...entry, change: "changed", message: "no output was accepted before", findings } : entry;
  });
}

/** Says of a snapshot's weakening that another output was accepted, where the gate speaks of a new finding. */
export function withSnapshotWeakenings(
  weakenings: readonly Weakening[],
  results: readonly Result[],
  lenienciesOf: (result: Result) => Leniency[],
): Weakening[] {
  const snapshots = new Map(results.filter(hasSnapshot).map((result) => [keyText(result), result]));
  return weakenings.map((weakening) => {
    const result = hasSnapshot(weakening) && weakening.to === "pass" && snapshots.get(keyText(weakening));
    if (!result) return weakening;
    const messages = ["the base had accepted another output", ...lenienciesOf(result).map(({ message }) => message)];
    return { ...weakening, change: "changed", message: messages.join("; ") };
  });
}

const NO_BASELINE =
  "a snapshot needs a baseline, and there is none here. Put it in a suite file for replaygate run, or use equals";

/** Makes a snapshot unevaluable, for a run that has no baseline. */
export function withoutBaseline(result: Result): Result {
  if (result.status !== "pass" || !hasSnapshot(result)) return result;
  const { hash, advisory, waived } = result;
  const excuse = { ...(advisory && { advisory }), ...(waived !== undefined && { waived }) };
  return { ...pickKeyAndKind(result), ...unevaluable("no-evidence", NO_BASELINE), hash, ...excuse };
}
