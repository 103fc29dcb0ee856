// The evidence that the criteria of a test suite read, and the criterion `tests-pass`.

import type { Check } from "../../core/assertion.js";
import { count, listSome } from "../../core/basics/text.js";
import type { Likeness, Performed } from "../../core/call.js";
import type { Redactor } from "../../core/redaction/redact.js";
import type { Decided, Finding, Unevaluable, Verdict } from "../../core/verdict.js";
import { isUnevaluable, unevaluable } from "../../core/verdict.js";
import type { FileCoverage, Tally } from "../../formats/tool-reports/coverage.js";
import type { Mutant, MutationFacts } from "../../formats/tool-reports/stryker-report.js";

export interface TestFailure {
  file: string;
  name: string;
}

/** What one run of a pair's tests showed. */
export interface TestFacts {
  passed: number;
  skipped: number;
  /** The runner gave only an exit code. */
  uncounted?: true;
  failures: TestFailure[];
  /** The test files that the runner's own configuration leaves out. */
  leftOut?: string[] | undefined;
  /** Absent where coverage is off, a test failed, or the source is not in the tool's report. */
  coverage?: FileCoverage | undefined;
  /** Where `coverage` is imported: what the pair's tests covered when they ran, if their runner could measure that. */
  witnessed?: Pick<FileCoverage, "lines" | "branches"> | undefined;
}

/** A function of a source, or its top level. The gate follows it by its code, or else by its name. */
export interface MeasuredFunction {
  name: string;
  /** A short hash of its code, which layout, comments, types and a move leave as it is. */
  code: string;
  /** The closest test file that executes it. Its absence means that no test does. */
  test?: string | undefined;
}

/** A line with code on it that the coverage tool counts, or on which it counts branches. */
export interface MeasuredLine {
  /** A short hash of the line's code. Lines with the same code have the same id, which is empty for punctuation. */
  id: string;
  /** Its number in today's source. */
  line: number;
  isCovered?: boolean | undefined;
  branches?: Tally | undefined;
}

export interface CoveredFunction extends MeasuredFunction {
  /** The tool's own counts. Those of Node and c8 include comments and blank lines. */
  tallies: { lines: Tally; branches: Tally };
  lines: MeasuredLine[];
}

/** The coverage of a source by all of its tests. */
export interface CoverageFacts extends Pick<TestFacts, "witnessed"> {
  coverage: FileCoverage;
  /** The same coverage by function. It is absent where the source was measured as a whole. */
  functions?: CoveredFunction[] | undefined;
  /** No test executes any function of the source. `unloaded` means that none even loads it, so no tool has counted it. */
  untested?: "loaded" | "unloaded" | undefined;
  /** The coverage tool leaves the file out, as jest does with a set-up file. */
  isOmitted?: boolean | undefined;
  /** The tests that passed alone, and failed when the test files ran together. */
  unsteady?: TestFailure[] | undefined;
}

export interface MutatedFunction extends MeasuredFunction {
  /** A survivor has the closest `test` that executed it. */
  mutants: (Mutant & { test?: string | undefined })[];
  /** `record --since` has left its mutants for later. */
  isDeferred?: true | undefined;
}

export interface SourceMutants extends MutationFacts {
  /** The same mutants by function. It is absent where the source was measured as a whole. */
  functions?: MutatedFunction[] | undefined;
  /** No test executes the source, and the imported report has no mutants of it. */
  isUntested?: boolean | undefined;
  /** The flaky and order-dependent tests among its tests, which have detected no mutant. */
  unsteady?: TestFailure[] | undefined;
}

/** The evidence of a test suite: a source file with its tests. Each call is played once, when first asked for. */
export interface Pair {
  source: string;
  tests: readonly string[];
  /** The tests that the judge reads, where those are others than `tests`. */
  judgedTests?: readonly string[] | undefined;
  /** The suite follows functions and test files between its cases, so the baseline must name this case's `tests`. */
  followsFiles?: boolean;
  read(path: string): string;
  /** The project's own files that an import in a file leads to. */
  resolve(specifier: string, from: string): string[];
  glob?(patterns: readonly string[]): string[];
  /** For a call that reads the source and the tests, comments included, under the names `file:PATH`. */
  likeness: Likeness;
  testRun(): Promise<Performed<TestFacts> | Unevaluable>;
  /** It is unevaluable, with the reason, where the tests that it would rest on do not pass. So is `mutation`. */
  coverage(): Promise<Performed<CoverageFacts> | Unevaluable>;
  mutation(): Promise<Performed<SourceMutants> | Unevaluable>;
  /** Lists the passing test files that execute the source. It is absent where the source is measured as a whole. */
  executedBy?(): Promise<string[]>;
}

export type Measures = Pick<Pair, "testRun" | "coverage" | "mutation" | "executedBy">;

export type PairCheck = Check<Pair>;

/** Both from 0 to 1. */
export interface Limits {
  threshold: number;
  tolerance: number;
  /** The suite itself sets the tolerance, which then also allows that share of lines or branches to be lost. */
  isToleranceGiven?: boolean;
}

function whyNotGreen({ passed, failures, uncounted }: TestFacts): string | undefined {
  if (failures.length === 0) return passed === 0 && !uncounted ? "no test ran" : undefined;
  const names = failures.map(({ name }) => `"${name}"`);
  return `${count(failures.length, "test")} failed: ${listSome(names, 3)}`;
}

export const notMeasured = (why: string): Unevaluable => unevaluable("no-evidence", `not measured, because ${why}`);

/** Gives the coverage that a run of a whole pair measured, or the reason why there is none. */
export function coverageOfRun(
  run: Performed<TestFacts> | Unevaluable,
  source: string,
): Performed<CoverageFacts> | Unevaluable {
  if (isUnevaluable(run)) return run;
  const { coverage, witnessed } = run.result;
  const problem = whyNotGreen(run.result);
  if (problem || !coverage)
    return notMeasured(problem ?? `${source} is not in the coverage report. Do its tests load it?`);
  return { provenance: run.provenance, result: { coverage, witnessed } };
}

/** Gives the verdict for a measurement that rests on a run whose tests did not pass, if they did not. */
export function unlessGreen(run: Performed<TestFacts> | Unevaluable): Unevaluable | undefined {
  const problem = !isUnevaluable(run) && whyNotGreen(run.result);
  return problem ? notMeasured(problem) : undefined;
}

/** A run in which no test ran is a finding too, so that a test which then fails is a new one. */
function failedTests(failures: readonly TestFailure[], redactor: Redactor): Finding[] {
  if (failures.length === 0) return [{ id: "no-test-ran", message: "no test ran", inMessage: true }];
  return failures.map(({ file, name }) => ({
    id: redactor.name(`${file}: ${name}`),
    file,
    message: `failed: ${name}`,
  }));
}

/** The provenance of figures from an imported report starts with this. */
export const IMPORTED = "imported";

/** A report may be older than the tests, and its file's time cannot tell, so its word alone is no exact evidence. */
export function unconfirmed(verdict: Decided, why: string): Decided {
  const message = `${verdict.message}; that is the imported report's figure, and ${why}`;
  return { ...verdict, message, kind: "heuristic", ...(verdict.status === "pass" && { caveat: true }) };
}

/** Keeps of a verdict what an old baseline is compared with. One that could not be decided has nothing to lose. */
export function narrowerOf(verdict: Verdict): NonNullable<Decided["narrower"]> {
  if (isUnevaluable(verdict)) return { status: "pass" };
  const { status, score, basis } = verdict;
  return { status, ...(score !== undefined && { score }), ...(basis !== undefined && { basis }) };
}

/** This is the one assertion of a source that has no pair, in a language whose tests are paired by name. */
export const hasOwnTest: PairCheck = {
  id: "has-own-test",
  kind: "structural",
  params: {},
  check: ({ source }) => ({ status: "fail", message: `no test is named for ${source}, so nothing measures it` }),
};

function testsVerdict(facts: TestFacts, redactor: Redactor): Decided {
  const { passed, skipped, failures, leftOut = [] } = facts;
  const gap = leftOut.length > 0 && `the runner's own configuration leaves out ${listSome(leftOut)}`;
  if (gap && passed + skipped + failures.length === 0 && !facts.uncounted)
    return { status: "pass", message: gap, caveat: true };
  const problem = whyNotGreen(facts);
  if (problem) return { status: "fail", message: problem, findings: failedTests(failures, redactor) };
  const ran = facts.uncounted
    ? "the test command succeeded"
    : `${count(passed, "test")} passed${skipped > 0 ? `, ${skipped} skipped` : ""}`;
  return gap ? { status: "pass", message: `${ran}; ${gap}`, caveat: true } : { status: "pass", message: ran };
}

export function testsPass(): PairCheck {
  return {
    id: "tests-pass",
    kind: "exact",
    params: {},
    async check(pair, scope) {
      const run = await pair.testRun();
      if (isUnevaluable(run)) return run;
      return { ...testsVerdict(run.result, scope.redactor), ...(pair.followsFiles && { testFiles: [...pair.tests] }) };
    },
  };
}
