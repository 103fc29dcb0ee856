// Three-valued logic (Kleene's): an unevaluable part decides nothing, and matters only where it could have.
import { isRecord } from "../core/json.js";
import { type Rule, reject, someOf } from "../core/rules.js";
import { fail, gravest, isUnevaluable, pass, type Verdict, weakestKind } from "../core/verdict.js";
import type { Assertion } from "./output.js";

export function isAssertion(value: unknown): value is Assertion {
  if (!isRecord(value) || typeof value.id !== "string" || typeof value.kind !== "string") return false;
  return typeof value.check === "function" || typeof value.combine === "function";
}

export const assertion: Rule<Assertion> = (value, where) => {
  if (isAssertion(value)) return value;
  return reject(
    where,
    typeof value === "function" ? `is a function. Call it: ${value.name}(...).` : "is not an assertion.",
  );
};

/** A part's score is not kept in the baseline, so nothing would hold it to a tolerance. */
export const part: Rule<Assertion> = (value, where) => {
  const checked = assertion(value, where);
  return checked.tolerance === undefined
    ? checked
    : reject(where, "cannot have a tolerance inside a combination. Let it stand alone.");
};

function combination(name: string, parts: Assertion[], combine: (verdicts: Verdict[]) => Verdict): Assertion {
  return {
    id: `${name}(${parts.map(({ id }) => id).join(",")})`,
    kind: weakestKind(parts.map(({ kind }) => kind)),
    params: parts.map(({ id, params }) => ({ id, params })),
    parts,
    combine,
  };
}

function failures(parts: readonly Assertion[], verdicts: readonly Verdict[]): string[] {
  return verdicts.flatMap(({ status, message }, i) =>
    status === "fail" ? [`${parts[i]?.id}: ${message ?? "failed"}`] : [],
  );
}

/**
 * Passes where an assertion fails, and the other way round. Unevaluable stays unevaluable.
 *
 * @example not(contains("as an AI"))
 */
export function not(negated: Assertion): Assertion {
  return combination("not", [part(negated, "not: assertion")], (verdicts) => {
    const verdict = verdicts[0] as Verdict;
    if (isUnevaluable(verdict)) return verdict;
    return verdict.status === "fail" ? pass() : fail("the negated assertion passed");
  });
}

/**
 * Passes when one part passes, and fails when all fail.
 *
 * @example anyOf([isJson(), equals("NONE")])
 */
export function anyOf(assertions: readonly Assertion[]): Assertion {
  const parts = someOf(part)(assertions, "anyOf: assertions");
  return combination("any-of", parts, (verdicts) => {
    if (verdicts.some(({ status }) => status === "pass")) return pass();
    return gravest(verdicts.filter(isUnevaluable)) ?? fail(failures(parts, verdicts).join("; "));
  });
}

/**
 * Fails when one part fails, and passes when all pass.
 *
 * @example allOf([contains("Dear"), contains("Regards")])
 */
export function allOf(assertions: readonly Assertion[]): Assertion {
  const parts = someOf(part)(assertions, "allOf: assertions");
  return combination("all-of", parts, (verdicts) => {
    const failed = failures(parts, verdicts);
    return failed.length > 0 ? fail(failed.join("; ")) : (gravest(verdicts.filter(isUnevaluable)) ?? pass());
  });
}
