// Lines up two sequences by Myers's algorithm, in time that is linear in their length.

/** A stretch that both sides share, or in which they differ. */
export interface Run {
  same: boolean;
  before: string[];
  after: string[];
}

export interface Alignment {
  runs: Run[];
  /** The search was given up, so items were compared by position. */
  rough: boolean;
}

const STEPS_PER_ITEM = 200;
const MOST_STEPS = 4_000_000;

/** Where a shared stretch starts in each side, and its length. */
type Match = [number, number, number];

function search(a: readonly string[], b: readonly string[]): Match[] | undefined {
  let steps = Math.min(STEPS_PER_ITEM * (a.length + b.length), MOST_STEPS) + a.length;
  // reach[d][i] is how far into `a` a path gets with d edits, i of them deletions.
  const reach: Int32Array[] = [];
  /** Where such a path stands after its last edit, and the deletions before that edit. */
  function start(d: number, i: number): [number, number] {
    const last = reach[d - 1];
    if (!last) return [0, 0];
    const [inserted, deleted] = [i < d ? (last[i] as number) : -1, i > 0 ? (last[i - 1] as number) + 1 : -1];
    return deleted > inserted ? [deleted, i - 1] : [inserted, i];
  }
  function matchesTo(edits: number, deletions: number): Match[] {
    const matches: Match[] = [];
    for (let d = edits, i = deletions; d >= 0; d--) {
      const [x, previous] = start(d, i);
      matches.push([x, x + d - 2 * i, (reach[d]?.[i] as number) - x]);
      i = previous;
    }
    return matches.reverse();
  }
  for (let d = 0; steps >= 0; d++) {
    const row = new Int32Array(d + 1);
    reach.push(row);
    for (let i = 0; i <= d && steps-- >= 0; i++) {
      let [x] = start(d, i);
      const shift = d - 2 * i;
      for (; x < a.length && a[x] === b[x + shift]; x++) steps--;
      row[i] = x;
      if (x === a.length && x + shift === b.length) return matchesTo(d, i);
    }
  }
  return undefined;
}

function byPosition(a: readonly string[], b: readonly string[]): Match[] {
  const matches: Match[] = [];
  for (let at = 0; at < a.length; at++) {
    const from = at;
    while (at < a.length && a[at] === b[at]) at++;
    if (at > from) matches.push([from, from, at - from]);
  }
  return matches;
}

export function align(before: readonly string[], after: readonly string[]): Alignment {
  const found = before.length > 0 && after.length > 0 ? search(before, after) : [];
  const runs: Run[] = [];
  let [x, y] = [0, 0];
  function advance(same: boolean, toX: number, toY: number): void {
    if (toX > x || toY > y) runs.push({ same, before: before.slice(x, toX), after: after.slice(y, toY) });
    [x, y] = [toX, toY];
  }
  for (const [fromX, fromY, length] of found ?? byPosition(before, after)) {
    if (length === 0) continue;
    advance(false, fromX, fromY);
    advance(true, fromX + length, fromY + length);
  }
  advance(false, before.length, after.length);
  return { runs, rough: !found };
}
