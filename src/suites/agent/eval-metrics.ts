// An eval's `metrics`, as the metrics that every suite has.
import { judgeId } from "../../assertions/agent/judge.js";
import { type AgentRun, unreported } from "../../assertions/agent/run.js";
import { version } from "../../assertions/output/custom.js";
import type { Placed } from "../../core/assertion.js";
import { shortHash } from "../../core/basics/hash.js";
import { canonical, own } from "../../core/basics/json.js";
import { suggest } from "../../core/basics/text.js";
import {
  anyText,
  type Checked,
  flag,
  number,
  numberIn,
  oneOf,
  optional,
  reject,
  shape,
  text,
  wholeFrom,
} from "../../core/basics/validate.js";
import { verdictOfError } from "../../core/evaluate.js";
import { durationNoise, type MetricRule } from "../../core/gate/metric.js";
import { mean } from "../../core/gate/statistics.js";
import type { Metric, MetricTrial } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import { lastingId, type Redactor } from "../../core/redaction/redact.js";
import { gravest, isUnevaluable, type Unevaluable, unevaluable, weakestKind } from "../../core/verdict.js";
import type { MetricFunction } from "./builder.js";

const DIRECTIONS = { higher_is_better: "higher", lower_is_better: "lower", neutral: "neutral" } as const;
const slack = optional(numberIn(0, Number.MAX_SAFE_INTEGER));
const strategy = oneOf(["last", "rolling_mean", "best", "pinned"]);

const metricKeys = shape({
  name: text,
  value: (value, where) =>
    typeof value === "function" ? (value as MetricFunction) : (typeof value === "number" ? number : text)(value, where),
  direction: optional(oneOf(Object.keys(DIRECTIONS) as (keyof typeof DIRECTIONS)[])),
  unit: optional(anyText),
  baseline: optional((value, where) => (typeof value === "number" ? number : strategy)(value, where)),
  baseline_value: optional(number),
  window: optional(wholeFrom(0)),
  tolerance: slack,
  tolerance_pct: slack,
  gate: optional(flag),
  version: optional(version),
});

export const evalMetric = (value: unknown, where: string) => ({ ...metricKeys(value, where), where });
export type EvalMetric = Checked<typeof evalMetric>;

type Figure = (run: AgentRun) => number | Unevaluable;

const ofAnswer =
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
  "$stdout.words": ofAnswer((answer) => answer.match(/\S+/g)?.length ?? 0),
  "$stdout.chars": ofAnswer((answer) => answer.length),
  "$stdout.lines": ofAnswer((answer) => answer.split("\n").length),
  "$tokens.total": tokens("inputTokens", "outputTokens"),
  "$tokens.input": tokens("inputTokens"),
  "$tokens.output": tokens("outputTokens"),
  "$tools.count": calls(),
};

type Source = Pick<Metric, "kind" | "sample">;
type Checks = readonly Placed<AgentRun>[];

const isJudge = ({ assertion }: Checks[number]): boolean => assertion.kind === "semantic";

const onRun =
  (figure: Figure) =>
  ({ evidence }: MetricTrial<AgentRun>): number | Unevaluable =>
    isUnevaluable(evidence) ? evidence : figure(evidence);

/** A judge with no file to read has no score, which is not a score of 0. */
function ofVerdicts(some: Checks, isScore: boolean) {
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

function ofFunction(measure: MetricFunction, checks: Checks): Metric<AgentRun>["sample"] {
  return (trial, scope) => {
    let gap: Unevaluable | undefined;
    function known<T extends string | number>(given: T | Unevaluable): T {
      if (typeof given === "object") gap ??= given;
      return given as T;
    }
    const { evidence } = trial;
    const context = {
      get stdout() {
        return known(isUnevaluable(evidence) ? evidence : evidence.answer);
      },
      get duration() {
        return known(onRun(duration)(trial));
      },
      get judges() {
        const named = (each: Checks[number]) => [
          each.path.replace(/^judge\((.*)\)$/, "$1"),
          known(ofVerdicts([each], true)(trial)),
        ];
        return Object.fromEntries(checks.filter(isJudge).map(named));
      },
    };
    try {
      const value = isUnevaluable(evidence) ? known<number>(evidence) : measure(context);
      return gap ?? (Number.isFinite(value) ? value : unevaluable("malformed", "the function returned no number"));
    } catch (error) {
      return gap ?? verdictOfError(error, "the metric's function", scope);
    }
  };
}

function sourceOf({ value, where }: EvalMetric, checks: Checks, hasAgent: boolean): Source {
  if (typeof value === "function") return { kind: "custom", sample: ofFunction(value, checks) };
  if (typeof value === "number") return { kind: "custom", sample: () => value };
  const figure = own(FIGURES, value) ?? (/^\$tools\.count\(.+\)$/.test(value) && calls(value.slice(13, -1).trim()));
  if (figure && !hasAgent) reject(`${where}.value`, "is about an agent's run, and the eval has no prompt.");
  if (figure) return { kind: "exact", sample: onRun(figure) };
  const judges = checks.filter(isJudge);
  const [isScore, name] = /^\$judge(?:\.(.+))?\.score$/.exec(value) ?? [];
  const rates = { "$assertions.pass_rate": checks.filter((each) => !isJudge(each)), "$checks.pass_rate": checks };
  const some = isScore
    ? judges.filter(({ path }) => name === undefined || path === judgeId(name)).slice(0, 1)
    : own(rates, value);
  if (!some)
    reject(
      `${where}.value`,
      `cannot be "${value}". ${suggest(value, ["$judge.score", ...Object.keys({ ...FIGURES, ...rates })])}`,
    );
  if (some.length === 0)
    reject(`${where}.value`, `is ${value}, and the eval has no such ${isScore ? "judge" : "assertion"}.`);
  return { kind: weakestKind(some.map(({ assertion }) => assertion.kind)), sample: ofVerdicts(some, Boolean(isScore)) };
}

function againstOf({ baseline, baseline_value: pinned, where }: EvalMetric): MetricRule["against"] {
  if (baseline === "pinned") return number(pinned, `${where}.baseline_value`);
  if (pinned !== undefined && baseline !== undefined)
    reject(`${where}.baseline_value`, 'goes with the baseline "pinned".');
  return baseline === "rolling_mean" ? "rolling-mean" : (baseline ?? pinned ?? "last");
}

/** A function is taken to want it if its text says so, since a duration makes every new recording differ. */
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
    reject(`${where}.tolerance_pct`, "is a fraction, so nothing could fail. Write 0.1 for 10%.");
  const against = againstOf(spec);
  const rule: MetricRule = {
    name: lastingId(name, redactor, ports),
    measure: shortHash(ports, canonical({ value: typeof value === "string" ? value : "given", version })),
    direction,
    against,
    ...(against === "rolling-mean" && { window: window || Number.MAX_SAFE_INTEGER }),
    tolerance,
    ...(share > 0 && { relativeTolerance: share }),
    ...(value === "$duration" && !hasTolerance(spec) && typeof against !== "number" && durationNoise(1)),
    ...(unit && { unit: redactor.text(unit) }),
  };
  return { rule, aggregate: "mean", ...sourceOf(spec, checks, hasAgent) };
}
