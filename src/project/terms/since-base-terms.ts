// Finds the results whose terms have changed since the base in a way that needs a reason. See core/gate/terms.ts.
import { join } from "node:path";
import { isMetric } from "../../core/gate/metric.js";
import {
  bearsOn,
  type CaseTerms,
  changedTerms,
  inNeedOfReason,
  mayBeBetter,
  type TermChange,
} from "../../core/gate/terms.js";
import { type Accepted, keyText, type Result } from "../../core/result.js";
import { baselineEntry } from "../../core/store/baseline-entry.js";
import { isFile } from "../../host/disk.js";

export interface TermSide {
  /** The terms of each case, by its id. */
  terms: Readonly<Record<string, CaseTerms>>;
  results: readonly Result[];
  /** The base's suite loaded only with today's ignored files, so its app was partly today's. */
  isBorrowed?: boolean | undefined;
}

/**
 * Lists the tests that ran at the base and do not today. The static criteria only advise on a skip with a reason, but
 * it still asks less.
 */
function switchedOff(before: CaseTerms, now: CaseTerms, assertions: string[]): TermChange[] {
  return Object.entries(now.runs ?? {})
    .filter(([name, runs]) => !runs && before.runs?.[name])
    .map(([name]) => ({ name, hash: "off", sort: "measure", assertions, message: `${name} is switched off` }));
}

/**
 * Gives a function that lists the changes of terms for which a result needs a reason. `accepted` is the base's
 * baseline, under today's ids.
 */
export function termsSinceBase(
  root: string,
  base: TermSide,
  today: TermSide,
  accepted: readonly Accepted[],
): (result: Result) => TermChange[] {
  const stored = new Map(accepted.map((entry) => [keyText(entry), entry]));
  const formerly = new Map(accepted.map((entry) => [entry.case, entry.movedFrom]));
  const formerId = (id: string): string => formerly.get(id) ?? id;
  const replayed = new Map(base.results.map((result) => [keyText(result), result]));
  const atBase = (result: Result): Result | undefined =>
    replayed.get(keyText({ ...result, case: formerId(result.case) }));
  const baseTerms = new Map(Object.entries(base.terms));

  const cases = new Map<string, { changes: TermChange[]; isSameApp: boolean }>();
  for (const [id, now] of Object.entries(today.terms)) {
    const before = baseTerms.get(formerId(id));
    if (!before) continue;
    const kept = before.terms.filter(({ file }) => file === undefined || isFile(join(root, file)));
    // A test that was switched off concerns the whole pair, and is listed with its first result.
    const first = now.runs && today.results.find((result) => result.case === id);
    const changes = [...changedTerms(kept, now.terms), ...(first ? switchedOff(before, now, [first.assertion]) : [])];
    // Where no file shows the app, only `run` does, so the app counts as the same only if nothing but `run` has
    // changed.
    const isSeen = !now.isAppUnseen || changes.every(({ name }) => name === "run");
    cases.set(id, { changes, isSameApp: isSeen && now.app === before.app });
  }
  const changesOf = (result: Result): TermChange[] =>
    cases.get(result.case)?.changes.filter((change) => bearsOn(change, result)) ?? [];

  // Another answer to the same request shows a change behind the app's files, such as one of the model.
  const hasDrifted =
    base.isBorrowed ||
    today.results.some((result) => {
      const { recorded = result.recorded } = atBase(result) ?? {};
      const isSameRequest = changesOf(result).every(({ name }) => name === "parse");
      return result.recorded !== undefined && recorded !== result.recorded && isSameRequest;
    });

  function ofAssertion(result: Result): TermChange[] {
    const before = atBase(result);
    if (!before && !stored.has(keyText(result))) return [];
    const isSameApp = !hasDrifted && cases.get(result.case)?.isSameApp === true;
    const isBetter = mayBeBetter(before && baselineEntry(before), baselineEntry(result));
    const found = inNeedOfReason(changesOf(result), { isSameApp, isBetter });
    // The baseline shows a change of parameters, but only for an assertion that it has.
    if (!before || before.hash === result.hash || stored.has(keyText(result))) return found;
    const message = "its parameters differ from those at the base";
    return [...found, { name: "parameters", hash: result.hash, sort: "measure", message }];
  }

  /** A metric rests on every case, also on results that are advisory and so need no reason of their own. */
  function ofMetric(result: Result): TermChange[] {
    const before = stored.get(keyText(result));
    if (!before) return [];
    const isBetter = before.status === "fail" && result.status !== "fail";
    const isSameApp = !hasDrifted && [...cases.values()].every((each) => each.isSameApp);
    const parts = today.results.filter(
      (each) => !isMetric(each) && (each.variant ?? result.variant) === result.variant,
    );
    const borrowed = parts.flatMap((each) =>
      isBetter ? changesOf(each) : each.advisory || each.waived !== undefined ? ofAssertion(each) : [],
    );
    return [...inNeedOfReason(changesOf(result), { isSameApp, isBetter }), ...borrowed];
  }

  return (result) => {
    const changes = isMetric(result) ? ofMetric(result) : ofAssertion(result);
    return [...new Map(changes.map((change) => [`${change.name} ${change.hash}`, change])).values()];
  };
}
