// Every command and function that may pay for a call gets its session here. This file imports nothing from Node.
import { modelsOf } from "../assertions/judge/settings.js";
import { InputError } from "../core/basics/errors.js";
import { numberIn, optional, wholeFrom } from "../core/basics/validate.js";
import { isPaid } from "../core/call-kinds.js";
import { createLimiter, type Limiter, type Limits, UNMETERED } from "../core/cost/limits.js";
import { type Prices, priceOf } from "../core/cost/prices.js";
import type { Plan } from "../core/plan.js";
import type { Ports } from "../core/ports.js";
import { createSession, type Session, type SessionOptions } from "../core/session.js";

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

export function requireJudgePrices(plans: readonly Pick<Plan, "name" | "judge" | "prices">[]): void {
  for (const { name, judge, prices } of plans)
    for (const { model } of judge ? modelsOf(judge) : []) requirePrice(prices, model, `the judge of ${name}`);
}

/** Throws, before anything is spent, where `maxCost` is given and a judge of the plans has no price. */
export function limitedSession(ports: Ports, plans: readonly Plan[], options: SessionOptions & Budget): Session {
  const { mode, only, maxCost, shared } = options;
  if (mode !== "replay" && maxCost !== undefined && (only?.includes("judge") ?? true)) requireJudgePrices(plans);
  const limiter = shared ?? createLimiter(options);
  // `record` can go on later from where it stopped. Elsewhere, stopping a free tool would waste what was paid for.
  const countsTools = mode === "record" && !shared;
  const withheld = new Map(plans.map((plan) => [plan.name, plan.withheld]));
  const admit: Limiter = async (call) => {
    const ban = withheld.get(call.suite);
    if (ban?.kinds.includes(call.kind)) return { refused: ban.reason };
    return countsTools || isPaid(call.kind) ? limiter(call) : UNMETERED;
  };
  return { ...createSession(ports, options), admit };
}
