// A coverage or mutation report, checked against today's files as far as its format allows.

import { posix } from "node:path";
import { isCSharp } from "../../analysis/csharp/support.js";
import { parse } from "../../analysis/javascript/syntax/parse.js";
import { walk } from "../../analysis/javascript/syntax/walk.js";
import { CallError } from "../../core/basics/errors.js";
import { ownValue } from "../../core/basics/json.js";
import { normalizeLineEnds } from "../../core/basics/text.js";
import { withoutByteOrderMark } from "../../formats/decode.js";
import { readCobertura } from "../../formats/tool-reports/cobertura.js";
import type { CoverageReport, FileCoverage } from "../../formats/tool-reports/coverage.js";
import { readIstanbul } from "../../formats/tool-reports/istanbul.js";
import { readLcov } from "../../formats/tool-reports/lcov.js";
import { parseStrykerReport, type ReportedFile, sourceLines } from "../../formats/tool-reports/stryker-report.js";
import { pathFrom, readUserText } from "../../host/disk.js";
import type { Job } from "../job.js";
import { mapPaths } from "./report-paths.js";

/** Paths are absolute. */
export interface ReportFile {
  root: string;
  file: string;
  /** For messages. */
  label: string;
  /** The folders that its paths may start from, the likeliest first. */
  bases: readonly string[];
  /** It may hold the files of other projects too. */
  isShared?: boolean;
}

export interface Mutants {
  file: ReportedFile;
  /** The tool that the report names. */
  tool: string[];
  /** The pair's files whose whole text it holds. */
  held: string[];
  /** The test files with a test that killed one of them. Absolute. */
  killers: string[];
}

export const HOW_TO_REPORT =
  'Have the tool that writes the report take it in, and record again. Or leave it out of the suite, as with "exclude"';

export const outOfDate = (report: string, why: string): CallError =>
  new CallError(`${report} ${why}. Make the report again`, "stale");

const isSameText = (reported: string, file: string): boolean =>
  normalizeLineEnds(withoutByteOrderMark(reported)) === normalizeLineEnds(readUserText(file));

const BRANCHING = /^(?:IfStatement|SwitchStatement|ConditionalExpression|LogicalExpression)$/;

/** Whether a source has a node of some type. In doubt, it has. */
function holds(text: string, path: string, type: RegExp): boolean {
  const parsed = parse(text, path);
  if (parsed.status !== "parsed") return true;
  let found = false;
  walk(parsed.program, (node) => {
    found ||= type.test(node.type);
  });
  return found;
}

function readCoverage(text: string): CoverageReport {
  const start = text.trimStart();
  if (start.startsWith("{")) return readIstanbul(text);
  if (start.startsWith("<")) {
    const { files, sources } = readCobertura(text);
    const whole = (path: string): string[] =>
      /^(?:[A-Za-z]:)?[/\\]/.test(path) || sources.length === 0
        ? [path]
        : sources.map((source) => posix.join(source.replaceAll("\\", "/"), path));
    return new Map([...files].flatMap(([path, file]) => whole(path).map((each) => [each, file])));
  }
  if (/^SF:/m.test(text) && /^end_of_record\s*$/m.test(text.trimEnd().slice(-14))) return readLcov(text);
  throw new CallError("the coverage report is not whole Istanbul JSON, LCOV or Cobertura XML", "malformed");
}

export function coverageIn({ root, file: report, label, bases, isShared = false }: ReportFile) {
  const written = readUserText(report);
  const files = readCoverage(written);
  const paths = mapPaths([...files.keys()], bases, isShared);
  // The tools of .NET write this with a capital, and always count branches.
  const isByDotnet = written.includes(' branch="False"');
  return (source: string): FileCoverage | undefined => {
    const found = files.get(paths.get(source) ?? "");
    if (!found) return undefined;
    const twin = [...paths].find(([file, path]) => file !== source && files.get(path) === found)?.[0];
    if (twin)
      throw new CallError(
        `${label} has one entry that could be ${pathFrom(root, source)} or ${pathFrom(root, twin)}`,
        "no-evidence",
      );
    const text = readUserText(source);
    const lines = sourceLines(text);
    if (found.starts.some(({ line, column = 0 }) => column > (lines[line - 1]?.length ?? -1)))
      throw outOfDate(label, `has lines that ${pathFrom(root, source)} does not`);
    if (found.coverage.lines.total === 0 && holds(text, source, /Statement$/)) return undefined;
    // Several tools count no branches unless they are asked to.
    const isUncounted =
      found.coverage.branches?.total === 0 && !(isByDotnet && isCSharp(source)) && holds(text, source, BRANCHING);
    return isUncounted ? { ...found.coverage, branches: undefined } : found.coverage;
  };
}

export function mutantsIn({ root, file: report, label, bases, isShared = false }: ReportFile) {
  const { files, testFiles, framework } = parseStrykerReport(readUserText(report));
  const paths = mapPaths([files, testFiles ?? {}].flatMap(Object.keys), bases, isShared);
  const tool = [framework?.name, framework?.version].filter((word) => typeof word === "string");
  const hasMutants = (source: string): boolean => Boolean(ownValue(files, paths.get(source) ?? "")?.mutants.length);

  function mutantsOf({ source, tests }: Pick<Job, "source" | "tests">, mayBeEmpty = false): Mutants {
    const file = ownValue(files, paths.get(source) ?? "");
    if (!file || (file.mutants.length === 0 && !(mayBeEmpty && isSameText(file.source, source))))
      throw new CallError(`${pathFrom(root, source)} is not in ${label}. ${HOW_TO_REPORT}`, "no-evidence");
    const held = [source, ...tests].flatMap((path) => {
      const text = path === source ? file.source : ownValue(testFiles, paths.get(path) ?? "")?.source;
      if (text !== undefined && !isSameText(text, path))
        throw outOfDate(label, `was made from another version of ${pathFrom(root, path)}`);
      return text === undefined ? [] : [path];
    });
    const killed = new Set(file.mutants.flatMap(({ killedBy }) => killedBy ?? []));
    const killers = [...paths].filter(([, path]) => ownValue(testFiles, path)?.tests?.some(({ id }) => killed.has(id)));
    return { file, tool, held, killers: killers.map(([path]) => path) };
  }
  return Object.assign(mutantsOf, { hasMutants });
}
