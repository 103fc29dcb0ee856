// JavaScript rounds an integer above 2^53 when it reads JSON or source code, so two different ids can compare as
// equal. A check that passes on such a number has shown nothing.
import { isUnevaluable, unevaluable, type Verdict } from "../core/verdict.js";
import type { Output } from "./output/output.js";

function longIntegersIn(value: unknown): number[] {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER ? [Math.abs(value)] : [];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(longIntegersIn) : [];
}

/** A number with few digits, such as 6.022e23, is a quantity that was never meant to be exact. */
const hasManyDigits = (literal: string): boolean =>
  literal.replace(/e.*|\./gi, "").replace(/0{1,400}$/, "").length > 14;

const ROUNDED =
  "the output and the assertion have an integer above 2^53, which is rounded as a number, so another one would pass too. Check its digits with contains or matches, or have the app put it in quotes";

/**
 * Wraps a check that compares the output's JSON with `expected`, so that it never passes by a rounded integer.
 * `trusted` is an integer that is taken as exact where the output has just those digits.
 */
export function unlessRounded(
  expected: unknown,
  check: (output: Output) => Verdict,
  trusted?: string,
): (output: Output) => Verdict {
  const wanted = new Set(longIntegersIn(expected));
  if (wanted.size === 0) return check;
  return (output) => {
    const verdict = check(output);
    if (isUnevaluable(verdict) || verdict.status === "fail") return verdict;
    const literals = output.asText().match(/\d+(?:\.\d+)?(?:e\+?\d+)?/gi) ?? [];
    const isRounded = literals.some(
      (literal) => literal !== trusted && wanted.has(Number(literal)) && hasManyDigits(literal),
    );
    return isRounded ? unevaluable("no-evidence", ROUNDED) : verdict;
  };
}
