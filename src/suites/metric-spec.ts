// Validates the `metrics` key of a suite, and turns it into the metrics of a plan. This file imports nothing from Node.

import { version } from "../assertions/output/custom.js";
import { nameAssertions } from "../core/assertion.js";
import { nameGlob } from "../core/basics/glob.js";
import { shortValueHash } from "../core/basics/hash.js";
import * as v from "../core/basics/validate.js";
import { excuseFinder } from "../core/gate/excuses.js";
import {
  AGGREGATES,
  type Aggregate,
  DIRECTIONS,
  type Direction,
  durationNoise,
  type MetricRule,
  REFERENCES,
} from "../core/gate/metric.js";
import type { Metric, Plan } from "../core/plan.js";
import type { Ports } from "../core/ports.js";
import { firstRevisionId } from "../core/redaction/redact.js";
import { weakestKind } from "../core/verdict.js";
import { requireMatch } from "./known-names.js";
import { FIGURES, type MetricFunction, sampleFunction, sampleUsage, sampleVerdicts } from "./metric-samples.js";

/**
 * A number over all cases of a suite, held to its history.
 *
 * @example metrics: { spend: { value: "cost", aggregate: "sum", against: "best", tolerance: "10%" } }
 */
export interface MetricSpec {
  /** The number that each trial of each case contributes. */
  value: "pass-rate" | "score" | keyof typeof FIGURES | MetricFunction;
  /** The ids or globs of the assertions that `pass-rate` or `score` counts. Default: every assertion that can block. */
  assertion?: string | readonly string[];
  /** How the numbers of all trials are combined. Default `mean`. */
  aggregate?: Aggregate;
  /** Whether higher or lower is better. A function needs it. `neutral` never blocks. */
  direction?: Direction;
  /** What today's value is compared with. Default `last`. A number is a pinned value. */
  against?: MetricRule["against"];
  /** How many earlier values `rolling-mean` takes. Default 5. */
  window?: number;
  /**
   * How much worse the value may get: an amount, or a share of the reference such as `"10%"`. Of several, the largest
   * counts. The default is 0, except for latency.
   */
  tolerance?: number | `${number}%` | readonly (number | `${number}%`)[];
  unit?: string;
  /** Raise it to start a new history, as when the function's meaning changes. */
  version?: string | number;
}

const source = v.oneOf(["pass-rate", "score", ...(Object.keys(FIGURES) as (keyof typeof FIGURES)[])]);

const SHARE = /^\d+(?:\.\d+)?%$/;

const tolerance = v.withSchema(
  {
    anyOf: [
      { type: "number", minimum: 0 },
      { type: "string", pattern: SHARE.source },
    ],
  },
  (value, where): { amount?: number; share?: number } => {
    if (v.isString(value) && SHARE.test(value)) return { share: Number.parseFloat(value) / 100 };
    if (Number.isFinite(value) && (value as number) >= 0) return { amount: value as number };
    return v.reject(where, 'must be a number, 0 or more, or a share such as "10%".');
  },
);

const metricSpec = v.shape({
  value: v.withSchema(
    source.schema,
    v.either((value) => typeof value === "function", v.callable<MetricFunction>(), source),
  ),
  assertion: v.optional(v.described("For pass-rate and score: ids or globs.", v.oneOrSome(v.text))),
  aggregate: v.optional(v.oneOf(AGGREGATES)),
  direction: v.optional(v.described("Which is better.", v.oneOf(DIRECTIONS))),
  against: v.optional(v.either((value) => typeof value === "number", v.number, v.oneOf(REFERENCES))),
  window: v.optional(v.wholeFrom(1)),
  tolerance: v.optional(v.oneOrSome(tolerance)),
  unit: v.optional(v.text),
  version: v.optional(version),
});
type Spec = v.Checked<typeof metricSpec>;

export const metricSpecs = v.refine(v.mapOf(metricSpec), (specs, where) => {
  const bad = Object.keys(specs).find((name) => !/^(?=.{1,80}$)\w+(?:[-. ]\w+)*$/.test(name));
  if (bad === undefined) return specs;
  return v.reject(
    where,
    `has the name "${bad}". Use up to 80 letters, digits and _, with a -, . or space between words.`,
  );
});

type Planned = Pick<Plan, "sort" | "cases" | "redactor" | "advisory" | "waive">;

function metricSampler({ value, assertion }: Spec, where: string, plan: Planned): Pick<Metric, "kind" | "sample"> {
  if (value === "pass-rate" || value === "score") {
    const named = plan.cases.flatMap(({ id, assertions }) =>
      nameAssertions(assertions, plan.redactor).map(({ path, assertion: { kind } }) => ({ id, path, kind })),
    );
    const ids = [...new Set(named.map(({ path }) => path))];
    requireMatch(`${where}.assertion`, assertion ?? [], ids, "assertion");
    const globs = assertion?.map(nameGlob);
    const isNamed = globs && ((id: string): boolean => globs.some((matches) => matches(id)));
    // An advisory kind that the metric leaves out must not make the metric advisory.
    const excuseOf = excuseFinder(plan);
    const kinds = named.flatMap(({ id, path, kind }) => ((isNamed?.(path) ?? !excuseOf(id, path, kind)) ? kind : []));
    return { kind: weakestKind(kinds), sample: sampleVerdicts(value === "score", isNamed) };
  }
  if (assertion) v.reject(`${where}.assertion`, 'goes with the value "pass-rate" or "score".');
  if (typeof value === "function") return { kind: "custom", sample: sampleFunction(value) };
  if (plan.sort === "test") v.reject(`${where}.value`, `cannot be "${value}" in a test suite, which has no usage.`);
  return { kind: "exact", sample: sampleUsage(value) };
}

export function planMetrics(specs: Record<string, Spec> = {}, plan: Planned, ports: Ports): Metric[] {
  return Object.entries(specs).map(([name, spec]) => {
    const { value, assertion, aggregate = "mean", against = "last", tolerance: given = [], version } = spec;
    const where = `metrics.${name}`;
    const isFunction = typeof value === "function";
    if (isFunction && !spec.direction)
      v.reject(`${where}.direction`, 'is missing. Say if "higher" or "lower" is better.');
    const { direction = isFunction || value in FIGURES ? "lower" : "higher" } = spec;
    if (spec.window !== undefined && against !== "rolling-mean")
      v.reject(`${where}.window`, 'goes with against: "rolling-mean".');
    const isShare = (value === "pass-rate" || value === "score") && aggregate !== "sum";
    const amount = Math.max(0, ...given.map((each) => each.amount ?? 0));
    const share = Math.max(0, ...given.map((each) => each.share ?? 0));
    if (isShare && typeof against === "number" && (against < 0 || against > 1))
      v.reject(`${where}.against`, `is ${against}, and a ${value} goes from 0 to 1.`);
    if (isShare && (amount >= 1 || (share >= 1 && direction === "higher")))
      v.reject(`${where}.tolerance`, `is too large: a ${value} goes from 0 to 1, so nothing could fail.`);
    const { unit = value === "latency" ? "ms" : undefined } = spec;
    const measured = { value: isFunction ? "function" : value, assertion, aggregate, version };
    const rule: MetricRule = {
      name: firstRevisionId(name, plan.redactor, ports),
      measure: shortValueHash(ports, measured),
      direction,
      against,
      ...(against === "rolling-mean" && { window: spec.window ?? 5 }),
      tolerance: amount,
      ...(share > 0 && { relativeTolerance: share }),
      ...(value === "latency" && !spec.tolerance && typeof against !== "number" && durationNoise(1000)),
      ...(unit !== undefined && { unit: plan.redactor.text(unit) }),
    };
    return { rule, aggregate, ...metricSampler(spec, where, plan) };
  });
}
