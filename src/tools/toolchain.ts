// A toolchain is what a test suite asks of a programming language: how its pairs are found, traced, run and mutated.
import type { Rename } from "../analysis/fingerprint.js";
import type { Hashes, Likeness, Tracer } from "../core/call.js";
import type { Files, Ports } from "../core/ports.js";
import type { ReportedFile } from "../formats/tool-reports/stryker-report.js";
import type { CodeHashes } from "./code-hashes.js";
import type { FunctionTools } from "./function-tools.js";
import type { Job, RunnerChoice, TestOptions, TestRun } from "./job.js";
import type { MutationKeys } from "./mutation-keys.js";
import type { Survey, SurveyFilter } from "./survey.js";

/** A suite's `dotnet`. */
export interface DotnetKeys {
  project?: string | undefined;
  testProject?: string | undefined;
  framework?: string | undefined;
}

/** The keys of a suite that its tools read. */
export interface ToolKeys {
  python?: string | undefined;
  dotnet?: DotnetKeys | undefined;
  mutation?: MutationKeys | false;
  coverage?: object | false;
  pairs?: "auto" | object;
  dependsOn?: readonly string[] | undefined;
}

export interface Project {
  root: string;
  files: Files;
  suite: ToolKeys;
}

export interface PairJob extends Omit<Job, "env"> {
  runner: RunnerChoice;
}

export interface PairTracer extends Tracer {
  /** Every file behind the traced inputs. Absolute. */
  files(): string[];
}

export interface Tracing {
  ports: Ports;
  hashes: CodeHashes;
  /** The call's inputs that name no file of the pair. */
  settings: Hashes;
  /** The call is the one that says whether the tests run and pass. */
  isTestRun: boolean;
  /** For the tool's own configuration files, from the root. */
  configGlobs: readonly string[];
}

export interface Mutated {
  /** Absent where there is nothing to mutate. */
  file: ReportedFile | undefined;
  provenance: string;
}

export interface Mutator {
  /** For the tool's own configuration files, from the root. */
  configGlobs: readonly string[];
  /** Says why a fresh recording that this tool and version made should be made again. */
  outdated?(provenance: string): string | undefined;
  /** It is absent for a language that is mutated `byFunction`. The rest then serves to check older recordings. */
  mutate?(): Promise<Mutated>;
}

/** A language at work on one suite. Paths are absolute, but for those of `survey`. Only `record` may need a tool. */
export interface Toolchain {
  /** The folder of the package that owns a file. */
  homeOf(file: string): string;
  survey(filter: SurveyFilter, runner: RunnerChoice | undefined): Survey;
  /** The folder in which a test file's runner starts, where that may lie above the file's own package. */
  homeOfTest?(test: string): string;
  /** It is absent for a language whose tests are paired with sources by name. */
  byFunction?: FunctionTools | undefined;
  detectRunner(home: string, tests: readonly string[]): RunnerChoice | undefined;
  /** Gives the project's own files that an import leads to, for a language whose static criteria ask for that. */
  resolve?(specifier: string, from: string): string[];
  /** Gives stand-ins for the paths in a file's imports, for a language whose recordings outlive a move. */
  importRenamer?(file: string): Rename;
  /** For `init`'s estimate of a first `record`, on two cores. */
  secondsFor(pair: Pick<PairJob, "source" | "tests" | "runner">): number;
  /** Without a `likeness`, every edit to an input makes the recordings stale. */
  trace(job: PairJob, tracing: Tracing): { tracer: PairTracer; likeness?: Likeness };
  /** Here and below, `needed` gives every file that is an input. */
  runTests(job: PairJob, options: TestOptions & { needed(): string[] }): Promise<TestRun>;
  mutator(job: PairJob, needed: () => string[]): Mutator;
}
