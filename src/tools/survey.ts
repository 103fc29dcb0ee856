// A survey sorts a project's files in one language into sources, tests and the rest. It runs nothing, since `run` makes
// it too. All paths start at the project's root.

import type { RunnerChoice } from "./job.js";

/** The sorts of file that `"pairs": "auto"` does not gate unless `include` asks for them. */
export type LeftOutAs =
  | "example"
  | "documentation"
  | "story"
  | "benchmark"
  | "script"
  | "configuration"
  | "test helper"
  | "browser test"
  | "generated"
  | "types only"
  | "another language"
  /** A source that the suite's `include` does not match or its `exclude` does. */
  | "excluded by the suite"
  /** A test that the suite's `exclude` matches. */
  | "excluded test"
  /** A file of tests that runs only because another test file imports it. */
  | "part of a test"
  /** A file that looks like a test, and that the project's runner would not run. */
  | "test not run";

export interface Survey {
  /** The production sources that the suite gates, sorted. */
  sources: string[];
  /** The test files that the project's runner would run and the suite does not exclude, sorted. */
  tests: SurveyedTest[];
  leftOut: { path: string; as: LeftOutAs }[];
}

export interface SurveyedTest {
  path: string;
  /** The runner whose patterns select it, where the survey has found that out. */
  runner?: RunnerChoice | undefined;
  /** The source that has the test's name and that the test leads to. It may be one that the suite leaves out. */
  namedFor?: string | undefined;
  /** The source that the test imports, if it imports only one. A judge reads them together for want of a named test. */
  onlyImport?: string | undefined;
}

export interface SurveyFilter {
  /** The suite's `include`, for sources. It is absent if the suite has none. */
  isIncluded?: ((path: string) => boolean) | undefined;
  /** Each glob of `include` by itself. One that names a left-out file or folder outright takes it in. */
  includeGlobs?: readonly ((path: string) => boolean)[] | undefined;
  /** The suite's `exclude`, for sources and tests. */
  isExcluded(path: string): boolean;
}
