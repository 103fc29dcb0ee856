// Usage is what a call consumed: tokens, money and time.

import { sum } from "../gate/statistics.js";
import type { CaseVariantKey } from "../result.js";

/** What one call used. A figure that nobody reported is absent, never 0. */
export interface Usage {
  inputTokens?: number | undefined;
  outputTokens?: number | undefined;
  /** The cost, in whatever currency the suite uses. */
  cost?: number | undefined;
  /** The duration in milliseconds. */
  latency?: number | undefined;
}

export const USAGE_FIGURES = ["inputTokens", "outputTokens", "cost", "latency"] as const;

/** Usage with the model whose price applies to it. */
export interface ModelUsage extends Usage {
  model?: string | undefined;
}

/** Usage at today's prices. */
export interface Bill extends Usage {
  /** The models that have no price, and so leave the bill with no cost. */
  unpriced?: string[] | undefined;
}

/** The totals over a case's trials. */
export interface CaseUsage extends CaseVariantKey, Bill {
  calls: number;
  /** The total of the calls to judges, in a suite that has prices. The case's other figures leave them out. */
  judge?: Bill & { calls: number };
}

/** Adds up each figure. A figure that any of the usages lacks has no total. */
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
