// Translates an eval's `metrics`, with their references such as `$tokens.total`, into the metrics of a plan.
import { judgeId } from "../../assertions/agent/judge.js";
import { type AgentRun, unreported } from "../../assertions/agent/run.js";
import { version } from "../../assertions/output/custom.js";
import type { NamedAssertion } from "../../core/assertion.js";
import { shortHash } from "../../core/basics/hash.js";
import { canonical, ownValue } from "../../core/basics/json.js";
import { suggest } from "../../core/basics/text.js";
import * as v from "../../core/basics/validate.js";
import { verdictOfError } from "../../core/error-verdict.js";
import { durationNoise, type MetricRule } from "../../core/gate/metric.js";
import { mean } from "../../core/gate/statistics.js";
import type { Metric, MetricTrial } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import { firstRevisionId, type Redactor } from "../../core/redaction/redact.js";
import { gravest, isUnevaluable, type Unevaluable, unevaluable, weakestKind } from "../../core/verdict.js";
import type { MetricFunction } from "./builder.js";

const DIRECTIONS = { higher_is_better: "higher", lower_is_better: "lower", neutral: "neutral" } as const;
const nonNegative = v.optional(v.numberIn(0, Number.MAX_SAFE_INTEGER));
const strategy = v.oneOf(["last", "rolling_mean", "best", "pinned"]);

const metricKeys = v.shape({
  name: v.text,
  value: (value, where) =>
    typeof value === "function"
      ? (value as MetricFunction)
      : (typeof value === "number" ? v.number : v.text)(value, where),
  direction: v.optional(v.oneOf(Object.keys(DIRECTIONS) as (keyof typeof DIRECTIONS)[])),
  unit: v.optional(v.anyText),
  baseline: v.optional((value, where) => (typeof value === "number" ? v.number : strategy)(value, where)),
  baseline_value: v.optional(v.number),
  window: v.optional(v.wholeFrom(0)),
  tolerance: nonNegative,
  tolerance_pct: nonNegative,
  gate: v.optional(v.flag),
  version: v.optional(version),
});

export const evalMetric = (value: unknown, where: string) => ({ ...metricKeys(value, where), where });
export type EvalMetric = v.Checked<typeof evalMetric>;

type Figure = (run: AgentRun) => number | Unevaluable;

const answerFigure =
  (measure: (answer: string) => number): Figure =>
  ({ answer }) =>
    typeof answer === "string" ? measure(answer) : answer;

const tokens =
  (...sides: ("inputTokens" | "outputTokens")[]): Figure =>
  ({ usage }) => {
    const total = sides.reduce((sum, side) => sum + (usage?.[side] ?? Number.NaN), 0);
    return Number.isNaN(total) ? unreported("its tokens") : total;
  };

const calls =
  (tool?: string): Figure =>
  ({ toolCalls }) =>
    toolCalls?.filter(({ name }) => name === (tool ?? name)).length ?? unreported("its tool calls");

const duration: Figure = ({ usage }, latency = usage?.latency) =>
  latency === undefined
    ? unevaluable("stale", "the recording has no duration. Keep a metric of $duration, and run: replaygate record")
    : latency / 1000;

const FIGURES: Record<string, Figure> = {
  $duration: duration,
  "$stdout.words": answerFigure((answer) => answer.match(/\S+/g)?.length ?? 0),
  "$stdout.chars": answerFigure((answer) => answer.length),
  "$stdout.lines": answerFigure((answer) => answer.split("\n").length),
  "$tokens.total": tokens("inputTokens", "outputTokens"),
  "$tokens.input": tokens("inputTokens"),
  "$tokens.output": tokens("outputTokens"),
  "$tools.count": calls(),
};

type Source = Pick<Metric, "kind" | "sample">;
type Checks = readonly NamedAssertion<AgentRun>[];

const isJudge = ({ assertion }: Checks[number]): boolean => assertion.kind === "semantic";

const sampleFigure =
  (figure: Figure) =>
  ({ evidence }: MetricTrial<AgentRun>): number | Unevaluable =>
    isUnevaluable(evidence) ? evidence : figure(evidence);

/**
 * Samples the mean score or the pass rate of some assertions. A judge that had no file to read gives no score, which
 * must not count as 0.
 */
function sampleVerdicts(some: Checks, isScore: boolean) {
  return ({ checks }: MetricTrial): number | Unevaluable => {
    const verdicts = checks
      .filter((each) => some.some(({ path }) => path === each.assertion))
      .map((each) => each.verdict);
    const figures = verdicts.map((verdict) => {
      if (isUnevaluable(verdict)) return verdict;
      return isScore
        ? (verdict.score ?? unevaluable("no-evidence", "the judge had nothing to read"))
        : Number(verdict.status === "pass");
    });
    return gravest(figures.filter((each) => typeof each !== "number")) ?? mean(figures as number[]);
  };
}

/** Samples a user's function. It is unevaluable only if the function reads a field that is, hence the getters. */
function sampleFunction(measure: MetricFunction, checks: Checks): Metric<AgentRun>["sample"] {
  return (trial, scope) => {
    let blocker: Unevaluable | undefined;
    function known<T extends string | number>(given: T | Unevaluable): T {
      if (typeof given === "object") blocker ??= given;
      return given as T;
    }
    const { evidence } = trial;
    const context = {
      get stdout() {
        return known(isUnevaluable(evidence) ? evidence : evidence.answer);
      },
      get duration() {
        return known(sampleFigure(duration)(trial));
      },
      get judges() {
        const named = (each: Checks[number]) => [
          each.path.replace(/^judge\((.*)\)$/, "$1"),
          known(sampleVerdicts([each], true)(trial)),
        ];
        return Object.fromEntries(checks.filter(isJudge).map(named));
      },
    };
    try {
      const value = isUnevaluable(evidence) ? known<number>(evidence) : measure(context);
      return blocker ?? (Number.isFinite(value) ? value : unevaluable("malformed", "the function returned no number"));
    } catch (error) {
      return blocker ?? verdictOfError(error, "the metric's function", scope);
    }
  };
}

function metricSampler({ value, where }: EvalMetric, checks: Checks, hasAgent: boolean): Source {
  if (typeof value === "function") return { kind: "custom", sample: sampleFunction(value, checks) };
  if (typeof value === "number") return { kind: "custom", sample: () => value };
  const figure =
    ownValue(FIGURES, value) ?? (/^\$tools\.count\(.+\)$/.test(value) && calls(value.slice(13, -1).trim()));
  if (figure && !hasAgent) v.reject(`${where}.value`, "is about an agent's run, and the eval has no prompt.");
  if (figure) return { kind: "exact", sample: sampleFigure(figure) };
  const judges = checks.filter(isJudge);
  const [isScore, name] = /^\$judge(?:\.(.+))?\.score$/.exec(value) ?? [];
  const rates = { "$assertions.pass_rate": checks.filter((each) => !isJudge(each)), "$checks.pass_rate": checks };
  const some = isScore
    ? judges.filter(({ path }) => name === undefined || path === judgeId(name)).slice(0, 1)
    : ownValue(rates, value);
  const known = ["$judge.score", ...Object.keys({ ...FIGURES, ...rates })];
  if (!some) v.reject(`${where}.value`, `cannot be "${value}". ${suggest(value, known)}`);
  if (some.length === 0)
    v.reject(`${where}.value`, `is ${value}, and the eval has no such ${isScore ? "judge" : "assertion"}.`);
  const kind = weakestKind(some.map(({ assertion }) => assertion.kind));
  return { kind, sample: sampleVerdicts(some, Boolean(isScore)) };
}

function referenceValue({ baseline, baseline_value: pinned, where }: EvalMetric): MetricRule["against"] {
  if (baseline === "pinned") return v.number(pinned, `${where}.baseline_value`);
  if (pinned !== undefined && baseline !== undefined)
    v.reject(`${where}.baseline_value`, 'goes with the baseline "pinned".');
  return baseline === "rolling_mean" ? "rolling-mean" : (baseline ?? pinned ?? "last");
}

/**
 * Says whether a metric needs the agent's duration. That is stored only on demand, since it makes every new recording
 * differ. A function counts as needing it if its source has the word.
 */
export const wantsDuration = ({ value }: EvalMetric): boolean => /\bduration\b/.test(String(value));

const hasTolerance = ({ tolerance, tolerance_pct: share }: EvalMetric): boolean => (tolerance ?? share) !== undefined;

/**
 * Says whether a metric blocks when it gets worse. The default direction, "higher is better", is a guess for a
 * duration, a length or a count, so such a figure is only tracked until the eval gives it a direction or a limit.
 */
export function isGated(spec: EvalMetric): boolean {
  const isFigure = typeof spec.value === "string" && /^\$(?:duration|stdout|tokens|tools)\b/.test(spec.value);
  const hasIntent = (spec.direction ?? spec.baseline ?? spec.baseline_value) !== undefined || hasTolerance(spec);
  return spec.gate ?? (!isFigure || hasIntent);
}

export function planEvalMetric(
  spec: EvalMetric,
  { checks, hasAgent, redactor }: { checks: Checks; hasAgent: boolean; redactor: Redactor },
  ports: Ports,
): Metric {
  const { name, value, version, unit, window = 5, tolerance = 0, tolerance_pct: share = 0, where } = spec;
  const direction = DIRECTIONS[spec.direction ?? "higher_is_better"];
  if (isGated(spec) && direction === "higher" && share >= 1)
    v.reject(`${where}.tolerance_pct`, "is a fraction, so nothing could fail. Write 0.1 for 10%.");
  const against = referenceValue(spec);
  const rule: MetricRule = {
    name: firstRevisionId(name, redactor, ports),
    measure: shortHash(ports, canonical({ value: typeof value === "string" ? value : "given", version })),
    direction,
    against,
    ...(against === "rolling-mean" && { window: window || Number.MAX_SAFE_INTEGER }),
    tolerance,
    ...(share > 0 && { relativeTolerance: share }),
    ...(value === "$duration" && !hasTolerance(spec) && typeof against !== "number" && durationNoise(1)),
    ...(unit && { unit: redactor.text(unit) }),
  };
  return { rule, aggregate: "mean", ...metricSampler(spec, checks, hasAgent) };
}
