// Sorts a project's C# files into sources, tests and the rest. A test is for the source of its name, among the projects
// that its own refers to.

import { posix } from "node:path";
import { isCSharp } from "../../analysis/csharp/support.js";
import { memoize } from "../../core/basics/memo.js";
import { compareText, groupBy } from "../../core/basics/text.js";
import { byPath, inOtherLanguages, isAskedFor, isWanted, type Reason } from "../left-out.js";
import type { LeftOutAs, Survey, SurveyedTest, SurveyFilter } from "../survey.js";
import type { DotnetKeys } from "../toolchain.js";
import { folderOf, type Projects } from "./projects.js";

const DECLARES_TEST =
  /(?:^|[{};\]])[ \t]*\[(?:[^\n\]]*[ ,])?(?:[\w.]*(?:Fact|Theory|TestMethod)\w*|(?:[\w.]+\.)?Test(?:Case\w*)?)\s*[\](,]/m;
/** Interfaces, enums and records of plain properties have no body, initializer or accessor with code. */
const HAS_CODE = /\)\s*(?:where\b[^{;]*)?\{|=>|\b(?:get|set|init)\s*\{|=[^;{}]*;|^\w[\w.]*\(.*;/m;
const AFFIX = /^Tests?_?(?=[A-Z])|_?(?:Unit)?(?:Tests?|Facts|Specs?|Should|(?:Test)?Fixture|Tester)(?=$|[._])/;

const stemOf = (path: string): string => posix.basename(path).replace(/\.cs$/i, "");

/** The likeliest first: `CartTests.Total.cs` gives `Cart.Total` and `Cart`, and `CartTests/Adding.cs` also `Cart`. */
function subjectsOf(test: string): string[] {
  const [own = "", folder = ""] = [stemOf(test), posix.basename(folderOf(test))].map((name) => name.replace(AFFIX, ""));
  return [own, own.replace(/[._].*/, ""), ...(AFFIX.test(posix.basename(folderOf(test))) ? [folder] : [])];
}

/** How many words their folders have in common. */
function kinship(a: string, b: string): number {
  const [ours = [], theirs = []] = [a, b].map((path) => folderOf(path).split(/[/.]/));
  return 2 * new Set(ours.filter((word) => theirs.includes(word))).size - new Set(theirs).size / 100;
}

const PROJECT_SORTS: [RegExp, LeftOutAs][] = [
  [/^(?:samples?|examples?|demos?)$/i, "example"],
  [/^docs?$/i, "documentation"],
  [/(?:^|\.)(?:bench|benchmarks?|perf|performance(?:tests)?)$/i, "benchmark"],
  [/^_?build$|^scripts$/i, "script"],
];

/** Says why a project that no production code refers to is not production code either, by the folders above it. */
function reasonOfProject(project: string): Reason | undefined {
  const names = folderOf(project).split("/");
  for (const [at, name] of names.entries()) {
    const as = PROJECT_SORTS.find(([rule]) => rule.test(name))?.[1];
    if (as) return { as, folder: names.slice(0, at + 1).join("/") };
  }
  return undefined;
}

function reasonOfFile(path: string, text: string): Reason | undefined {
  if (/\.(?:g|g\.i|generated|designer)\.cs$/i.test(path) || /^\s*\/\/\s*<auto-?generated/m.test(text.slice(0, 1500)))
    return { as: "generated" };
  return HAS_CODE.test(text) ? undefined : { as: "types only" };
}

export function surveyDotnet(
  all: readonly string[],
  projects: Projects,
  keys: DotnetKeys,
  filter: SurveyFilter,
): Survey {
  const byProject = groupBy(all.filter(isCSharp), (path) => {
    const near = projects.around(path);
    return near.find((each) => each === keys.project || each === keys.testProject) ?? near[0] ?? "";
  });
  const codeOf = (project: string): string[] => {
    const kept = new Set(projects.filesIn(folderOf(project)));
    return (byProject.get(project) ?? []).filter((path) => kept.has(path));
  };
  const isTest = (path: string): boolean => DECLARES_TEST.test(projects.textOf(path));
  const holdsTests = memoize((project) => projects.isForTests(project) && codeOf(project).some(isTest));
  const sourcesOf = memoize((project) => {
    const used =
      keys.project === undefined ? projects.closureOf(project).filter((each) => !holdsTests(each)) : [keys.project];
    // One that refers to no other holds the code beside its tests.
    return (used.length > 0 ? used : [project])
      .flatMap(codeOf)
      .filter((path) => !path.startsWith(folderOf(project)) || !isTest(path));
  });
  const testProjects = [...byProject.keys()].filter((each) =>
    keys.testProject === undefined ? each !== "" && projects.isForTests(each) : each === keys.testProject,
  );

  const found: (SurveyedTest & { project: string })[] = [];
  for (const project of testProjects) {
    const named = groupBy(sourcesOf(project), (path) => stemOf(path).toLowerCase());
    for (const path of codeOf(project).filter((each) => !filter.isExcluded(each) && isTest(each))) {
      const candidates =
        subjectsOf(path)
          .map((name) => named.get(name.toLowerCase()))
          .find(Boolean) ?? [];
      const [source, rival] = [...candidates].sort((a, b) => kinship(path, b) - kinship(path, a));
      const isClear = source !== undefined && (rival === undefined || kinship(path, rival) < kinship(path, source));
      found.push({ path, project, namedFor: isClear ? source : undefined });
    }
  }
  // One run of the tools takes one test project, so a source is paired only with the tests of the nearest.
  const tests = [...groupBy(found, ({ namedFor }) => namedFor ?? "")].flatMap(([source, some]) => {
    const [nearest] = some
      .map(({ project }) => project)
      .sort((a, b) => kinship(source, b) - kinship(source, a) || compareText(a, b));
    return some.map(({ path, project, namedFor }) => ({ path, namedFor: project === nearest ? namedFor : undefined }));
  });

  const [taken, paired] = [new Set(tests.map(({ path }) => path)), new Set(tests.map(({ namedFor }) => namedFor))];
  const tested = new Set(testProjects.flatMap(sourcesOf));
  const others = [...byProject.keys()].filter((each) => each !== "" && !projects.isForTests(each));
  const needed = new Set(others.filter((each) => !reasonOfProject(each)).flatMap(projects.closureOf));
  function reasonOf(path: string, project: string): Reason | undefined {
    if (paired.has(path)) return undefined;
    if (projects.isForTests(project) && isTest(path))
      return { as: filter.isExcluded(path) ? "excluded test" : "test not run" };
    // A project that the tests refer to holds helpers if it is one for tests itself.
    if (projects.isForTests(project) && !(tested.has(path) && holdsTests(project))) return { as: "test helper" };
    return (needed.has(project) ? undefined : reasonOfProject(project)) ?? reasonOfFile(path, projects.textOf(path));
  }

  const sources: string[] = [];
  const leftOut = inOtherLanguages(all, isCSharp);
  for (const project of [...byProject.keys()].filter(Boolean))
    for (const path of codeOf(project).filter((each) => !taken.has(each))) {
      const reason = reasonOf(path, project);
      const isChosen = isWanted(filter, path) && project === (keys.project ?? project);
      if (reason && (isTest(path) || !isAskedFor(filter, path, reason))) leftOut.push({ path, as: reason.as });
      else if (isChosen) sources.push(path);
      else leftOut.push({ path, as: "excluded by the suite" });
    }
  return { sources: sources.sort(), tests: tests.sort(byPath), leftOut: leftOut.sort(byPath) };
}
