// Asks mutmut for the mutants of some regions of Python files.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CallError } from "../../core/basics/errors.js";
import { type ReportedMutant, sourceLines } from "../../formats/tool-reports/stryker-report.js";
import { runProcess } from "../../host/processes/process.js";
import type { MutationRequest, Region } from "../function-tools.js";
import { cachedPackages, pythonVariables } from "./environment.js";
import { minorOf } from "./interpreter.js";
import type { PythonJob } from "./project-copy.js";
import MUTANTS_SCRIPT from "./scripts/mutants.py?raw";

interface Edit {
  start: number;
  end: number;
  text: string;
}

export interface Made extends Edit {
  type: string;
  /** The index of its function. It is null for code outside functions. */
  function: number | null;
  /** What it takes to reach it: mutmut by itself, also decorated functions, or also all the other code. */
  reach: "plain" | "decorated" | "wide";
  isInDecorated: boolean;
  /** A `# pragma: no mutate` switches it off. */
  isOff: boolean;
  compiles: boolean;
}

/** What scripts/mutants.py writes about one file. Only scripts/trials.py reads `encoding` and `functions`. */
export interface MadeFile {
  text: string;
  encoding: string;
  functions: unknown[];
  mutants: Made[];
}

export const MUTMUT = "3.10.0";
const PINS = [`mutmut==${MUTMUT}`, "libcst==1.10.0"];

/** A whole line, since a secret that is cut in two before redaction is no longer found. */
export function lastLine(log: string): string {
  const lines = log.trim().split("\n");
  return lines.findLast((line) => /^\S*(?:Error|Exception)\b/.test(line)) ?? (lines.at(-1) as string);
}

export const smallestFirst = (regions: readonly Region[]): Region[] =>
  regions.toSorted(
    ({ range: a }, { range: b }) =>
      b.start.line - a.start.line ||
      b.start.column - a.start.column ||
      a.end.line - b.end.line ||
      a.end.column - b.end.column,
  );

/** Gives the names of mutmut's kinds of mutation, and an answer for each request. It may hold more than was asked for. */
export async function makeMutants(job: PythonJob, asked: readonly MutationRequest[], scratch: string, seconds: number) {
  const { environment, tools } = job;
  const { program, version, packages } = environment;
  if (minorOf(environment) < 10)
    throw new CallError(
      `mutmut needs Python 3.10, and this is ${version}. Set "python" to another, or "mutation" to false`,
    );
  const path = packages.mutmut === MUTMUT ? [] : [await cachedPackages(environment, PINS, tools)];
  const requests = asked.map(({ source, regions }) => ({
    source,
    // Python does not end a line at U+2028, so in such a file the numbers would not agree.
    regions: /[\u2028\u2029]/.test(readFileSync(source, "utf8"))
      ? [[1, Number.MAX_SAFE_INTEGER, true]]
      : smallestFirst(regions).map(({ range, tests }) => [range.start.line, range.end.line, tests !== undefined]),
  }));
  writeFileSync(join(scratch, "mutants.py"), MUTANTS_SCRIPT);
  writeFileSync(join(scratch, "request.json"), JSON.stringify({ requests, path }));
  const args = ["mutants.py", "request.json"];
  const env = { ...pythonVariables(), PYTHONPATH: "" };
  const { code, log } = await runProcess({ name: "mutmut", program, args, cwd: scratch, env, seconds });
  if (code !== 0) throw new CallError(`mutmut failed: ${lastLine(log)}`);
  const answer = readFileSync(join(scratch, "mutants.json"), "utf8");
  return JSON.parse(answer) as { types: string[]; files: (MadeFile | { error: string })[] };
}

/** Gives a function from an edit, whose offsets count code points, to its place. */
export function locator(text: string): (edit: Edit) => ReportedMutant["location"] {
  const points = Array.from(text);
  function endOf(before: string): { line: number; column: number } {
    const lines = sourceLines(before);
    return { line: lines.length, column: (lines.at(-1) as string).length + 1 };
  }
  return ({ start, end }) => {
    const [before, replaced] = [points.slice(0, start).join(""), points.slice(start, end).join("")];
    // A `case` that is dropped takes its line's end with it, which may lie outside the function.
    return { start: endOf(before), end: endOf(before + replaced.replace(/\n\s*$/, "")) };
  };
}
