// Says which of a result's findings are new since the baseline. A release may look for more than the one that wrote the
// baseline. That alone must not turn the gate red, so such findings are not counted as new.

import { compareFindings, type FindingComparison } from "../match-findings.js";
import type { Accepted, Result } from "../result.js";
import type { Finding } from "../verdict.js";

interface FindingChanges {
  /** The surviving mutants that the baseline detected. */
  reopened: Finding[];
  /** The other findings that the baseline does not have. */
  fresh: Finding[];
  /** The number of the baseline's findings that are fixed now. */
  mended: number;
  /** There are new findings, but the assertion looked for none of them when the baseline was written. */
  isRevealed: boolean;
}

const NO_CHANGES: FindingChanges = { reopened: [], fresh: [], mended: 0, isRevealed: false };

/** Says whether an entry is a failure from before its assertion listed findings. */
export const listsNoFindings = ({ status, trials = "", findings }: Accepted): boolean =>
  findings === undefined && (status === "fail" || trials.includes("F"));

/** Gives the ids of the findings that are certain now, and that the baseline lacks or has only as uncertain. */
function confirmed({ findings: known, uncertain }: Accepted, findings: readonly Finding[]): string[] {
  if (!known || !uncertain) return [];
  return compareFindings(
    { open: known.filter((id) => !uncertain.includes(id)), cleared: [] },
    { open: findings.filter((finding) => !finding.uncertain).map(({ id }) => id), cleared: [] },
  ).fresh;
}

/** Compares the ids of a result's findings with those in the baseline, with no allowance for an older baseline. */
export function compareFindingIds(before: Accepted, { findings = [], cleared = [] }: Result): FindingComparison {
  return compareFindings(
    { open: before.findings ?? [], cleared: before.cleared ?? [] },
    { open: findings.map(({ id }) => id), cleared },
  );
}

export function findingChanges(before: Accepted, now: Result): FindingChanges {
  const { findings = [] } = now;
  if (findings.length === 0 && !before.findings) return NO_CHANGES;
  const changes = compareFindingIds(before, now);
  const among = (ids: string[], wanted = new Set(ids)): Finding[] => findings.filter(({ id }) => wanted.has(id));
  const isNewRecording =
    before.recorded !== undefined && now.recorded !== undefined && before.recorded !== now.recorded;
  // A new recording is judged by today's rules in full, since it may be the cause of what they find.
  const isUnforeseen = ({ since = 1 }: Finding): boolean => since > (before.revision ?? 1) && !isNewRecording;
  const hasMutants = now.kind === "exact" || now.assertion === "mutation-score";
  const unknown = among([...changes.fresh, ...(hasMutants ? [] : changes.reopened), ...confirmed(before, findings)]);
  const foreseen = unknown.filter((finding) => !isUnforeseen(finding));
  return {
    reopened: hasMutants ? among(changes.reopened) : [],
    // Such an entry may have failed in any way, so no finding counts as new, except a leak in a new recording.
    fresh: listsNoFindings(before)
      ? foreseen.filter(({ forbidden, sole }) => forbidden && !sole && isNewRecording)
      : foreseen,
    mended: changes.mended,
    isRevealed: unknown.length > 0 && foreseen.length === 0,
  };
}
