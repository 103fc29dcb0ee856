// One run of some Python test files, and the coverage that coverage.py counts in it.

import { join } from "node:path";
import type { TestFacts } from "../../assertions/pair/pair.js";
import { CallError, isCallError } from "../../core/basics/errors.js";
import { byLine, type FileCoverage, lineCoverage, tally } from "../../formats/tool-reports/coverage.js";
import { pathFrom, readJsonIfThere } from "../../host/disk.js";
import { errorLines } from "../../host/processes/process.js";
import type { Covered } from "../function-tools.js";
import type { Limits, TestOptions, TestRun } from "../job.js";
import { cachedPackages, installCommand } from "./environment.js";
import { minorOf } from "./interpreter.js";
import type { Arc } from "./missed.js";
import { makeSandbox, type PythonJob, type Sandbox } from "./project-copy.js";

/** What coverage.py counts in one file. Each entry is a line, and 1 if the thing ran or 0 if it did not. */
type Counted = Record<"lines" | "branches" | "functions", [line: number, times: number][]>;

type Facts = Pick<TestFacts, "passed" | "skipped" | "failures">;

/** What scripts/replaygate_tests.py writes. Its paths are those of the copy. */
interface Answer extends Facts {
  /** pytest refused its arguments or settings, or crashed. */
  broken?: true;
  /** A module for want of which a test file did not load. */
  missing?: string;
  isLeftOut?: true;
  /** It is there if sources were asked for. One that was not loaded has null. */
  counted?: Record<string, Counted | null>;
  /** These are there otherwise, unless some of the code may have run untraced. */
  arcs?: Record<string, Arc[]>;
}

const COVERAGE = { newest: "7.18.0", before311: "7.10.7" };
/** Earlier ones do not say which functions ran. */
const LEAST_COVERAGE = /^(?:7\.(?:[6-9]|\d\d)|[89]|\d\d)\b/;

export function requireRunner({ runner, environment }: PythonJob): void {
  if (runner === "pytest" && !environment.packages.pytest)
    throw new CallError(`pytest is not installed. Run: ${installCommand(environment, "pytest")}`);
}

/** The project's own, which its plugins are made for. Else ours. */
export async function coverageFor({ environment, tools }: PythonJob): Promise<{ version: string; path: string[] }> {
  const own = environment.packages.coverage;
  if (own && LEAST_COVERAGE.test(own)) return { version: own, path: [] };
  const version = minorOf(environment) >= 11 ? COVERAGE.newest : COVERAGE.before311;
  const pins = [`coverage==${version}`, ...(minorOf(environment) >= 11 ? [] : ["tomli==2.2.1"])];
  return { version, path: [await cachedPackages(environment, pins, tools)] };
}

/** A package that this machine lacks says nothing about the tests, and must not be recorded as their failure. */
function checkInstalled({ graph, tests, environment }: PythonJob, missing: string | undefined): void {
  const name = missing?.split(".")[0];
  if (name === undefined || graph.named(name, tests[0] as string).length > 0) return;
  throw new CallError(`${environment.program} cannot import ${name}. Install the project's dependencies first`);
}

export const provenanceOf = ({ runner }: PythonJob, meter?: { version: string }): string =>
  `${runner}${meter ? ` coverage.py ${meter.version}` : ""}`;

/** Runs the job's tests in a copy. A crash or a hang is a failure of the first file, and leaves no `answer`. */
export async function runIn(job: PythonJob, sandbox: Sandbox, request: object, seconds: number) {
  const { top, folder, plain } = sandbox;
  const finished = await sandbox.run("replaygate_tests.py", request, { seconds }).catch((error) => {
    if (isCallError(error) && error.verdictCause === "timeout") return undefined;
    throw error;
  });
  const answer = finished && readJsonIfThere<Answer>(join(folder, "facts.json"));
  if (!answer) {
    const why = finished
      ? `it ended before it had a result, with exit code ${finished.code}`
      : `it did not finish within ${seconds} s`;
    const failures = [{ file: pathFrom(job.root, job.tests[0] as string), name: `the file itself (${why})` }];
    return { facts: { passed: 0, skipped: 0, failures }, answer };
  }
  if (answer.broken) {
    const sinceLastError = plain(finished?.log ?? "").split(/\n(?=\w*(?:Error|Exception)\b)/);
    throw new CallError(`${job.runner} failed: ${errorLines(sinceLastError.at(-1) ?? "", folder)}`);
  }
  checkInstalled(job, answer.missing);
  const failures = answer.failures.map(({ file, name }) => ({ file: pathFrom(top, file), name: plain(name) }));
  return { facts: { passed: answer.passed, skipped: answer.skipped, failures }, answer };
}

async function count(job: PythonJob, sources: readonly string[], { scratch, seconds }: Limits) {
  requireRunner(job);
  const meter = sources.length > 0 ? await coverageFor(job) : undefined;
  const sandbox = makeSandbox(job, scratch, { last: meter?.path });
  const request = { coverage: meter !== undefined, sources: sources.map(sandbox.mirrored) };
  const { facts, answer } = await runIn(job, sandbox, request, seconds);
  const counted = Object.entries(answer?.counted ?? {}).flatMap(([file, each]) =>
    each ? [[sandbox.original(file), each] as const] : [],
  );
  return { facts, counted: answer && new Map(counted), provenance: provenanceOf(job, meter) };
}

export async function cover(job: PythonJob, sources: readonly string[], limits: Limits): Promise<Covered> {
  const { facts, counted, provenance } = await count({ ...job, tests: [...job.tests].sort() }, sources, limits);
  if (!counted) throw new CallError(`${job.runner} gave no coverage: ${facts.failures[0]?.name}`, "no-evidence");
  const files = new Map([...counted].map(([file, each]) => [file, byLine(each.lines, each)]));
  return { failures: facts.failures, files, provenance };
}

const totalsOf = ({ lines, branches, functions }: Counted): FileCoverage => ({
  ...lineCoverage(new Map(lines)),
  branches: tally(branches.map(([, times]) => times)),
  functions: tally(functions.map(([, times]) => times)),
});

/** Runs the tests of a pair that is measured as a whole. */
export async function runTests(job: PythonJob, source: string, options: TestOptions): Promise<TestRun> {
  const { facts, counted, provenance } = await count(job, options.coverage ? [source] : [], options);
  const measured = facts.passed > 0 && facts.failures.length === 0 ? counted?.get(source) : undefined;
  return { result: { ...facts, coverage: measured && totalsOf(measured) }, provenance };
}
