// Matches the findings of two runs, although the code may have been edited in between.
//
// An id may have the form `family/place/occurrence~kin`. For a mutant, the family is what was changed, the place is the
// text of its line, and the occurrence numbers identical ones. The optional kin is a wider family that survives
// reformatting. Findings are matched by their exact id where a place has as many as before, and otherwise only counted
// by family. An id of any other form is matched whole.

import { groupBy } from "./basics/text.js";

interface FindingIds {
  /** The ids of the findings. */
  open: readonly string[];
  /** The ids that findings would have where the check found nothing wrong, such as those of detected mutants. */
  cleared: readonly string[];
}

export interface FindingComparison {
  /** The findings that were checked and cleared before, such as mutants that used to be detected. */
  reopened: string[];
  /** The findings that have no earlier counterpart. */
  fresh: string[];
  /** The number of earlier findings that are cleared now. */
  mended: number;
}

interface TrackedFinding {
  id: string;
  isOpen: boolean;
  isOld: boolean;
}

const PARTS = /^([^/]*)\/([^/]*)\/(\d+)(?:~(\w+))?$/;

const exactId = ({ id }: TrackedFinding): string => id.replace(PARTS, "$1/$2/$3");
const placeKey = ({ id }: TrackedFinding): string => id.replace(PARTS, "$1/$2");
const familyKey = ({ id }: TrackedFinding): string => id.replace(PARTS, "$1");
const kinKey = ({ id }: TrackedFinding): string | undefined => PARTS.exec(id)?.[4];

/** Compares a group of findings that cannot be told apart, so that only their numbers say what happened. */
function compareCounts(group: readonly TrackedFinding[], changes: FindingComparison): void {
  const those = (isOld: boolean, isOpen: boolean): TrackedFinding[] =>
    group.filter((finding) => finding.isOld === isOld && finding.isOpen === isOpen);
  const [wasOpen, nowOpen] = [those(true, true), those(false, true)];
  const moreOpen = nowOpen.length - wasOpen.length;
  const moreCleared = those(false, false).length - those(true, false).length;
  if (moreOpen < 0) changes.mended += Math.max(0, Math.min(-moreOpen, moreCleared));
  // Tests may share a name, and so an id. Each earlier finding accounts for only one of them.
  const known = groupBy(wasOpen, exactId);
  const extra = nowOpen.filter((finding) => !known.get(exactId(finding))?.pop()).slice(0, Math.max(0, moreOpen));
  for (const [index, { id }] of extra.entries()) (index < -moreCleared ? changes.reopened : changes.fresh).push(id);
}

export function compareFindings(before: FindingIds, now: FindingIds): FindingComparison {
  const tracked = ({ open, cleared }: FindingIds, isOld: boolean): TrackedFinding[] => [
    ...open.map((id) => ({ id, isOpen: true, isOld })),
    ...cleared.map((id) => ({ id, isOpen: false, isOld })),
  ];
  const changes: FindingComparison = { reopened: [], fresh: [], mended: 0 };
  const moved: TrackedFinding[] = [];
  for (const group of groupBy([...tracked(before, true), ...tracked(now, false)], placeKey).values()) {
    // Occurrence numbers no longer line up once the line is edited, or an identical item is added or removed.
    if (group.filter(({ isOld }) => isOld).length * 2 !== group.length)
      for (const finding of group) moved.push(finding);
    else for (const same of groupBy(group, exactId).values()) compareCounts(same, changes);
  }
  const widest = moved.every(kinKey) ? (kinKey as typeof familyKey) : familyKey;
  for (const family of groupBy(moved, widest).values()) compareCounts(family, changes);
  return changes;
}
