// Three-valued logic (Kleene's): an unevaluable part decides nothing, and matters only where it could have.

import { isRecord } from "../../core/basics/json.js";
import { reject, someOf, type Validator } from "../../core/basics/validate.js";
import { type Finding, fail, gravest, isUnevaluable, pass, type Verdict, weakestKind } from "../../core/verdict.js";
import { asForbidden, asPartOf, findingsIn, numbered, verdictFrom } from "../findings.js";
import { hasWildcard } from "../json-path.js";
import { addDataForm } from "./data-form.js";
import type { Assertion } from "./output.js";

export function isAssertion(value: unknown): value is Assertion {
  if (!isRecord(value) || typeof value.id !== "string" || typeof value.kind !== "string") return false;
  return typeof value.check === "function" || typeof value.combine === "function";
}

export const assertion: Validator<Assertion> = (value, where) => {
  if (isAssertion(value)) return value;
  return reject(
    where,
    typeof value === "function" ? `is a function. Call it: ${value.name}(...).` : "is not an assertion.",
  );
};

/** A part's score is not kept in the baseline, so nothing would hold it to a tolerance. */
export const part: Validator<Assertion> = (value, where) => {
  const checked = assertion(value, where);
  if (checked.isSnapshot) reject(where, "cannot be a snapshot inside a combination. Let it stand alone.");
  return checked.tolerance === undefined
    ? checked
    : reject(where, "cannot have a tolerance inside a combination. Let it stand alone.");
};

const NEGATED = "the negated assertion passed";

type Combine = (verdicts: Verdict[]) => Verdict;

/** The findings of the parts that did not pass. `areQuoted` says that the whole's message is made of their messages. */
function findingsOfParts(parts: readonly Assertion[], verdicts: readonly Verdict[], areQuoted: boolean): Finding[] {
  const names = numbered(parts.map(({ id }) => ({ id, message: id })));
  return names.flatMap(({ id, message: label }, index) => {
    const verdict = verdicts[index] as Verdict;
    if (verdict.status === "pass") return [];
    return findingsIn(verdict).map(({ inMessage, sole: _ofThePart, ...finding }: Finding) =>
      asPartOf(id, label, { ...finding, ...(areQuoted && inMessage && { inMessage }) }),
    );
  });
}

/** The revision that first failed this verdict, where earlier ones would have passed it. */
function failsSince(verdict: Verdict): number | undefined {
  if (verdict.status !== "fail") return undefined;
  const revisions = findingsIn(verdict).map(({ since = 1 }) => since);
  return revisions.includes(1) ? undefined : revisions.reduce((a, b) => Math.min(a, b));
}

/** The members of a combination whose failure lists the findings of its parts, beside any of its own. */
export function combining(
  parts: Assertion[],
  combine: Combine,
): Pick<Assertion, "kind" | "revision"> & { parts: Assertion[]; combine: Combine } {
  const revision = Math.max(...parts.map((each) => each.revision ?? 1));
  return {
    kind: weakestKind(parts.map(({ kind }) => kind)),
    ...(revision > 1 && { revision }),
    parts,
    combine(verdicts) {
      const whole = combine(verdicts);
      if (whole.status !== "fail") return whole;
      const findings = [...(whole.findings ?? []), ...findingsOfParts(parts, verdicts, whole.findings === undefined)];
      // Where the whole passed before a part learnt to find more, the other parts' old failures are not news either.
      const since = Math.max(...verdicts.map((verdict) => failsSince(verdict) ?? 1));
      const earlier = since > 1 && combine(verdicts.map((verdict) => (failsSince(verdict) ? pass() : verdict)));
      const isNew = earlier && earlier.status === "pass";
      return { ...whole, findings: isNew ? findings.map((finding) => ({ ...finding, since })) : findings };
    },
  };
}

const labelOf = (name: string, parts: readonly Assertion[]): Pick<Assertion, "id" | "params"> => ({
  id: `${name}(${parts.map(({ id }) => id).join(",")})`,
  params: parts.map(({ id, params }) => ({ id, params })),
});

const combination = (name: string, parts: Assertion[], combine: Combine): Assertion => ({
  ...labelOf(name, parts),
  ...combining(parts, combine),
  ...(parts.every(({ findsText }) => findsText) && { findsText: true }),
});

function failures(parts: readonly Assertion[], verdicts: readonly Verdict[]): string[] {
  return verdicts.flatMap(({ status, message }, i) =>
    status === "fail" ? [`${parts[i]?.id}: ${message ?? "failed"}`] : [],
  );
}

/** The same check, whose pass lists the ways in which it was met. */
function listingWays(original: Assertion): Assertion {
  const { waysMet } = original;
  if (!waysMet || "parts" in original) return original;
  return {
    ...original,
    check(output, scope, path) {
      const findings = waysMet(output);
      return findings.length > 0 ? { ...pass(), findings } : original.check(output, scope, path);
    },
  };
}

/** The same assertion, whose checks are told that they are under one more `not`. */
function underNot(original: Assertion): Assertion {
  if ("parts" in original) return { ...original, parts: original.parts.map(underNot) };
  return {
    ...original,
    check: (output, scope, path) => original.check({ ...output, isNegated: !output.isNegated }, scope, path),
  };
}

/** Finds a path of `at` that has a wildcard, at any depth. */
function wildcardIn(given: Assertion): string | undefined {
  const { aimed } = given;
  if (aimed) return hasWildcard(aimed.path) ? aimed.path.text : wildcardIn(aimed.assertion);
  return "parts" in given ? given.parts.map(wildcardIn).find(Boolean) : undefined;
}

/**
 * Passes where an assertion fails, and the other way round. Unevaluable stays unevaluable.
 *
 * @example not(contains("as an AI"))
 */
export function not(negated: Assertion): Assertion {
  const inner = part(negated, "not: assertion");
  const wildcard = wildcardIn(inner);
  if (wildcard !== undefined)
    reject(
      "not: assertion",
      `is aimed at ${wildcard}, so one item that fails would let all the others pass. Aim the not itself: at("${wildcard}", not(...)).`,
    );
  // A negated combination's parts are evaluated directly, since each part that passes is a way of failing.
  const parts = ("parts" in inner ? inner.parts : [inner]).map(listingWays).map(underNot);
  const hasOneWay = !("parts" in inner || inner.waysMet);
  return {
    ...labelOf("not", [inner]),
    kind: inner.kind,
    revision: inner.revision,
    parts,
    combine(verdicts) {
      const verdict = "parts" in inner ? inner.combine(verdicts) : (verdicts[0] as Verdict);
      if (isUnevaluable(verdict)) return verdict;
      if (verdict.status === "fail") return pass();
      const findings = parts.flatMap(({ id, findsText }, index) => {
        const own = verdicts[index] as Verdict;
        if (own.status !== "pass") return [];
        const ways = findingsIn({ ...own, message: "passed" }).map((finding) => asPartOf(id, id, finding));
        return findsText ? ways.map((way) => asForbidden({ ...way, ...(hasOneWay && { sole: true }) })) : ways;
      });
      return verdictFrom(findings.length > 0 ? findings : [{ id: "passed", message: NEGATED }], NEGATED);
    },
  };
}

addDataForm(not, { description: "Passes where an assertion fails.", parts: (inner) => ({ assertion: inner }) });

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

addDataForm(anyOf, { description: "One part passes.", parts: (inner) => ({ assertions: someOf(inner) }) });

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

addDataForm(allOf, { description: "Every part passes.", parts: (inner) => ({ assertions: someOf(inner) }) });
