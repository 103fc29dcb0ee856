// What several variants or refs can fairly be compared on: the assertions that all of them have in the same form.

import { compareText, groupBy } from "../basics/text.js";
import { isExcused, type Result } from "../result.js";

export interface LeftOut {
  case: string;
  /** Absent where the whole case is left out, for this one reason. */
  assertion?: string;
  reason: "not-shared" | "changed" | "incomparable" | "excused";
}

export interface CommonGround {
  /** By entry, then by case. Cases and assertions are in the same order for every entry. */
  cases: Result[][][];
  leftOut: LeftOut[];
}

const keyOf = (result: Result): string => `${result.case}\0${result.assertion}`;

/** Being unevaluable is no reason: such a result must not drop out. */
function reasonAgainst(alike: readonly (Result | undefined)[]): LeftOut["reason"] | undefined {
  const found = alike.filter((result) => result !== undefined);
  if (found.length < alike.length) return "not-shared";
  if (found.some(isExcused)) return "excused";
  if (new Set(found.map(({ hash }) => hash)).size > 1) return "changed";
  const isDecided = found.every(({ status }) => status !== "unevaluable");
  return isDecided && new Set(found.flatMap(({ basis }) => basis ?? [])).size > 1 ? "incomparable" : undefined;
}

/** `all` also has the suite's results that belong to no entry. */
export function commonGround(entries: readonly (readonly Result[])[], all: readonly Result[]): CommonGround {
  const byKey = entries.map((results) => new Map(results.map((result) => [keyOf(result), result])));
  const cases = entries.map((): Result[][] => []);
  const leftOut: LeftOut[] = [];
  for (const [id, own] of [...groupBy(all, (result) => result.case)].sort(([a], [b]) => compareText(a, b))) {
    const assertions = [...groupBy(own, keyOf)]
      .sort(([a], [b]) => compareText(a, b))
      .map(([key, some]) => ({ key, some, reason: reasonAgainst(byKey.map((results) => results.get(key))) }));
    const kept = assertions.filter(({ reason }) => reason === undefined);
    if (kept.length > 0)
      for (const [at, results] of byKey.entries()) cases[at]?.push(kept.map(({ key }) => results.get(key) as Result));
    // What blocks nowhere was never part of a score, and is worth a word only if its case goes with it.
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
