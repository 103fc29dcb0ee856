// Does the work of `assertOutput`, which checks one output inside a test runner. This file imports nothing from Node.
import { type AssertionSpec, assertionOrSpec } from "../../assertions/from-spec.js";
import { judgeSettings } from "../../assertions/judge/settings.js";
import { usageValidator } from "../../assertions/output/budget.js";
import { type Assertion, type Origin, type Output, outputOf } from "../../assertions/output/output.js";
import type { Scope } from "../../core/assertion.js";
import { withDeadline } from "../../core/basics/concurrency.js";
import { hashValue } from "../../core/basics/hash.js";
import { count } from "../../core/basics/text.js";
import { anything, optional, reject, seconds, shape, someOf, text } from "../../core/basics/validate.js";
import type { Limiter, Limits } from "../../core/cost/limits.js";
import { type Prices, pricesValidator } from "../../core/cost/prices.js";
import { verdictOfError } from "../../core/error-verdict.js";
import type { Plan, PlannedCase } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import { variable } from "../../core/redaction/credentials.js";
import { caseIds, createRedactor } from "../../core/redaction/redact.js";
import type { Result } from "../../core/result.js";
import { isUnevaluable, type Unevaluable, unevaluable } from "../../core/verdict.js";
import { holdsStream, readStreams } from "../../formats/responses/read-stream.js";
import { asData } from "../../formats/responses/transport.js";
import type { Usage } from "../../formats/responses/usage.js";
import type { JudgeSettings } from "../../judges/providers.js";
import { ASSERT_OUTPUT } from "../../suites/common.js";
import { LIMIT_RULES } from "../budget.js";
import { type Platform, reportOn } from "./run-suite.js";

export interface AssertOptions extends Limits {
  /** The judge that `judge(...)` assertions ask. */
  judge?: JudgeSettings;
  /** The prices of the judges, for the option `maxCost`. */
  prices?: Prices | undefined;
  /**
   * Replays the judges' verdicts from the store, under this name. They are recorded while the tests run with
   * `REPLAYGATE_RECORD=1`. Without a name, judges are asked every time.
   */
  record?: string;
  /** What the app's call used, for the budget assertions. */
  usage?: Usage;
  /** What the app was asked, for custom assertions and `isRelevant`. */
  input?: unknown;
  /** What a custom assertion gets as `expected`. */
  expected?: unknown;
  /** Seconds for a stream, and for each custom assertion. Default 120. */
  timeout?: number;
}

/** What `assertOutput` rejects with. */
export interface OutputAssertionError extends Error {
  results: Result[];
}

export const HOW_TO_RECORD = "Run the tests with REPLAYGATE_RECORD=1";

export const isRecordingTests = ({ variables }: Ports): boolean =>
  /^(?:1|true)$/i.test(variable(variables(), "REPLAYGATE_RECORD") ?? "");

const assertOptions = shape({
  judge: optional(judgeSettings),
  record: optional(text),
  usage: optional(usageValidator),
  input: anything,
  expected: anything,
  timeout: optional(seconds),
  prices: optional(pricesValidator),
  ...LIMIT_RULES,
});

/**
 * Throws unless every result is a pass. The error holds only plain data, since test runners send errors between
 * processes.
 */
export function requirePasses(results: Result[]): Result[] {
  const problems = results.filter(({ status }) => status !== "pass");
  if (problems.length === 0) return results;
  const lines = problems.map(({ assertion, kind, status, cause, message, reason }) => {
    const verdict = `  ${status}${cause ? ` (${cause})` : ""}: ${assertion} [${kind}]`;
    return [verdict, message, reason].filter(Boolean).join("\n    ");
  });
  const message = [`${problems.length} of ${count(results.length, "assertion")} did not pass`, ...lines].join("\n");
  // Without the operator `fail`, jest takes an AssertionError for a comparison, and prints "Expected value undefined".
  const members = { name: "AssertionError", operator: "fail", results };
  throw Object.assign(new Error(message), members) satisfies OutputAssertionError;
}

async function evidenceOf(
  output: unknown,
  origin: Origin,
  scope: Pick<Scope, "ports" | "redactor" | "timeout">,
): Promise<Output | Unevaluable> {
  if (output === undefined || typeof (output as PromiseLike<unknown> | null)?.then === "function")
    return unevaluable("no-evidence", "the output is undefined, or a promise that was not awaited");
  const abort = new AbortController();
  const { ports, timeout: seconds } = scope;
  const limit = { deadline: ports.deadline, seconds, what: "the stream", onLate: () => abort.abort() };
  try {
    return outputOf(
      holdsStream(output) ? await withDeadline(readStreams(output, abort.signal), limit) : output,
      origin,
    );
  } catch (error) {
    return verdictOfError(error, "the output", scope);
  }
}

/** Gives the result of each assertion on one output, whether it passed or not. */
export async function checkOutputOn(
  platform: Platform,
  /** The hash of what this process has recorded under each name. */
  recorded: Map<string, string>,
  output: unknown,
  assertions: readonly (Assertion | AssertionSpec)[],
  options: AssertOptions,
  shared?: Limiter,
): Promise<Result[]> {
  const {
    judge,
    record,
    usage,
    input,
    expected,
    timeout = 120,
    prices,
    ...limits
  } = assertOptions(options, "assertOutput: options");
  const ports = platform(undefined);
  const redactor = createRedactor(ports.variables);
  const evidence = await evidenceOf(output, { input, expected, usage }, { ports, redactor, timeout });
  const only: PlannedCase<Output> = {
    ...caseIds(record ?? "output", redactor, ports),
    tags: [],
    assertions: someOf(assertionOrSpec)(assertions, "assertOutput: assertions"),
    gather: async () => ({ evidence }),
  };
  const plan: Plan = {
    name: ASSERT_OUTPUT,
    sort: "output",
    howToRecord: HOW_TO_RECORD,
    cases: [only],
    advisory: [],
    waive: [],
    notes: [],
    redactor,
    judge,
    prices,
    timeout,
  };
  const mode = record === undefined ? "live" : isRecordingTests(ports) ? "record" : "replay";
  if (mode === "record" && !isUnevaluable(evidence)) {
    const hash = hashValue(ports, asData(evidence.value));
    if ((recorded.get(only.id) ?? hash) !== hash)
      reject("assertOutput: options.record", `"${only.id}" is also the name of another output. Give each its own.`);
    recorded.set(only.id, hash);
  }
  return (await reportOn([plan], ports, { mode, ...limits, shared })).results;
}
