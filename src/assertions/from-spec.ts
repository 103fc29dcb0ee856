// Assertions as data: `{ "type": "has-fields", "paths": ["total"] }`.
import { within } from "../core/basics/errors.js";
import { isRecord } from "../core/basics/json.js";
import { anything, oneOf, optional, present, shape, someOf, type Validator } from "../core/basics/validate.js";
import { jsonSchema } from "./json-schema/assertion.js";
import { judge } from "./judge/judge.js";
import { isFaithful, isRelevant, matchesReference } from "./judge/rubrics.js";
import { withoutLastBreaks } from "./last-break.js";
import { maxCost, maxLatency, maxTokens } from "./output/budget.js";
import { allOf, anyOf, assertion, isAssertion, not } from "./output/combine.js";
import { equals } from "./output/equals.js";
import { fieldConstraint, fieldType, hasFields } from "./output/fields.js";
import { containsJson, isJson } from "./output/json.js";
import { textLength, wordCount } from "./output/length.js";
import type { Assertion } from "./output/output.js";
import { noPii, noSecrets } from "./output/privacy.js";
import { isRefusal } from "./output/refusal.js";
import { bleu, editSimilarity, rouge, tokenOverlap } from "./output/similarity.js";
import { contains, endsWith, forbid, matches, sectionContains, startsWith } from "./output/text.js";
import { toolCalls } from "./output/tool-calls.js";
import { weighted } from "./output/weighted.js";

/** An assertion in a data file. `type` is the function's name in kebab case; the other keys are its arguments. */
export interface AssertionSpec {
  type: string;
  [key: string]: unknown;
}

interface SpecType {
  /** Checks its own arguments. */
  make: (...values: never[]) => Assertion;
  /** The keys that become arguments, in order. */
  args: readonly string[];
  /** The keys that are gathered into a last argument. */
  options: readonly string[];
}

const entry = (make: SpecType["make"], args: string[] = [], options: string[] = []): SpecType => ({
  make,
  args,
  options,
});

const weightedParts = someOf(shape({ assertion: (value, where) => assertionOrSpec(value, where), weight: anything }));

const SEARCH = ["ignoreCase", "wholeWord", "any"];
const LIMITS = ["threshold", "tolerance"];
const JUDGED = [...LIMITS, "name"];
const CONSTRAINTS = ["min", "max", "minLength", "maxLength", "enum", "pattern", "allowEmpty"];

export const SPEC_TYPES: Readonly<Record<string, SpecType>> = {
  equals: entry(equals, ["value"], ["ignore"]),
  contains: entry(contains, ["text"], SEARCH),
  matches: entry(
    (pattern: string, flags: { flags?: string }) => matches({ pattern, ...flags }),
    ["pattern"],
    ["flags"],
  ),
  forbid: entry(forbid, ["patterns"]),
  "starts-with": entry(startsWith, ["text"], ["ignoreCase", "trim"]),
  "ends-with": entry(endsWith, ["text"], ["ignoreCase", "trim"]),
  "section-contains": entry(sectionContains, ["heading", "text"], SEARCH),
  "text-length": entry(textLength, [], ["min", "max"]),
  "word-count": entry(wordCount, [], ["min", "max"]),
  "is-json": entry(isJson, [], ["fences"]),
  "has-fields": entry(hasFields, ["paths"], ["allowEmpty"]),
  "field-type": entry(fieldType, ["path", "expected"], ["allowEmpty"]),
  "field-constraint": entry(fieldConstraint, ["path"], CONSTRAINTS),
  "json-schema": entry(jsonSchema, ["schema"], ["draft", "schemas", "formats"]),
  "contains-json": entry(containsJson, [], ["schema"]),
  "tool-calls": entry(toolCalls, [], ["allow", "forbid", "require", "order", "count", "schemas"]),
  "is-refusal": entry(isRefusal, [], ["threshold"]),
  "edit-similarity": entry(editSimilarity, ["reference"], LIMITS),
  rouge: entry(rouge, ["reference"], [...LIMITS, "variant"]),
  bleu: entry(bleu, ["reference"], LIMITS),
  "token-overlap": entry(tokenOverlap, ["reference"], LIMITS),
  "max-tokens": entry(maxTokens, ["max"], ["of"]),
  "max-cost": entry(maxCost, ["max"]),
  "max-latency": entry(maxLatency, ["max"]),
  "no-pii": entry(noPii),
  "no-secrets": entry(noSecrets),
  judge: entry(judge, ["rubric"], JUDGED),
  "matches-reference": entry(matchesReference, ["reference"], [...JUDGED, "question"]),
  "is-faithful": entry(isFaithful, ["context"], JUDGED),
  "is-relevant": entry(isRelevant, [], [...JUDGED, "question"]),
  not: entry((inner: unknown) => not(assertionOrSpec(inner, "assertion")), ["assertion"]),
  "any-of": entry((parts: unknown) => anyOf(someOf(assertionOrSpec)(parts, "assertions")), ["assertions"]),
  "all-of": entry((parts: unknown) => allOf(someOf(assertionOrSpec)(parts, "assertions")), ["assertions"]),
  weighted: entry(
    (parts: unknown, limits: never) => weighted(weightedParts(parts, "parts") as never, limits),
    ["parts"],
    LIMITS,
  ),
};

/** The keys whose texts are looked for in an output. */
const SOUGHT = ["text", "pattern", "patterns", "allow", "forbid", "require", "order"];

export const typeName = oneOf(Object.keys(SPEC_TYPES));

export const assertionOrSpec: Validator<Assertion> = (value, where) => {
  if (isAssertion(value) || !isRecord(value)) return assertion(value, where);
  const { make, args, options } = SPEC_TYPES[typeName(value.type, `${where}.type`)] as SpecType;
  const rules = [
    ["type", anything],
    ...args.map((key) => [key, present]),
    ...options.map((key) => [key, optional(anything)]),
  ];
  const spec = shape(Object.fromEntries(rules) as Record<string, Validator<unknown>>)(value, where);
  function made(given: Record<string, unknown>): Assertion {
    const gathered = Object.fromEntries(options.filter((key) => key in given).map((key) => [key, given[key]]));
    return within(where, () => make(...([...args.map((key) => given[key]), gathered] as never[])));
  }
  const asWritten = made(spec);
  const sought = Object.fromEntries(Object.entries(spec).filter(([key]) => SOUGHT.includes(key)));
  const trimmed = spec.trim === false ? sought : (withoutLastBreaks(sought) as object);
  return trimmed === sought
    ? asWritten
    : { ...made({ ...spec, ...trimmed }), id: asWritten.id, params: asWritten.params };
};
