// From tokens to cost, by a table that the user supplies. A price is no input of any recording.

import { isGlob, nameGlob } from "../basics/glob.js";
import { own } from "../basics/json.js";
import { compareText, listSome } from "../basics/text.js";

import { mapOf, notEmpty, numberIn, shape, type Validator } from "../basics/validate.js";
import type { CallKind } from "../call-kinds.js";

import type { Redactor } from "../redaction/redact.js";
import { type Bill, type ModelUsage, totalBill } from "./usage.js";

/** For a million tokens. */
export interface Price {
  input: number;
  output: number;
}

/** By a model's name, or a glob on it. */
export type Prices = Readonly<Record<string, Price>>;

const perMillion = numberIn(0, 1e12);

export const pricesValidator: Validator<Prices> = notEmpty(
  mapOf(shape({ input: perMillion, output: perMillion })),
  'Write it like { "MODEL": { "input": 2.5, "output": 10 } }, for a million tokens.',
);

/** The exact name, or else the longest glob. Only `*` takes in a call that names no model. */
export function priceOf(prices: Prices | undefined, model = ""): Price | undefined {
  const exact = own(prices, model);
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
  // What is free needs no count.
  const charge = (tokens: number | undefined, rate: number): number =>
    rate === 0 ? 0 : isCount(tokens) ? (tokens * rate) / 1e6 : Number.NaN;
  const cost = charge(inputTokens, price.input) + charge(outputTokens, price.output);
  return Number.isNaN(cost) ? usage : { ...usage, cost };
}

/** What one call cost, from what it used of each model. A cost that was reported stands. */
export function billOf(used: readonly ModelUsage[], prices: Prices | undefined, redactor: Redactor): Bill {
  return totalBill(used.map((each) => billOfOne(each, prices, redactor)));
}

/** Why a bill has no cost, and what to do about it. */
export function whyNoCost({ unpriced = [] }: Bill, kind: CallKind = "output"): string {
  const named = unpriced.filter((model) => model !== UNNAMED).map((model) => `"${model}"`);
  if (named.length > 0) return `no price for ${listSome(named)}. Add ${named.length > 1 ? "them" : "it"} to prices`;
  if (kind !== "output") return "no tokens were counted. If the model is free, give it prices of 0";
  return unpriced.length > 0
    ? 'the tokens name no model. Call report({ model }) in run(), or give prices an entry "*"'
    : "no tokens or cost were reported. Return the provider's whole response from run(), or call report({ cost })";
}

/** Three digits or two decimals, whichever says more. It has no sign, since the currency is the table's. */
export function money(cost: number): string {
  if (cost === 0) return "0";
  const decimals = Math.min(12, Math.max(2, 2 - Math.floor(Math.log10(cost))));
  return cost.toFixed(decimals).replace(/(\.\d\d\d*?)0+$/, "$1");
}
