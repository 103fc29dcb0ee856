// Adds up what the recordings of one case and variant cost, at today's prices.

import type { Gathered } from "../evaluate.js";
import type { Plan } from "../plan.js";
import type { CaseVariantKey } from "../result.js";
import { isUnevaluable } from "../verdict.js";
import { billOf } from "./prices.js";
import { type Bill, type CaseUsage, type ModelUsage, totalBill } from "./usage.js";

/** Gives one item, or none if no usage is known. `judged` has what each call to a judge used. */
export function caseUsage(
  { prices, redactor }: Plan,
  at: CaseVariantKey,
  trials: readonly Gathered<object>[],
  judged: readonly ModelUsage[][],
): CaseUsage[] {
  function billOfTrial({ usage, used }: Gathered<object>): Bill {
    if (!used) return usage?.() ?? {};
    const { cost, unpriced, ...tokens } = billOf(used(), prices, redactor);
    // A suite with no prices did not ask for costs, so it is not told which models lack a price.
    return { ...tokens, ...usage?.(), cost, unpriced: prices && unpriced };
  }
  const totals = totalBill(trials.map(billOfTrial));
  // No judge has read a trial that has no output, so the sum would be too low.
  const isWhole = !trials.some(({ evidence }) => isUnevaluable(evidence));
  const judge = prices &&
    isWhole &&
    judged.length > 0 && {
      calls: judged.length,
      ...totalBill(judged.map((each) => billOf(each, prices, redactor))),
    };
  return judge || Object.keys(totals).length > 0
    ? [{ ...at, calls: trials.length, ...totals, ...(judge && { judge }) }]
    : [];
}
