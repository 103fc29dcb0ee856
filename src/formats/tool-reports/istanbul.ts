import { CallError } from "../../core/basics/errors.js";
import { isRecord, parseJson } from "../../core/basics/json.js";
import { byLine, type LineReport, lineCoverage, type Place, tally } from "./coverage.js";

type Located = Record<string, { loc?: { start?: Partial<Place> }; line?: number } | undefined>;

interface IstanbulFile {
  statementMap: Record<string, { start: Place }>;
  branchMap?: Located;
  fnMap?: Located;
  s: Record<string, number>;
  b: Record<string, number[]>;
  f: Record<string, number>;
}

const isAll = (values: unknown, test: (value: unknown) => boolean): boolean =>
  isRecord(values) && Object.values(values).every(test);

/** A count that Istanbul could not work out is NaN, which it writes as null. */
const isCount = (value: unknown): boolean => value === null || typeof value === "number";

const isIstanbulFile = (value: unknown): value is IstanbulFile =>
  isRecord(value) &&
  isAll(value.statementMap, (each) => isRecord(each) && isRecord(each.start) && Number.isInteger(each.start.line)) &&
  isAll(value.b, (each) => Array.isArray(each) && each.every(isCount)) &&
  [value.s, value.f].every((counts) => isAll(counts, isCount));

/** Gives the line of a branch or a function. Some tools leave it out, and then it counts on the first. */
const lineOf = (places: Located | undefined, id: string): number =>
  [places?.[id]?.loc?.start?.line, places?.[id]?.line].find(Number.isInteger) ?? 1;

/** The coverage of each file in a `coverage-final.json`, counted as Istanbul's own table counts it. */
export function readIstanbul(text: string): LineReport {
  const report = parseJson(text)?.value;
  if (!isRecord(report) || !Object.values(report).every(isIstanbulFile)) {
    throw new CallError("the coverage report is not in Istanbul's JSON format", "malformed");
  }
  const files = Object.entries(report as unknown as Record<string, IstanbulFile>).map(([path, file]) => {
    const hitsByLine = new Map<number, number>();
    for (const [id, { start }] of Object.entries(file.statementMap)) {
      hitsByLine.set(start.line, Math.max(hitsByLine.get(start.line) ?? 0, file.s[id] ?? 0));
    }
    const branches = tally(Object.values(file.b).flat());
    const statements = tally(Object.keys(file.statementMap).map((id) => file.s[id] ?? 0));
    const coverage = { ...lineCoverage(hitsByLine), branches, functions: tally(Object.values(file.f)), statements };
    const lines = byLine(hitsByLine, {
      branches: Object.entries(file.b).flatMap(([id, all]) =>
        all.map((times) => [lineOf(file.branchMap, id), times] as const),
      ),
      functions: Object.entries(file.f).map(([id, times]) => [lineOf(file.fnMap, id), times]),
      statements: Object.entries(file.statementMap).map(([id, { start }]) => [start.line, file.s[id] ?? 0]),
    });
    return [path, { coverage, lines, starts: Object.values(file.statementMap).map(({ start }) => start) }] as const;
  });
  return new Map(files);
}
