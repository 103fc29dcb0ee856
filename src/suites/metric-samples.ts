// A metric takes one number, its sample, from each trial of each case. This file has a sampler for each source of that
// number: verdicts, usage, or a user's function. It imports nothing from Node.
import { copyOf } from "../assertions/output/custom.js";
import type { Output } from "../assertions/output/output.js";
import { guardAgainstHang, withinTimeout } from "../core/assertion.js";
import { isThenable } from "../core/basics/concurrency.js";
import { builtInClass } from "../core/basics/json.js";
import { whyNoCost } from "../core/cost/prices.js";
import { totalUsage, type Usage } from "../core/cost/usage.js";
import { verdictOfError } from "../core/error-verdict.js";
import { mean } from "../core/gate/statistics.js";
import type { Metric } from "../core/plan.js";
import { type Decided, gravest, isUnevaluable, pass, scoreOf, unevaluable } from "../core/verdict.js";

/** The second argument of a metric's function. */
export interface MetricContext {
  id: string;
  variant: string | undefined;
  /** The trial's number counts from 0. */
  trial: number;
  input: unknown;
  metadata: unknown;
  usage: Usage;
  /** The results of this trial's assertions. If one is unevaluable, so is a metric that reads this field. */
  readonly results: { assertion: string; status: "pass" | "fail"; score?: number | undefined }[];
}

export type MetricFunction = (
  // biome-ignore lint/suspicious/noExplicitAny: the output's type is the caller's to know
  output: any,
  context: MetricContext,
) => number | undefined | PromiseLike<number | undefined>;

export const FIGURES = {
  cost: ({ cost }: Usage) => cost,
  latency: ({ latency }: Usage) => latency,
  "input-tokens": ({ inputTokens }: Usage) => inputTokens,
  "output-tokens": ({ outputTokens }: Usage) => outputTokens,
  tokens: ({ inputTokens: sent, outputTokens: got }: Usage) =>
    sent === undefined || got === undefined ? undefined : sent + got,
};

/**
 * Samples the mean score of a trial's assertions, or else 1 if all of them pass and 0 if not. Without `isNamed`, the
 * assertions that count are those that can block.
 */
export function sampleVerdicts(isScore: boolean, isNamed: ((id: string) => boolean) | undefined): Metric["sample"] {
  return ({ checks }) => {
    const counted = checks.filter(({ assertion, isExcused }) => (isNamed ? isNamed(assertion) : !isExcused));
    // A failure that is only advice counts as a pass. Leaving it out would lower the mean score against a history in
    // which it passed.
    const verdicts = counted.map(({ verdict }) => (verdict.advisory && !isNamed ? pass() : verdict));
    const blocker = gravest(verdicts.filter(isUnevaluable));
    if (blocker || verdicts.length === 0) return blocker;
    if (!isScore) return Number(verdicts.every(({ status }) => status === "pass"));
    return mean((verdicts as Decided[]).map(scoreOf));
  };
}

export function sampleUsage(name: keyof typeof FIGURES): Metric["sample"] {
  return ({ usage, evidence }) => {
    const figure = FIGURES[name](usage);
    if (figure !== undefined) return figure;
    if (isUnevaluable(evidence)) return evidence;
    if (name === "cost") return unevaluable("no-evidence", whyNoCost(usage));
    const fix = name === "latency" ? "Set recordLatency: true" : "Return the provider's whole response from run()";
    return unevaluable("no-evidence", `it has no figure for ${name}. ${fix}, or call report()`);
  };
}

export function sampleFunction(measure: MetricFunction): Metric<Partial<Output>>["sample"] {
  return async ({ case: id, evidence, usage, checks }, scope) => {
    if (isUnevaluable(evidence)) return evidence;
    const { value, input, metadata } = evidence;
    const unknown = gravest(checks.map(({ verdict }) => verdict).filter(isUnevaluable));
    let blocker: typeof unknown;
    const context: MetricContext = {
      id,
      variant: scope.trialKey?.variant,
      trial: scope.trialKey?.trial ?? 0,
      input,
      metadata,
      usage: totalUsage([usage]),
      get results() {
        blocker = unknown;
        return checks.flatMap(({ assertion, verdict }) =>
          isUnevaluable(verdict) ? [] : [{ assertion, status: verdict.status, score: verdict.score }],
        );
      },
    };
    try {
      const given = guardAgainstHang("a metric's function", scope, () => measure(copyOf(value), context));
      const sample = isThenable(given) ? await withinTimeout("the metric's function", scope, given) : given;
      if (blocker || Number.isFinite(sample)) return blocker ?? sample;
      const what = typeof sample === "number" ? sample : builtInClass(sample).toLowerCase();
      return unevaluable(sample === undefined ? "no-evidence" : "malformed", `the function returned ${what}`);
    } catch (error) {
      return blocker ?? verdictOfError(error, "the metric's function", scope);
    }
  };
}
