// Which source each C# test file is for, by its name among the projects that its own refers to.

import { posix } from "node:path";
import { isCSharp } from "../../analysis/csharp/support.js";
import { memoize } from "../../core/basics/memo.js";
import { compareText, groupBy } from "../../core/basics/text.js";
import type { FoundPairs, PairFilter } from "../found-pairs.js";
import type { DotnetKeys } from "../toolchain.js";
import { folderOf, type Projects } from "./projects.js";

const DECLARES_TEST =
  /(?:^|[{};\]])[ \t]*\[(?:[^\n\]]*[ ,])?(?:[\w.]*(?:Fact|Theory|TestMethod)\w*|(?:[\w.]+\.)?Test(?:Case\w*)?)\s*[\](,]/m;
const HAS_CODE = /\)\s*(?:\{|=>)/;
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

export function findDotnetPairs(
  all: readonly string[],
  projects: Projects,
  keys: DotnetKeys,
  filter: PairFilter,
): FoundPairs {
  const { isIncluded, isExcluded } = filter;
  const isWanted = (path: string): boolean => isIncluded(path) && !isExcluded(path);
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

  const found: { source: string; test: string; project: string }[] = [];
  const unpaired: string[] = [];
  for (const project of testProjects) {
    const named = groupBy(sourcesOf(project), (path) => stemOf(path).toLowerCase());
    for (const test of codeOf(project).filter((path) => !isExcluded(path) && isTest(path))) {
      const candidates =
        subjectsOf(test)
          .map((name) => named.get(name.toLowerCase()))
          .find(Boolean) ?? [];
      const [source, rival] = [...candidates].sort((a, b) => kinship(test, b) - kinship(test, a));
      const isClear = source !== undefined && (rival === undefined || kinship(test, rival) < kinship(test, source));
      if (isClear && isWanted(source)) found.push({ source, test, project });
      else if (!isClear && (isIncluded(test) || candidates.some(isWanted))) unpaired.push(test);
    }
  }
  // One run of the tools takes one test project.
  const pairs = [...groupBy(found, ({ source }) => source)].map(([source, some]): [string, string[]] => {
    const [nearest] = some
      .map(({ project }) => project)
      .sort((a, b) => kinship(source, b) - kinship(source, a) || compareText(a, b));
    unpaired.push(...some.flatMap(({ project, test }) => (project === nearest ? [] : test)));
    return [source, some.flatMap(({ project, test }) => (project === nearest ? test : []))];
  });
  const paired = new Set(pairs.map(([source]) => source));
  const untested = [...new Set(testProjects.flatMap(sourcesOf))].filter(
    (path) => isWanted(path) && !paired.has(path) && HAS_CODE.test(projects.textOf(path)),
  );
  return { pairs: pairs.sort(([a], [b]) => compareText(a, b)), unpaired: unpaired.sort(), untested: untested.sort() };
}
