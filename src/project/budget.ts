// Holds the limits on what a command may spend, and demands the prices that they need. This file imports nothing from
// Node.
import { modelsOf } from "../assertions/judge/settings.js";
import type { AssertionOn } from "../core/assertion.js";
import { InputError } from "../core/basics/errors.js";
import { numberIn, optional, wholeFrom } from "../core/basics/validate.js";
import type { Limiter, Limits } from "../core/cost/limits.js";
import { type Prices, priceOf } from "../core/cost/prices.js";
import type { Plan } from "../core/plan.js";

export interface Budget extends Limits {
  /** A limiter that several sessions share, as a server's jobs do. It counts in place of a new one for the limits. */
  shared?: Limiter | undefined;
}

/** The rules for `maxCost` and `maxCalls` among a function's options. */
export const LIMIT_RULES = {
  maxCost: optional(numberIn(0, Number.MAX_SAFE_INTEGER)),
  maxCalls: optional(wholeFrom(0)),
};

/** Refuses a limit on cost that could not be kept. `role` says what the model is for. */
export function requirePrice(prices: Prices | undefined, model: string, role: string): void {
  if (priceOf(prices, model)) return;
  throw new InputError(`--max-cost needs the price of "${model}", ${role}. Add it to the prices, or use --max-calls.`);
}

const ownModels = (assertion: AssertionOn<object>): string[] =>
  "parts" in assertion ? assertion.parts.flatMap(ownModels) : assertion.model === undefined ? [] : [assertion.model];

/** Refuses a limit on cost where a judge or an embedding model of the plans has no price. */
export function requireJudgePrices(plans: readonly Pick<Plan, "name" | "judge" | "prices" | "cases">[]): void {
  for (const { name, judge, prices, cases } of plans) {
    for (const { model } of judge ? modelsOf(judge) : []) requirePrice(prices, model, `the judge of ${name}`);
    for (const model of new Set(cases.flatMap(({ assertions }) => assertions.flatMap(ownModels))))
      requirePrice(prices, model, `an embedding model of ${name}`);
  }
}
