// Finds the test files that a project's runners would run, and says of the others that look like tests why they are not.
import { join } from "node:path";
import { isTestName, isTestPath } from "../../../analysis/javascript/test-code.js";
import { memoize } from "../../../core/basics/memo.js";
import { pathFrom } from "../../../host/disk.js";
import type { RunnerChoice } from "../../job.js";
import { isAskedFor } from "../../left-out.js";
import type { LeftOutAs, SurveyFilter } from "../../survey.js";
import { importedRunner, runnerDetector, runnerOf } from "../runners/runners.js";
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

type Sort = "test" | LeftOutAs;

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
  const selectionsAt = memoize((home) =>
    memoize((runner: RunnerChoice) => {
      const selections = selectionsOf(join(root, home), runner);
      const paths = project.code.filter((path) => homeAt(folderOf(path)) === home).map((path) => below(home, path));
      // Patterns that match nothing were misread, or are meant for compiled copies of the tests.
      const isEmpty = !paths.some((path) => selections.some((selection) => selects(selection, path)));
      return isEmpty ? [{ include: [], isOpen: true }] : selections;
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

  function wouldRun(path: string, home: string, looksSo: boolean): boolean {
    const modules = looksSo ? modulesOf(path) : [];
    const runner = named ?? detectorAt(home)(modules);
    const own = below(home, path);
    const isGuessed = looksSo && !FIXTURES.test(own) && !/(?:^|\/)(?:examples?|templates?)\//.test(own);
    if (runner === undefined) return isGuessed;
    if (typeof named === "string" && (importedRunner(modules) ?? named) !== named) return false;
    return selectionsAt(home)(runner).some(
      (each) => (selects(each, own) && isTestFor(runner, path)) || (each.isOpen && isGuessed && letsThrough(each, own)),
    );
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
    if (looksSo && isForBrowser(path)) return "browser test";
    const home = homeAt(folderOf(path));
    if (home !== undefined && !isApart(home, path) && wouldRun(path, home, looksSo)) return "test";
    const isProjects =
      looksSo && !FIXTURES.test(path) && (reasons.ofFolder(home ?? "")?.as ?? "test helper") === "test helper";
    return isProjects ? "test not run" : undefined;
  }

  const sorts = new Map(project.code.map((path) => [path, sortOf(path)]));
  // Some projects run one file that imports the other tests. If it does nothing else, they can run one by one.
  const hasUnrun = [...sorts.values()].includes("test not run");
  for (const [path, sort] of hasUnrun ? sorts : []) {
    const parts = sort === "test" ? project.importsOf(path).filter((each) => sorts.get(each) === "test not run") : [];
    if (parts.length === 0) continue;
    const onlyLists = parts.length === modulesOf(path).length && !DOES_MORE.test(textOf(path));
    for (const part of parts) sorts.set(part, onlyLists ? "test" : "part of a test");
    if (onlyLists) sorts.delete(path);
  }
  return sorts;
}
