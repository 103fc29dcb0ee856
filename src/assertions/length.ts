import { optional, reject, shape, wholeFrom } from "../core/rules.js";
import { count } from "../core/text.js";
import { fail, pass } from "../core/verdict.js";
import { countWords } from "../formats/words.js";
import { checkRange, outside } from "./fields.js";
import type { Assertion } from "./output.js";

/** Both inclusive. */
export interface Range {
  min?: number;
  max?: number;
}

const range = shape({ min: optional(wholeFrom(0)), max: optional(wholeFrom(0)) });

function capped(id: string, where: string, given: Range, unit: string, measure: (text: string) => number): Assertion {
  const checked = range(given, where);
  if (!checked.min && checked.max === undefined) reject(where, "checks nothing. Give max, or a min above 0.");
  checkRange(where, checked.min, checked.max);
  return {
    id,
    kind: "rule",
    params: checked,
    check(output) {
      const size = measure(output.text());
      const how = outside(size, checked.min, checked.max);
      return how ? fail(`${count(size, unit)}, ${how}`) : pass();
    },
  };
}

/**
 * The output's length in Unicode code points lies in a range.
 *
 * @example textLength({ min: 1, max: 280 })
 */
export function textLength(limits: Range): Assertion {
  return capped("text-length", "textLength: limits", limits, "character", (text) => [...text].length);
}

/**
 * The number of words lies in a range. Each Chinese or Japanese character counts as one.
 *
 * @example wordCount({ max: 120 })
 */
export function wordCount(limits: Range): Assertion {
  return capped("word-count", "wordCount: limits", limits, "word", countWords);
}
