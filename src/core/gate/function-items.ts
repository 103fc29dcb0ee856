// The gate compares a source's mutants, lines and branches one by one, and calls them items. A verdict and a baseline
// hold one text for each function: the hash of its code, and then its items in the order of the source.
//
//   9c40ddcaf1cc +1f5ca.364 -301e7.6a3 !604fd.b11      9c40ddcaf1cc deferred
//
// The id of a mutant says what was changed, and after the dot, on which line of code. The id of a line or a branch is
// that of its line of code. No id holds a position, so several items can share one.

import type { Finding } from "../verdict.js";

/** A `sound` item is detected or covered. An `open` one survived or was not taken. A comment or a setting turns one `off`. */
export const MARKS = { sound: "+", open: "-", unreached: "!", off: "~" } as const;

export interface Item {
  mark: (typeof MARKS)[keyof typeof MARKS];
  id: string;
  /** Only today's items that are not sound have one. */
  finding?: Finding | undefined;
}

export interface FunctionItems {
  name: string;
  code: string;
  items: Item[];
  /** Its items have not been measured yet. */
  isDeferred?: boolean | undefined;
}

export type Unit = "mutant" | "line" | "branch";

/** The assertions that can have items, with what their items are. */
export const UNITS: ReadonlyMap<string, Unit> = new Map([
  ["mutation-score", "mutant"],
  ["coverage(lines)", "line"],
  ["coverage(branches)", "branch"],
]);

/** The id of the one line that stands for a function which never ran, where no tool has counted its lines. */
export const UNCOUNTED = "uncounted";

const DEFERRED = "deferred";

export const isSound = ({ mark }: Item): boolean => mark === MARKS.sound;

/** Says whether an item lowers the score. One that is switched off does not. */
export const isMissed = ({ mark }: Item): boolean => mark === MARKS.open || mark === MARKS.unreached;

/** Gives the part of an item's id that stands for its line of code. */
export const lineOf = ({ id }: Item): string => id.split(".").at(-1) as string;

/** Shortens a mutant's id, which is `family/place/occurrence~kin`, since it is only matched within one function. */
export function mutantItemId(id: string): string {
  const parts = /\/(\w{3})\w*\/\d+~(\w{5})/.exec(id);
  return parts ? `${parts[2]}.${parts[1]}` : id;
}

export function formatFunction({ code, items, isDeferred }: Omit<FunctionItems, "name">): string {
  return isDeferred ? `${code} ${DEFERRED}` : code + items.map(({ mark, id }) => ` ${mark}${id}`).join("");
}

export const isFunctionText = (text: string): boolean => /^\S+(?: deferred|(?: [-+!~]\S+)*)$/.test(text);

export const isDeferredText = (text: string): boolean => text.endsWith(` ${DEFERRED}`);

export const codeOf = (text: string): string => text.split(" ", 1)[0] as string;

/** `findings` are those of the function, which has one for each item that is not sound, in the same order. */
export function parseFunction(name: string, text: string, findings: readonly Finding[] = []): FunctionItems {
  const [code, ...words] = text.split(" ") as [string, ...string[]];
  if (words[0] === DEFERRED) return { name, code, items: [], isDeferred: true };
  let next = 0;
  const items = words.map((word): Item => {
    const mark = word[0] as Item["mark"];
    return { mark, id: word.slice(1), finding: mark === MARKS.sound ? undefined : findings[next++] };
  });
  return { name, code, items };
}

/** Gives the items of a source that was mutated as a whole, from the ids of its detected mutants and its findings. */
export function wholeSourceItems(cleared: readonly string[] = [], open: readonly (string | Finding)[] = []): Item[] {
  const openItem = (each: string | Finding): Item =>
    typeof each === "string"
      ? { mark: MARKS.open, id: mutantItemId(each) }
      : { mark: MARKS.open, id: mutantItemId(each.id), finding: each };
  return [...cleared.map((id) => ({ mark: MARKS.sound, id: mutantItemId(id) })), ...open.map(openItem)];
}

/** Gives the sound share of the items, if there are any. Unlike a tool's figure, it counts no comment or blank line. */
export function scoreOfFunctions(functions: Readonly<Record<string, string>>): number | undefined {
  const text = Object.values(functions).join();
  const [sound, missed] = [/ \+/g, / [-!]/g].map((mark) => text.match(mark)?.length ?? 0) as [number, number];
  return sound + missed > 0 ? sound / (sound + missed) : undefined;
}

/** Joins both sides of a git conflict. Where both have a function, the one with more sound items stays. */
export function mergeFunctions(
  ours: Readonly<Record<string, string>>,
  theirs: Readonly<Record<string, string>>,
): Record<string, string> {
  const demand = (text: string): number => (isDeferredText(text) ? 0 : text.split(" +").length);
  const merged = new Map(Object.entries(ours));
  for (const [name, text] of Object.entries(theirs)) {
    const kept = merged.get(name);
    if (kept === undefined || demand(text) > demand(kept)) merged.set(name, text);
  }
  return Object.fromEntries(merged);
}
