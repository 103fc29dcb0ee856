// Moves the items of a baseline's functions to the sources where those functions live today.
import { TOP_LEVEL } from "../../analysis/outline.js";
import { groupBy } from "../../core/basics/text.js";
import {
  codeOf,
  type FunctionItems,
  formatFunction,
  isSound,
  parseFunction,
  UNITS,
  wholeSourceItems,
} from "../../core/gate/function-items.js";
import type { Accepted } from "../../core/result.js";
import { type Donor, extractedItems } from "./extracted-lines.js";

export interface TodaysFunction {
  name: string;
  code: string;
  /** Lists the hashes of its lines. The id of an item on such a line ends with the start of one. */
  lineIds(): readonly string[];
}

/** Gives the functions that a source has today, with its top level. It gives nothing for a file with no outline. */
export type FunctionsOf = (source: string) => readonly TodaysFunction[] | undefined;

/** Gives the file outside the gate in which a function of this source lives today, if there is one. */
export type UngatedHome = (source: string, stored: FunctionItems) => string | undefined;

interface Place {
  entry: Accepted;
  name: string;
  code: string;
  /** The other side has a function of this name in the same source, so it may only have been edited. */
  hasNamesake: boolean;
}

const isUnchanged = (stored: Readonly<Record<string, string>>, today: readonly TodaysFunction[]): boolean =>
  Object.keys(stored).length === today.length &&
  today.every(({ name, code }) => Object.hasOwn(stored, name) && codeOf(stored[name] as string) === code);

/** Lists the functions whose code has left a source, and those whose code is new to one. */
function comingsAndGoings(entries: readonly Accepted[], cases: ReadonlySet<string>, functionsOf: FunctionsOf) {
  const [left, arrived]: [Place[], Place[]] = [[], []];
  for (const entry of entries) {
    // A source that is still there and no longer gated keeps its functions.
    const today = cases.has(entry.case) ? functionsOf(entry.case) : entry.fitted?.isObsolete ? [] : undefined;
    if (!entry.functions || !today || isUnchanged(entry.functions, today)) continue;
    const stored = Object.entries(entry.functions).map(([name, text]) => ({ name, code: codeOf(text) }));
    for (const [own, other, places] of [
      [stored, today, left],
      [today, stored, arrived],
    ] as const) {
      const codes = new Set(other.map(({ code }) => code));
      for (const { name, code } of own)
        if (!codes.has(code)) places.push({ entry, name, code, hasNamesake: other.some((each) => each.name === name) });
    }
  }
  return { left, arrived };
}

/** Pairs functions that have left with those that have arrived: by their code, or else by a name that only they have. */
function findMoves(left: readonly Place[], arrived: readonly Place[]): Map<Place, Place> {
  const [moves, open] = [new Map<Place, Place>(), new Set(arrived)];
  const byCode = groupBy(arrived, ({ code }) => code);
  for (const from of left) {
    // The top levels of many files are alike, so one moves only from a file that is gone to a file that is new.
    const fits = (to: Place): boolean =>
      open.has(to) && (from.name !== TOP_LEVEL || !(from.hasNamesake || to.hasNamesake));
    const candidates = byCode.get(from.code)?.filter(fits) ?? [];
    const to = candidates.find(({ name }) => name === from.name) ?? candidates[0];
    if (to && open.delete(to)) moves.set(from, to);
  }
  const isLone = ({ name, hasNamesake }: Place): boolean => !hasNamesake && name !== TOP_LEVEL;
  const byName = groupBy([...open].filter(isLone), ({ name }) => name);
  for (const [name, [from, ...rivals]] of groupBy(
    left.filter((each) => isLone(each) && !moves.has(each)),
    (each) => each.name,
  )) {
    const [to, ...others] = byName.get(name) ?? [];
    if (from && to && rivals.length + others.length === 0) moves.set(from, to);
  }
  return moves;
}

const textOf = ({ entry, name }: Place): string => entry.functions?.[name] as string;

/** Lists the code that has left its place for no known one. A source from before the gate knew functions is one donor. */
function donorsAmong(entries: readonly Accepted[], strays: readonly Place[]): Donor[] {
  const wholes = entries.filter(({ functions, fitted }) => !functions && (fitted?.isEdited || fitted?.isObsolete));
  return [
    ...strays.map((place) => ({ ...place, items: parseFunction(place.name, textOf(place)).items })),
    ...wholes.map((entry) => ({ entry, name: "code", items: wholeSourceItems(entry.cleared, entry.findings) })),
  ];
}

/** `cases` are the ids of today's cases. An entry must be there for each case that a function may move to. */
export function moveFunctions(
  entries: readonly Accepted[],
  cases: ReadonlySet<string>,
  functionsOf: FunctionsOf,
  ungatedHome: UngatedHome,
): Accepted[] {
  const replaced = new Map<Accepted, Accepted>();
  const current = (entry: Accepted): Accepted => replaced.get(entry) ?? entry;
  function setFunction({ entry, name }: Pick<Place, "entry" | "name">, text: string | undefined): void {
    const others = Object.entries(current(entry).functions ?? {}).filter(([each]) => each !== name);
    const functions = Object.fromEntries(text === undefined ? others : [...others, [name, text]]);
    replaced.set(entry, { ...current(entry), functions });
  }
  function newLinesOf({ case: id, functions = {} }: Accepted): string[] {
    const stored = new Set(Object.values(functions).map(codeOf));
    return (functionsOf(id) ?? []).flatMap(({ code, lineIds }) => (stored.has(code) ? [] : lineIds()));
  }
  function markIfUngated(place: Place): void {
    const { entry, name } = place;
    const stored = parseFunction(name, textOf(place));
    const path = name !== TOP_LEVEL && stored.items.some(isSound) && ungatedHome(entry.case, stored);
    if (!path) return;
    const { fitted } = current(entry);
    const ungated = [...(fitted?.ungated ?? []), { name, path }];
    // A known failure may be removed freely. What leaves with a whole source is the part of it that passed.
    const status = cases.has(entry.case) ? entry.status : "pass";
    replaced.set(entry, { ...current(entry), status, fitted: { ...fitted, isObsolete: false, ungated } });
  }
  for (const assertion of UNITS.keys()) {
    const own = entries.filter((entry) => entry.assertion === assertion);
    const { left, arrived } = comingsAndGoings(own, cases, functionsOf);
    const moves = findMoves(left, arrived);
    const strays = left.filter((place) => !moves.has(place));
    for (const place of strays) markIfUngated(place);
    if (arrived.length === 0) continue;
    for (const from of moves.keys()) setFunction(from, undefined);
    for (const [from, to] of moves) setFunction(to, textOf(from));
    const donors = donorsAmong(own, strays);
    const targets = donors.length > 0 ? [...new Set(arrived.map((place) => place.entry))] : [];
    // Extracted items join their new source as a function that it no longer has. The gate looks for their lines in its
    // other functions, and an update that takes only the old source does not forget them.
    for (const { to, from, items } of extractedItems(donors, targets, (entry) => newLinesOf(current(entry))))
      setFunction(
        { entry: to, name: `${from.name} from ${from.entry.case}` },
        formatFunction({ code: "extracted", items }),
      );
  }
  return entries.map(current);
}
