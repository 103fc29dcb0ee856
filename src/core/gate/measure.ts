// Folds the samples of all of a suite's cases into one result for each metric and variant.
import { shortValueHash } from "../basics/hash.js";
import { count } from "../basics/text.js";
import type { Metric, Plan } from "../plan.js";
import type { Ports } from "../ports.js";
import type { Result } from "../result.js";
import type { CaseRun } from "../run.js";
import { readHistory, seriesIn } from "../store/metric-history.js";
import { gravest, type Unevaluable, unevaluable } from "../verdict.js";
import { excuseFinder } from "./excuses.js";
import {
  type Aggregate,
  judgeMetric,
  METRICS_CASE,
  metricId,
  withoutRoundingError,
  withReferenceAndLimit,
} from "./metric.js";
import { mean, sum } from "./statistics.js";

const ascending = (cases: number[][]): number[] => cases.flat().sort((a, b) => a - b);

/** Each case has a number for each trial. `mean` and `sum` average a case's trials, so more trials do not move them. */
const FOLDS: Record<Aggregate, (cases: number[][]) => number> = {
  mean: (cases) => mean(cases.map(mean)),
  sum: (cases) => sum(cases.map(mean)),
  min: (cases) => ascending(cases)[0] as number,
  max: (cases) => ascending(cases).at(-1) as number,
  median(cases) {
    const all = ascending(cases);
    return mean(all.slice((all.length - 1) >> 1, (all.length >> 1) + 1));
  },
  p95(cases) {
    const all = ascending(cases);
    return all[Math.ceil((all.length * 95) / 100) - 1] as number;
  },
};

/** Gives a metric's value in one variant. A case with a stored output has no variant, and counts in every one. */
function metricValue(metric: Metric, runs: readonly CaseRun[], variant: string | undefined): number | Unevaluable {
  const cases = runs.flatMap(({ case: id, samples = [] }) =>
    samples
      .filter((each) => each.metric === metric.rule.name && (each.variant ?? variant) === variant)
      .map(({ trials }) => ({ id, trials: trials.filter((sample) => sample !== undefined) }))
      .filter(({ trials }) => trials.length > 0),
  );
  const gaps = cases.flatMap(({ id, trials }) => {
    const gap = gravest(trials.filter((sample) => typeof sample !== "number"));
    return gap ? [{ ...gap, message: `case ${id}: ${gap.message}` }] : [];
  });
  const gap = gravest(gaps);
  if (gap) {
    const message = `${cases.length - gaps.length} of ${count(cases.length, "case")} measured; ${gap.message}`;
    return { ...unevaluable(gap.cause, message), ...(gap.needsRecording && { needsRecording: true }) };
  }
  if (cases.length === 0) return unevaluable("no-evidence", "no case has an assertion that counts for it");
  const value = FOLDS[metric.aggregate](cases.map(({ trials }) => trials as number[]));
  return Number.isFinite(value)
    ? withoutRoundingError(value)
    : unevaluable("malformed", "its total is too large for a number");
}

interface MeasureOptions {
  /** Reads both sides of a merge conflict in the history, as a baseline update must. */
  mayMerge?: boolean;
  /** The reason why some of the suite's cases were not played, which makes its metrics unevaluable. */
  gap?: string | undefined;
}

/** Gives the results of a suite's metrics, as the run of the case `(metrics)`. `runs` must cover every case. */
export function measureSuite(ports: Ports, plan: Plan, runs: readonly CaseRun[], how: MeasureOptions = {}): CaseRun[] {
  if (!plan.metrics) return [];
  const lines = readHistory(ports, plan.name, how.mayMerge === true);
  const excuseOf = excuseFinder(plan);
  const key = { suite: plan.name, case: METRICS_CASE };
  const variants = [...new Set(plan.cases.flatMap(({ variants = [] }) => variants))];
  const results = (variants.length > 0 ? variants : [undefined]).flatMap((variant) =>
    (plan.metrics ?? []).map((metric): Result => {
      const { rule, kind } = metric;
      const { unit: _unit, allowsNoise, ...params } = rule;
      // The built-in allowance for noise stays out of the hash, so that baselines from before it still match.
      const { relativeTolerance: _share, ...asGiven } = { ...params, tolerance: 0 };
      const [assertion, history] = [metricId(rule.name), seriesIn(lines, rule, variant)];
      const value = how.gap ? unevaluable("no-evidence", how.gap) : metricValue(metric, runs, variant);
      return {
        ...key,
        ...(variant !== undefined && { variant }),
        assertion,
        kind,
        ...(typeof value === "number"
          ? judgeMetric(rule, value, history)
          : { ...value, message: plan.redactor.text(value.message), metric: withReferenceAndLimit(rule, history) }),
        hash: shortValueHash(ports, allowsNoise ? asGiven : params),
        ...(allowsNoise && { revision: 2 }),
        ...excuseOf(METRICS_CASE, assertion, kind),
      };
    }),
  );
  return [{ ...key, results, usage: [], slots: [], shown: [] }];
}
