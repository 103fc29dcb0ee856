// What a change did to the gate itself, seen from the baseline at an earlier commit.
import type { ResultKey } from "./result.js";
import type { Finding, Kind, Status } from "./verdict.js";

export interface Weakening extends ResultKey {
  kind: Kind;
  /** `lowered` is a drop within the tolerance. `excused` is a new waiver or advisory. */
  change: "regressed" | "added" | "changed" | "removed" | "lowered" | "excused";
  /** In the base's baseline, and in today's. */
  from?: Status;
  to?: Status;
  message: string;
  /** Those that the base's baseline does not have. */
  findings: Finding[];
  /** The same change would not have blocked a run either, so it needs no reason. */
  minor?: true;
  /** What `--reason` said. */
  reason?: string;
}

export interface BaseComparison {
  /** As it was given to `--base`. */
  ref: string;
  weakenings: Weakening[];
}
