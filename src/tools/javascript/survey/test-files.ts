// Finds the test files that a project's runners would run, and says of the others that look like tests why they are not.
import { join } from "node:path";
import { isTestName, isTestPath } from "../../../analysis/javascript/test-code.js";
import { memoize } from "../../../core/basics/memo.js";
import { pathFrom } from "../../../host/disk.js";
import type { RunnerChoice } from "../../job.js";
import { isAskedFor } from "../../left-out.js";
import type { LeftOutAs, SurveyFilter } from "../../survey.js";
import { importedRunner, runnerDetector, runnerOf, runnersIn } from "../runners/runners.js";
import { testScript } from "../test-script.js";
import type { Reasons } from "./not-production.js";
import { below, folderOf, type SurveyedProject } from "./project.js";
import { type Selection, selectionsOf } from "./test-patterns.js";

const DECLARATION = String.raw`(?:[fx]?(?:test|it|describe)|suite|context|QUnit\.(?:test|module))(?:\.\w+)*\s*[(\x60]`;
const DECLARES = new RegExp(String.raw`(?<![\w$.]|function )${DECLARATION}\s*["'\x60[]|[tT]ester\.run\(`);
const DECLARES_AT_TOP = new RegExp(`^(?:await |void )?${DECLARATION}`, "m");
const ASSERTS = /\b(?:assert|expect)[\w.]*\(/;
const EXPORTS = /^(?:export\s|module\.exports\b|exports\.)/m;
const DOES_MORE = /\b(?:it|test|before\w*|after\w*|if)\b\s*[.(]|=(?!>)/;
const SURE_NAME = /[._-](?:test|spec)\.\w+$/;
const DOTTED_NAME = /\.(?:test|spec)\.\w+$/;
const WIDER_NAME = /[a-z](?:Spec|Test)s?\.\w+$|\.(?:e2e|unit|integration)\.\w+$/;
const FIXTURES = /(?:^|\/)_{0,2}(?:fixtures?|test-?data)_{0,2}\//;
const BROWSER_LIBRARY = /^(?:@playwright\/|playwright\/test|cypress$|@wdio\/|testcafe$|nightwatch$)/;
const DRIVES_BROWSER = /^\s*cy\.(?:visit|get|mount)\(|\bawait browser\.url\(/m;
const USES_PAGE = /async \(\{[^}]*\bpage\b/;

/** Says whether a file's text is that of a test. A module that offers tests or checks to other files is a helper. */
export const holdsTests = (text: string): boolean =>
  DECLARES_AT_TOP.test(text) || (!EXPORTS.test(text) && DECLARES.test(text));

const matchesAny = (patterns: readonly RegExp[] | undefined, path: string): boolean =>
  patterns?.some((pattern) => pattern.test(path)) ?? false;

const letsThrough = ({ exclude, filters }: Selection, path: string): boolean =>
  !matchesAny(exclude, path) && (!filters?.length || matchesAny(filters, path));

const selects = (selection: Selection, path: string): boolean =>
  matchesAny(selection.include, path) && letsThrough(selection, path);

export interface TestSearch {
  project: SurveyedProject;
  reasons: Reasons;
  filter: SurveyFilter;
  /** The runner that the suite names. */
  runner: RunnerChoice | undefined;
  homeOfTest(test: string): string;
}

type Sort = { as: "test"; runner?: RunnerChoice } | { as: LeftOutAs };

/** Says of each file that is or looks like a test whether it is run, or else why not. */
export function sortTests({
  project,
  reasons,
  filter,
  runner: named,
  homeOfTest,
}: TestSearch): Map<string, Sort | undefined> {
  const { root, textOf, modulesOf } = project;
  const homeAt = memoize((folder) => {
    const own = project.packageOf(`${folder}/test`);
    return own !== "" && project.isMalformed(own) ? undefined : pathFrom(root, homeOfTest(join(root, folder, "test")));
  });
  const detectorAt = memoize((home) => runnerDetector(join(root, home)));
  const scriptedAt = memoize((home) => runnersIn(testScript(join(root, home))));
  const selectionsAt = memoize((home) =>
    memoize((runner: RunnerChoice) => {
      const selections = selectionsOf(join(root, home), runner);
      const isSelected = (path: string): boolean =>
        homeAt(folderOf(path)) === home &&
        selections.some((selection) => selects(selection, below(home, path))) &&
        isTestFor(runner, path);
      // Patterns that match no test were misread, or are meant for compiled copies of the tests.
      return project.code.some(isSelected) ? selections : [{ include: [], isOpen: true }];
    }),
  );

  function isForBrowser(path: string): boolean {
    const modules = modulesOf(path);
    if (importedRunner(modules)) return false;
    if (modules.some((name) => BROWSER_LIBRARY.test(name)) || DRIVES_BROWSER.test(textOf(path))) return true;
    return USES_PAGE.test(textOf(path)) && modules.some((name) => name.startsWith("."));
  }

  function looksLikeTest(path: string): boolean {
    if (DOTTED_NAME.test(path)) return true;
    const isAmongTests = isTestPath(path) || reasons.ofFile(path)?.as === "test helper";
    if (!isAmongTests && !WIDER_NAME.test(path)) return false;
    const text = textOf(path);
    // A plain script of assertions is a test too.
    return holdsTests(text) || (isTestName(path) && !EXPORTS.test(text) && ASSERTS.test(text));
  }

  /** jest and vitest fail a file that holds no test, so what they select is one. The other runners load helpers too. */
  function isTestFor(runner: RunnerChoice, path: string): boolean {
    if (runnerOf(runner).needsDeclaredTests) return true;
    if (FIXTURES.test(path) && !SURE_NAME.test(path)) return false;
    const text = textOf(path);
    const isPlainScript = !EXPORTS.test(text) && (SURE_NAME.test(path) || (runner === "node" && ASSERTS.test(text)));
    const loadsTests = (): boolean => !EXPORTS.test(text) && project.importsOf(path).some(looksLikeTest);
    return looksLikeTest(path) || holdsTests(text) || isPlainScript || loadsTests();
  }

  /** Gives the runner that would run a file. A file that looks like a test is given even if its package has none. */
  function asTest(path: string, home: string, looksSo: boolean): { runner?: RunnerChoice } | undefined {
    const own = below(home, path);
    const isGuessed = looksSo && !FIXTURES.test(own) && !/(?:^|\/)(?:examples?|templates?)\//.test(own);
    const modules = looksSo ? modulesOf(path) : [];
    const [imported, likeliest] = [importedRunner(modules), named ?? detectorAt(home)(modules)];
    if (likeliest === undefined) return isGuessed ? {} : undefined;
    if (typeof named === "string" && (imported ?? named) !== named) return undefined;
    // A test script may start several runners, each for its own files.
    const runner = [likeliest, ...(named || imported ? [] : scriptedAt(home))].find((choice) =>
      selectionsAt(home)(choice).some(
        (each) =>
          (selects(each, own) && isTestFor(choice, path)) || (each.isOpen && isGuessed && letsThrough(each, own)),
      ),
    );
    return runner ? { runner } : undefined;
  }

  /** Says whether a package lies apart from the project's tests, as an example or a fixture with its own runner does. */
  function isApart(home: string, path: string): boolean {
    const reason = reasons.ofFolder(home);
    if (!reason || isAskedFor(filter, path, reason)) return false;
    if (reason.as !== "test helper" || FIXTURES.test(path)) return true;
    return reason.folder !== home && project.manifestOf(home).scripts !== undefined;
  }

  function sortOf(path: string): Sort | undefined {
    const as = reasons.ofFile(path)?.as;
    if (as === "generated" || as === "types only" || as === "browser test") return undefined;
    const looksSo = looksLikeTest(path);
    if (looksSo && isForBrowser(path)) return { as: "browser test" };
    const home = homeAt(folderOf(path));
    const test = home !== undefined && !isApart(home, path) && asTest(path, home, looksSo);
    if (test) return { as: "test", ...test };
    const isProjects =
      looksSo && !FIXTURES.test(path) && (reasons.ofFolder(home ?? "")?.as ?? "test helper") === "test helper";
    return isProjects ? { as: "test not run" } : undefined;
  }

  const sorts = new Map(project.code.map((path) => [path, sortOf(path)]));
  // Some projects run one file that imports the other tests. If it does nothing else, they can run one by one.
  const isUnrun = (path: string): boolean => sorts.get(path)?.as === "test not run";
  for (const [path, sort] of project.code.some(isUnrun) ? sorts : []) {
    const parts = sort?.as === "test" ? project.importsOf(path).filter(isUnrun) : [];
    if (parts.length === 0) continue;
    const onlyLists = parts.length === modulesOf(path).length && !DOES_MORE.test(textOf(path));
    for (const part of parts) sorts.set(part, onlyLists ? sort : { as: "part of a test" });
    if (onlyLists) sorts.delete(path);
  }
  return sorts;
}
