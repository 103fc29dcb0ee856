// Reads the JSON report of coverage.py.
import { CallError } from "../../core/basics/errors.js";
import { isRecord } from "../../core/basics/json.js";
import { type FileCoverage, lineCoverage, tally } from "./coverage.js";

const isLines = (value: unknown): value is number[] => Array.isArray(value) && value.every(Number.isInteger);

const malformed = (): CallError => new CallError("the coverage report is not coverage.py's JSON", "malformed");

function fileCoverage(file: unknown): FileCoverage {
  if (!isRecord(file) || !isRecord(file.summary) || !isLines(file.missing_lines)) throw malformed();
  const { covered_lines, num_statements, covered_branches, num_branches } = file.summary;
  if (typeof covered_lines !== "number" || typeof num_statements !== "number") throw malformed();
  const hasBranches = typeof covered_branches === "number" && typeof num_branches === "number";
  // The region with no name is what lies outside the functions.
  const regions = Object.entries(isRecord(file.functions) ? file.functions : {}).filter(([name]) => name !== "");
  const ran = (region: unknown): number =>
    isRecord(region) && isLines(region.executed_lines) ? region.executed_lines.length : 0;
  return {
    lines: { covered: covered_lines, total: num_statements },
    missedLines: lineCoverage(new Map(file.missing_lines.map((line) => [line, 0]))).missedLines,
    branches: hasBranches ? { covered: covered_branches, total: num_branches } : undefined,
    functions: tally(regions.map(([, region]) => ran(region))),
  };
}

/** By each file's path as the report gives it. */
export function readCoveragePy(report: unknown): Map<string, FileCoverage> {
  if (!isRecord(report) || !isRecord(report.files)) throw malformed();
  return new Map(Object.entries(report.files).map(([path, file]) => [path, fileCoverage(file)]));
}
