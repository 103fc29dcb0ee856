// Matches findings across edits. An id may read `family/place/occurrence`: for a mutant, what was changed, the text
// of its line, and which of the identical ones it is. It may end in `~kin`, a wider family that outlasts formatting.
import { groupBy } from "./basics/text.js";

export interface Items {
  /** Ids of findings. */
  open: readonly string[];
  /** Ids of items that were checked and found sound. */
  cleared: readonly string[];
}

export interface ItemChanges {
  /** Findings that were sound before. */
  reopened: string[];
  /** Findings that have no counterpart before. */
  fresh: string[];
  /** How many earlier findings are sound now. */
  mended: number;
}

interface Item {
  id: string;
  isOpen: boolean;
  isOld: boolean;
}

const PARTS = /^([^/]*)\/([^/]*)\/(\d+)(?:~(\w+))?$/;

const selfOf = ({ id }: Item): string => id.replace(PARTS, "$1/$2/$3");
const placeOf = ({ id }: Item): string => id.replace(PARTS, "$1/$2");
const familyOf = ({ id }: Item): string => id.replace(PARTS, "$1");
const kinOf = ({ id }: Item): string | undefined => PARTS.exec(id)?.[4];

/** Where items cannot be told apart, only their numbers say what happened. */
function compareCounts(group: readonly Item[], changes: ItemChanges): void {
  const those = (isOld: boolean, isOpen: boolean): Item[] =>
    group.filter((item) => item.isOld === isOld && item.isOpen === isOpen);
  const [wasOpen, nowOpen] = [those(true, true), those(false, true)];
  const moreOpen = nowOpen.length - wasOpen.length;
  const moreCleared = those(false, false).length - those(true, false).length;
  if (moreOpen < 0) changes.mended += Math.max(0, Math.min(-moreOpen, moreCleared));
  // Tests may share a name, and so an id. Each earlier finding accounts for only one of them.
  const known = groupBy(wasOpen, selfOf);
  const extra = nowOpen.filter((item) => !known.get(selfOf(item))?.pop()).slice(0, Math.max(0, moreOpen));
  for (const [index, { id }] of extra.entries()) (index < -moreCleared ? changes.reopened : changes.fresh).push(id);
}

export function compareItems(before: Items, now: Items): ItemChanges {
  const itemsOf = ({ open, cleared }: Items, isOld: boolean): Item[] => [
    ...open.map((id) => ({ id, isOpen: true, isOld })),
    ...cleared.map((id) => ({ id, isOpen: false, isOld })),
  ];
  const changes: ItemChanges = { reopened: [], fresh: [], mended: 0 };
  const moved: Item[] = [];
  for (const group of groupBy([...itemsOf(before, true), ...itemsOf(now, false)], placeOf).values()) {
    // With a twin added or taken away, or the line edited, occurrence numbers no longer line up.
    if (group.filter(({ isOld }) => isOld).length * 2 !== group.length) for (const item of group) moved.push(item);
    else for (const same of groupBy(group, selfOf).values()) compareCounts(same, changes);
  }
  const widest = moved.every(kinOf) ? (kinOf as typeof familyOf) : familyOf;
  for (const family of groupBy(moved, widest).values()) compareCounts(family, changes);
  return changes;
}
