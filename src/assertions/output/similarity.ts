import { percent } from "../../core/basics/text.js";
import * as v from "../../core/basics/validate.js";
import { scored, unevaluable } from "../../core/verdict.js";
import { tokensOf } from "../../formats/words.js";
import { addDataForm } from "./data-form.js";
import type { Assertion } from "./output.js";
import { editRatio, jaccard, rougeL, rougeN, sentenceBleu } from "./overlap.js";

export interface ScoreLimits {
  /** The least score that passes, above 0 and up to 1. It has no default, as no value suits every task. */
  threshold: number;
  /** A larger drop from the baseline's score blocks, even above the threshold. */
  tolerance?: number;
}

export const threshold = v.aboveZero(1, "which everything passes. Give a number above 0.");
export const scoreLimits = v.shape({ threshold, tolerance: v.optional(v.numberIn(0, 1)) });
const referenceTexts = v.oneOrSome(v.text);

type References = string | readonly string[];
type Tokens = readonly string[];

/** For the measures that compare every token with every other: about a second's work. */
const MOST_COMPARISONS = 250_000_000;
const TOO_LONG = "the texts are too long for this measure. Use tokenOverlap, or rouge with variant 1 or 2";

interface Measure {
  id: string;
  name: string;
  split: (text: string) => string[];
  isQuadratic?: boolean;
  score(output: Tokens, references: readonly Tokens[]): number;
}

const best =
  (score: (output: Tokens, reference: Tokens) => number): Measure["score"] =>
  (output, references) =>
    Math.max(...references.map((reference) => score(output, reference)));

function similarity(measure: Measure, given: References, limits: v.Checked<typeof scoreLimits>): Assertion {
  const { id, name, split } = measure;
  const texts = referenceTexts(given, `${name}: reference`);
  const references = texts.map(split);
  if (references.some(({ length }) => length === 0))
    v.reject(`${name}: reference`, "has no letter or digit to compare.");
  return {
    id,
    kind: "heuristic",
    params: { references: texts, threshold: limits.threshold },
    tolerance: limits.tolerance,
    check(output) {
      const tokens = split(output.text());
      if (measure.isQuadratic && references.some(({ length }) => length * tokens.length > MOST_COMPARISONS))
        return unevaluable("no-evidence", TOO_LONG);
      const score = measure.score(tokens, references);
      return scored(score, limits.threshold, `similarity ${percent(score)}, minimum ${percent(limits.threshold)}`);
    },
  };
}

/**
 * One less the Levenshtein distance in code points, over the longer text's length. Of several references, the best.
 *
 * @example editSimilarity("Harbour Street Bakery", { threshold: 0.9 })
 */
export function editSimilarity(reference: References, limits: ScoreLimits): Assertion {
  const measure = { id: "edit-similarity", name: "editSimilarity", isQuadratic: true, score: best(editRatio) };
  const split = (each: string): string[] => [...each.normalize("NFC")];
  return similarity({ ...measure, split }, reference, scoreLimits(limits ?? {}, "editSimilarity: options"));
}

addDataForm(editSimilarity, {
  description: "Similarity by edit distance.",
  args: { reference: referenceTexts },
  options: scoreLimits,
});

const variantName = v.oneOf(["1", "2", "L"]);
const rougeOptions = v.shape({
  ...scoreLimits.members,
  variant: v.optional(
    v.withSchema({ anyOf: [variantName, { enum: [1, 2] }] }, (value, where) => variantName(String(value), where)),
  ),
});

/**
 * The ROUGE F1 score: by the longest common subsequence of words (`L`, the default), single words or word pairs.
 *
 * @example rouge("The refund takes five days.", { threshold: 0.5, variant: 1 })
 */
export function rouge(reference: References, options: ScoreLimits & { variant?: 1 | 2 | "L" }): Assertion {
  const { variant = "L", ...limits } = rougeOptions(options ?? {}, "rouge: options");
  const score = best(variant === "L" ? rougeL : (output, each) => rougeN(output, each, Number(variant)));
  const id = `rouge-${variant.toLowerCase()}`;
  return similarity({ id, name: "rouge", split: tokensOf, isQuadratic: variant === "L", score }, reference, limits);
}

addDataForm(rouge, { description: "The ROUGE F1 score.", args: { reference: referenceTexts }, options: rougeOptions });

/**
 * The sentence BLEU score against one reference or several.
 *
 * @example bleu(["The parcel is on its way.", "Your parcel has been sent."], { threshold: 0.3 })
 */
export function bleu(reference: References, limits: ScoreLimits): Assertion {
  const measure = { id: "bleu", name: "bleu", split: tokensOf, score: sentenceBleu };
  return similarity(measure, reference, scoreLimits(limits ?? {}, "bleu: options"));
}

addDataForm(bleu, {
  description: "The sentence BLEU score.",
  args: { reference: referenceTexts },
  options: scoreLimits,
});

/**
 * The share of all distinct words that both texts have.
 *
 * @example tokenOverlap("refund within thirty days", { threshold: 0.5 })
 */
export function tokenOverlap(reference: References, limits: ScoreLimits): Assertion {
  const measure = { id: "token-overlap", name: "tokenOverlap", split: tokensOf, score: best(jaccard) };
  return similarity(measure, reference, scoreLimits(limits ?? {}, "tokenOverlap: options"));
}

addDataForm(tokenOverlap, {
  description: "The share of distinct words that both texts have.",
  args: { reference: referenceTexts },
  options: scoreLimits,
});
