// Finds the baseline's items whose lines were extracted from one source into another.
import { memoize } from "../../core/basics/memo.js";
import { groupBy } from "../../core/basics/text.js";
import { type Item, lineOf } from "../../core/gate/function-items.js";
import type { Accepted } from "../../core/result.js";

/** The items of a function that was edited or deleted. */
export interface Donor {
  entry: Accepted;
  name: string;
  items: readonly Item[];
}

/** A mutant's id keeps no more than this of the hash of its line. */
const SHORTEST = 3;

/**
 * Gives the part of each donor that has come to another of the `targets`. `newLinesOf` gives the hashes of the lines in a
 * source's new and edited functions. A line that is still in the donor's source was only copied, which loses nothing.
 */
export function extractedItems(
  donors: readonly Donor[],
  targets: readonly Accepted[],
  newLinesOf: (entry: Accepted) => readonly string[],
): { to: Accepted; from: Donor; items: Item[] }[] {
  const linesOf = memoize(newLinesOf);
  const lines = targets.flatMap((entry) => linesOf(entry).map((line) => ({ entry, line })));
  const byStart = groupBy(lines, ({ line }) => line.slice(0, SHORTEST));

  function homesOf(item: Item, { entry }: Donor): Accepted[] {
    const isItsLine = (line: string): boolean => line.startsWith(lineOf(item));
    if (linesOf(entry).some(isItsLine)) return [];
    const found = byStart.get(lineOf(item).slice(0, SHORTEST))?.filter(({ line }) => isItsLine(line));
    return [...new Set(found?.map((each) => each.entry))];
  }

  return donors.flatMap((from) => {
    const moves = from.items.flatMap((item) => homesOf(item, from).map((to) => ({ to, item })));
    return [...groupBy(moves, ({ to }) => to.case).values()].flatMap(([first, ...others]) =>
      // The gate takes one item in common for chance.
      first && others.length > 0 ? { to: first.to, from, items: [first, ...others].map(({ item }) => item) } : [],
    );
  });
}
