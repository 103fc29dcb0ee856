// The `metrics` key of a suite. This file imports nothing from Node.

import { copyOf, version } from "../assertions/custom.js";
import type { Output } from "../assertions/output.js";
import { place } from "../core/assertion.js";
import { isThenable, withDeadline } from "../core/concurrency.js";
import { verdictOfError } from "../core/evaluate.js";
import { nameGlob } from "../core/glob.js";
import { shortHash } from "../core/hash.js";
import { canonical, fingerprint, tagOf } from "../core/json.js";
import { AGGREGATES, type Aggregate, DIRECTIONS, type Direction, type MetricRule, REFERENCES } from "../core/metric.js";
import type { Metric, MetricTrial, Plan } from "../core/plan.js";
import type { Ports } from "../core/ports.js";
import { whyNoCost } from "../core/prices.js";
import { safeId } from "../core/redact.js";
import {
  type Checked,
  mapOf,
  number,
  oneOf,
  oneOrSome,
  optional,
  type Rule,
  reject,
  shape,
  text,
  wholeFrom,
} from "../core/rules.js";
import { excuser } from "../core/run.js";
import { mean } from "../core/statistics.js";
import { suggest } from "../core/text.js";
import { totalUsage, type Usage } from "../core/usage.js";
import { type Decided, gravest, isUnevaluable, unevaluable, weakestKind } from "../core/verdict.js";

/** The second argument of a metric's function. */
export interface MetricContext {
  id: string;
  variant: string | undefined;
  /** Counts from 0. */
  trial: number;
  input: unknown;
  metadata: unknown;
  usage: Usage;
  /** Of this trial. If one is unevaluable, so is a metric that reads them. */
  readonly results: { assertion: string; status: "pass" | "fail"; score?: number | undefined }[];
}

// biome-ignore lint/suspicious/noExplicitAny: the output's type is the caller's to know
type MetricFunction = (output: any, context: MetricContext) => number | undefined | PromiseLike<number | undefined>;

/**
 * A number over all cases of a suite, held to its history.
 *
 * @example metrics: { spend: { value: "cost", aggregate: "sum", against: "best", tolerance: "10%" } }
 */
export interface MetricSpec {
  /** What each trial of each case gives. */
  value: "pass-rate" | "score" | keyof typeof FIGURES | MetricFunction;
  /** For `pass-rate` and `score`: ids or globs. Default: every assertion that can block. */
  assertion?: string | readonly string[];
  /** Default `mean`. */
  aggregate?: Aggregate;
  /** Which is better. A function needs it. `neutral` never blocks. */
  direction?: Direction;
  /** Default `last`. A number is a pinned value. */
  against?: MetricRule["against"];
  /** For `rolling-mean`. Default 5. */
  window?: number;
  /** An amount, or a share of the reference such as `"10%"`. Of several, the largest counts. Default 0. */
  tolerance?: number | `${number}%` | readonly (number | `${number}%`)[];
  unit?: string;
  /** Raise it to start a new history, as when the function's meaning changes. */
  version?: string | number;
}

const FIGURES = {
  cost: ({ cost }: Usage) => cost,
  latency: ({ latency }: Usage) => latency,
  "input-tokens": ({ inputTokens }: Usage) => inputTokens,
  "output-tokens": ({ outputTokens }: Usage) => outputTokens,
  tokens: ({ inputTokens: sent, outputTokens: got }: Usage) =>
    sent === undefined || got === undefined ? undefined : sent + got,
};

const source = oneOf(["pass-rate", "score", ...(Object.keys(FIGURES) as (keyof typeof FIGURES)[])]);

const tolerance: Rule<{ amount?: number; share?: number }> = (value, where) => {
  if (typeof value === "string" && /^\d+(?:\.\d+)?%$/.test(value)) return { share: Number.parseFloat(value) / 100 };
  if (Number.isFinite(value) && (value as number) >= 0) return { amount: value as number };
  return reject(where, 'must be a number, 0 or more, or a share such as "10%".');
};

const metricSpec = shape({
  value: (value, where) => (typeof value === "function" ? (value as MetricFunction) : source(value, where)),
  assertion: optional(oneOrSome(text)),
  aggregate: optional(oneOf(AGGREGATES)),
  direction: optional(oneOf(DIRECTIONS)),
  against: optional((value, where) => (typeof value === "number" ? number : oneOf(REFERENCES))(value, where)),
  window: optional(wholeFrom(1)),
  tolerance: optional(oneOrSome(tolerance)),
  unit: optional(text),
  version: optional(version),
});
type Spec = Checked<typeof metricSpec>;

export const metricSpecs: Rule<Record<string, Spec>> = (value, where) => {
  const specs = mapOf(metricSpec)(value, where);
  const bad = Object.keys(specs).find((name) => !/^(?=.{1,80}$)\w+(?:[-. ]\w+)*$/.test(name));
  if (bad === undefined) return specs;
  return reject(
    where,
    `has the name "${bad}". Use up to 80 letters, digits and _, with a -, . or space between words.`,
  );
};

function fromVerdicts(isScore: boolean, isNamed: ((id: string) => boolean) | undefined): Metric["sample"] {
  return ({ checks }) => {
    const counted = checks.filter(({ assertion, isExcused }) => (isNamed ? isNamed(assertion) : !isExcused));
    const verdicts = counted.map(({ verdict }) => verdict);
    const gap = gravest(verdicts.filter(isUnevaluable));
    if (gap || verdicts.length === 0) return gap;
    if (!isScore) return Number(verdicts.every(({ status }) => status === "pass"));
    return mean((verdicts as Decided[]).map(({ score, status }) => score ?? Number(status === "pass")));
  };
}

function fromUsage(name: keyof typeof FIGURES): Metric["sample"] {
  return ({ usage, evidence }) => {
    const figure = FIGURES[name](usage);
    if (figure !== undefined) return figure;
    if (isUnevaluable(evidence)) return evidence;
    if (name === "cost") return unevaluable("no-evidence", whyNoCost(usage));
    const fix = name === "latency" ? "Set recordLatency: true" : "Return the provider's whole response from run()";
    return unevaluable("no-evidence", `it has no figure for ${name}. ${fix}, or call report()`);
  };
}

function fromFunction(measure: MetricFunction): Metric["sample"] {
  return async ({ case: id, evidence, usage, checks }: MetricTrial, scope) => {
    if (isUnevaluable(evidence)) return evidence;
    const { value, input, metadata } = evidence as Partial<Output>;
    const unknown = gravest(checks.map(({ verdict }) => verdict).filter(isUnevaluable));
    let gap: typeof unknown;
    const context: MetricContext = {
      ...{
        id,
        variant: scope.take?.variant,
        trial: scope.take?.trial ?? 0,
        input,
        metadata,
        usage: totalUsage([usage]),
      },
      get results() {
        gap = unknown;
        return checks.flatMap(({ assertion, verdict }) =>
          isUnevaluable(verdict) ? [] : [{ assertion, status: verdict.status, score: verdict.score }],
        );
      },
    };
    try {
      const given = measure(copyOf(value), context);
      const limit = { deadline: scope.ports.deadline, seconds: scope.timeout, what: "the metric's function" };
      const sample = isThenable(given) ? await withDeadline(given, limit) : given;
      if (gap || Number.isFinite(sample)) return gap ?? sample;
      const what = typeof sample === "number" ? sample : tagOf(sample).toLowerCase();
      return unevaluable(sample === undefined ? "no-evidence" : "malformed", `the function returned ${what}`);
    } catch (error) {
      return gap ?? verdictOfError(error, "the metric's function", scope);
    }
  };
}

type Planned = Pick<Plan, "sort" | "cases" | "redactor" | "advisory" | "waive">;

function sourceOf({ value, assertion }: Spec, where: string, plan: Planned): Pick<Metric, "kind" | "sample"> {
  if (value === "pass-rate" || value === "score") {
    const placed = plan.cases.flatMap(({ id, assertions }) =>
      place(assertions, plan.redactor).map(({ path, assertion: { kind } }) => ({ id, path, kind })),
    );
    const ids = [...new Set(placed.map(({ path }) => path))];
    const stray = assertion?.find((pattern) => !ids.some(nameGlob(pattern)));
    if (stray !== undefined)
      reject(`${where}.assertion`, `"${stray}" matches no assertion. ${suggest(stray, ids.slice(0, 200))}`);
    const globs = assertion?.map(nameGlob);
    const isNamed = globs && ((id: string): boolean => globs.some((matches) => matches(id)));
    // An advisory kind that the metric leaves out must not make the metric advisory.
    const excuseOf = excuser(plan);
    const kinds = placed.flatMap(({ id, path, kind }) => ((isNamed?.(path) ?? !excuseOf(id, path, kind)) ? kind : []));
    return { kind: weakestKind(kinds), sample: fromVerdicts(value === "score", isNamed) };
  }
  if (assertion) reject(`${where}.assertion`, 'goes with the value "pass-rate" or "score".');
  if (typeof value === "function") return { kind: "custom", sample: fromFunction(value) };
  if (plan.sort === "test") reject(`${where}.value`, `cannot be "${value}" in a test suite, which has no usage.`);
  return { kind: "exact", sample: fromUsage(value) };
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
      name: safeId(name, plan.redactor, ports),
      measure: shortHash(ports, canonical(fingerprint(measured))),
      direction,
      against,
      ...(against === "rolling-mean" && { window: spec.window ?? 5 }),
      tolerance: amount,
      ...(share > 0 && { relativeTolerance: share }),
      ...(unit !== undefined && { unit: plan.redactor.text(unit) }),
    };
    return { rule, aggregate, ...sourceOf(spec, where, plan) };
  });
}
