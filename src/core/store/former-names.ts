// Ids and tags are redacted, so a change to the rules of redaction changes some of them. Baselines and waivers that
// were written under the first revision of the rules are read here as if they had today's ids.

import { nameAssertions } from "../assertion.js";
import { nameGlob } from "../basics/glob.js";
import type { Hasher } from "../basics/hash.js";
import type { Excuses, Plan, PlannedCase } from "../plan.js";
import type { Ports } from "../ports.js";
import { type Redactor, redactedId } from "../redaction/redact.js";
import type { Accepted } from "../result.js";
import type { Baseline } from "./baseline.js";
import { withMovedEntries } from "./moves.js";

export const withSafeTags = <Case extends PlannedCase>(planned: Case, redactor: Redactor, ports: Hasher): Case => ({
  ...planned,
  tags: planned.tags.map((tag) => redactedId(tag, redactor, ports)),
});

/** Gives a case's id under the first revision. A `recordedAs` that comes from a move or a new name is ignored. */
const formerIdOf = ({ id, identity, wasRenamed, recordedAs = id }: PlannedCase): string =>
  identity || wasRenamed ? id : recordedAs;

/** Says whether the case or one of its assertions had another id under the first revision. */
const isRenamed = (planned: PlannedCase, redactor: Redactor): boolean =>
  formerIdOf(planned) !== planned.id ||
  planned.assertions.some(({ id }) => redactor.name(id) !== redactor.formerName(id));

/** Lists each assertion of the cases, with the present and former names of it and of its case. */
function namesIn(
  cases: readonly PlannedCase[],
  redactor: Redactor,
): Record<"id" | "formerId" | "path" | "formerPath", string>[] {
  return cases.flatMap((planned) => {
    const ids = { id: planned.id, formerId: formerIdOf(planned) };
    return nameAssertions(planned.assertions, redactor).map(({ path, formerPath = path }) => ({
      ...ids,
      path,
      formerPath,
    }));
  });
}

/** Redacts the ids of findings that are the user's own text: a custom assertion's, and the names of failing tests. */
function withSafeFindings(entry: Accepted, redactor: Redactor, ports: Hasher): Accepted {
  const { findings, kind, assertion } = entry;
  if (findings && kind === "custom")
    return { ...entry, findings: findings.map((id) => redactedId(id, redactor, ports)) };
  return findings && assertion === "tests-pass" ? { ...entry, findings: findings.map(redactor.name) } : entry;
}

export function withTodaysNames(ports: Hasher, { cases, redactor }: Plan, baseline: Baseline): Baseline {
  const renamed = namesIn(
    cases.filter((planned) => isRenamed(planned, redactor)),
    redactor,
  );
  // A baseline that has today's id was written under today's rules.
  const ids = new Map(renamed.flatMap(({ id, formerId }) => (baseline.tags.has(id) ? [] : [[formerId, id]])));
  const idOf = (stored: string): string => ids.get(stored) ?? stored;
  const keyOf = (id: string, path: string): string => `${id}\n${path}`;
  const paths = new Map(renamed.map(({ id, path, formerPath }) => [keyOf(id, formerPath), path]));
  const todays = new Set(renamed.map(({ id, path }) => keyOf(id, path)));
  const isOld = new Set(
    baseline.entries.flatMap((entry) => {
      const key = keyOf(idOf(entry.case), entry.assertion);
      return paths.has(key) && !todays.has(key) ? idOf(entry.case) : [];
    }),
  );
  const entries = baseline.entries.map((entry) => {
    const id = idOf(entry.case);
    const assertion = (isOld.has(id) && paths.get(keyOf(id, entry.assertion))) || entry.assertion;
    return withSafeFindings({ ...entry, case: id, assertion }, redactor, ports);
  });
  const tags = [...baseline.tags].map(
    ([id, caseTags]) => [idOf(id), caseTags.map((tag) => redactedId(tag, redactor, ports))] as const,
  );
  return { ...baseline, tags: new Map(tags), entries };
}

/** Gives a baseline with its entries under today's ids, and fitted to today's code. `commit` is the one that holds it. */
export function asOfToday(ports: Ports, plan: Plan, baseline: Baseline, commit?: string): Baseline {
  const moved = withMovedEntries(ports, plan, withTodaysNames(ports, plan, baseline));
  return plan.fitBaseline?.(moved, commit) ?? moved;
}

/**
 * Gives a function that puts today's names into any baseline of the project, for an update. It also moves functions to
 * their new cases, or an update that takes only the old case would forget their items.
 */
export const baselineRenamer =
  ({ ports, loaded }: { ports: Ports; loaded: readonly { plan: Plan }[] }) =>
  (baseline: Baseline): Baseline => {
    const plan = loaded.find((each) => each.plan.name === baseline.suite)?.plan;
    if (!plan) return baseline;
    return plan.fitBaseline ? asOfToday(ports, plan, baseline) : withTodaysNames(ports, plan, baseline);
  };

/** Rewrites the `advisory` and `waive` patterns that match former ids, so that they match today's ids. */
export function withTodaysExcuses(
  { advisory = [], waive = [] }: { [K in "advisory" | "waive"]?: Excuses[K] | undefined },
  cases: readonly PlannedCase[],
  redactor: Redactor,
): Pick<Excuses, "advisory" | "waive"> {
  if (advisory.length + waive.length === 0) return { advisory, waive };
  const renamed = namesIn(cases, redactor);
  /** Lists the ids that a pattern matches only by former name. The pattern stays, unless it matches only those. */
  function widened(pattern: string, names: (readonly [today: string, former: string])[]): string[] {
    const matches = nameGlob(pattern);
    const lost = names.flatMap(([today, former]) => (matches(former) && !matches(today) ? today : []));
    const isUsed = lost.length === 0 || names.some(([today]) => matches(today));
    return [...(isUsed ? [pattern] : []), ...new Set(lost)];
  }
  const ids = renamed.map(({ id, formerId }) => [id, formerId] as const);
  const paths = renamed.map(({ path, formerPath }) => [path, formerPath] as const);
  return {
    advisory: advisory.flatMap((pattern) => widened(pattern, paths)),
    waive: waive.flatMap((waiver) =>
      widened(waiver.case, ids).flatMap((id) =>
        widened(waiver.assertion, paths).map((assertion) => ({ ...waiver, case: id, assertion })),
      ),
    ),
  };
}
