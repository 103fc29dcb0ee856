// Validates the `metrics` key of a suite, and turns it into the metrics of a plan. This file imports nothing from Node.

import { version } from "../assertions/output/custom.js";
import { nameAssertions } from "../core/assertion.js";
import { nameGlob } from "../core/basics/glob.js";
import { shortValueHash } from "../core/basics/hash.js";
import { suggest } from "../core/basics/text.js";
import {
  type Checked,
  callable,
  described,
  either,
  isString,
  mapOf,
  number,
  oneOf,
  oneOrSome,
  optional,
  refine,
  reject,
  shape,
  text,
  wholeFrom,
  withSchema,
} from "../core/basics/validate.js";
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

const source = oneOf(["pass-rate", "score", ...(Object.keys(FIGURES) as (keyof typeof FIGURES)[])]);

const SHARE = /^\d+(?:\.\d+)?%$/;

const tolerance = withSchema(
  {
    anyOf: [
      { type: "number", minimum: 0 },
      { type: "string", pattern: SHARE.source },
    ],
  },
  (value, where): { amount?: number; share?: number } => {
    if (isString(value) && SHARE.test(value)) return { share: Number.parseFloat(value) / 100 };
    if (Number.isFinite(value) && (value as number) >= 0) return { amount: value as number };
    return reject(where, 'must be a number, 0 or more, or a share such as "10%".');
  },
);

const metricSpec = shape({
  value: withSchema(
    source.schema,
    either((value) => typeof value === "function", callable<MetricFunction>(), source),
  ),
  assertion: optional(described("For pass-rate and score: ids or globs.", oneOrSome(text))),
  aggregate: optional(oneOf(AGGREGATES)),
  direction: optional(described("Which is better.", oneOf(DIRECTIONS))),
  against: optional(either((value) => typeof value === "number", number, oneOf(REFERENCES))),
  window: optional(wholeFrom(1)),
  tolerance: optional(oneOrSome(tolerance)),
  unit: optional(text),
  version: optional(version),
});
type Spec = Checked<typeof metricSpec>;

export const metricSpecs = refine(mapOf(metricSpec), (specs, where) => {
  const bad = Object.keys(specs).find((name) => !/^(?=.{1,80}$)\w+(?:[-. ]\w+)*$/.test(name));
  if (bad === undefined) return specs;
  return reject(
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
    const stray = assertion?.find((pattern) => !ids.some(nameGlob(pattern)));
    if (stray !== undefined)
      reject(`${where}.assertion`, `"${stray}" matches no assertion. ${suggest(stray, ids.slice(0, 200))}`);
    const globs = assertion?.map(nameGlob);
    const isNamed = globs && ((id: string): boolean => globs.some((matches) => matches(id)));
    // An advisory kind that the metric leaves out must not make the metric advisory.
    const excuseOf = excuseFinder(plan);
    const kinds = named.flatMap(({ id, path, kind }) => ((isNamed?.(path) ?? !excuseOf(id, path, kind)) ? kind : []));
    return { kind: weakestKind(kinds), sample: sampleVerdicts(value === "score", isNamed) };
  }
  if (assertion) reject(`${where}.assertion`, 'goes with the value "pass-rate" or "score".');
  if (typeof value === "function") return { kind: "custom", sample: sampleFunction(value) };
  if (plan.sort === "test") reject(`${where}.value`, `cannot be "${value}" in a test suite, which has no usage.`);
  return { kind: "exact", sample: sampleUsage(value) };
}

export function planMetrics(specs: Record<string, Spec> = {}, plan: Planned, ports: Ports): Metric[] {
  return Object.entries(specs).map(([name, spec]) => {
    const { value, assertion, aggregate = "mean", against = "last", tolerance: given = [], version } = spec;
    const where = `metrics.${name}`;
    const isFunction = typeof value === "function";
    if (isFunction && !spec.direction)
      reject(`${where}.direction`, 'is missing. Say if "higher" or "lower" is better.');
    const { direction = isFunction || value in FIGURES ? "lower" : "higher" } = spec;
    if (spec.window !== undefined && against !== "rolling-mean")
      reject(`${where}.window`, 'goes with against: "rolling-mean".');
    const isShare = (value === "pass-rate" || value === "score") && aggregate !== "sum";
    const [amount, share] = (["amount", "share"] as const).map((key) =>
      Math.max(0, ...given.map((each) => each[key] ?? 0)),
    ) as [number, number];
    if (isShare && typeof against === "number" && (against < 0 || against > 1))
      reject(`${where}.against`, `is ${against}, and a ${value} goes from 0 to 1.`);
    if (isShare && (amount >= 1 || (share >= 1 && direction === "higher")))
      reject(`${where}.tolerance`, `is too large: a ${value} goes from 0 to 1, so nothing could fail.`);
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
