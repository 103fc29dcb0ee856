import { canonical, comparableJson, isRecord, type Json, jsonType } from "../../core/basics/json.js";
import { optional, present, reject, shape, someOf } from "../../core/basics/validate.js";
import type { Finding } from "../../core/verdict.js";
import { walking } from "../../formats/nesting.js";
import { idOf, verdictFrom } from "../findings.js";
import { childrenOf, isAt, type Path, path, type Step, stepInto } from "../json-path.js";
import { unlessRounded } from "../long-integers.js";
import { addDataForm } from "./data-form.js";
import type { Assertion } from "./output.js";

export interface Comparison {
  ignore?: readonly Path[] | undefined;
  /** Keys that only the actual value has do not count. */
  subset?: boolean;
}

/** A fingerprint holds what JSON cannot as `{ $BigInt: "1" }` and the like. */
function sortOf(value: Json): string {
  const [key, other] = isRecord(value) ? Object.keys(value) : [];
  return (
    (other === undefined && /^\$(BigInt|Number|RegExp|Map|Set)$/.exec(key ?? "")?.[1]?.toLowerCase()) || jsonType(value)
  );
}

/** Each place at which two values differ, and how, without quoting either. */
export function* differences(
  actual: Json | undefined,
  expected: Json | undefined,
  options: Comparison = {},
  position: Step[] = [],
): Generator<Finding, void> {
  if (actual === expected || options.ignore?.some((ignored) => isAt(ignored, position))) return;
  function finding(way: string, how: string): Finding {
    const place = position.reduce(stepInto, "");
    return { id: idOf(way, place), message: `${place || "the value"} ${how}` };
  }
  if (actual === undefined) return yield finding("missing", "is missing");
  if (expected === undefined) {
    if (!options.subset || typeof position.at(-1) !== "string") yield finding("extra", "is not expected");
    return;
  }
  const [is, should] = [sortOf(actual), sortOf(expected)];
  if (is !== should) {
    const isSpelledOut = expected === canonical(actual) ? " (the same value, as text)" : "";
    return yield finding(`is-${is}`, `has type ${is}, expected ${should}${isSpelledOut}`);
  }
  if (typeof actual !== "object" || typeof expected !== "object")
    return yield finding("differs", `is not the expected ${should}`);
  const [found, wanted] = [new Map(childrenOf(actual)), new Map(childrenOf(expected))];
  for (const key of new Set([...wanted.keys(), ...found.keys()]))
    yield* differences(found.get(key), wanted.get(key), options, [...position, key]);
}

const equalsOptions = shape({ ignore: optional(someOf(path)) });

/**
 * The output is deeply equal to a value. Text is read as JSON when the expected value is no string.
 *
 * @example equals({ status: "paid" }, { ignore: ["createdAt"] })
 */
export function equals(value: unknown, options: { ignore?: readonly string[] } = {}): Assertion {
  const expected = comparableJson(present(value, "equals: value"));
  const { ignore } = equalsOptions(options, "equals: options");
  if (ignore?.some(({ steps }) => steps.length === 0)) reject("equals: options.ignore", "leaves nothing to compare.");
  return {
    id: "equals",
    kind: "exact",
    params: { value: expected, ...options },
    check: unlessRounded(expected, (given) => {
      const output = typeof expected === "string" && given.value !== expected ? given.answer() : given;
      const isJsonText = typeof output.value === "string" && typeof expected !== "string";
      const actual = isJsonText ? output.json() : { value: output.data() };
      if (!actual) return verdictFrom([{ id: "not-json", message: "the output is not JSON" }]);
      return verdictFrom(walking(actual.value, () => [...differences(actual.value, expected, { ignore })]));
    }),
  };
}

addDataForm(equals, {
  description: "The output deeply equals a value.",
  args: { value: present },
  options: equalsOptions,
});
