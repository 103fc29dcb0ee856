// Turns an output suite into a plan. This file imports nothing from Node.
import { isAssertion } from "../assertions/combine.js";
import { type AssertionSpec, assertionOrSpec } from "../assertions/from-spec.js";
import type { Assertion, Output } from "../assertions/output.js";
import { fill, placeholdersIn } from "../assertions/templates.js";
import { checksOf } from "../core/assertion.js";
import type { Hashes } from "../core/call.js";
import { within } from "../core/errors.js";
import { hashValue } from "../core/hash.js";
import type { Plan, PlannedCase } from "../core/plan.js";
import type { Ports } from "../core/ports.js";
import { type Checked, reject } from "../core/rules.js";
import { dependencyInputs, planOf, redactorOf, safeId } from "./common.js";
import { playedOutput, storedOutput } from "./output-case.js";
import { type outputCase, outputSuite } from "./output-spec.js";

type CheckedCase = Checked<typeof outputCase>;

const EQUALS_EXPECTED: AssertionSpec = { type: "equals", value: "{{expected}}" };

/** The id names the placeholders and not their values, so an edited value shows as a change and stays out of the store. */
function filledIn(template: AssertionSpec, { input, metadata, expected }: CheckedCase): Assertion {
  const id = `${template.type}(${template.name ?? placeholdersIn(template).join(",")})`;
  return { ...assertionOrSpec(fill(template, { input, metadata, expected }), id), id };
}

function assertionsOf(shared: readonly (Assertion | AssertionSpec)[], each: CheckedCase): Assertion[] {
  const given = [...shared, ...(each.assertions ?? [])];
  const usesExpected = (item: Assertion | AssertionSpec): boolean =>
    !isAssertion(item) && placeholdersIn(item).some((name) => name.startsWith("expected"));
  // An expectation that nothing compared would look like a check and be none.
  if (each.expected !== undefined && !given.some(usesExpected)) given.push(EQUALS_EXPECTED);
  if (given.length === 0)
    reject("", "it has no assertions, so it would check nothing. Add one to the case or the suite.");
  return given.map((item) => (isAssertion(item) ? item : filledIn(item, each)));
}

const usesJudge = (assertion: Assertion): boolean =>
  checksOf({ path: "", assertion }).some((check) => check.assertion.needsJudge);

/** `appInputs` are those of a `run` that was written as data. */
export function planOutputSuite(given: unknown, ports: Ports, appInputs: Hashes = {}): Plan {
  const suite = outputSuite(given, "");
  const { run, parse, dependsOn, timeout = 120, recordLatency = false } = suite;
  const redactor = redactorOf(suite, ports);
  const sharedInputs = { ...appInputs, ...dependencyInputs(dependsOn, ports) };

  function planCase(each: CheckedCase): PlannedCase<Output> {
    const { id, input, metadata, output, usage } = each;
    const assertions = assertionsOf(suite.assertions ?? [], each);
    if (!suite.judge && assertions.some(usesJudge)) {
      reject("", 'it asks a judge, but the suite has none. Add judge: { provider: "openai", model: "MODEL" }.');
    }
    const tags = [...new Set([...(suite.tags ?? []), ...(each.tags ?? [])])];
    const planned = { id: safeId(id, redactor, ports), tags, assertions };
    const source = { id, input, metadata, parse, usage };
    if (output !== undefined) return { ...planned, gather: (scope) => storedOutput(output, source, scope) };
    if (!run) reject("", "it has no output, and the suite has no run. Give one or the other.");
    if (usage) reject("", "usage goes with a stored output. In run(), call report(usage).");
    const inputs = {
      input: within("input", () => hashValue(ports, input)),
      ...(metadata !== undefined && { metadata: within("metadata", () => hashValue(ports, metadata)) }),
      ...sharedInputs,
    };
    const app = { ...source, run, inputs, recordLatency, unpinned: dependsOn === undefined };
    return { ...planned, gather: (scope, placed) => playedOutput(app, scope, placed) };
  }

  const cases = suite.cases.map((each) => within(`case "${each.id}"`, () => planCase(each))) as PlannedCase[];
  const isUnpinned = dependsOn === undefined && suite.cases.some(({ output }) => output === undefined);
  const notes = isUnpinned
    ? ["no dependsOn, so nothing shows that the app is unchanged since its outputs were recorded"]
    : [];
  return planOf(suite, ports, { sort: "output", cases, notes, redactor, timeout });
}
