// Matches today's items of a source with the baseline's, to tell which were lost and which are new.
//
// A function is matched by its code, or else by its name. Its items are then matched in three steps: by id within the
// function, by id with the code that has left other functions, and for a mutant whose line was edited, by what it
// changes. What is left over in a function whose code has changed is new code.

import { groupBy } from "../basics/text.js";
import { type FunctionItems, type Item, isSound, MARKS, type Unit } from "./function-items.js";

export interface MatchRules {
  unit: Unit;
  /** The same tool and version made both sides. */
  isSameTool: boolean;
}

export interface FunctionMatch {
  now: FunctionItems;
  before: FunctionItems | undefined;
  /** Today's items that were sound and are not. */
  lost: Item[];
  /** The number of items that are sound and were not. */
  mended: number;
  /** Today's items that the baseline does not have. There are none in code that has not changed. */
  fresh: Item[];
  /** The baseline's items that have no counterpart today. */
  gone: Item[];
}

/** Pairs each function with its counterpart. It also gives the baseline's functions that have none. */
function pairFunctions(before: readonly FunctionItems[], now: readonly FunctionItems[]) {
  const [pairs, left] = [new Map<FunctionItems, FunctionItems>(), new Set(before)];
  const keys: ((each: FunctionItems) => string)[] = [
    ({ name, code }) => `${name} ${code}`,
    ({ code }) => code,
    ({ name }) => name,
  ];
  for (const keyOf of keys) {
    const candidates = groupBy(left, keyOf);
    for (const each of now) {
      const old = pairs.has(each) ? undefined : candidates.get(keyOf(each))?.shift();
      if (old && left.delete(old)) pairs.set(each, old);
    }
  }
  return { pairs, unpaired: [...left] };
}

const idOf = ({ id }: Item): string => id;
const changeOf = ({ id }: Item): string => id.split(".")[0] as string;

/**
 * Takes the items that have a counterpart in `old` out of `match.fresh`, and gives the rest of `old`. Items with the
 * same key cannot be told apart, so those in the same state are paired first, unless their order can be trusted.
 */
function pairItems(
  match: FunctionMatch,
  old: readonly Item[],
  keyOf: (item: Item) => string,
  isInOrder = false,
): Item[] {
  const [taken, earlier] = [new Set<Item>(), groupBy(old, keyOf)];
  for (const [key, group] of groupBy(match.fresh, keyOf)) {
    const candidates = earlier.get(key) ?? [];
    for (const needsSameState of isInOrder && group.length === candidates.length ? [false] : [true, false]) {
      for (const item of group.filter((each) => !taken.has(each))) {
        const was = candidates.find((each) => !taken.has(each) && (!needsSameState || isSound(each) === isSound(item)));
        if (!was) continue;
        taken.add(item).add(was);
        if (isSound(was) && !isSound(item)) match.lost.push(item);
        if (!isSound(was) && isSound(item)) match.mended++;
      }
    }
  }
  match.fresh = match.fresh.filter((item) => !taken.has(item));
  return old.filter((item) => !taken.has(item));
}

/** One line in common, such as `return null`, is chance. Two show that code has moved. */
const hasMovedFrom = (old: readonly Item[], { fresh }: FunctionMatch): boolean => {
  const ids = new Set(fresh.map(idOf));
  return new Set(old.map(idOf).filter((id) => ids.has(id))).size >= 2;
};

/**
 * Settles the items of unchanged code whose ids differ from the baseline's, as after a new layout. V8 counts a branch
 * only once tests make it differ from the code around it, so a branch is lost only where nothing was gained.
 */
function settleUnchanged(match: FunctionMatch, before: FunctionItems, { unit, isSameTool }: MatchRules): void {
  if (unit === "mutant") match.gone = pairItems(match, match.gone, changeOf);
  const open = match.fresh.filter((item) => !isSound(item));
  const soundIn = ({ items }: FunctionItems): number => items.filter(isSound).length;
  const hasGained = match.mended > 0 || soundIn(match.now) > soundIn(before) || !match.gone.every(isSound);
  if (isSameTool && !before.isDeferred) {
    if (unit === "branch" ? !hasGained && soundIn(before) > 0 : before.items.every(isSound)) match.lost.push(...open);
    else if (unit === "mutant") pairItems(match, match.gone, () => "");
  }
  match.fresh = [];
}

/** A function that no test reaches any longer has lost all that it had, whatever its items are called today. */
function isAbandoned({ before, now }: FunctionMatch): boolean {
  return before?.items.some(isSound) === true && now.items.every(({ mark }) => mark === MARKS.unreached);
}

export function matchItems(
  before: readonly FunctionItems[],
  now: readonly FunctionItems[],
  rules: MatchRules,
): FunctionMatch[] {
  const { unit, isSameTool } = rules;
  const { pairs, unpaired } = pairFunctions(before, now);
  const matches = now.map((each): FunctionMatch => {
    const old = pairs.get(each);
    const match: FunctionMatch = { now: each, before: old, lost: [], mended: 0, fresh: each.items, gone: [] };
    match.gone = pairItems(match, old?.items ?? [], idOf, old?.code === each.code && unit !== "branch");
    if (old?.code === each.code) settleUnchanged(match, old, rules);
    return match;
  });
  const changed = matches.filter((match) => match.before?.code !== match.now.code);
  const sources = [...changed, ...unpaired.map(({ items }) => ({ gone: items }))];
  for (const match of changed) {
    for (const source of sources)
      if (hasMovedFrom(source.gone, match)) source.gone = pairItems(match, source.gone, idOf);
  }
  if (unit === "mutant") for (const match of changed) match.gone = pairItems(match, match.gone, changeOf);
  for (const match of matches) {
    // Two tools do not agree on what a branch is.
    if (unit === "branch" && !isSameTool) match.lost = [];
    if (match.lost.length === 0 && isAbandoned(match)) match.lost = match.now.items;
  }
  return matches;
}
