// The keywords that put the same value to other schemas.
import type { Json } from "../../core/basics/json.js";
import { type Compiled, failed, type Seen, type Site, type Trace, type Validate } from "./validate.js";

/** A schema that may fail without failing its parent evaluates nothing unless it passes. */
function attempt(inner: Compiled, value: Json, seen: Seen | undefined): boolean {
  if (!seen) return inner.validate(value);
  const own: Seen = new Set();
  if (!inner.validate(value, undefined, own)) return false;
  for (const step of own) seen.add(step);
  return true;
}

/** Where the value has the type of just one alternative, as with a nullable object, that one's failure says more. */
function noneMatched(branches: readonly Compiled[], keyword: string, value: Json, trace: Trace | undefined): false {
  if (!trace) return false;
  const fitting = branches.filter((branch) => {
    const own: Trace = { place: trace.place, failures: [], most: 1 };
    branch.validate(value, own);
    return own.failures.some((failure) => failure.keyword !== "type" || failure.place !== trace.place);
  });
  if (fitting.length !== 1) return failed(trace, keyword, "matches none of the alternatives");
  fitting[0]?.validate(value, trace);
  return false;
}

function anyOf(branches: readonly Compiled[]): Validate {
  return (value, trace, seen) => {
    let isValid = false;
    for (const branch of branches) {
      if (!attempt(branch, value, seen)) continue;
      if (!seen) return true;
      isValid = true;
    }
    return isValid || noneMatched(branches, "anyOf", value, trace);
  };
}

function oneOf(branches: readonly Compiled[]): Validate {
  return (value, trace, seen) => {
    let isValid = false;
    for (const branch of branches) {
      if (!attempt(branch, value, seen)) continue;
      if (isValid) return failed(trace, "oneOf", "matches more than one of the alternatives");
      isValid = true;
    }
    return isValid || noneMatched(branches, "oneOf", value, trace);
  };
}

function not(inner: Compiled): Validate {
  return (value, trace) => !inner.validate(value) || failed(trace, "not", "matches a schema that it must not");
}

function conditional(condition: Compiled, then: Compiled | undefined, otherwise: Compiled | undefined): Validate {
  return (value, trace, seen) =>
    (attempt(condition, value, seen) ? then : otherwise)?.validate(value, trace, seen) ?? true;
}

export function delegate(inner: Compiled): Validate {
  return (value, trace, seen) => inner.validate(value, trace, seen);
}

export function logicChecks({ keywords, beside }: Site): (Validate | undefined)[] {
  const one = (keyword: string) => (keywords[keyword] === undefined ? undefined : beside(keyword));
  const several = (keyword: string) =>
    (keywords[keyword] as Json[] | undefined)?.map((_, index) => beside(keyword, index));
  const [any, exactlyOne, negated, condition] = [several("anyOf"), several("oneOf"), one("not"), one("if")];
  return [
    ...(several("allOf") ?? []).map(delegate),
    any && anyOf(any),
    exactlyOne && oneOf(exactlyOne),
    negated && not(negated),
    condition && conditional(condition, one("then"), one("else")),
  ];
}
