// Lists how today's results differ from the baseline. The diff only says what changed; gate.ts says which changes block.
// compare-fitted.ts and compare-result.ts compare a single result.

import {
  type Accepted,
  caseKeyText,
  compareCases,
  type Excuse,
  indexByKey,
  pickKeyAndKind,
  type Result,
  type ResultKey,
} from "../result.js";
import type { Finding, Kind, Status } from "../verdict.js";
import type { ChangedCode } from "./changed-code.js";
import { compareFitted, drags, withoutMereRatio } from "./compare-fitted.js";
import type { Change, Difference } from "./compare-result.js";
import { ungatedMoves } from "./function-changes.js";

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

export type { Change, ChangedCode };

export type Diff = DiffEntry[];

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
