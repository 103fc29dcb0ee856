// Reads what the runners write. The JSON results of jest and vitest have one format.
import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve, sep } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { TestFacts, TestFailure } from "../../../assertions/pair/pair.js";
import { CallError } from "../../../core/basics/errors.js";
import { escapeRegex } from "../../../core/basics/text.js";
import type { LineReport } from "../../../formats/tool-reports/coverage.js";
import { readIstanbul } from "../../../formats/tool-reports/istanbul.js";
import { isFile, pathFrom, readIfThere } from "../../../host/disk.js";
import { errorLines, type Finished } from "../../../host/processes/process.js";
import type { RunJob } from "./runner.js";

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

/** The test files that ran though they were not asked for. */
export const strangersIn = (files: readonly FileResult[], job: RunJob): string[] =>
  files.map(({ name }) => resolve(name)).filter((file) => !job.tests.includes(file));

export const unrunIn = (files: readonly FileResult[], job: RunJob): string[] =>
  job.tests.filter((test) => !files.some(({ name }) => resolve(name) === test));

/** Takes out of an error what differs between runs and machines: folders, ports and times. */
export const steadyText = (error: string, job: RunJob): string =>
  error
    .replaceAll(job.root + sep, "")
    .replace(new RegExp(`${escapeRegex(tmpdir() + sep)}[^\\s"']*`, "g"), "<temporary>")
    .replace(/(localhost|\d\.\d+|::1?\]?):\d{2,5}\b/g, "$1:<port>")
    .replace(/\b\d[\d.]* ?ms\b|\b\d{4}-\d\d-\d\dT[\d:.]+Z?/g, "<time>");

/** Names the failure of a file that threw outside its tests. */
export const loadFailure = (error: string, job: RunJob, scratch: string): string =>
  `the file itself (${steadyText(errorLines(error, scratch), job)})`;

export function factsOf(files: readonly FileResult[], job: RunJob, scratch: string): TestFacts {
  const failures = files.flatMap(({ name, status, message = "", assertionResults }): TestFailure[] => {
    const file = pathFrom(job.root, name);
    const failed = assertionResults.filter((test) => test.status === "failed");
    if (status !== "failed" || failed.length > 0)
      return failed.map(({ fullName }) => ({ file, name: fullName.trim() }));
    // jest puts a heading above the error, and source code below it.
    const error = message.split("\n").find((line) => line.trim() !== "" && !line.includes("●")) ?? "";
    // ts-jest gives its errors colours, wherever they go.
    return [{ file, name: loadFailure(stripVTControlCharacters(error), job, scratch) }];
  });
  const statuses = files.flatMap((file) => file.assertionResults.map(({ status }) => status));
  const passed = statuses.filter((status) => status === "passed").length;
  return { passed, skipped: statuses.filter((status) => status !== "passed" && status !== "failed").length, failures };
}

/** Reads the `coverage-final.json` in a folder, by absolute paths. A tool that crashed has written none. */
export function coverageIn(folder: string): LineReport {
  const report = readIstanbul(readIfThere(resolve(folder, "coverage-final.json")) ?? "{}");
  return new Map([...report].map(([path, file]) => [resolve(path), file]));
}
