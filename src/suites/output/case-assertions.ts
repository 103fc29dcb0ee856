// Builds the assertions of one case, from those that are ready and those that have placeholders. This file imports
// nothing from Node.
import { usesExpected, withExpected } from "../../assertions/expected.js";
import { type AssertionSpec, assertionOrSpec } from "../../assertions/from-spec.js";
import { isAssertion } from "../../assertions/output/combine.js";
import type { Assertion, CaseFacts } from "../../assertions/output/output.js";
import { fill, placeholdersIn } from "../../assertions/placeholders.js";
import { InputError, isInputError } from "../../core/basics/errors.js";
import { isRecord } from "../../core/basics/json.js";

/** An assertion as a suite gives it. Only one with placeholders is still data. */
export type Given = Assertion | AssertionSpec;

const EQUALS_EXPECTED: AssertionSpec = { type: "equals", value: "{{expected}}" };

/**
 * Gives the id of an assertion that has placeholders. The id names the placeholders and not their values. So an edited
 * value shows as a change to the same assertion, and the value stays out of the store.
 */
function templateId({ at, ...spec }: AssertionSpec): string {
  if (at !== undefined) return `at(${at},${templateId(spec)})`;
  const weighed = Array.isArray(spec.parts) ? spec.parts.map((part) => part?.assertion) : [];
  const parts = [spec.assertion, spec.assertions, weighed].flat().filter(isRecord) as AssertionSpec[];
  const inside =
    parts.length > 0 ? parts.map((part) => (isAssertion(part) ? part.id : templateId(part))) : placeholdersIn(spec);
  const named = spec.name ?? inside.join(",");
  return named ? `${spec.type}(${named})` : spec.type;
}

function buildFromTemplate(template: AssertionSpec, { input, metadata, expected }: CaseFacts): Assertion {
  const id = templateId(template);
  const spec = fill(template, { input, metadata, expected });
  try {
    return { ...assertionOrSpec(spec, id), id };
  } catch (error) {
    if (!isInputError(error) || !error.refusesText) throw error;
    throw new InputError(`${error.message} A table's cell is text, unless its column is listed under "json".`);
  }
}

export const expectedPlaceholders = (assertions: readonly Given[]): string[] =>
  placeholdersIn(assertions.filter((item) => !isAssertion(item))).filter((name) => name.startsWith("expected"));

export const namesExpected = (given: readonly Given[]): boolean =>
  expectedPlaceholders(given).length > 0 || given.filter(isAssertion).some(usesExpected);

/** `isExpectedUsed` says that an assertion which is not among these checks the case's `expected`. */
export function assertionsFor(given: readonly Given[], facts: CaseFacts, isExpectedUsed = false): Assertion[] {
  // If no assertion uses `expected`, the output must equal it. Otherwise it would look like a check and be none.
  const mustEqual = facts.expected !== undefined && !isExpectedUsed && !namesExpected(given);
  return [...given, ...(mustEqual ? [EQUALS_EXPECTED] : [])].map((item) =>
    withExpected(isAssertion(item) ? item : buildFromTemplate(item, facts), facts.expected),
  );
}
