// Finds the sources and test files of a test suite, whether listed or "auto", with the runner and the toolchain of each.
import { resolve } from "node:path";
import { pathGlob } from "../../core/basics/glob.js";
import { memoize } from "../../core/basics/memo.js";
import { groupBy, listSome } from "../../core/basics/text.js";
import { reject } from "../../core/basics/validate.js";
import { isFile, isFolder, isInside, pathFrom } from "../../host/disk.js";
import { normalizePath } from "../../host/files.js";
import type { RunnerChoice } from "../../tools/job.js";
import type { Survey, SurveyedTest } from "../../tools/survey.js";
import type { Project, Toolchain } from "../../tools/toolchain.js";
import { HOW_TO_CHOOSE, type Toolchains, tracedAlsoBy } from "../../tools/toolchains.js";
import type { CheckedTestSuite } from "./spec.js";

/** How tests are run. */
export interface Running {
  /** The absolute path of the folder in which the runner starts. */
  home: string;
  runner: RunnerChoice;
  toolchain: Toolchain;
}

/** A source with the tests that are listed or named for it. All paths here start at the project's root. */
export interface SuitePair extends Running {
  source: string;
  tests: string[];
}

export interface SuiteFiles {
  pairs: SuitePair[];
  /** With `"auto"`, all test files that have a runner. Each counts for whatever it executes. */
  tests?: (SurveyedTest & Running)[];
  survey?: Survey;
  /** Notes for the report on the test files that cannot be run. */
  gaps: string[];
}

type PairKeys = Pick<CheckedTestSuite, "pairs" | "include" | "exclude" | "runner">;

/** Every pair needs a runner. One whose tests are only read gets this placeholder, which is never started. */
const PLACEHOLDER_RUNNER = "node";
const MOST_NAMED = 20;

function listedPairs(pairs: Record<string, string[]>, { root, files }: Project): [string, string[]][] {
  const absent = (path: string): never =>
    reject("pairs:", `"${path}" is not a file. Paths start at the project's root.`);
  return Object.entries(pairs).map(([given, patterns]) => {
    const source = normalizePath(root, given);
    if (!isFile(resolve(root, source))) absent(given);
    for (const pattern of patterns) if (!pattern.startsWith("!") && files.glob([pattern]).length === 0) absent(pattern);
    const tests = files.glob(patterns);
    if (tests.length === 0 || tests.includes(source))
      reject("pairs:", `"${given}" needs a test file other than itself.`);
    return [source, tests];
  });
}

function pathFilter(key: string, patterns: readonly string[], { root, files }: Project): (path: string) => boolean {
  const globs = patterns.map((given) => {
    if (given.startsWith("!"))
      reject(key, `"${given}" starts with "!". Leave files out with "exclude" and a plain glob.`);
    if (files.glob([given]).length === 0) reject(key, `"${given}" matches no file. Paths start at the project's root.`);
    const pattern = normalizePath(root, given);
    return pathGlob(isFolder(resolve(root, pattern)) ? `${pattern}/**`.replace(/^\//, "") : pattern);
  });
  return (path) => globs.some((matches) => matches(path));
}

/** Gives the toolchain that runs the tests of a language. A command of the suite's may run those of any. */
function runningToolchain({ runner }: PairKeys, toolchains: Toolchains, own: Toolchain): Toolchain {
  const named = runner && toolchains.ofRunner(runner);
  return named && named !== own && typeof runner !== "string" ? tracedAlsoBy(named, own) : named || own;
}

function listedFiles(
  suite: PairKeys,
  listed: [string, string[]][],
  toolchains: Toolchains,
  runsTests: boolean,
): SuiteFiles {
  const { root } = toolchains.project;
  const toolchainFor = memoize((own: Toolchain) => (runsTests ? runningToolchain(suite, toolchains, own) : own));
  const pairs = listed.map(([source, tests]): SuitePair => {
    const toolchain = toolchainFor(toolchains.ofFile(source));
    const home = toolchain.homeOf(resolve(root, source));
    const files = tests.map((test) => resolve(root, test));
    const runner = runsTests ? (suite.runner ?? toolchain.detectRunner(home, files)) : PLACEHOLDER_RUNNER;
    if (!runner) reject("", `cannot tell what runs ${tests[0]}. ${HOW_TO_CHOOSE}`);
    return { source, tests, home, runner, toolchain };
  });
  return { pairs, gaps: [] };
}

function surveyedFiles(suite: PairKeys, toolchains: Toolchains, own: Toolchain): Required<SuiteFiles> {
  const { project } = toolchains;
  const { root } = project;
  const toolchain = runningToolchain(suite, toolchains, own);
  const includeGlobs = suite.include?.map((glob) => pathFilter("include", [glob], project));
  const isIncluded = includeGlobs && ((path: string): boolean => includeGlobs.some((matches) => matches(path)));
  const isExcluded = pathFilter("exclude", suite.exclude ?? [], project);
  const survey = own.survey({ isIncluded, includeGlobs, isExcluded }, suite.runner);
  const sources = new Set(survey.sources);

  const otherSources = new Set(survey.leftOut.flatMap(({ path, as }) => (as === "excluded by the suite" ? path : [])));
  const homeOf = (test: string): string => toolchain.homeOfTest?.(test) ?? toolchain.homeOf(test);
  const holdsSource = memoize((home) => survey.sources.some((source) => isInside(home, resolve(root, source))));

  /**
   * Where `include` takes a part of the project, the tests that are about another part are not run. A test that imports
   * no source at all may start any of them as a program.
   */
  function isConcerned({ path, namedFor = "" }: SurveyedTest): boolean {
    if (!isIncluded || sources.has(namedFor) || isIncluded(path)) return true;
    const test = resolve(root, path);
    const loaded = toolchain.byFunction?.mayLoad(test).map((file) => pathFrom(root, file));
    if (!loaded) return false;
    if (loaded.some((file) => sources.has(file))) return true;
    return ![namedFor, ...loaded].some((file) => otherSources.has(file)) && holdsSource(homeOf(test));
  }

  const found = survey.tests.filter(isConcerned).map((test) => {
    const file = resolve(root, test.path);
    const home = homeOf(file);
    return { ...test, home, toolchain, runner: suite.runner ?? test.runner ?? toolchain.detectRunner(home, [file]) };
  });
  const tests = found.flatMap(({ runner, ...test }) => (runner ? [{ ...test, runner }] : []));
  const byName = groupBy(tests, ({ namedFor = "" }) => namedFor);
  const inHomes = [...groupBy(tests, ({ home }) => home).values()].map(([first]) => first as Running);
  const pairs = (tests.length > 0 ? survey.sources : []).map((source): SuitePair => {
    const [file, named = []] = [resolve(root, source), byName.get(source)];
    const around = [...named, ...inHomes].find(({ home }) => isInside(home, file));
    const { runner } = named[0] ?? around ?? (tests[0] as Running);
    const home = (toolchain.byFunction && around?.home) || toolchain.homeOf(file);
    return { source, tests: named.map(({ path }) => path), home, runner, toolchain };
  });
  const unrun = found.flatMap(({ path, runner }) => (runner ? [] : path));
  return {
    pairs,
    tests,
    survey,
    gaps: unrun.length > 0 ? [`no runner was found for ${listSome(unrun, MOST_NAMED)}`] : [],
  };
}

/**
 * With `"auto"` and no runner, the files are those of the first language that has sources and tests that can be run. If
 * none has, they are those of the first that has any test, so that the message can name them.
 */
export function findSuiteFiles(suite: PairKeys, toolchains: Toolchains, { runsTests = true } = {}): SuiteFiles {
  if (suite.pairs !== "auto") {
    if (suite.include || suite.exclude)
      reject("", '"include" and "exclude" go with "pairs": "auto". Remove them, or the list of pairs.');
    return listedFiles(suite, listedPairs(suite.pairs, toolchains.project), toolchains, runsTests);
  }
  const tried: Required<SuiteFiles>[] = [];
  for (const toolchain of typeof suite.runner === "string" ? [toolchains.ofRunner(suite.runner)] : toolchains.all) {
    const found = surveyedFiles(suite, toolchains, toolchain);
    if (found.pairs.length > 0) return found;
    tried.push(found);
  }
  return tried.find(({ survey }) => survey.tests.length > 0) ?? (tried[0] as SuiteFiles);
}
