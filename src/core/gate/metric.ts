// A metric is a number over all cases of a suite. Its verdict is a result like any other, under a case of its own.

import { type Decided, EPSILON } from "../verdict.js";
import { mean } from "./statistics.js";

export const METRICS_CASE = "(metrics)";

export const DIRECTIONS = ["higher", "lower", "neutral"] as const;
export type Direction = (typeof DIRECTIONS)[number];

export const REFERENCES = ["last", "rolling-mean", "best"] as const;

export const AGGREGATES = ["mean", "sum", "min", "max", "median", "p95"] as const;
export type Aggregate = (typeof AGGREGATES)[number];

/** The rule by which a metric's value passes or fails. */
export interface MetricRule {
  name: string;
  /** A hash of what is measured and how. Values whose hashes differ are never compared. */
  measure: string;
  /** Says whether a higher or a lower value is better. */
  direction: Direction;
  /** What the value is compared with: a reference from its history, or a fixed number. */
  against: (typeof REFERENCES)[number] | number;
  /** The number of latest values that make up a rolling mean. */
  window?: number;
  tolerance: number;
  /** A tolerance as a share of the reference. The larger of the two tolerances counts. */
  relativeTolerance?: number;
  /** The suite gave no tolerance, so the two above are the built-in allowance for noise. They are then in no hash. */
  allowsNoise?: true;
  unit?: string;
}

/**
 * Gives the tolerance of a duration for which the suite gives none. Two recordings of one app never take the same time,
 * so it may grow by half, or by a tenth of a second if that is more. `second` is one second in the metric's unit.
 */
export const durationNoise = (second: number): Pick<MetricRule, "tolerance" | "relativeTolerance" | "allowsNoise"> => ({
  tolerance: second / 10,
  relativeTolerance: 0.5,
  allowsNoise: true,
});

/** A metric's rule with its figures, as a result carries them. */
export interface Measured extends MetricRule {
  /** It is absent where the metric could not be measured. */
  value?: number;
  reference?: number;
  /** The worst value that passes. */
  limit?: number;
  /** The accepted values before this run, oldest first. */
  history: number[];
}

/** What the baseline keeps of a metric's figures. */
export interface AcceptedMetric {
  value: number;
  direction: Direction;
  limit?: number | undefined;
}

export const metricId = (name: string): string => `metric(${name})`;

export const isMetric = (key: { case: string }): boolean => key.case === METRICS_CASE;

/** Drops the rounding errors of a sum, so that equal facts give equal bytes. */
export const withoutRoundingError = (value: number): number => Number(value.toPrecision(12)) || 0;

export function isWorse(value: number, than: number, direction: Direction): boolean {
  const loss = { higher: than - value, lower: value - than, neutral: 0 }[direction];
  return loss > EPSILON * Math.max(Math.abs(value), Math.abs(than));
}

/** Gives the worst value that is within the tolerance of `reference`. */
export function limitFrom(reference: number, { direction, tolerance, relativeTolerance = 0 }: MetricRule): number {
  const slack = Math.max(tolerance, Math.abs(reference) * relativeTolerance);
  return withoutRoundingError(direction === "lower" ? reference + slack : reference - slack);
}

/** Says whether a limit lets through a value that the earlier limit did not. */
export function isLooser(limit: number | undefined, before: AcceptedMetric): boolean {
  return before.limit !== undefined && (limit === undefined || isWorse(limit, before.limit, before.direction));
}

function referenceOf({ against, direction, window = 1 }: MetricRule, history: readonly number[]): number | undefined {
  if (typeof against === "number") return against;
  if (history.length === 0) return undefined;
  if (against === "best") return history.reduce((best, value) => (isWorse(best, value, direction) ? value : best));
  return withoutRoundingError(mean(history.slice(-window)));
}

/** Writes a value with six digits, or with all of them where it would otherwise read the same as `other`. */
export function amountText(value: number, unit?: string, other?: number): string {
  const short = (each: number): number => (Math.abs(each) >= 1e5 ? Math.round(each) : Number(each.toPrecision(6)));
  const shown = other !== undefined && short(other) === short(value) ? value : short(value);
  return unit === undefined ? String(shown) : `${shown} ${unit}`;
}

export const movementText = (from: number, to: number): string =>
  `${amountText(from, undefined, to)} → ${amountText(to, undefined, from)}`;

export const valueText = ({ value, unit, limit }: Measured): string =>
  value === undefined ? "not measured" : amountText(value, unit, limit);

export const referenceText = ({ against, reference }: Measured): string =>
  reference === undefined
    ? "no history yet"
    : `${typeof against === "number" ? "pinned" : against.replace("-", " ")} ${amountText(reference)}`;

export const limitText = ({ direction, limit, value }: Measured): string =>
  limit === undefined ? "" : `${direction === "lower" ? "maximum" : "minimum"} ${amountText(limit, undefined, value)}`;

/** Adds to a rule the reference and the limit that follow from its history. */
export function withReferenceAndLimit(rule: MetricRule, history: number[]): Measured {
  const reference = referenceOf(rule, history);
  if (reference === undefined) return { ...rule, history };
  if (rule.direction === "neutral") return { ...rule, reference, history };
  const [limit, last] = [limitFrom(reference, rule), history.at(-1) as number];
  // A rolling mean lags behind a step that was accepted, so the last accepted value always passes.
  const isLagging = rule.against === "rolling-mean" && isWorse(last, limit, rule.direction);
  return { ...rule, reference, limit: isLagging ? last : limit, history };
}

export function judgeMetric(rule: MetricRule, value: number, history: number[]): Decided & { metric: Measured } {
  const metric = { ...withReferenceAndLimit(rule, history), value };
  const message = [valueText(metric), referenceText(metric), limitText(metric)];
  const fails = metric.limit !== undefined && isWorse(value, metric.limit, rule.direction);
  return { status: fails ? "fail" : "pass", message: message.filter(Boolean).join(", "), metric };
}

export function acceptedMetric({ value, direction, limit }: Measured): AcceptedMetric {
  return { value: value as number, direction, ...(limit !== undefined && { limit }) };
}
