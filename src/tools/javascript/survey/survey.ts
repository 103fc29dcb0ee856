// Sorts a project's JavaScript and TypeScript files into sources, tests and the rest.
import { posix } from "node:path";
import { isCode } from "../../../analysis/javascript/imports.js";
import { isRecord } from "../../../core/basics/json.js";
import { reachable } from "../../../core/basics/reachable.js";
import type { Files } from "../../../core/ports.js";
import type { RunnerChoice } from "../../job.js";
import { byPath, inOtherLanguages, isAskedFor, isWanted, type Reason } from "../../left-out.js";
import type { Survey, SurveyFilter } from "../../survey.js";
import type { ImportGraph } from "../import-graph.js";
import { type Reasons, reasonsIn, staysOut } from "./not-production.js";
import { readProject, type SurveyedProject } from "./project.js";
import { holdsTests, sortTests } from "./test-files.js";
import { testSubjects } from "./test-subjects.js";

const stringsIn = (value: unknown): string[] =>
  typeof value === "string"
    ? [value]
    : isRecord(value) || Array.isArray(value)
      ? Object.values(value).flatMap(stringsIn)
      : [];

/** Lists the files that the packages offer to their users. A package that is itself an example offers none. */
function entryPoints({ packages, manifestOf }: SurveyedProject, reasons: Reasons): string[] {
  return packages
    .filter((folder) => !reasons.ofFolder(folder))
    .flatMap((folder) => {
      const { bin, main, module, exports } = manifestOf(folder);
      return stringsIn([bin, main, module, exports]).map((target) => posix.join(folder, target));
    })
    .flatMap((path) => [path, `${path}.js`, posix.join(path, "index.js")]);
}

export function surveyJavaScript(
  {
    root,
    files,
    graph,
    homeOfTest,
  }: { root: string; files: Files; graph: ImportGraph; homeOfTest(test: string): string },
  filter: SurveyFilter,
  runner: RunnerChoice | undefined,
): Survey {
  const project = readProject(root, graph, files.text);
  const reasons = reasonsIn(project);
  const testSorts = sortTests({ project, reasons, filter, runner, homeOfTest });
  const tests = new Map<string, RunnerChoice | undefined>();
  const production = new Set<string>();
  const left = new Map<string, Reason>();
  for (const path of project.code) {
    const sort = testSorts.get(path) ?? reasons.ofFile(path) ?? reasons.ofContent(path);
    if (sort?.as === "test") tests.set(path, sort.runner);
    else if (sort) left.set(path, sort);
    else production.add(path);
  }

  // Whatever production code imports is production code, wherever it lies and whatever it is called.
  const doubtful = [...left].flatMap(([path, reason]) => (staysOut(reason) ? [] : path));
  const mayBeNeeded = new Set([...doubtful, ...tests.keys()].filter((path) => !holdsTests(project.textOf(path))));
  const isFollowed = (path: string): boolean => production.has(path) || mayBeNeeded.has(path);
  const starts = mayBeNeeded.size > 0 ? [...production, ...entryPoints(project, reasons).filter(isFollowed)] : [];
  for (const path of reachable(starts, (each) => project.importsOf(each).filter(isFollowed))) {
    const reason = reasons.ofContent(path);
    tests.delete(path);
    if (reason) left.set(path, reason);
    else {
      left.delete(path);
      production.add(path);
    }
  }

  for (const [path, reason] of filter.includeGlobs ? left : []) {
    // In a folder that is asked for, a file may still have a reason of its own.
    const own = reason.folder === undefined || reason.as === "generated" ? undefined : reasons.ofContent(path);
    if (!isAskedFor(filter, path, own ?? reason) || /\.d\.[cm]?ts$/.test(path)) continue;
    if (reason.as !== "types only" && holdsTests(project.textOf(path))) continue;
    left.delete(path);
    production.add(path);
  }

  const sources = [...production].filter((path) => isWanted(filter, path)).sort();
  const leftOut: Survey["leftOut"] = [
    ...[...left].map(([path, { as }]) => ({ path, as })),
    ...[...production]
      .filter((path) => !isWanted(filter, path))
      .map((path) => ({ path, as: "excluded by the suite" as const })),
    ...[...tests.keys()].filter(filter.isExcluded).map((path) => ({ path, as: "excluded test" as const })),
    ...inOtherLanguages(project.files, isCode),
  ];
  const subjectsOf = testSubjects(project, production);
  const kept = [...tests].filter(([path]) => !filter.isExcluded(path));
  return {
    sources,
    tests: kept.map(([path, runner]) => ({ path, runner, ...subjectsOf(path) })),
    leftOut: leftOut.sort(byPath),
  };
}
