// ROUGE and BLEU with promptfoo's scores. They differ from replaygate's own in what a word is, and in BLEU's smoothing.
import type { Assertion } from "../../../assertions/output/output.js";
import { closestLength, gramTotal, sharedGrams } from "../../../assertions/output/overlap.js";
import * as v from "../../../core/basics/validate.js";
import { scoredAs } from "./code-checks.js";
import { onText } from "./text-checks.js";
import { treebankWords } from "./treebank.js";

export interface OverlapOptions {
  /** The least score that passes. */
  threshold: number;
  /** The check passes below the threshold. Unlike `not`, it gives an `assertSet` 1 less the score. */
  negate?: boolean;
}

const overlapOptions = v.shape({ threshold: v.number, negate: v.optional(v.flag) });

function overlap(
  name: string,
  references: string[],
  options: OverlapOptions,
  measure: (text: string) => number,
): Assertion {
  const { threshold, negate = false } = overlapOptions(options ?? {}, `${name}: options`);
  return onText(negate ? `not-${name}` : name, "heuristic", { references, threshold }, (text) => {
    const score = measure(text);
    const [reaches, points] = [score >= threshold, negate ? 1 - score : score];
    const message = `score ${score.toFixed(2)}, ${negate ? "must be below" : "minimum"} ${threshold}`;
    // The stored score is rounded, since engines differ in the last digit of a logarithm.
    return { ...scoredAs(reaches !== negate, points, message), score: Number(points.toFixed(9)) };
  });
}

/**
 * The F1 score of the words that the output shares with a reference.
 *
 * @example rougeN("The refund takes five days.", { threshold: 0.75 })
 */
export function rougeN(reference: string, options: OverlapOptions): Assertion {
  const wanted = treebankWords(v.anyText(reference, "rouge-n: reference"));
  return overlap("rouge-n", [reference], options, (text) => {
    const words = treebankWords(text);
    const shared = sharedGrams(words, [wanted], 1);
    if (shared === 0) return 0;
    const low = shared / Math.max(words.length, wanted.length);
    const high = shared / Math.min(words.length, wanted.length);
    // This form of the harmonic mean rounds as promptfoo's does, which decides a score that lies on the threshold.
    return low * (2 / (1 + low / high));
  });
}

const spacedWords = (text: string): string[] => text.toLowerCase().match(/\S+/g) ?? [];

/** This is the precision of a size of n-gram that has no match. */
const LEAST_PRECISION = 1e-7;

/**
 * The BLEU score of the pieces between white space. Each size of n-gram counts the one reference that suits it best.
 *
 * @example bleu(["The parcel is on its way.", "Your parcel has been sent."], { threshold: 0.5 })
 */
export function bleu(reference: string | string[], options: OverlapOptions): Assertion {
  const texts = v.oneOrSome(v.anyText)(reference, "bleu: reference");
  const references = texts.map(spacedWords).filter(({ length }) => length > 0);
  return overlap("bleu", texts, options, (text) => {
    const words = spacedWords(text);
    if (words.length === 0 || references.length === 0) return 0;
    const sizes = Math.min(4, words.length);
    let meanLog = 0;
    for (let size = 1; size <= sizes; size++) {
      const shared = Math.max(...references.map((each) => sharedGrams(words, [each], size)));
      meanLog += (1 / sizes) * Math.log(shared / gramTotal(words, size) || LEAST_PRECISION);
    }
    return Math.exp(Math.min(0, 1 - closestLength(words, references) / words.length)) * Math.exp(meanLog);
  });
}
