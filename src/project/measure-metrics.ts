// Measures the metrics that lie inside a project's selection.

import { groupBy } from "../core/basics/text.js";
import { measureSuite } from "../core/gate/measure.js";
import { isMetric } from "../core/gate/metric.js";
import type { Note } from "../core/report.js";
import type { Result } from "../core/result.js";
import { type CaseRun, isStale } from "../core/run.js";
import { type PlayOptions, playPlans } from "./engine.js";
import type { Project } from "./open.js";

export interface MetricRuns {
  /** The results of the metrics, as one run for each suite. */
  metrics: CaseRun[];
  /** The cases outside the selection that were replayed for them. */
  others: CaseRun[];
}

const NOT_LIVE = "a live run of some of the cases cannot measure it. Leave out --shard, --case and --tag";

/**
 * Measures each selected suite's metrics. A metric takes all of its suite's cases, so those that lie outside the
 * selection or the shard are replayed here.
 */
export async function measureProject(
  { ports, measured }: Project,
  runs: readonly CaseRun[],
  options: PlayOptions,
  mayMerge: boolean,
): Promise<MetricRuns> {
  const found: MetricRuns = { metrics: [], others: [] };
  const runsOf = groupBy(measured.length > 0 ? runs : [], (run) => run.suite);
  for (const { plan } of measured) {
    const played = new Map(runsOf.get(plan.name)?.map((run) => [run.case, run]));
    const rest = plan.cases.filter(({ id }) => !played.has(id));
    const gap = options.mode === "live" && rest.length > 0 ? NOT_LIVE : undefined;
    const others = options.mode === "live" ? [] : await playPlans([{ ...plan, cases: rest }], ports, options);
    for (const run of others) played.set(run.case, run);
    const all = plan.cases.flatMap(({ id }) => played.get(id) ?? []);
    found.metrics.push(...measureSuite(ports, plan, all, { mayMerge, gap }));
    found.others = found.others.concat(others);
  }
  return found;
}

export function unmeasuredNotes({ whole }: Project): Note[] {
  const measured = new Set(whole.measured.map(({ plan }) => plan.name));
  const message = "its metrics were not measured, since they take all of its cases and a filter was given";
  return whole.suites.flatMap(({ plan }) =>
    plan.metrics && !measured.has(plan.name) ? [{ suite: plan.name, message }] : [],
  );
}

/** Marks a stale metric as inherited where every unevaluable result of its suite was stale at the base too. */
export function withInheritedMetrics(results: Result[], others: Result[]): Result[] {
  const gaps = groupBy(
    results.concat(others).filter((result) => result.status === "unevaluable" && !isMetric(result)),
    (result) => result.suite,
  );
  return results.map((result) => {
    const isInherited = isMetric(result) && isStale(result) && gaps.get(result.suite)?.every((gap) => gap.inherited);
    return isInherited ? { ...result, inherited: true } : result;
  });
}
