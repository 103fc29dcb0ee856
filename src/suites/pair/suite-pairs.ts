// Finds the pairs of a test suite, whether listed or "auto", and chooses the runner and the toolchain of each.
import { resolve } from "node:path";
import { pathGlob } from "../../core/basics/glob.js";
import { listSome } from "../../core/basics/text.js";
import { reject } from "../../core/basics/validate.js";
import { isFile, isFolder } from "../../host/disk.js";
import { normalizePath } from "../../host/files.js";
import type { FoundPairs } from "../../tools/found-pairs.js";
import type { RunnerChoice } from "../../tools/job.js";
import type { Project, Toolchain } from "../../tools/toolchain.js";
import { HOW_TO_CHOOSE, type Toolchains, tracedAlsoBy } from "../../tools/toolchains.js";
import type { CheckedTestSuite } from "./spec.js";

export interface SuitePair {
  /** The paths of `source` and `tests` start at the project's root. */
  source: string;
  tests: string[];
  /** The absolute path of the package that owns the source. */
  home: string;
  runner: RunnerChoice;
  toolchain: Toolchain;
}

type Candidate = Omit<SuitePair, "runner"> & Partial<SuitePair>;
type SearchResult = Omit<FoundPairs, "pairs"> & { pairs: Candidate[] };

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

/**
 * Gives the pairs of the first language that has a runner for some of them. If none has, it gives what was found in the
 * first language that has any test, so that the message can name those files.
 */
function searchLanguages(toolchains: readonly Toolchain[], find: (toolchain: Toolchain) => SearchResult): SearchResult {
  const tried: SearchResult[] = [];
  for (const toolchain of toolchains) {
    const found = find(toolchain);
    if (found.pairs.some(({ runner }) => runner)) return found;
    tried.push(found);
  }
  return tried.find(({ pairs, unpaired }) => pairs.length + unpaired.length > 0) ?? (tried[0] as SearchResult);
}

/**
 * Gives a suite's pairs. `gaps` are notes for the report on the files that `"auto"` left out, and `lacksRunner` says
 * that it left out a pair for want of a runner.
 */
export function findSuitePairs(
  suite: PairKeys,
  toolchains: Toolchains,
  { runsTests = true } = {},
): { pairs: SuitePair[]; gaps: string[]; lacksRunner?: boolean } {
  const { project } = toolchains;
  const { root } = project;
  const named = runsTests && suite.runner && toolchains.ofRunner(suite.runner);
  function withRunner([source, tests]: [string, string[]]): Candidate {
    const own = toolchains.ofFile(source);
    const isForeignCommand = named && named !== own && typeof suite.runner !== "string";
    const toolchain = isForeignCommand ? tracedAlsoBy(named, own) : named || own;
    const home = toolchain.homeOf(resolve(root, source));
    const files = tests.map((test) => resolve(root, test));
    const runner = runsTests ? (suite.runner ?? toolchain.detectRunner(home, files)) : PLACEHOLDER_RUNNER;
    return { source, tests, home, toolchain, ...(runner && { runner }) };
  }
  const hasRunner = (pair: Partial<SuitePair>): pair is SuitePair => pair.runner !== undefined;

  if (suite.pairs !== "auto") {
    if (suite.include || suite.exclude)
      reject("", '"include" and "exclude" go with "pairs": "auto". Remove them, or the list of pairs.');
    const pairs = listedPairs(suite.pairs, project).map(withRunner);
    const unknown = pairs.find(({ runner }) => !runner);
    if (unknown) reject("", `cannot tell what runs ${unknown.tests[0]}. ${HOW_TO_CHOOSE}`);
    return { pairs: pairs.filter(hasRunner), gaps: [] };
  }

  const isIncluded = suite.include ? pathFilter("include", suite.include, project) : () => true;
  const isExcluded = pathFilter("exclude", suite.exclude ?? [], project);
  const searched = named && typeof suite.runner === "string" ? [named] : toolchains.all;
  const { pairs, unpaired, untested } = searchLanguages(searched, (toolchain) => {
    const found = toolchain.findPairs({ isIncluded, isExcluded }, suite.runner);
    return { ...found, pairs: found.pairs.map(withRunner) };
  });
  const sentences: [string, string[]][] = [
    ["no source was found for", unpaired],
    ["no test of its own was found for", untested],
    ["no runner was found for", pairs.flatMap(({ runner, tests }) => (runner ? [] : tests))],
  ];
  const gaps = sentences.flatMap(([start, paths]) =>
    paths.length > 0 ? [`${start} ${listSome(paths, MOST_NAMED)}`] : [],
  );
  return { pairs: pairs.filter(hasRunner), gaps, lacksRunner: !pairs.every(hasRunner) };
}
