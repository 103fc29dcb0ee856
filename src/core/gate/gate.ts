// The gate's rules: which changes block a run, and which results leave it without an answer.

import { isExcused, type Result, type ResultKey } from "../result.js";
import type { Cause, Finding, Kind, Status } from "../verdict.js";
import type { DiffEntry } from "./diff.js";
import type { CommandOutcome } from "./exit-code.js";

/** The options with which a user makes the gate more or less strict. */
export interface Policy {
  /** Known failures block too. */
  strict?: boolean;
  /** All unevaluable results, or those of these kinds or causes, are let through. */
  allowUnevaluable?: true | (Kind | Cause)[];
  /** A weakening since the base blocks, unless it has a reason. */
  forbidWeakening?: boolean;
}

/** A diff entry in a report. `accepted` means that this very run wrote it into the baseline. */
export type ReportedChange = DiffEntry & { accepted?: true };

/** One way in which the gate asks less of an assertion than it did at `--base`. */
export interface Weakening extends ResultKey {
  kind: Kind;
  /** `lowered` is a drop within the tolerance. `excused` is a new waiver, advisory or statistical gate. */
  change: "regressed" | "added" | "changed" | "removed" | "lowered" | "excused" | "flipped";
  /** `from` is the status in the base's baseline, and `to` is the status in today's. */
  from?: Status;
  to?: Status;
  message: string;
  /** The findings that the base's baseline does not have. */
  findings: Finding[];
  /** The same change would not have blocked a run either, so it needs no reason. */
  minor?: true;
  /** The reason that was given with `--reason`. */
  reason?: string;
}

export function blocks(entry: ReportedChange, policy: Policy): boolean {
  if (isExcused(entry) || entry.accepted) return false;
  switch (entry.change) {
    case "added":
      return entry.to === "fail";
    case "regressed":
      return entry.to !== "unevaluable";
    case "known":
      return policy.strict === true;
    case "flipped":
      return policy.strict === true && entry.to === "fail";
    case "changed":
      return true;
    case "removed":
      return entry.from === "pass" && !entry.obsolete;
    default:
      return false;
  }
}

export function weakeningBlocks({ minor, reason }: Weakening, policy: Policy): boolean {
  return policy.forbidWeakening === true && !minor && reason === undefined;
}

const isLetThrough = ({ allowUnevaluable: allowed }: Policy, kind: Kind, cause: Cause): boolean =>
  allowed === true || allowed?.some((word) => word === kind || word === cause) === true;

/** Says whether a result leaves the gate without an answer. */
export function isUndecided(result: Result, policy: Policy): boolean {
  if (result.status !== "unevaluable" || isExcused(result) || result.inherited) return false;
  return !isLetThrough(policy, result.kind, result.cause);
}

/** Says whether a flip leaves the gate without an answer. For `--allow-unevaluable` its cause is `no-evidence`. */
export function isUndecidedFlip(entry: ReportedChange, policy: Policy): boolean {
  if (!entry.undecided || isExcused(entry) || entry.accepted) return false;
  return !isLetThrough(policy, entry.kind, "no-evidence");
}

/** Says whether anything blocks the gate, and whether anything leaves it without an answer. */
export function gateOutcome(
  results: readonly Result[],
  diff: readonly ReportedChange[],
  policy: Policy,
  weakenings: readonly Weakening[] = [],
): CommandOutcome {
  return {
    isBlocked: diff.some((entry) => blocks(entry, policy)) || weakenings.some((each) => weakeningBlocks(each, policy)),
    isUndecided:
      results.some((each) => isUndecided(each, policy)) || diff.some((each) => isUndecidedFlip(each, policy)),
  };
}
