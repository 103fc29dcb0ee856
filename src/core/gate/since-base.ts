// `--base` shows how a change weakened the gate itself, and this file lists those weakenings. They have three sources:
// - Today's baseline asks less than the base's. weakening.ts compares the two.
// - Today's results are worse than the base's baseline, although today's baseline lets them pass.
// - Today's suite is more lenient in a way that no baseline shows, as with a new waiver or new terms (terms.ts).
//
// `--reason` stores a reason with the state in which it left each assertion (store/reasons.ts). The reason covers a
// weakening until that assertion gets weaker still.

import { groupBy } from "../basics/text.js";
import {
  type Accepted,
  compareKeys,
  isExcused,
  keyText,
  pickKeyAndKind,
  pickResultKey,
  type Result,
  type ResultKey,
} from "../result.js";
import { withoutKey } from "../store/baseline.js";
import { baselineEntry } from "../store/baseline-entry.js";
import type { AcceptedState, Reason } from "../store/reasons.js";
import { byEarlierMeasure } from "./earlier-measure.js";
import { blocks, type ReportedChange, type Weakening } from "./gate.js";
import { weakeningsBetween } from "./weakening.js";

/** A way in which today's suite asks less than the base's did, and which no baseline shows. */
export interface Leniency {
  sort: "waived" | "advisory" | "statistical" | "dependsOn" | "history" | "terms";
  message: string;
  /** A hash of the new setting, so that a reason for this change does not cover a further one. */
  state?: string;
}

const leniencyKey = ({ sort, state }: Leniency): string => (state === undefined ? sort : `${sort}:${state}`);

export interface BaseAndToday {
  /** The selected entries of the baseline at the base. `after` has those of today's baseline. */
  before: readonly Accepted[];
  after: readonly Accepted[];
  results: readonly Result[];
  diff: readonly ReportedChange[];
  lenienciesOf(result: Result): Leniency[];
}

/** A weakening, with the entry and the leniencies that a reason must have been given for. */
interface FoundWeakening {
  weakening: Weakening;
  entry: Accepted | undefined;
  excuses?: string[];
}

const byKey = <T extends ResultKey>(items: readonly T[]): Map<string, T> =>
  new Map(items.map((item) => [keyText(item), item]));

const storedByKey = (entries: readonly Accepted[]): Map<string, Accepted> =>
  byKey(entries.filter(({ fitted }) => !fitted?.isPlaceholder));

/** Says whether a leniency changes what is asked, where the others only excuse a result. */
const isChange = ({ sort }: Leniency): boolean => sort === "history" || sort === "terms";

function findWeakenings(
  { before, after, results, diff, lenienciesOf }: BaseAndToday,
  today: ReadonlyMap<string, Result>,
): FoundWeakening[] {
  const [earlier, stored] = [storedByKey(before), storedByKey(after)];
  const found = new Map<string, FoundWeakening>();
  for (const weakening of weakeningsBetween(before, after, today)) {
    found.set(keyText(weakening), { weakening, entry: stored.get(keyText(weakening)) });
  }
  // Two drops that are each within the tolerance, or an entry that was edited by hand, show only in the results.
  const blocked = byKey(diff.filter((entry) => blocks(entry, {})));
  const isOpen = (result: Result): boolean => !blocked.has(keyText(result)) && !isExcused(result);
  // An earlier release may have measured less, and measuring more weakens nothing.
  const asAtBase = (result: Result): Result => {
    const entry = earlier.get(keyText(result));
    return (entry && byEarlierMeasure(entry, result)) ?? result;
  };
  const decided = byKey(results.filter(isOpen).flatMap((result) => baselineEntry(asAtBase(result)) ?? []));
  const reached = before.filter((entry) => decided.has(keyText(entry)));
  for (const weakening of weakeningsBetween(reached, [...decided.values()], today)) {
    const key = keyText(weakening);
    const isListed = found.has(key) && !found.get(key)?.weakening.minor;
    if (!weakening.minor && !isListed) found.set(key, { weakening, entry: decided.get(key) });
  }
  // A new leniency is listed by itself, or added to the weakening that its result already has.
  for (const result of results) {
    const key = keyText(result);
    const [news, listed, from] = [lenienciesOf(result), found.get(key), earlier.get(key)?.status];
    if (news.length === 0) {
      // An excused result never blocks, so its weakening is minor. Removing it from the baseline is not.
      if (listed && isExcused(result) && listed.weakening.change !== "removed") listed.weakening.minor = true;
    } else if (from !== undefined || result.status !== "pass" || news.some(isChange)) {
      const excused = { ...pickKeyAndKind(result), change: "excused" as const, ...(from && { from }), findings: [] };
      const { minor: _minor, ...weakening }: Omit<Weakening, "message"> = listed?.weakening ?? excused;
      if (news.some(isChange) && (!listed || listed.weakening.minor)) weakening.change = "changed";
      const message = [...(listed ? [listed.weakening] : []), ...news].map((each) => each.message).join("; ");
      const entry = listed ? listed.entry : stored.get(key);
      found.set(key, { weakening: { ...weakening, message }, entry, excuses: news.map(leniencyKey) });
    }
  }
  return [...found.values()].sort((a, b) => compareKeys(a.weakening, b.weakening));
}

/** Says whether a weakening may need a reason. Flips are minor one by one, but may be a regression together. */
export const mayMatter = ({ change, minor }: Weakening): boolean => !minor || change === "flipped";

/** Says whether a reason covers a weakening. It does while nothing is weaker than the state that it was given for. */
function reasonCovers(
  given: AcceptedState,
  { weakening, entry, excuses = [] }: FoundWeakening,
  today: ReadonlyMap<string, Result>,
): boolean {
  if (!excuses.every((sort) => given.excuses?.includes(sort))) return false;
  if (excuses.includes("waived") || excuses.includes("advisory")) return true;
  const earlier = given.entry ? [{ ...pickResultKey(weakening), ...given.entry }] : [];
  return !weakeningsBetween(earlier, entry ? [entry] : [], today).some(mayMatter);
}

/** Lists the weakenings since the base, each with the reasons that cover it. */
export function weakenedSince(gates: BaseAndToday, reasons: readonly Reason[]): Weakening[] {
  const today = byKey(gates.results);
  const given = groupBy(
    reasons.flatMap(({ reason, accepted }) => accepted.map((state) => ({ ...state, reason }))),
    keyText,
  );
  return findWeakenings(gates, today).map((found) => {
    const holding = given.get(keyText(found.weakening))?.filter((state) => reasonCovers(state, found, today)) ?? [];
    const reason = [...new Set(holding.map((each) => each.reason))].join("; ");
    return reason ? { ...found.weakening, reason } : found.weakening;
  });
}

/** Gives the states to store with a reason for these weakenings. */
export function acceptedStates(
  weakenings: readonly Weakening[],
  { after, results, lenienciesOf }: BaseAndToday,
): AcceptedState[] {
  const [stored, today] = [storedByKey(after), byKey(results)];
  return weakenings.map((weakening) => {
    const [entry, result] = [stored.get(keyText(weakening)), today.get(keyText(weakening))];
    const excuses = result ? lenienciesOf(result).map(leniencyKey) : [];
    return { ...pickResultKey(weakening), entry: entry && withoutKey(entry), ...(excuses.length > 0 && { excuses }) };
  });
}
