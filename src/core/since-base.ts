// Sets today's gate beside the one at the base: the baselines, the excuses, and the reasons that were given.
import { storedPart } from "./baseline.js";
import { type Accepted, accept } from "./diff.js";
import { blocks, type ReportedChange, type Weakening } from "./gate.js";
import type { Reason, Standing } from "./reasons.js";
import { compareKeys, isExcused, keyOf, placeOf, type Result, type ResultKey, subjectOf } from "./result.js";
import { groupBy } from "./text.js";
import { weakeningsOf } from "./weakening.js";

export interface Sides {
  /** The entries inside the selection, at the base and today. */
  before: readonly Accepted[];
  after: readonly Accepted[];
  results: readonly Result[];
  diff: readonly ReportedChange[];
  /** For a result that is excused, or under the statistical gate: what is new about its excuse, if anything. */
  newExcuse(result: Result): string | undefined;
}

/** A weakening with the state that a reason must have been given for. */
interface Found {
  weakening: Weakening;
  entry: Accepted | undefined;
  isNewlyExcused?: boolean;
}

export const isLenient = (result: Result): boolean => isExcused(result) || result.gate !== undefined;

const byKey = <T extends ResultKey>(items: readonly T[]): Map<string, T> =>
  new Map(items.map((item) => [keyOf(item), item]));

function find({ before, after, results, diff, newExcuse }: Sides, today: ReadonlyMap<string, Result>): Found[] {
  const [earlier, stored] = [byKey(before), byKey(after)];
  const found = new Map<string, Found>();
  for (const weakening of weakeningsOf(before, after, today)) {
    found.set(keyOf(weakening), { weakening, entry: stored.get(keyOf(weakening)) });
  }
  // Two steps within the tolerance, or an entry that was edited by hand, show only against the results.
  const blocked = byKey(diff.filter((entry) => blocks(entry, {})));
  const isOpen = (result: Result): boolean => !blocked.has(keyOf(result)) && !isExcused(result);
  const decided = byKey(results.filter(isOpen).flatMap((result) => accept(result) ?? []));
  const reached = before.filter((entry) => decided.has(keyOf(entry)));
  for (const weakening of weakeningsOf(reached, [...decided.values()], today)) {
    const key = keyOf(weakening);
    const isListed = found.has(key) && !found.get(key)?.weakening.minor;
    if (!weakening.minor && !isListed) found.set(key, { weakening, entry: decided.get(key) });
  }
  for (const result of results.filter(isLenient)) {
    const key = keyOf(result);
    const [news, listed, from] = [newExcuse(result), found.get(key), earlier.get(key)?.status];
    if (news === undefined) {
      // Such a result never blocks. Its removal from the baseline still does, as in a run.
      if (listed && isExcused(result) && listed.weakening.change !== "removed") listed.weakening.minor = true;
    } else if (from !== undefined || result.status !== "pass") {
      const excused = { ...subjectOf(result), change: "excused" as const, ...(from && { from }), findings: [] };
      const { minor: _minor, ...weakening }: Omit<Weakening, "message"> = listed?.weakening ?? excused;
      const message = listed ? `${listed.weakening.message}; ${news}` : news;
      const entry = listed ? listed.entry : stored.get(key);
      found.set(key, { weakening: { ...weakening, message }, entry, isNewlyExcused: true });
    }
  }
  return [...found.values()].sort((a, b) => compareKeys(a.weakening, b.weakening));
}

/** A reason holds for as long as nothing is weaker than what it was given for. */
function holds({ entry: given, excused }: Standing, found: Found, today: ReadonlyMap<string, Result>): boolean {
  const { weakening, entry, isNewlyExcused } = found;
  if (isNewlyExcused) return excused === true;
  const further = weakeningsOf(given ? [{ ...placeOf(weakening), ...given }] : [], entry ? [entry] : [], today);
  return further.every(({ minor }) => minor);
}

export function weakenedSince(sides: Sides, reasons: readonly Reason[]): Weakening[] {
  const today = byKey(sides.results);
  const given = groupBy(
    reasons.flatMap(({ reason, accepted }) => accepted.map((standing) => ({ ...standing, reason }))),
    keyOf,
  );
  return find(sides, today).map((found) => {
    const holding = given.get(keyOf(found.weakening))?.filter((standing) => holds(standing, found, today)) ?? [];
    const reason = [...new Set(holding.map((each) => each.reason))].join("; ");
    return reason ? { ...found.weakening, reason } : found.weakening;
  });
}

/** What to store with a reason for these weakenings. */
export function standingsOf(weakenings: readonly Weakening[], sides: Pick<Sides, "after" | "results">): Standing[] {
  const [stored, today] = [byKey(sides.after), byKey(sides.results)];
  return weakenings.map((weakening) => {
    const [entry, result] = [stored.get(keyOf(weakening)), today.get(keyOf(weakening))];
    return {
      ...placeOf(weakening),
      entry: entry && storedPart(entry),
      excused: (result && isLenient(result)) || undefined,
    };
  });
}
