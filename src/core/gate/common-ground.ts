// Finds what several variants or git refs can fairly be compared on: the assertions that all of them have in the same
// form. Each variant or ref is an entry of the ranking.

import { compareText, groupBy } from "../basics/text.js";
import { isExcused, type Result } from "../result.js";

/** A case or an assertion that the comparison does not count. */
export interface LeftOut {
  case: string;
  /** It is absent where the whole case is left out for one reason. */
  assertion?: string;
  reason: "not-shared" | "changed" | "incomparable" | "excused";
}

interface CommonGround {
  /** The results by entry, then by case. Cases and assertions are in the same order for every entry. */
  cases: Result[][][];
  leftOut: LeftOut[];
}

const assertionKey = (result: Result): string => `${result.case}\0${result.assertion}`;

/** Says why the entries' results of one assertion cannot be compared. An unevaluable result must not drop out. */
function whyNotComparable(alike: readonly (Result | undefined)[]): LeftOut["reason"] | undefined {
  const found = alike.filter((result) => result !== undefined);
  if (found.length < alike.length) return "not-shared";
  if (found.some(isExcused)) return "excused";
  if (new Set(found.map(({ hash }) => hash)).size > 1) return "changed";
  const isDecided = found.every(({ status }) => status !== "unevaluable");
  return isDecided && new Set(found.flatMap(({ basis }) => basis ?? [])).size > 1 ? "incomparable" : undefined;
}

/** `entries` has the results of each entry. `all` has all of the suite's results, even those of no entry. */
export function commonGround(entries: readonly (readonly Result[])[], all: readonly Result[]): CommonGround {
  const byKey = entries.map((results) => new Map(results.map((result) => [assertionKey(result), result])));
  const cases = entries.map((): Result[][] => []);
  const leftOut: LeftOut[] = [];
  for (const [id, caseResults] of [...groupBy(all, (result) => result.case)].sort(([a], [b]) => compareText(a, b))) {
    const assertions = [...groupBy(caseResults, assertionKey)]
      .sort(([a], [b]) => compareText(a, b))
      .map(([key, some]) => ({ key, some, reason: whyNotComparable(byKey.map((results) => results.get(key))) }));
    const kept = assertions.filter(({ reason }) => reason === undefined);
    if (kept.length > 0)
      for (const [at, results] of byKey.entries()) cases[at]?.push(kept.map(({ key }) => results.get(key) as Result));
    // An assertion that is excused everywhere never counted, so it is listed only if its whole case is left out.
    const lost = assertions.flatMap(({ some, reason }) =>
      reason && (kept.length === 0 || !some.every(isExcused))
        ? [{ case: id, assertion: (some[0] as Result).assertion, reason }]
        : [],
    );
    const reason = lost[0]?.reason;
    if (reason && kept.length === 0 && lost.every((each) => each.reason === reason)) leftOut.push({ case: id, reason });
    else leftOut.push(...lost);
  }
  return { cases, leftOut };
}
