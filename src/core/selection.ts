// Works out which cases, variants, metrics and baseline entries a command covers, from its path and its filters.

import { isNamed, nameGlob } from "./basics/glob.js";
import { METRICS_CASE } from "./gate/metric.js";
import type { Plan, PlannedCase } from "./plan.js";
import type { Accepted } from "./result.js";
import type { Baseline } from "./store/baseline.js";

/** A case must pass every filter, and passes a filter if it matches any of its values. */
export interface Filters {
  /** Globs on suite names. */
  suite?: readonly string[] | undefined;
  /** Globs on case ids. */
  case?: readonly string[] | undefined;
  tag?: readonly string[] | undefined;
  /** Globs on the names of variants. With any, a case that has no variants is left out. */
  variant?: readonly string[] | undefined;
}

export interface Selection {
  hasFile(file: string): boolean;
  hasCase(suite: string, id: string, tags: readonly string[]): boolean;
  hasVariant(name: string | undefined): boolean;
}

export interface LoadedSuite {
  /** The path of the suite's file from the root. */
  file: string;
  plan: Plan;
}

/** `path` is a file or a folder from the root, or "" for the whole project. */
export function createSelection(path: string, filters: Filters): Selection {
  const anyGlob = (patterns: readonly string[] = []): ((name: string) => boolean) => {
    const globs = patterns.map(nameGlob);
    return (name) => globs.length === 0 || globs.some((matches) => matches(name));
  };
  const [hasSuite, hasId, hasName] = [anyGlob(filters.suite), anyGlob(filters.case), anyGlob(filters.variant)];
  const tag = (filters.tag ?? []).map(isNamed);
  return {
    hasFile: (file) => path === "" || file === path || file.startsWith(`${path}/`),
    hasVariant: (name) => (name === undefined ? !filters.variant?.length : hasName(name)),
    hasCase: (suite, id, tags) =>
      hasSuite(suite) && hasId(id) && (tag.length === 0 || tag.some((each) => tags.some(each))),
  };
}

export interface Selected {
  /** The suites that have a selected case, each with only those cases. */
  suites: LoadedSuite[];
  /** The suites whose metrics are selected, each with all of its cases, since a metric needs them all. */
  measured: LoadedSuite[];
  /** The suites that would be selected if they were not skipped. */
  skipped: LoadedSuite[];
  /** The baseline entries inside the selection. */
  accepted: Accepted[];
}

/** Lists the suites to play. One whose metrics are selected comes with all of its cases. */
export const suitesToPlay = ({ suites, measured }: Pick<Selected, "suites" | "measured">): LoadedSuite[] => [
  ...new Map([...suites, ...measured].map((each) => [each.plan.name, each])).values(),
];

/** Gives the tags by which a suite's metrics are selected, which are those that all of its cases have. */
export function tagsOfMetrics({ cases }: Plan): readonly string[] {
  return (cases[0]?.tags ?? []).filter((tag) => cases.every(({ tags }) => tags.includes(tag)));
}

export function select(
  all: readonly LoadedSuite[],
  baselines: ReadonlyMap<string, Baseline>,
  selection: Selection,
): Selected {
  const loaded = all.filter(({ plan }) => !plan.skipped);
  const skipped = all.filter(
    ({ plan }) => plan.skipped && plan.cases.some(({ id, tags }) => selection.hasCase(plan.name, id, tags)),
  );
  const suites = loaded.map(({ file, plan }) => {
    const before = baselines.get(plan.name)?.tags;
    // The baseline's tags count too, or dropping a tag would take a case out of the gate unseen.
    const cases = plan.cases.filter(({ id, tags }) =>
      selection.hasCase(plan.name, id, [...tags, ...(before?.get(id) ?? [])]),
    );
    return { file, plan: { ...plan, cases } };
  });
  const narrowed = (planned: PlannedCase): PlannedCase[] => {
    if (selection.hasVariant(undefined)) return [planned];
    const variants = planned.variants?.filter(selection.hasVariant) ?? [];
    return variants.length > 0 ? [{ ...planned, variants }] : [];
  };
  const chosen = new Map(suites.map(({ plan }) => [plan.name, new Set(plan.cases.map(({ id }) => id))]));
  const measured = loaded.flatMap(({ file, plan }) => {
    const before = baselines.get(plan.name)?.tags.get(METRICS_CASE) ?? [];
    if (!plan.metrics || !selection.hasCase(plan.name, METRICS_CASE, [...tagsOfMetrics(plan), ...before])) return [];
    chosen.get(plan.name)?.add(METRICS_CASE);
    if (plan.cases.flatMap(narrowed).length === 0) return [];
    // A case with no variants counts in the metric of every variant.
    const cases = plan.cases.flatMap((planned) => (planned.variants ? narrowed(planned) : [planned]));
    return [{ file, plan: { ...plan, cases } }];
  });
  const accepted = [...baselines.values()].flatMap(({ suite, file, tags, entries }) => {
    const ids = chosen.get(suite);
    if (!ids && !selection.hasFile(file)) return [];
    return entries.filter(
      (entry) =>
        selection.hasVariant(entry.variant) &&
        (ids?.has(entry.case) || selection.hasCase(suite, entry.case, tags.get(entry.case) ?? [])),
    );
  });
  const left = suites.map(({ file, plan }) => ({ file, plan: { ...plan, cases: plan.cases.flatMap(narrowed) } }));
  return { suites: left.filter(({ plan }) => plan.cases.length > 0), measured, skipped, accepted };
}
