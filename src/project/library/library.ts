// Binds the public functions to a platform, which is Node or a browser. This file imports nothing from Node.
import type { AssertionSpec } from "../../assertions/from-spec.js";
import type { Assertion } from "../../assertions/output/output.js";
import type { Limits } from "../../core/cost/limits.js";
import type { RunReport } from "../../core/report.js";
import type { Result } from "../../core/result.js";
import type { RunContext } from "../../suites/output/run-app.js";
import type { Suite } from "../../suites/output/spec.js";
import { type AssertOptions, checkOutputOn, requirePasses } from "./assert-output.js";
import { type Platform, type ProgramPlayers, type RunSuiteOptions, runSuiteOn } from "./run-suite.js";

export interface ReplayedOptions
  extends Limits,
    Pick<Suite, "assertions" | "judge" | "services" | "env" | "redact" | "prices" | "timeout"> {
  /**
   * Recording calls the function again, to see that it replays. `false` spares that, for a function that changes state
   * outside itself, such as a conversation or a spy. Default `true`.
   */
  rehearse?: boolean;
}

/** What `replayed` gives for a call's result. For a stream that is its text, or the result that its events add up to. */
// biome-ignore lint/suspicious/noExplicitAny: the type of a stream does not say what its events add up to
export type Replayed<T> = T extends AsyncIterable<unknown> ? any : T;

export interface Library {
  replayed<T>(
    name: string,
    call: (context: RunContext) => T | PromiseLike<T>,
    options?: ReplayedOptions,
  ): Promise<Replayed<T>>;
  assertOutput(
    output: unknown,
    assertions: readonly (Assertion | AssertionSpec)[],
    options?: AssertOptions,
  ): Promise<Result[]>;
  runSuite<Input, Raw>(suite: Suite<Input, Raw>, options?: RunSuiteOptions): Promise<{ report: RunReport }>;
}

/** `apps` has what needs the platform's hooks on the app's requests. */
export function libraryOn(
  platform: Platform,
  apps: Pick<Library, "replayed"> & { playerFor?: ProgramPlayers },
): Library {
  const recorded = new Map<string, string>();
  return {
    replayed: apps.replayed,
    assertOutput: (output, assertions, options = {}) =>
      checkOutputOn(platform, recorded, output, assertions, options).then(requirePasses),
    runSuite: (suite, options = {}) => runSuiteOn(platform, suite, options, apps.playerFor),
  };
}
