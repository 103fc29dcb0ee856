import { numberIn, oneOf, optional, shape, text } from "../../core/basics/validate.js";
import { whyNoCost } from "../../core/cost/prices.js";
import { EPSILON, unevaluable } from "../../core/verdict.js";
import type { Usage } from "../../formats/responses/usage.js";
import { addDataForm } from "./data-form.js";
import type { Assertion } from "./output.js";

const amount = numberIn(0, Number.MAX_SAFE_INTEGER);

export const usageValidator = shape({
  model: optional(text),
  inputTokens: optional(amount),
  outputTokens: optional(amount),
  cost: optional(amount),
  latency: optional(amount),
});

type Figure = (usage: Usage) => number | undefined;

/** `source` says how to have the figure recorded. */
function budget(id: string, max: number, unit: string, source: string, figure: Figure): Assertion {
  return {
    id,
    kind: "rule",
    params: { max },
    reads: "stored",
    check(output) {
      const usage = output.usage();
      const spent = figure(usage);
      if (spent === undefined && id === "max-cost" && usage.unpriced)
        return unevaluable("no-evidence", whyNoCost(usage));
      if (spent === undefined) return unevaluable("no-evidence", `the figure was not recorded. ${source}`);
      const message = `${Number(spent.toPrecision(9))}${unit}, maximum ${max}`;
      return { status: spent <= max + EPSILON ? "pass" : "fail", message };
    },
  };
}

const tokenOptions = shape({ of: optional(oneOf(["input", "output"])) });

/**
 * The call used at most so many tokens: in all, or `of` the input or the output.
 *
 * @example maxTokens(500, { of: "output" })
 */
export function maxTokens(max: number, options: { of?: "input" | "output" } = {}): Assertion {
  const { of } = tokenOptions(options, "maxTokens: options");
  const id = of ? `max-tokens(${of})` : "max-tokens";
  const source = "Return the provider's whole response from run(), or call report({ inputTokens, outputTokens })";
  return budget(id, amount(max, "maxTokens: max"), " tokens", source, ({ inputTokens, outputTokens }) => {
    if (of) return of === "input" ? inputTokens : outputTokens;
    return inputTokens === undefined || outputTokens === undefined ? undefined : inputTokens + outputTokens;
  });
}

addDataForm(maxTokens, { description: "A budget on recorded tokens.", args: { max: amount }, options: tokenOptions });

/**
 * The cost that `run` reported, or else that of its tokens by the suite's `prices`, is at most this.
 *
 * @example maxCost(0.002)
 */
export function maxCost(max: number): Assertion {
  const source = "Call report({ cost }) in run(), or give the suite prices and report tokens";
  return budget("max-cost", amount(max, "maxCost: max"), "", source, ({ cost }) => cost);
}

addDataForm(maxCost, { description: "A budget on the recorded cost.", args: { max: amount } });

/**
 * The recorded call took at most so many milliseconds.
 *
 * @example maxLatency(2000)
 */
export function maxLatency(max: number): Assertion {
  const source = "Set recordLatency: true in the suite, and record again";
  return budget("max-latency", amount(max, "maxLatency: max"), " ms", source, ({ latency }) => latency);
}

addDataForm(maxLatency, { description: "A budget on the recorded milliseconds.", args: { max: amount } });
