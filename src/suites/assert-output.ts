// One output, checked inside a test runner. This file imports nothing from Node.
import { type AssertionSpec, assertionOrSpec } from "../assertions/from-spec.js";
import { judgeSettings } from "../assertions/judge.js";
import { type Assertion, type Output, outputOf } from "../assertions/output.js";
import type { Plan, PlannedCase } from "../core/plan.js";
import type { JudgeSettings } from "../core/ports.js";
import { createRedactor } from "../core/redact.js";
import type { Result } from "../core/result.js";
import { anything, optional, seconds, shape, someOf } from "../core/rules.js";
import { count } from "../core/text.js";
import { unevaluable } from "../core/verdict.js";
import { type Platform, reportOn } from "./run-suite.js";

export interface AssertOptions {
  /** For `judge(...)` assertions. */
  judge?: JudgeSettings;
  /** What the app was asked, for custom assertions. */
  input?: unknown;
  /** Seconds for each custom assertion. Default 120. */
  timeout?: number;
}

/** What `assertOutput` rejects with. */
export interface OutputAssertionError extends Error {
  results: Result[];
}

const assertOptions = shape({ judge: optional(judgeSettings), input: anything, timeout: optional(seconds) });

/** Holds only plain data, since test runners send errors between processes. */
function errorOf(results: Result[]): OutputAssertionError {
  const problems = results.filter(({ status }) => status !== "pass");
  const lines = problems.map(({ assertion, kind, status, cause, message, reason }) => {
    const verdict = `  ${status}${cause ? ` (${cause})` : ""}: ${assertion} [${kind}]`;
    return [verdict, message, reason].filter(Boolean).join("\n    ");
  });
  const message = [`${problems.length} of ${count(results.length, "assertion")} did not pass`, ...lines].join("\n");
  return Object.assign(new Error(message), { name: "AssertionError", results });
}

export async function assertOutputOn(
  platform: Platform,
  output: unknown,
  assertions: readonly (Assertion | AssertionSpec)[],
  options: AssertOptions,
): Promise<Result[]> {
  const { judge, input, timeout = 120 } = assertOptions(options, "assertOutput: options");
  const isAwaited = output !== undefined && typeof (output as PromiseLike<unknown> | null)?.then !== "function";
  const evidence = isAwaited
    ? outputOf(output, { input })
    : unevaluable("no-evidence", "the output is undefined, or a promise that was not awaited");
  const only: PlannedCase<Output> = {
    id: "output",
    tags: [],
    assertions: someOf(assertionOrSpec)(assertions, "assertOutput: assertions"),
    gather: async () => ({ evidence }),
  };
  const ports = platform(undefined);
  const redactor = createRedactor(ports.variables);
  const plan: Plan = {
    name: "assertOutput",
    cases: [only as PlannedCase],
    advisory: [],
    waive: [],
    notes: [],
    redactor,
    judge,
    timeout,
  };
  const { results, summary } = await reportOn(plan, ports, { mode: "live" });
  if (summary.pass < results.length) throw errorOf(results);
  return results;
}
