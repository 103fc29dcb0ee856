// Prepares the committed history of metrics for `metrics --mlflow`.
import { groupBy } from "../../core/basics/text.js";
import type { Ports } from "../../core/ports.js";
import { type GroupKey, groupKeyText, type Result } from "../../core/result.js";
import { readHistory } from "../../core/store/metric-history.js";
import { withVariant } from "../../reports/remarks.js";
import { metricResults } from "../../reports/trends.js";
import type { TrackedSuite } from "../../tools/mlflow/mlflow.js";

/**
 * Gives each suite's series of values. They include those of earlier definitions, so that a metric's steps go on
 * counting.
 */
export function trackedSuites(ports: Ports, results: readonly Result[]): TrackedSuite[] {
  return [...groupBy(metricResults(results), groupKeyText)].flatMap(([key, own]) => {
    const { suite, variant } = own[0] as GroupKey;
    const names = new Set(own.map(({ metric }) => metric.name));
    const lines = readHistory(ports, suite, false).filter((line) => line.variant === variant && names.has(line.metric));
    if (lines.length === 0) return [];
    const series = [...groupBy(lines, ({ metric }) => metric)].map(
      ([name, some]) => [name, some.map(({ value }) => value)] as const,
    );
    return {
      title: withVariant(suite, own[0] as GroupKey),
      key: ports.sha256(key).slice(0, 32),
      tags: { "replaygate.suite": suite, ...(variant !== undefined && { "replaygate.variant": variant }) },
      series: new Map(series),
    };
  });
}
