// The calls behind one source file and its tests.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Pair, TestFacts } from "../assertions/pair.js";
import type { Scope } from "../core/assertion.js";
import type { Call, Hashes, Performed } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { hashValue } from "../core/hash.js";
import { isRecord } from "../core/json.js";
import { describeError } from "../core/play.js";
import { compareText } from "../core/text.js";
import type { MutationFacts } from "../formats/stryker-report.js";
import { withScratchFolder } from "../host/cleanup.js";
import { pathFrom } from "../host/disk.js";
import { hashFile } from "../host/files.js";
import type { ImportGraph } from "../tools/import-graph.js";
import { pairTracer } from "../tools/pair-inputs.js";
import type { Job } from "../tools/runner.js";
import { RUNNERS, type RunnerName } from "../tools/runners.js";
import { runStryker } from "../tools/stryker.js";
import { testScript, variablesIn } from "../tools/test-script.js";

export interface PairSetup {
  suite: {
    mutation: false | { excludedMutations: string[] | undefined; timeout: number | undefined };
    coverage: false | { timeout: number | undefined };
  };
  job: Omit<Job, "env">;
  runner: RunnerName;
  graph: ImportGraph;
  dependencies: Hashes;
}

export function pairEvidence({ suite, job, runner: runnerName, graph, dependencies }: PairSetup, scope: Scope): Pair {
  const { ports, redactor } = scope;
  const runner = RUNNERS[runnerName];
  const tracer = pairTracer(ports, graph, job, runner);
  const short = (file: string): string => pathFrom(job.root, file);
  const tests = job.tests.map(short);
  const withEnv = (): Job => ({ ...job, env: variablesIn(testScript(job.home), runner) });
  const needed = (): string[] => [
    ...tracer.files(),
    ...Object.keys(dependencies).map((name) => resolve(job.root, name.slice("file:".length))),
  ];

  const inputsWith = (options: object): Hashes => ({
    runner: hashValue(ports, { name: runnerName, nodeArgs: job.nodeArgs }),
    tests: hashValue(ports, tests),
    options: hashValue(ports, options),
    ...dependencies,
  });

  /** Hashes are taken before a tool runs. After an edit meanwhile, they would vouch for a result that is not theirs. */
  async function undisturbed<R>(run: (scratch: string) => Promise<Performed<R>>): Promise<Performed<R>> {
    const performed = await withScratchFolder(run);
    const edited = tracer
      .files()
      .map(short)
      .find((path) => hashFile(job.root, path) !== ports.files.hash(path));
    if (edited === undefined) return performed;
    throw new CallError(
      `${edited} changed while it was being recorded. If the tests write it, have them use a temporary folder`,
    );
  }

  const coverageCall: Call<TestFacts> = {
    kind: "coverage",
    slot: "coverage",
    inputs: inputsWith({ coverage: suite.coverage !== false }),
    tracer,
    isResult: (result) => isRecord(result) && Array.isArray(result.failures),
    redact(result) {
      const failures = result.failures.map(({ file, name }) => ({ file, name: describeError(name, ports, redactor) }));
      return {
        ...result,
        failures: failures.sort((a, b) => compareText(a.file, b.file) || compareText(a.name, b.name)),
      };
    },
    perform() {
      const options = { coverage: suite.coverage !== false, seconds: (suite.coverage || undefined)?.timeout ?? 600 };
      return undisturbed((scratch) => runner.runTests(withEnv(), { ...options, scratch }));
    },
  };

  const { excludedMutations, timeout = 3600 } = suite.mutation || {};
  const mutationCall: Call<MutationFacts> = {
    kind: "mutation",
    slot: "mutation",
    inputs: inputsWith({ excludedMutations }),
    tracer,
    isResult: (result) => isRecord(result) && Array.isArray(result.mutants),
    redact: ({ mutants }) => ({
      mutants: mutants.map((each) => ({ ...each, replacement: redactor.text(each.replacement) })),
    }),
    perform: () =>
      undisturbed((scratch) =>
        runStryker(ports, withEnv(), runner, {
          excludedMutations,
          needed: needed(),
          seconds: timeout,
          scratch,
        }),
      ),
  };

  return {
    source: short(job.source),
    tests,
    read: (path) => readFileSync(resolve(job.root, path), "utf8"),
    testRun: () => scope.play(coverageCall),
    mutation: () => scope.play(mutationCall),
  };
}
