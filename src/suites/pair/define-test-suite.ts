// The public type of a test suite. This file imports nothing from Node.

import type { ALL_RUNNERS } from "../../tools/runner-names.js";
import type { SuiteBase } from "../common.js";

/** The limits are percentages, except for `judge`, which is from 0 to 5. */
export interface TestLimits {
  mutation?: number;
  lines?: number;
  branches?: number;
  judge?: number;
  combined?: number;
}

export interface MutationOptions {
  /** The version of Stryker that records, such as `"9.6.1"`, or `"9"` or `"10"`. */
  stryker?: string;
  /** Stryker's configuration file, or `false` for none. By default, the project's own. */
  config?: string | false;
  excludedMutations?: readonly string[];
  /** For Python: `false` leaves decorated functions unmutated. Default `true`. */
  decorated?: boolean;
  /** How many mutants are tried at a time. */
  concurrency?: number;
  /** The time limit in seconds for one run of the mutation tool. */
  timeout?: number;
  /** A mutation-testing report to import, in place of running Stryker. With a `command`, the one that it writes. */
  report?: string;
  /**
   * A command that writes the report. It may hold `{source}`, `{tests}`, `{report}` (a new file) and `{output}` (a new
   * folder).
   */
  command?: string;
}

export interface TestSuite extends SuiteBase {
  /** `"auto"` gates every source by the tests that execute it. Or list each source with the test files that count for it. */
  pairs: Readonly<Record<string, string | readonly string[]>> | "auto";
  /** With `"pairs": "auto"`, only the sources that match these globs are taken. */
  include?: string | readonly string[];
  /** With `"pairs": "auto"`, the sources and tests that match these globs are left out. */
  exclude?: string | readonly string[];
  /**
   * The test runner. By default it is found from the tests' imports and `package.json`. In a command, `{tests}` stands
   * for a pair's tests.
   */
  runner?: (typeof ALL_RUNNERS)[number] | { command: string };
  /** The Python that records: a program, or a virtual environment's folder. By default, the project's own. */
  python?: string;
  /** Flags for Node. By default, the loader flags of the package's test script. */
  nodeArgs?: readonly string[];
  /** The C# projects. By default they are the `.csproj` nearest above each file, with its newest target framework. */
  dotnet?: { project?: string; testProject?: string; framework?: string };
  /** Functions that the static criteria count as assertions, such as `"checkCart"` or `"t.plan*"`. */
  assertionFunctions?: readonly string[];
  /** Ids or kinds of static criteria, as globs, whose every finding blocks. By default, doubtful findings are advice. */
  blockOn?: readonly string[];
  mutation?: boolean | MutationOptions;
  /** `report` is an Istanbul JSON, LCOV or Cobertura file to import, or for `command` to write. `timeout` is in seconds, for one run of tests. */
  coverage?: boolean | { report?: string; command?: string; timeout?: number };
  /** The lowest scores that pass. Default: mutation 60, lines 80, branches 70, judge 3. */
  thresholds?: TestLimits;
  /** The share of a source's lines or branches that may be lost, and how far other scores may drop. Default: none, and 1 for the judge. */
  tolerance?: TestLimits;
  /** How much each part counts in `combined-score`. */
  weights?: { judge?: number; mutation?: number; coverage?: number };
}

/**
 * Gives a test suite its types.
 *
 * @example export default defineTestSuite({ name: "unit", pairs: { "src/cart.ts": "test/cart.test.ts" } })
 */
export function defineTestSuite(suite: TestSuite): TestSuite {
  return suite;
}
