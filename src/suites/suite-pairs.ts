// Which pairs a test suite has, and what runs each.
import { resolve } from "node:path";
import { pathGlob } from "../core/glob.js";
import { reject } from "../core/rules.js";
import { listSome } from "../core/text.js";
import { isFile, isFolder } from "../host/disk.js";
import { normalizePath } from "../host/files.js";
import type { FoundPairs, PairFilter } from "../tools/find-pairs.js";
import type { Project, RunnerChoice, Toolchain } from "../tools/language.js";
import { HOW_TO_CHOOSE, openToolchains } from "../tools/languages.js";
import type { CheckedTestSuite } from "./test-spec.js";

export interface SuitePair {
  /** From the root. */
  source: string;
  tests: string[];
  /** Absolute. */
  home: string;
  runner: RunnerChoice;
  toolchain: Toolchain;
}

type Choice = Pick<CheckedTestSuite, "pairs" | "include" | "exclude" | "runner">;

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

/** What the first language with pairs has. Failing that, the first with a test. */
function firstFound(toolchains: readonly Toolchain[], filter: PairFilter, runner?: RunnerChoice): FoundPairs {
  const tried: FoundPairs[] = [];
  for (const toolchain of toolchains) {
    const found = toolchain.findPairs(filter, runner);
    if (found.pairs.length > 0) return found;
    tried.push(found);
  }
  return tried.find(({ unpaired }) => unpaired.length > 0) ?? (tried[0] as FoundPairs);
}

/** `gaps` are sentences on what `"auto"` left out. `assumed` stands in for a runner that would be detected. */
export function pairsOf(suite: Choice, project: Project, assumed?: string): { pairs: SuitePair[]; gaps: string[] } {
  const { root } = project;
  const toolchains = openToolchains(project);
  const named = suite.runner && toolchains.ofRunner(suite.runner);
  function withRunner([source, tests]: [string, string[]]): Omit<SuitePair, "runner"> & Partial<SuitePair> {
    const toolchain = named || toolchains.ofFile(source);
    const home = toolchain.homeOf(resolve(root, source));
    const files = tests.map((test) => resolve(root, test));
    const runner = suite.runner ?? assumed ?? toolchain.detectRunner(home, files);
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
  const found = firstFound(named ? [named] : toolchains.all, { isIncluded, isExcluded }, suite.runner);
  const pairs = found.pairs.map(withRunner);
  const sentences: [string, string[]][] = [
    ["no source was found for", found.unpaired],
    ["no test of its own was found for", found.untested],
    [NO_RUNNER, pairs.flatMap(({ runner, tests }) => (runner ? [] : tests))],
  ];
  const gaps = sentences.flatMap(([start, paths]) =>
    paths.length > 0 ? [`${start} ${listSome(paths, MOST_NAMED)}`] : [],
  );
  return { pairs: pairs.filter(isRun), gaps };
}
