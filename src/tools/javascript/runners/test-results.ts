// Reads what jest and vitest write. Their JSON results have one format.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { TestFacts, TestFailure } from "../../../assertions/pair/pair.js";
import { CallError } from "../../../core/basics/errors.js";
import type { FileCoverage } from "../../../formats/tool-reports/coverage.js";
import { readIstanbul } from "../../../formats/tool-reports/istanbul.js";
import { isFile, pathFrom } from "../../../host/disk.js";
import { errorLines, type Finished } from "../../../host/processes/process.js";
import type { Job } from "../../job.js";

export interface FileResult {
  name: string;
  status: string;
  message?: string;
  assertionResults: { fullName: string; status: string }[];
}

export function readResults(file: string, runner: string, { log }: Finished, scratch: string): FileResult[] {
  if (!isFile(file)) throw new CallError(`${runner} failed: ${errorLines(log, scratch)}`);
  return JSON.parse(readFileSync(file, "utf8")).testResults;
}

/** The test files that ran though they are not the pair's. */
export const strangersIn = (files: readonly FileResult[], job: Job): string[] =>
  files.map(({ name }) => resolve(name)).filter((file) => !job.tests.includes(file));

/** A pair's test that the runner passed over would count as nothing, unseen. */
export function checkAllRan(files: readonly FileResult[], job: Job, runner: string, why: () => string): void {
  const unrun = job.tests.find((test) => !files.some(({ name }) => resolve(name) === test));
  if (unrun) throw new CallError(`${runner} did not run ${pathFrom(job.root, unrun)}: ${why()}`);
}

export function factsOf(files: readonly FileResult[], job: Job, scratch: string): TestFacts {
  const failures = files.flatMap(({ name, status, message = "", assertionResults }): TestFailure[] => {
    const file = pathFrom(job.root, name);
    const failed = assertionResults.filter((test) => test.status === "failed");
    if (status !== "failed" || failed.length > 0)
      return failed.map(({ fullName }) => ({ file, name: fullName.trim() }));
    // jest puts a heading above the error, and source code below it.
    const error = message.split("\n").find((line) => line.trim() !== "" && !line.includes("●")) ?? "";
    return [{ file, name: `the file itself (${errorLines(error, scratch)})` }];
  });
  const statuses = files.flatMap((file) => file.assertionResults.map(({ status }) => status));
  const passed = statuses.filter((status) => status === "passed").length;
  return { passed, skipped: statuses.filter((status) => status !== "passed" && status !== "failed").length, failures };
}

/** The source's entry in a `coverage-final.json`, by its whole path. */
export function sourceCoverage(report: string, job: Job): FileCoverage | undefined {
  if (!isFile(report)) return undefined;
  return [...readIstanbul(readFileSync(report, "utf8"))].find(([path]) => resolve(path) === job.source)?.[1].coverage;
}
