// Binds the public functions to a platform, which is Node or a browser. This file imports nothing from Node.
import type { AssertionSpec } from "../../assertions/from-spec.js";
import type { Assertion } from "../../assertions/output/output.js";
import type { RunReport } from "../../core/report.js";
import type { Result } from "../../core/result.js";
import type { Suite } from "../../suites/output/spec.js";
import { type AssertOptions, checkOutputOn, requirePasses } from "./assert-output.js";
import { type Platform, type RunSuiteOptions, runSuiteOn } from "./run-suite.js";

export interface Library {
  assertOutput(
    output: unknown,
    assertions: readonly (Assertion | AssertionSpec)[],
    options?: AssertOptions,
  ): Promise<Result[]>;
  runSuite<Input, Raw>(suite: Suite<Input, Raw>, options?: RunSuiteOptions): Promise<{ report: RunReport }>;
}

export function libraryOn(platform: Platform): Library {
  const recorded = new Map<string, string>();
  return {
    assertOutput: (output, assertions, options = {}) =>
      checkOutputOn(platform, recorded, output, assertions, options).then(requirePasses),
    runSuite: (suite, options = {}) => runSuiteOn(platform, suite, options),
  };
}
