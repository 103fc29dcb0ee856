// The criteria of a test suite that rest on running the tests.

import type { Check } from "../core/assertion.js";
import type { Likeness, Performed } from "../core/call.js";
import { count, listSome, percent } from "../core/text.js";
import { type Finding, isUnevaluable, scored, type Unevaluable, unevaluable, type Verdict } from "../core/verdict.js";
import type { FileCoverage } from "../formats/coverage.js";
import type { MutationFacts } from "../formats/stryker-report.js";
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
  /** Absent where coverage is off, a test failed, or the source is not in the tool's report. */
  coverage?: FileCoverage | undefined;
}

/** The evidence of a test suite: a source file with its tests. Each call is played once, when first asked for. */
export interface Pair {
  source: string;
  tests: readonly string[];
  read(path: string): string;
  /** The project's own files that an import in a file leads to. */
  resolve(specifier: string, from: string): string[];
  glob?(patterns: readonly string[]): string[];
  /** For a call that reads the source and the tests, comments included, under the names `file:PATH`. */
  likeness: Likeness;
  testRun(): Promise<Performed<TestFacts> | Unevaluable>;
  mutation(): Promise<Performed<MutationFacts> | Unevaluable>;
}

export type PairCheck = Check<Pair>;

/** Both from 0 to 1. */
export interface Limits {
  threshold: number;
  tolerance: number;
}

function whyNotGreen({ passed, failures, uncounted }: TestFacts): string | undefined {
  if (failures.length === 0) return passed === 0 && !uncounted ? "no test ran" : undefined;
  return `${count(failures.length, "test")} failed: ${listSome(
    failures.map(({ name }) => `"${name}"`),
    3,
  )}`;
}

const notMeasured = (why: string): Unevaluable => unevaluable("no-evidence", `not measured, because ${why}`);

/** A run in which no test ran is a finding too, so that a test which then fails is a new one. */
function failedTests(failures: readonly TestFailure[]): Finding[] {
  if (failures.length === 0) return [{ id: "no-test-ran", message: "no test ran", inMessage: true }];
  return failures.map(({ file, name }) => ({ id: `${file}: ${name}`, file, message: `failed: ${name}` }));
}

export function testsPass(): PairCheck {
  return {
    id: "tests-pass",
    kind: "exact",
    params: {},
    async check(pair) {
      const run = await pair.testRun();
      if (isUnevaluable(run)) return run;
      const { passed, skipped, failures } = run.result;
      const problem = whyNotGreen(run.result);
      if (problem) return { status: "fail", message: problem, findings: failedTests(failures) };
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
      const run = await pair.testRun();
      if (isUnevaluable(run)) return run;
      const problem = whyNotGreen(run.result);
      const measured = run.result.coverage;
      if (problem || !measured)
        return notMeasured(problem ?? `${pair.source} is not in the coverage report. Do its tests load it?`);
      const counts = measured[metric];
      if (!counts) return notMeasured("the coverage report counts no branches, and the source has some");
      const { covered, total } = counts;
      if (total === 0) return { status: "pass", message: `0 of 0: the file has no ${metric} to cover` };
      const missed =
        metric === "lines" && measured.missedLines ? `; not run: ${listSome(measured.missedLines.split(","), 8)}` : "";
      const message = `${covered} of ${total} ${metric} covered (${percent(covered / total)}), minimum ${percent(threshold)}${missed}`;
      return { ...scored(covered / total, threshold, message), ...(run.provenance && { basis: run.provenance }) };
    },
  };
}

export function mutationScore({ threshold, tolerance }: Limits, excludedMutations?: readonly string[]): PairCheck {
  return {
    id: "mutation-score",
    kind: "exact",
    params: { threshold, excludedMutations },
    tolerance,
    async check(pair, { redactor }): Promise<Verdict> {
      const run = await pair.testRun();
      const tests = isUnevaluable(run) ? undefined : run.result;
      const problem = tests && whyNotGreen(tests);
      if (problem) return notMeasured(problem);
      const mutation = await pair.mutation();
      if (isUnevaluable(mutation)) return mutation;
      const { mutants } = mutation.result;
      if (mutants.length === 0) return { status: "pass", message: "0 of 0: nothing to mutate" };
      const detected = mutants.filter(({ status }) => status === "detected");
      const undetected = mutants.filter(({ status }) => status === "survived" || status === "uncovered");
      const total = detected.length + undetected.length;
      if (total === 0)
        return notMeasured(`all ${count(mutants.length, "mutant")} crashed, did not compile or were ignored`);
      const isNoneReached = undetected.filter(({ status }) => status === "uncovered").length === total;
      if (isNoneReached && tests?.coverage?.functions.covered !== 0) {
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
      const source = shownSource(open.length > 0 ? pair.read(pair.source) : "", redactor.text);
      return {
        ...scored(score, threshold, message),
        findings: open.map((mutant) => survivorFinding(mutant, pair.source, source)),
        cleared: detected.map(({ id }) => id),
        ...(mutation.provenance && { basis: mutation.provenance }),
      };
    },
  };
}
