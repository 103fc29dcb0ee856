// The criteria of a test suite that rest on running the tests.

import type { Check } from "../../core/assertion.js";
import { count, listSome, percent } from "../../core/basics/text.js";
import type { Likeness, Performed } from "../../core/call.js";
import type { Redactor } from "../../core/redaction/redact.js";
import type { Decided, Finding, Unevaluable, Verdict } from "../../core/verdict.js";
import { isUnevaluable, scored, unevaluable } from "../../core/verdict.js";
import type { FileCoverage, Tally } from "../../formats/tool-reports/coverage.js";
import { type Mutant, type MutationFacts, WHOLE_FILE } from "../../formats/tool-reports/stryker-report.js";
import { shownSource, survivorFinding } from "./survivor.js";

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
}

export type Measures = Pick<Pair, "testRun" | "coverage" | "mutation">;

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
function unconfirmed(verdict: Decided, why: string): Decided {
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

export function testsPass(): PairCheck {
  return {
    id: "tests-pass",
    kind: "exact",
    params: {},
    async check(pair, scope) {
      const run = await pair.testRun();
      if (isUnevaluable(run)) return run;
      const { passed, skipped, failures } = run.result;
      const problem = whyNotGreen(run.result);
      if (problem) return { status: "fail", message: problem, findings: failedTests(failures, scope.redactor) };
      if (run.result.uncounted) return { status: "pass", message: "the test command succeeded" };
      return { status: "pass", message: `${count(passed, "test")} passed${skipped > 0 ? `, ${skipped} skipped` : ""}` };
    },
  };
}

export function coverage(metric: "lines" | "branches", { threshold, tolerance }: Limits): PairCheck {
  return {
    id: `coverage(${metric})`,
    kind: "exact",
    params: { threshold },
    tolerance,
    async check(pair) {
      const run = await pair.coverage();
      if (isUnevaluable(run)) return run;
      const measured = run.result.coverage;
      const counts = measured[metric];
      if (!counts) return notMeasured("the coverage report counts no branches, and the source has some");
      const { covered, total } = counts;
      if (total === 0) return { status: "pass", message: `0 of 0: the file has no ${metric} to cover` };
      const missed =
        metric === "lines" && measured.missedLines ? `; not run: ${listSome(measured.missedLines.split(","), 8)}` : "";
      const message = `${covered} of ${total} ${metric} covered (${percent(covered / total)}), minimum ${percent(threshold)}${missed}`;
      const verdict = {
        ...scored(covered / total, threshold, message),
        ...(run.provenance && { basis: run.provenance }),
      };
      const own = run.result.witnessed?.[metric];
      if (run.provenance !== IMPORTED || (own && own.covered * total >= covered * own.total)) return verdict;
      const why = own
        ? `the pair's own tests cover ${own.covered} of ${own.total}`
        : "nothing ties it to today's tests";
      return unconfirmed(verdict, why);
    },
  };
}

export function mutationScore({ threshold, tolerance }: Limits, excludedMutations?: readonly string[]): PairCheck {
  function verdictOn(
    mutants: readonly Mutant[],
    provenance: string,
    callsNothing: boolean,
    pair: Pair,
    redact: (text: string) => string,
  ): Verdict {
    if (mutants.length === 0) return { status: "pass", message: "0 of 0: nothing to mutate" };
    const detected = mutants.filter(({ status }) => status === "detected");
    const undetected = mutants.filter(({ status }) => status === "survived" || status === "uncovered");
    const total = detected.length + undetected.length;
    if (total === 0)
      return notMeasured(`all ${count(mutants.length, "mutant")} crashed, did not compile or were ignored`);
    const isNoneReached = undetected.filter(({ status }) => status === "uncovered").length === total;
    if (isNoneReached && !callsNothing) {
      return notMeasured(
        "no test reached any mutant. The tests may load a built copy, or start the code in another process",
      );
    }
    const leftOut =
      mutants.length > total ? `; ${mutants.length - total} more crashed, were ignored or were not run` : "";
    const score = detected.length / total;
    const message = `${detected.length} of ${total} mutants detected (${percent(score)}), minimum ${percent(threshold)}${leftOut}`;
    // Out of the score, but a finding, or a comment could hide a mutant that the baseline detected.
    const disabled = mutants.filter(
      ({ status, mutator }) => status === "ignored" && !excludedMutations?.includes(mutator),
    );
    const open = [...undetected, ...disabled];
    const source = shownSource(open.length > 0 ? pair.read(pair.source) : "", redact);
    return {
      ...scored(score, threshold, message),
      findings: open.map((mutant) => ({
        ...survivorFinding(mutant, pair.source, source),
        ...(mutant.wider && { wider: true }),
      })),
      cleared: detected.map(({ id }) => id),
      ...(provenance && { basis: provenance }),
    };
  }

  return {
    id: "mutation-score",
    kind: "exact",
    params: { threshold, excludedMutations },
    tolerance,
    async check(pair, { redactor }): Promise<Verdict> {
      const mutation = await pair.mutation();
      if (isUnevaluable(mutation)) return mutation;
      const { mutants, holdsTests } = mutation.result;
      const { provenance = "" } = mutation;
      const covered = await pair.coverage();
      const callsNothing = !isUnevaluable(covered) && covered.result.coverage.functions.covered === 0;
      const verdict = verdictOn(mutants, provenance, callsNothing, pair, redactor.text);
      if (isUnevaluable(verdict)) return verdict;
      if (provenance.startsWith(IMPORTED) && !holdsTests)
        return unconfirmed(verdict, "the report does not hold the text of all the test code");
      if (!provenance.endsWith(WHOLE_FILE)) return verdict;
      const plain = mutants.filter(({ wider }) => !wider);
      const earlier = verdictOn(plain, provenance.slice(0, -WHOLE_FILE.length), callsNothing, pair, redactor.text);
      return { ...verdict, basis: provenance, narrower: narrowerOf(earlier) };
    },
  };
}
