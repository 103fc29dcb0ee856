// Each metric's accepted values and today's, as text.
import type { Measured } from "../core/gate/metric.js";
import type { Result } from "../core/result.js";

export type MetricResult = Result & { metric: Measured };

export const metricResults = (results: readonly Result[]): MetricResult[] =>
  results.filter((result): result is MetricResult => result.metric !== undefined);

/** Today's value, unless it is the one that was accepted last. */
export const unaccepted = ({ value, history }: Measured): number | undefined =>
  value === history.at(-1) ? undefined : value;

const BARS = "▁▂▃▄▅▆▇█";
const MOST_BARS = 20;

/** Empty until there are two values. */
export function sparkline(metric: Measured): string {
  const values = [...metric.history, unaccepted(metric) ?? []].flat().slice(-MOST_BARS);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const barOf = (value: number): string => BARS.charAt(Math.round(((value - low) / (high - low || 1)) * 7));
  return values.length > 1 ? values.map(barOf).join("") : "";
}
