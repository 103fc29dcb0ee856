// Reports that the project's own tools wrote. Each is checked against today's files as far as its format allows.
import { posix, resolve, sep } from "node:path";
import { parse } from "../analysis/syntax/parse.js";
import { walk } from "../analysis/syntax/walk.js";
import { CallError } from "../core/errors.js";
import { own } from "../core/json.js";
import { normalizeLineEnds } from "../core/text.js";
import { readCobertura } from "../formats/cobertura.js";
import type { CoverageReport, FileCoverage } from "../formats/coverage.js";
import { readIstanbul } from "../formats/istanbul.js";
import { readLcov } from "../formats/lcov.js";
import { parseStrykerReport, sourceLines } from "../formats/stryker-report.js";
import { isFile, pathFrom, readUserText, statOf, upwards } from "../host/disk.js";
import type { Mutated } from "./language.js";
import { mapPaths } from "./report-paths.js";
import type { Job } from "./runner.js";

export interface Import {
  job: Pick<Job, "root" | "home" | "source" | "tests">;
  /** The files that the report must not be older than. Absolute. */
  needed: readonly string[];
  /** The traced inputs of the recording that is about to be replaced, if there is one. */
  replaces: readonly string[] | undefined;
}

export interface ImportedReports {
  coverage(report: string, what: Import): FileCoverage | undefined;
  mutation(report: string, what: Import): Mutated;
}

/** A checkout writes a committed report and its sources in no particular order. */
const CHECKOUT_MS = 5000;

const outOfDate = (report: string, why: string): CallError =>
  new CallError(`${report} ${why}. Make the report again`, "stale");

function checkAge(report: string, { job, needed, replaces }: Import, vouched: readonly string[]): void {
  const made = (statOf(resolve(job.root, report))?.mtimeMs ?? 0) + (replaces ? 0 : CHECKOUT_MS);
  const newer = needed.find((file) => !vouched.includes(file) && (statOf(file)?.mtimeMs ?? 0) > made);
  if (newer) throw outOfDate(report, `is older than ${pathFrom(job.root, newer)}`);
  // A deleted file has no time of its own, but its folder's changed with it.
  for (const name of replaces ?? []) {
    const [, path] = /^(?:file|import):(.*)/s.exec(name) ?? [];
    if (path === undefined || isFile(resolve(job.root, path))) continue;
    const changed = upwards(resolve(job.root, path)).map(statOf).find(Boolean)?.mtimeMs ?? 0;
    if (changed > made) throw outOfDate(report, `is older than the removal of ${path}`);
  }
}

const isSameText = (reported: string, file: string): boolean =>
  normalizeLineEnds(reported.replace(/^\ufeff/, "")) === normalizeLineEnds(readUserText(file));

const BRANCHING = /^(?:IfStatement|SwitchStatement|ConditionalExpression|LogicalExpression)$/;

/** Whether a source has a node of some type. In doubt, it has. */
function holds(text: string, path: string, type: RegExp): boolean {
  const parsed = parse(text, path);
  let found = parsed.status !== "parsed";
  if (parsed.status === "parsed") {
    walk(parsed.program, (node) => {
      found ||= type.test(node.type);
    });
  }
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
        : sources.map((source) => posix.join(source, path));
    return new Map([...files].flatMap(([path, file]) => whole(path).map((each) => [each, file])));
  }
  if (/^SF:/m.test(text) && /^end_of_record\s*$/m.test(text.trimEnd().slice(-14))) return readLcov(text);
  throw new CallError("the coverage report is not whole Istanbul JSON, LCOV or Cobertura XML", "malformed");
}

/** Each report is read once. Its path is from the root. */
export function importedReports(root: string): ImportedReports {
  function reader<T>(
    parse: (text: string) => T,
    pathsOf: (parsed: T) => string[],
  ): (report: string) => [T, Map<string, string>] {
    let known: [T, Map<string, string>] | undefined;
    return (report) => {
      const file = resolve(root, report);
      if (known) return known;
      if (!isFile(file)) throw new CallError(`there is no report at ${report}. Run the tool that writes it first`);
      const parsed = parse(readUserText(file));
      const packages = upwards(file).filter(
        (folder) => folder.startsWith(root) && isFile(resolve(folder, "package.json")),
      );
      known = [parsed, mapPaths(pathsOf(parsed), [...new Set([...packages, root])], !file.startsWith(root + sep))];
      return known;
    };
  }
  const coverageIn = reader(readCoverage, (files) => [...files.keys()]);
  const mutantsIn = reader(parseStrykerReport, ({ files, testFiles = {} }) => [files, testFiles].flatMap(Object.keys));

  return {
    coverage(report, what) {
      const [files, paths] = coverageIn(report);
      const { source } = what.job;
      checkAge(report, what, []);
      const found = files.get(paths.get(source) ?? "");
      if (!found) return undefined;
      const twin = [...paths].find(([file, path]) => file !== source && files.get(path) === found)?.[0];
      if (twin)
        throw new CallError(
          `${report} has one entry that could be ${pathFrom(root, source)} or ${pathFrom(root, twin)}`,
          "no-evidence",
        );
      const text = readUserText(source);
      const lines = sourceLines(text);
      if (found.starts.some(({ line, column = 0 }) => column > (lines[line - 1]?.length ?? -1)))
        throw outOfDate(report, `has lines that ${pathFrom(root, source)} does not`);
      if (found.coverage.lines.total === 0 && holds(text, source, /Statement$/)) return undefined;
      // Several tools count no branches unless they are asked to.
      const isUncounted = found.coverage.branches?.total === 0 && holds(text, source, BRANCHING);
      return isUncounted ? { ...found.coverage, branches: undefined } : found.coverage;
    },

    mutation(report, what) {
      const [{ files, testFiles, framework }, paths] = mutantsIn(report);
      const { source, tests } = what.job;
      const file = own(files, paths.get(source) ?? "");
      if (!file?.mutants.length) throw new CallError(`${pathFrom(root, source)} is not in ${report}`, "no-evidence");
      const held = [source, ...tests].flatMap((path) => {
        const text = path === source ? file.source : own(testFiles, paths.get(path) ?? "")?.source;
        if (text !== undefined && !isSameText(text, path))
          throw outOfDate(report, `was made from another version of ${pathFrom(root, path)}`);
        return text === undefined ? [] : [path];
      });
      checkAge(report, what, held);
      const tool = [framework?.name, framework?.version].filter((word) => typeof word === "string");
      return { file, provenance: ["imported", ...tool].join(" ").slice(0, 60) };
    },
  };
}
