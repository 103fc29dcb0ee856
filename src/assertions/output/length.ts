import type { Json } from "../../core/basics/json.js";
import { count } from "../../core/basics/text.js";
import { optional, refine, reject, shape, wholeFrom } from "../../core/basics/validate.js";
import { pass } from "../../core/verdict.js";
import { walking } from "../../formats/nesting.js";
import { countWords } from "../../formats/words.js";
import { verdictFrom } from "../findings.js";
import { addDataForm } from "./data-form.js";
import { checkRange, outside } from "./fields.js";
import type { Assertion, Output } from "./output.js";

/** Both inclusive. */
export interface Range {
  min?: number;
  max?: number;
}

const bounds = shape({ min: optional(wholeFrom(0)), max: optional(wholeFrom(0)) });

/** Limits on a count, which some count must be able to keep and some to break. */
export const countRange = refine(bounds, (checked, where) => {
  if (!checked.min && checked.max === undefined) reject(where, "checks nothing. Give max, or a min above 0.");
  checkRange(where, checked.min, checked.max);
  return checked;
});

function capped(id: string, where: string, given: Range, unit: string, measure: (output: Output) => number): Assertion {
  const checked = countRange(given, where);
  return {
    id,
    kind: "rule",
    params: checked,
    check(output) {
      const size = measure(output);
      const breach = outside(size, checked.min, checked.max);
      return breach ? verdictFrom([{ id: breach.way, message: `${count(size, unit)}, ${breach.how}` }]) : pass();
    },
  };
}

/**
 * The output's length in Unicode code points lies in a range.
 *
 * @example textLength({ min: 1, max: 280 })
 */
export function textLength(limits: Range): Assertion {
  const length = (output: Output): number => [...output.text().normalize()].length;
  return capped("text-length", "textLength: limits", limits, "character", length);
}

addDataForm(textLength, { description: "The number of characters lies in a range.", options: bounds });

function wordsIn(value: Json): number {
  if (typeof value !== "object" || value === null) return countWords(String(value ?? ""));
  return Object.values(value).reduce((sum: number, item) => sum + wordsIn(item), 0);
}

/**
 * The number of words lies in a range: in JSON, those of its values. Each Chinese or Japanese character counts as one.
 *
 * @example wordCount({ max: 120 })
 */
export function wordCount(limits: Range): Assertion {
  return capped("word-count", "wordCount: limits", limits, "word", (output) => {
    const json = output.text() !== "" && output.answer().json();
    return json ? walking(json.value, () => wordsIn(json.value)) : countWords(output.text());
  });
}

addDataForm(wordCount, { description: "The number of words lies in a range.", options: bounds });
