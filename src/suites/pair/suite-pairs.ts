// Which pairs a test suite has, and what runs each.
import { resolve } from "node:path";
import { pathGlob } from "../../core/basics/glob.js";
import { listSome } from "../../core/basics/text.js";
import { reject } from "../../core/basics/validate.js";
import { isFile, isFolder } from "../../host/disk.js";
import { normalizePath } from "../../host/files.js";
import type { FoundPairs } from "../../tools/javascript/find-pairs.js";
import type { Project, RunnerChoice, Toolchain } from "../../tools/language.js";
import { HOW_TO_CHOOSE, openToolchains, tracedAlsoBy } from "../../tools/languages.js";
import type { CheckedTestSuite } from "./spec.js";

export interface SuitePair {
  /** From the root. */
  source: string;
  tests: string[];
  /** Absolute. */
  home: string;
  runner: RunnerChoice;
  toolchain: Toolchain;
}

type Candidate = Omit<SuitePair, "runner"> & Partial<SuitePair>;
type Found = Omit<FoundPairs, "pairs"> & { pairs: Candidate[] };

type Choice = Pick<CheckedTestSuite, "pairs" | "include" | "exclude" | "runner">;

/** Every pair has a runner, also one whose tests are only read. */
const NEVER_STARTED = "node";
const MOST_NAMED = 20;
export const NO_RUNNER = "no runner was found for";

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

function matcher(key: string, patterns: readonly string[], { root, files }: Project): (path: string) => boolean {
  const globs = patterns.map((given) => {
    if (given.startsWith("!"))
      reject(key, `"${given}" starts with "!". Leave files out with "exclude" and a plain glob.`);
    if (files.glob([given]).length === 0) reject(key, `"${given}" matches no file. Paths start at the project's root.`);
    const pattern = normalizePath(root, given);
    return pathGlob(isFolder(resolve(root, pattern)) ? `${pattern}/**`.replace(/^\//, "") : pattern);
  });
  return (path) => globs.some((matches) => matches(path));
}

/** What the first language has whose pairs can be run. Failing that, the first that has a test. */
function firstFound(toolchains: readonly Toolchain[], find: (toolchain: Toolchain) => Found): Found {
  const tried: Found[] = [];
  for (const toolchain of toolchains) {
    const found = find(toolchain);
    if (found.pairs.some(({ runner }) => runner)) return found;
    tried.push(found);
  }
  return tried.find(({ pairs, unpaired }) => pairs.length + unpaired.length > 0) ?? (tried[0] as Found);
}

/** `gaps` are sentences on what `"auto"` left out. */
export function pairsOf(
  suite: Choice,
  project: Project,
  { runsTests = true } = {},
): { pairs: SuitePair[]; gaps: string[] } {
  const { root } = project;
  const toolchains = openToolchains(project);
  const named = runsTests && suite.runner && toolchains.ofRunner(suite.runner);
  function withRunner([source, tests]: [string, string[]]): Candidate {
    const own = toolchains.ofFile(source);
    const isForeignCommand = named && named !== own && typeof suite.runner !== "string";
    const toolchain = isForeignCommand ? tracedAlsoBy(named, own) : named || own;
    const home = toolchain.homeOf(resolve(root, source));
    const files = tests.map((test) => resolve(root, test));
    const runner = runsTests ? (suite.runner ?? toolchain.detectRunner(home, files)) : NEVER_STARTED;
    return { source, tests, home, toolchain, ...(runner && { runner }) };
  }
  const isRun = (pair: Partial<SuitePair>): pair is SuitePair => pair.runner !== undefined;

  if (suite.pairs !== "auto") {
    if (suite.include || suite.exclude)
      reject("", '"include" and "exclude" go with "pairs": "auto". Remove them, or the list of pairs.');
    const pairs = listedPairs(suite.pairs, project).map(withRunner);
    const unknown = pairs.find(({ runner }) => !runner);
    if (unknown) reject("", `cannot tell what runs ${unknown.tests[0]}. ${HOW_TO_CHOOSE}`);
    return { pairs: pairs.filter(isRun), gaps: [] };
  }

  const isIncluded = suite.include ? matcher("include", suite.include, project) : () => true;
  const isExcluded = matcher("exclude", suite.exclude ?? [], project);
  const searched = named && typeof suite.runner === "string" ? [named] : toolchains.all;
  const { pairs, unpaired, untested } = firstFound(searched, (toolchain) => {
    const found = toolchain.findPairs({ isIncluded, isExcluded }, suite.runner);
    return { ...found, pairs: found.pairs.map(withRunner) };
  });
  const sentences: [string, string[]][] = [
    ["no source was found for", unpaired],
    ["no test of its own was found for", untested],
    [NO_RUNNER, pairs.flatMap(({ runner, tests }) => (runner ? [] : tests))],
  ];
  const gaps = sentences.flatMap(([start, paths]) =>
    paths.length > 0 ? [`${start} ${listSome(paths, MOST_NAMED)}`] : [],
  );
  return { pairs: pairs.filter(isRun), gaps };
}
