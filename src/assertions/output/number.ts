// Compares a number in prose as a number. Every number that counts must fit, so a reply cannot pass by listing many.
import { parseJson } from "../../core/basics/json.js";
import { count, escapeRegex } from "../../core/basics/text.js";
import * as v from "../../core/basics/validate.js";
import { pass } from "../../core/verdict.js";
import { type DecimalMark, type Mention, numbersIn } from "../../formats/numbers.js";
import { verdictFrom } from "../findings.js";
import { unlessRounded } from "../long-integers.js";
import { addDataForm } from "./data-form.js";
import type { Assertion } from "./output.js";

export interface NumberRules {
  /** It may be text, such as a table's cell, and so may `min` and `max`. */
  value?: number | string;
  /** How far the number may be from `value`: an amount, or a share of it such as `"1%"`. Default 0. */
  within?: number | string;
  /** Both inclusive. */
  min?: number | string;
  max?: number | string;
  /** Only a number with this right before or after it counts, such as `"$"`, `"%"` or `"days"`. */
  unit?: string;
  /** Only the next number after each place where this text stands counts. */
  after?: string;
  /** Of the numbers that are left, only this one counts. */
  which?: "first" | "last";
  /** The decimal mark in 1,234 and 1.234, which can be read in two ways. Default `"."`. */
  decimal?: DecimalMark;
}

const amount = v.optional(v.either(v.isString, v.text, v.number));

const numberRules = v.shape({
  value: amount,
  within: amount,
  min: amount,
  max: amount,
  unit: v.optional(v.text),
  after: v.optional(v.text),
  which: v.optional(v.oneOf(["first", "last"])),
  decimal: v.optional(v.oneOf([".", ","])),
});
type Rules = v.Checked<typeof numberRules>;

function rangeOf(rules: Rules): { low: number; high: number } {
  const [value, within, min, max] = (["value", "within", "min", "max"] as const).map((key) => {
    const given = rules[key];
    if (typeof given !== "string") return given;
    const [only = Number.NaN, other] = numbersIn(given, rules.decimal).flatMap(({ values }) => values);
    return Number.isFinite(only) && other === undefined
      ? only
      : v.reject(`number: rules.${key}`, "must be one number.");
  });
  const hasRange = (min ?? max) !== undefined;
  if (hasRange === (value !== undefined)) v.reject("number: rules", "must have either value, or min or max.");
  if (value === undefined) {
    if (within !== undefined) v.reject("number: rules.within", "goes with value.");
    const range = { low: min ?? Number.NEGATIVE_INFINITY, high: max ?? Number.POSITIVE_INFINITY };
    return range.low <= range.high ? range : v.reject("number: rules.min", "is above max.");
  }
  if (!within) return { low: value, high: value };
  if (within < 0) v.reject("number: rules.within", "cannot be negative.");
  const margin = String(rules.within).includes("%") ? (Math.abs(value) * within) / 100 : within;
  // In binary, 0.7 + 0.1 is just below 0.8.
  const rounded = (limit: number): number => Number(limit.toPrecision(15));
  return { low: rounded(value - margin), high: rounded(value + margin) };
}

/** Matches a text in any case, but not as part of a longer word, so that "total" is not found in "subtotal". */
function wordSource(word: string): string {
  const [before, after] = [/^\p{LC}/u.test(word) ? "(?<!\\p{LC})" : "", /\p{LC}$/u.test(word) ? "(?!\\p{LC})" : ""];
  return before + escapeRegex(word) + after;
}

function withUnit(mentions: Mention[], text: string, unit: string): Mention[] {
  const source = wordSource(unit);
  const [leading, trailing] = [new RegExp(`${source}\\s?$`, "iu"), new RegExp(`^[\\s*-]{0,3}${source}`, "iu")];
  const [inside, room] = [new RegExp(source, "iu"), unit.length + 4];
  return mentions.filter(
    ({ start, end }) =>
      leading.test(text.slice(Math.max(0, start - room), start)) ||
      inside.test(text.slice(start, end)) ||
      trailing.test(text.slice(end, end + room)),
  );
}

function following(mentions: Mention[], text: string, label: string): Mention[] {
  const ends = Array.from(text.matchAll(new RegExp(wordSource(label), "giu")), (each) => each.index + each[0].length);
  let passed = 0;
  return mentions.filter(({ start }) => {
    const before = passed;
    while ((ends[passed] ?? Number.POSITIVE_INFINITY) <= start) passed++;
    return passed > before;
  });
}

/** In prose, `[1]` and `[2, 3]` cite passages. In JSON they are lists. */
const withoutCitations = (text: string): string =>
  parseJson(text) ? text : text.replace(/[[【]\^?\d{1,2}(?:[,–-] ?\d{1,2})*[\]】]/g, "[]");

function countedIn(text: string, { unit, after, which, decimal }: Rules): number[] {
  let mentions = numbersIn(text, decimal);
  if (unit !== undefined) mentions = withUnit(mentions, text, unit);
  if (after !== undefined) mentions = following(mentions, text, after);
  if (which) mentions = which === "first" ? mentions.slice(0, 1) : mentions.slice(-1);
  return mentions.flatMap(({ values }) => values);
}

/**
 * The output gives a number that equals a value or lies in a range. If it has several, all must fit, unless `unit`,
 * `after` or `which` says which ones count.
 *
 * @example number({ value: 1234.5, within: 0.01, after: "Total" })
 */
export function number(rules: NumberRules): Assertion {
  const checked = numberRules(rules, "number: rules");
  const { low, high } = rangeOf(checked);
  const { unit, after } = checked;
  const chosen = `${unit ? ` in ${unit}` : ""}${after ? ` after ${after}` : ""}`;
  const named = after ?? unit;
  return {
    id: named === undefined ? "number" : `number(${named})`,
    kind: "rule",
    params: checked,
    check: unlessRounded(low === high ? low : [], (output) => {
      const values = countedIn(withoutCitations(output.text().normalize()), checked);
      if (values.length === 0) return verdictFrom([{ id: "absent", message: `there is no number${chosen}` }]);
      const wrong = values.filter((value) => !(value >= low && value <= high));
      // Under `not` the range is prohibited, so one number in it is enough, whatever others stand beside it.
      if (output.isNegated && wrong.length < values.length) return pass();
      const ways = new Set(wrong.map((value) => (value < low ? "too low" : value > high ? "too high" : "unreadable")));
      const which = values.length === 1 ? `the number${chosen}` : `one of ${count(values.length, "number")}${chosen}`;
      const advice = wrong.length < values.length ? ". To choose among them, give unit, after or which" : "";
      const findings = [...ways].map((way) => ({ id: way.replace(" ", "-"), message: `${which} is ${way}` }));
      return verdictFrom(findings, `${which} is ${[...ways].join(" and one is ")}${advice}`);
    }),
  };
}

addDataForm(number, {
  description: "A number in the text equals a value or lies in a range.",
  options: numberRules,
  sought: ["unit", "after"],
});
