import { sum } from "../gate/statistics.js";
import type { PlayedKey } from "../result.js";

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

/** With the model whose price applies. */
export interface ModelUsage extends Usage {
  model?: string | undefined;
}

/** Usage at today's prices. */
export interface Bill extends Usage {
  /** The models that have no price, and so leave it with no cost. */
  unpriced?: string[] | undefined;
}

/** The totals over a case's trials. */
export interface CaseUsage extends PlayedKey, Bill {
  calls: number;
  /** In a suite with prices, the calls to judges. The figures beside it leave them out. */
  judge?: Bill & { calls: number };
}

/** A figure that one of them lacks has no total. */
export function totalUsage(usages: readonly Usage[]): Usage {
  const totals: Usage = {};
  for (const name of USAGE_FIGURES) {
    if (usages[0]?.[name] === undefined) continue;
    const figures = usages.flatMap((usage) => usage[name] ?? []);
    if (figures.length === usages.length) totals[name] = Number(sum(figures).toPrecision(12));
  }
  return totals;
}

export function totalBill(bills: readonly Bill[]): Bill {
  const totals = totalUsage(bills);
  if (!bills.some(({ unpriced }) => unpriced?.length)) return totals;
  return { ...totals, unpriced: [...new Set(bills.flatMap(({ unpriced = [] }) => unpriced))].sort() };
}
