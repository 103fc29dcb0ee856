import type { PlayedKey } from "./result.js";
import { sum } from "./statistics.js";

/** What one output cost. A figure that nobody gave is absent, never 0. */
export interface Usage {
  inputTokens?: number | undefined;
  outputTokens?: number | undefined;
  /** In whatever currency the suite counts in. */
  cost?: number | undefined;
  /** Milliseconds. */
  latency?: number | undefined;
}

export const USAGE_FIGURES = ["inputTokens", "outputTokens", "cost", "latency"] as const;

/** The totals over a case's trials. */
export interface CaseUsage extends PlayedKey, Usage {
  calls: number;
}

/** A figure that one of them lacks has no total. */
export function totalUsage(usages: readonly Usage[]): Usage {
  const totals = USAGE_FIGURES.flatMap((name) => {
    const figures = usages.flatMap((usage) => usage[name] ?? []);
    return figures.length === usages.length ? [[name, Number(sum(figures).toPrecision(12))]] : [];
  });
  return Object.fromEntries(totals);
}
