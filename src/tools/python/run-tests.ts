// One run of a Python pair's tests.

import { join, sep } from "node:path";
import type { TestFacts } from "../../assertions/pair/pair.js";
import { CallError } from "../../core/basics/errors.js";
import { listSome } from "../../core/basics/text.js";
import { readCoveragePy } from "../../formats/tool-reports/coverage-py.js";
import { isInside, pathFrom, readJsonIfThere } from "../../host/disk.js";
import { errorLines } from "../../host/processes/process.js";
import type { TestOptions, TestRun } from "../job.js";
import { cachedPackages, installCommand } from "./environment.js";
import { minorOf } from "./interpreter.js";
import { makeSandbox, type PythonJob } from "./project-copy.js";

/** What scripts/replaygate_tests.py writes. Its paths are those of the copy. */
interface Answer extends Pick<TestFacts, "passed" | "skipped" | "failures"> {
  /** pytest refused its arguments or settings, or crashed. */
  broken?: true;
  /** A module for want of which a test file did not load. */
  missing?: string;
  coverage?: unknown;
  modules: Record<string, string | null>;
}

const COVERAGE = { newest: "7.18.0", before311: "7.10.7" };
/** Earlier ones do not say which functions ran. */
const LEAST_COVERAGE = /^(?:7\.(?:[6-9]|\d\d)|[89]|\d\d)\b/;

export function requireRunner({ runner, environment }: PythonJob): void {
  if (runner === "pytest" && !environment.packages.pytest)
    throw new CallError(`pytest is not installed. Run: ${installCommand(environment, "pytest")}`);
}

/** The project's own, which its plugins are made for. Else ours. */
async function coverageFor({ environment, tools }: PythonJob): Promise<{ version: string; path: string[] }> {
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

function warnOfUntraced({ root, source, needed, tools }: PythonJob, { modules }: Answer, top: string): void {
  const loaded = Object.values(modules).flatMap((file) => (file && isInside(top, file) ? [pathFrom(top, file)] : []));
  const unseen = [...new Set(loaded)].filter(
    (path) => !needed.includes(join(root, path)) && !/version_*\.py$/.test(path),
  );
  if (unseen.length === 0) return;
  tools.notify(
    `${pathFrom(root, source)}: its tests load ${listSome(unseen.sort())} in a way that cannot be followed. Name that in dependsOn, or edits to it go unseen.`,
  );
}

export async function runTests(job: PythonJob, options: TestOptions): Promise<TestRun> {
  const { scratch, seconds } = options;
  requireRunner(job);
  const meter = options.coverage ? await coverageFor(job) : undefined;
  const { top, folder, run } = makeSandbox(job, scratch, meter?.path);
  const { code, log } = await run("replaygate_tests.py", { coverage: options.coverage }, { seconds });
  const plain = (text: string): string => text.replaceAll(top + sep, "");
  const answer = readJsonIfThere<Answer>(join(folder, "facts.json"));
  if (!answer || answer.broken) {
    const sinceLastError = plain(log)
      .split(/\n(?=\w*(?:Error|Exception)\b)/)
      .at(-1);
    const how = answer ? "failed" : `ended before it had a result (exit code ${code})`;
    throw new CallError(`${job.runner} ${how}: ${errorLines(sinceLastError ?? "", scratch)}`);
  }
  checkInstalled(job, answer.missing);
  warnOfUntraced(job, answer, top);

  const failures = answer.failures.map(({ file, name }) => ({ file: pathFrom(top, file), name: plain(name) }));
  const [measured] = answer.coverage === undefined ? [] : readCoveragePy(answer.coverage).values();
  // Loading a file runs at least one line of it.
  const coverage = measured && (measured.lines.covered > 0 || measured.lines.total === 0) ? measured : undefined;
  return {
    result: { passed: answer.passed, skipped: answer.skipped, failures, coverage },
    provenance: `${job.runner}${meter ? ` coverage.py ${meter.version}` : ""}`,
  };
}
