// Suites that check what an app answers. This file imports nothing from Node.
import { type AssertionSpec, assertionOrSpec } from "../assertions/from-spec.js";
import type { Assertion, Output } from "../assertions/output.js";
import { checksOf } from "../core/assertion.js";
import { within } from "../core/errors.js";
import { hashValue } from "../core/hash.js";
import type { Plan, PlannedCase } from "../core/plan.js";
import type { Ports } from "../core/ports.js";
import {
  anyText,
  anything,
  callable,
  listOf,
  optional,
  type Rule,
  reject,
  seconds,
  shape,
  someOf,
  text,
} from "../core/rules.js";
import { COMMON_RULES, dependencyInputs, planOf, redactorOf, type SuiteBase, safeId } from "./common.js";
import { type AppCall, playedOutput, type RunContext, storedOutput } from "./output-case.js";

export interface Case<Input = unknown> {
  /** Unique in the suite. */
  id: string;
  description?: string;
  /** What `run` gets. Only its hash is stored. */
  input?: Input;
  /** A stored output. The case then needs no `run` and no recording. */
  output?: unknown;
  /** Whatever else decides the output, such as a model's name. A change makes the recording stale. */
  metadata?: unknown;
  tags?: readonly string[];
  assertions?: readonly (Assertion | AssertionSpec)[];
}

export interface Suite<Input = unknown, Raw = unknown> extends SuiteBase {
  /** Calls the app. Only `record` and `run --live` use it, so import the app inside it. */
  run?(input: Input, context: RunContext): Raw | PromiseLike<Raw>;
  /** Runs on every replay, so an edit to the parser is gated with no key. */
  parse?(raw: Raw): unknown;
  /** Seconds for each call of `run`, `parse` or a custom assertion. Default 120. */
  timeout?: number;
  /** For every case. */
  assertions?: readonly (Assertion | AssertionSpec)[];
  cases: readonly Case<Input>[];
}

/** A suite as plain data. */
export interface SuiteSpec extends SuiteBase {
  timeout?: number;
  assertions?: readonly AssertionSpec[];
  cases: readonly (Omit<Case, "assertions"> & { assertions?: readonly AssertionSpec[] })[];
}

const caseId: Rule<string> = (value, where) => (Number.isSafeInteger(value) ? String(value) : text(value, where));
const assertions = optional(listOf(assertionOrSpec));

const outputSuite = shape({
  ...COMMON_RULES,
  run: optional(callable<AppCall["run"]>()),
  parse: optional(callable<(raw: unknown) => unknown>()),
  timeout: optional(seconds),
  assertions,
  cases: someOf(
    shape({
      id: caseId,
      description: optional(anyText),
      input: anything,
      output: anything,
      metadata: anything,
      tags: optional(listOf(text)),
      assertions,
    }),
  ),
});

/**
 * Gives a suite its types.
 *
 * @example export default defineSuite({ name: "bot", run: answer, cases: [{ id: "hi", input: "Hi", assertions: [noPii()] }] })
 */
export function defineSuite<Input, Raw>(suite: Suite<Input, Raw>): Suite<Input, Raw> {
  return suite;
}

/**
 * Checks a suite that is written as data, and turns its assertions into real ones.
 *
 * @example suiteFromSpec({ name: "demo", cases: [{ id: "a", output: "{}", assertions: [{ type: "is-json" }] }] })
 */
export function suiteFromSpec(spec: SuiteSpec): Suite {
  return outputSuite(spec, "") as Suite;
}

const usesJudge = (assertion: Assertion): boolean =>
  checksOf({ path: "", assertion }).some((check) => check.assertion.needsJudge);

export function planOutputSuite(given: unknown, ports: Ports): Plan {
  const suite = outputSuite(given, "");
  const { run, parse, dependsOn, timeout = 120 } = suite;
  const redactor = redactorOf(suite, ports);
  const dependencies = dependencyInputs(dependsOn, ports);

  function planCase(each: (typeof suite.cases)[number]): PlannedCase<Output> {
    const { id, input, metadata, output } = each;
    const all = [...(suite.assertions ?? []), ...(each.assertions ?? [])];
    if (all.length === 0)
      reject("", "it has no assertions, so it would check nothing. Add one to the case or the suite.");
    if (!suite.judge && all.some(usesJudge))
      reject("", 'it asks a judge, but the suite has none. Add judge: { provider: "openai", model: "MODEL" }.');
    const planned = {
      id: safeId(id, redactor, ports),
      tags: [...new Set([...(suite.tags ?? []), ...(each.tags ?? [])])],
      assertions: all,
    };
    const source = { id, input, metadata, parse };
    if (output !== undefined) return { ...planned, gather: (scope) => storedOutput(output, source, scope) };
    if (!run) reject("", "it has no output, and the suite has no run. Give one or the other.");
    const inputs = {
      input: within("input", () => hashValue(ports, input)),
      ...(metadata !== undefined && { metadata: within("metadata", () => hashValue(ports, metadata)) }),
      ...dependencies,
    };
    const app = { ...source, run, inputs, unpinned: dependsOn === undefined };
    return { ...planned, gather: (scope, placed) => playedOutput(app, scope, placed) };
  }

  const cases = suite.cases.map((each) => within(`case "${each.id}"`, () => planCase(each))) as PlannedCase[];
  const isUnpinned = dependsOn === undefined && suite.cases.some(({ output }) => output === undefined);
  const notes = isUnpinned
    ? ["no dependsOn, so nothing shows that the app is unchanged since its outputs were recorded"]
    : [];
  return planOf(suite, ports, { cases, notes, redactor, timeout });
}
