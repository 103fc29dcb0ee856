import { CallError } from "../core/errors.js";
import { type FileCoverage, lineCoverage, tally } from "./coverage.js";

/** The coverage of each file in an LCOV trace, by its path as the trace gives it. */
export function readLcov(text: string): Map<string, FileCoverage> {
  const files = new Map<string, FileCoverage>();
  for (const section of text.split(/^end_of_record\r?$/m)) {
    const values = (key: string): string[] =>
      Array.from(section.matchAll(new RegExp(`^${key}:(.*)`, "gm")), (match) => match[1] as string);
    const numbers = (key: string, column: number): number[] =>
      values(key).map((value) => {
        const field = value.split(",").at(column);
        const parsed = field === "-" ? 0 : Number.parseInt(field ?? "", 10);
        if (Number.isNaN(parsed)) throw new CallError(`the LCOV report has a ${key} line with no number`, "malformed");
        return parsed;
      });
    const [path] = values("SF");
    if (path === undefined) continue;
    const hits = numbers("DA", 1);
    files.set(path, {
      ...lineCoverage(new Map(numbers("DA", 0).map((line, index) => [line, hits[index] as number]))),
      branches: tally(numbers("BRDA", -1)),
      // Not from the FN lines: names repeat within a file.
      functions: { covered: numbers("FNH", 0)[0] ?? 0, total: numbers("FNF", 0)[0] ?? 0 },
    });
  }
  return files;
}
