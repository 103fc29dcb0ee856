// What a language provides so that its tests can be gated by the functions that they execute. suites/pair/reach/ tells
// how the results are stored and reused. All paths are absolute, but for those in the names of inputs.
import type { Position } from "../analysis/positions.js";
import type { TestFacts, TestFailure } from "../assertions/pair/pair.js";
import type { LineCoverage } from "../formats/tool-reports/coverage.js";
import type { ReportedMutant } from "../formats/tool-reports/stryker-report.js";
import type { Job, Limits, RunnerChoice } from "./job.js";

/** Test files that one start of one runner can run, with the folder in which it starts. */
export interface TestsJob extends Omit<Job, "source" | "env"> {
  runner: RunnerChoice;
}

/** A stretch of a source file as it is written, before any compiler. `end` is exclusive. */
export interface Range {
  start: Position;
  end: Position;
}

/** These inputs stand for a file's types. In whichever group they are, they count as `installed` ones do. */
export const TYPES_OF_FILE = /^(?:typed|verbatim|stripped):/;

/** What one run of one test file showed. */
export interface Reach {
  /** A crash, a hang and a file that does not load are failures of the file, and never throw. */
  facts: Omit<TestFacts, "coverage" | "witnessed">;
  /** The runner's own configuration leaves the file out, so nothing ran. */
  isLeftOut?: true;
  /** The folders outside the runner's own, from the root, whose sources it loaded themselves and not through a build. */
  siblings?: string[];
  provenance: string;
  /**
   * Each of the project's code files that was loaded, in any process, with the ranges of it that did not run. A file
   * with no ranges is hashed whole, and all of it counts as executed. The test file and its helpers are such files, and
   * so is a source that the coverage tool did not report on.
   */
  loaded: Map<string, Range[] | undefined>;
  /**
   * The names of the run's other inputs, which `rehash` understands. Two schemes are common to all languages:
   * `file:PATH` is a file's exact content, and `code:PATH` is its code without layout and types.
   */
  inputs: {
    /** Those of this test file, such as its snapshots and the data that it read. */
    own: string[];
    /** Those that the runner's other test files have too, such as its configuration. They are stored once. */
    shared: string[];
    /**
     * Packages, builds and new files that may come to be loaded. After a change the tests run again, and mutants only if
     * the tests' run came out otherwise.
     */
    installed: string[];
  };
}

/** What one run of several test files together showed, by the project's own coverage tool. */
export interface Covered {
  failures: TestFailure[];
  /** A source that no test loaded is absent. The coverage is given even if tests failed. */
  files: Map<string, LineCoverage>;
  provenance: string;
}

/** A function, or the top level of a file, with the test files to try on its mutants. */
export interface Region {
  /** A mutant belongs to the smallest region that holds it. That of the top level is the whole file. */
  range: Range;
  /** The closest come first. It is absent where the region is only there to keep its mutants out of a larger one. */
  tests?: string[];
  /** Replaces `tests` for the mutants whose results are partly known, by `mutantKey`. It is empty for a known one. */
  only?: Record<string, string[]>;
}

export interface MutationRequest {
  source: string;
  regions: Region[];
}

/** A mutant that has no test to try, or that none of them covers, has the status `NoCoverage`. */
export interface TriedMutant extends ReportedMutant {
  /** The test file that detected it, or crashed on it. The files after that one were not tried. */
  detectedBy?: string;
  /** For a survivor, the test files that executed it. The others of its tests do not cover it. */
  executedBy?: string[];
  /**
   * For each test file that ran with the mutant, the indexes in `watched` of what that run entered. It may leave out
   * what the file executes with no mutant. A file whose runs could not be watched has no entry.
   */
  entered?: Record<string, number[]>;
  /** The test files that shared one run, so that what one of them entered is listed for all. */
  together?: string[];
}

export interface Tried {
  /** All mutants of the regions that have `tests`, by source, or the error that kept one source from being mutated. */
  mutants: Map<string, TriedMutant[] | Error>;
  /** The tests that are flaky or depend on the order of tests, by test file. They have detected no mutant. */
  unsteady: Map<string, string[]>;
  provenance: string;
}

/** Names a mutant within its file, as the file is today. Lines and columns start at 1. */
export const mutantKey = (at: string, mutator: string, replacement: string): string =>
  `${at} ${mutator} ${replacement}`;

export interface FunctionTools {
  /** Gives today's hash of an input. It runs no tool, and works in a clone that has nothing installed. */
  rehash(name: string, runner: RunnerChoice): string;
  /** Lists the project's files that a test file's imports lead to, at any depth. It runs nothing. */
  mayLoad(test: string): string[];
  /** Runs the job's one test file. Several such runs may go on at once. */
  reach(job: TestsJob, limits: Limits): Promise<Reach>;
  /** `needed` are the project's files that the tests loaded or read, for a tool that works on a copy. */
  cover(job: TestsJob, sources: readonly string[], options: Limits & { needed: readonly string[] }): Promise<Covered>;
  /** The job's tests are all those that the requests name. */
  mutate(job: TestsJob, requests: readonly MutationRequest[], options: MutateOptions): Promise<Tried>;
  /** Globs from the root for the mutation tool's own configuration. */
  mutationConfig(home: string): string[];
  /** Says why mutants that this tool and version made should be made again. */
  outdated(provenance: string): string | undefined;
}

/** Code that a mutant may send a test into. It is a function, or else a whole file that is loaded only on demand. */
export interface WatchedCode {
  file: string;
  /** `range` is the whole function. See `OutlinedFunction` for the rest. */
  function?: { range: Range; body: Range; isExpression?: boolean | undefined };
}

export interface MutateOptions {
  needed: readonly string[];
  watched: readonly WatchedCode[];
  /** It is told how many of the mutants to try have been tried. */
  onProgress(done: number, total: number): void;
}
