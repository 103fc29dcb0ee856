import { percent } from "../../core/basics/text.js";
import { aboveZero, anything, optional, shape, someOf, withSchema } from "../../core/basics/validate.js";
import { type Decided, gravest, isUnevaluable, scored, scoreOf, type Verdict } from "../../core/verdict.js";
import { combining, part } from "./combine.js";
import { addDataForm } from "./data-form.js";
import type { Assertion } from "./output.js";
import { type ScoreLimits, scoreLimits } from "./similarity.js";

const weight = aboveZero(1e6, "so its assertion would count for nothing. Remove the part.");

const weightedParts = someOf(shape({ assertion: part, weight: optional(weight) }));

/**
 * The weighted mean of its parts reaches a threshold. A part counts with its score, or else as 1 or 0. One
 * unevaluable part makes the whole unevaluable.
 *
 * @example weighted([{ assertion: contains("refund"), weight: 2 }, { assertion: wordCount({ max: 80 }) }], { threshold: 0.6 })
 */
export function weighted(given: readonly { assertion: Assertion; weight?: number }[], limits: ScoreLimits): Assertion {
  const items = weightedParts(given, "weighted: parts").map(({ assertion, weight = 1 }) => ({ assertion, weight }));
  const { threshold, tolerance } = scoreLimits(limits ?? {}, "weighted: options");
  const parts = items.map((item) => item.assertion);
  const whole = items.reduce((sum, item) => sum + item.weight, 0);

  function combine(verdicts: Verdict[]): Verdict {
    const absent = gravest(verdicts.filter(isUnevaluable));
    if (absent) return absent;
    const scores = (verdicts as Decided[]).map(scoreOf);
    const score = items.reduce((sum, item, index) => sum + item.weight * (scores[index] as number), 0) / whole;
    const terms = items.map(
      (item, index) => `${item.assertion.id} ${percent(scores[index] as number)} × ${item.weight}`,
    );
    const message = `${percent(score)}, minimum ${percent(threshold)}`;
    const verdict = scored(score, threshold, `${message} (${terms.join(", ")})`);
    return verdict.status === "pass"
      ? verdict
      : { ...verdict, findings: [{ id: "too-low", message, inMessage: true }] };
  }

  return {
    id: `weighted(${parts.map(({ id }) => id).join(",")})`,
    params: { parts: items.map(({ assertion: { id, params }, weight }) => ({ id, params, weight })), threshold },
    tolerance,
    ...combining(parts, combine),
  };
}

addDataForm(weighted, {
  description: "The weighted mean of the parts reaches a threshold.",
  options: scoreLimits,
  // The weight is left for the function to check.
  parts: (inner) => ({ parts: someOf(shape({ assertion: inner, weight: withSchema(weight.schema, anything) })) }),
});
