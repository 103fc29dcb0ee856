// Turns tokens into cost, by a table that the user supplies. Prices are no input of a recording, so changing one makes
// nothing stale.

import { isGlob, nameGlob } from "../basics/glob.js";
import { ownValue } from "../basics/json.js";
import { compareText, listSome } from "../basics/text.js";

import { mapOf, notEmpty, numberIn, shape, type Validator } from "../basics/validate.js";
import type { CallKind } from "../call-kinds.js";

import type { Redactor } from "../redaction/redact.js";
import { type Bill, type ModelUsage, totalBill } from "./usage.js";

/** The price of a million tokens. */
export interface Price {
  input: number;
  output: number;
}

/** Prices by the name of a model, or by a glob on the name. */
export type Prices = Readonly<Record<string, Price>>;

const perMillion = numberIn(0, 1e12);

export const pricesValidator: Validator<Prices> = notEmpty(
  mapOf(shape({ input: perMillion, output: perMillion })),
  'Write it like { "MODEL": { "input": 2.5, "output": 10 } }, for a million tokens.',
);

/**
 * Finds a model's price by its exact name, or else by the longest glob. Only `*` matches a call that names no model.
 */
export function priceOf(prices: Prices | undefined, model = ""): Price | undefined {
  const exact = ownValue(prices, model);
  if (exact || !prices) return exact;
  const [glob] = Object.keys(prices)
    .filter((name) => isGlob(name) && nameGlob(name)(model))
    .sort((a, b) => b.length - a.length || compareText(a, b));
  return glob === undefined ? undefined : prices[glob];
}

const UNNAMED = "(unnamed)";

const isCount = (tokens: number | undefined): tokens is number => Number.isFinite(tokens) && (tokens as number) >= 0;

function billOfOne({ model, ...usage }: ModelUsage, prices: Prices | undefined, redactor: Redactor): Bill {
  const { inputTokens, outputTokens } = usage;
  if (usage.cost !== undefined) return usage;
  const price = priceOf(prices, model);
  if (!price) {
    const isNamed = model !== undefined || inputTokens !== undefined || outputTokens !== undefined;
    return isNamed ? { ...usage, unpriced: [model === undefined ? UNNAMED : redactor.name(model)] } : usage;
  }
  // A price of 0 needs no count of tokens.
  const charge = (tokens: number | undefined, rate: number): number =>
    rate === 0 ? 0 : isCount(tokens) ? (tokens * rate) / 1e6 : Number.NaN;
  const cost = charge(inputTokens, price.input) + charge(outputTokens, price.output);
  return Number.isNaN(cost) ? usage : { ...usage, cost };
}

/** Gives what one call cost, from what it used of each model. A cost that the call reported is kept as it is. */
export function billOf(used: readonly ModelUsage[], prices: Prices | undefined, redactor: Redactor): Bill {
  return totalBill(used.map((each) => billOfOne(each, prices, redactor)));
}

/** Says why a bill has no cost, and what to do about it. */
export function whyNoCost({ unpriced = [] }: Bill, kind: CallKind = "output"): string {
  const named = unpriced.filter((model) => model !== UNNAMED).map((model) => `"${model}"`);
  if (named.length > 0) return `no price for ${listSome(named)}. Add ${named.length > 1 ? "them" : "it"} to prices`;
  if (kind !== "output") return "no tokens were counted. If the model is free, give it prices of 0";
  return unpriced.length > 0
    ? 'the tokens name no model. Call report({ model }) in run(), or give prices an entry "*"'
    : "no tokens or cost were reported. Return the provider's whole response from run(), or call report({ cost })";
}

/** Writes a cost with three digits or two decimals, whichever says more. The currency is unknown, so it has no sign. */
export function money(cost: number): string {
  if (cost === 0) return "0";
  const decimals = Math.min(12, Math.max(2, 2 - Math.floor(Math.log10(cost))));
  return cost.toFixed(decimals).replace(/(\.\d\d\d*?)0+$/, "$1");
}
