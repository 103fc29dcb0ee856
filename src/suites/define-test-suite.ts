// The public type of a test suite. This file imports nothing from Node.
import type { SuiteBase } from "./common.js";

/** Percentages, except `judge`, which is from 0 to 5. */
export interface TestLimits {
  mutation?: number;
  lines?: number;
  branches?: number;
  judge?: number;
  combined?: number;
}

export interface TestSuite extends SuiteBase {
  /** Each source file with its test files, by paths from the project's root. */
  pairs: Readonly<Record<string, string | readonly string[]>> | "auto";
  /** By default, found from the tests' imports and `package.json`. */
  runner?: "jest" | "mocha" | "node" | "vitest";
  /** Flags for Node. By default, the loader flags of the package's test script. */
  nodeArgs?: readonly string[];
  /** `timeout` is in seconds, for one pair. */
  mutation?: boolean | { excludedMutations?: readonly string[]; timeout?: number };
  coverage?: boolean | { timeout?: number };
  /** Default: mutation 60, lines 80, branches 70, judge 3. */
  thresholds?: TestLimits;
  /** A larger drop from the baseline blocks. Default: 2 points, and 1 for the judge. */
  tolerance?: TestLimits;
  /** For `combined-score`. */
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
