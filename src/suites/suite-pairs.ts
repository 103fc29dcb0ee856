// Which pairs a test suite has, and what runs each.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { declaresTests, hasTestPrefixOnly } from "../analysis/imports.js";
import { pathGlob } from "../core/glob.js";
import type { Files } from "../core/ports.js";
import { reject } from "../core/rules.js";
import { listSome } from "../core/text.js";
import { isFile, isFolder } from "../host/disk.js";
import { normalizePath } from "../host/files.js";
import { findPairs, homeOf } from "../tools/find-pairs.js";
import type { ImportGraph } from "../tools/import-graph.js";
import { detectRunner, HOW_TO_CHOOSE, type RunnerChoice } from "../tools/runners.js";
import type { CheckedTestSuite } from "./test-spec.js";

export interface SuitePair {
  /** From the root. */
  source: string;
  tests: string[];
  /** Absolute. */
  home: string;
  runner: RunnerChoice;
}

type Choice = Pick<CheckedTestSuite, "pairs" | "include" | "exclude" | "runner">;

interface Context {
  root: string;
  files: Files;
  graph: ImportGraph;
}

const MOST_NAMED = 20;
export const NO_RUNNER = "no runner was found for";

function listedPairs(pairs: Record<string, string[]>, { root, files }: Context): [string, string[]][] {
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

function matcher(key: string, patterns: readonly string[], { root, files }: Context): (path: string) => boolean {
  const globs = patterns.map((given) => {
    if (given.startsWith("!"))
      reject(key, `"${given}" starts with "!". Leave files out with "exclude" and a plain glob.`);
    if (files.glob([given]).length === 0) reject(key, `"${given}" matches no file. Paths start at the project's root.`);
    const pattern = normalizePath(root, given);
    return pathGlob(isFolder(resolve(root, pattern)) ? `${pattern}/**`.replace(/^\//, "") : pattern);
  });
  return (path) => globs.some((matches) => matches(path));
}

/** `gaps` are sentences on what `"auto"` left out. */
export function pairsOf(suite: Choice, context: Context): { pairs: SuitePair[]; gaps: string[] } {
  const { root, graph } = context;
  function withRunner([source, tests]: [string, string[]]): Omit<SuitePair, "runner"> & Partial<SuitePair> {
    const home = homeOf(root, resolve(root, source));
    const runner =
      suite.runner ??
      detectRunner(
        home,
        tests.flatMap((test) => graph.linksOf(resolve(root, test)).modules),
      );
    return { source, tests, home, ...(runner && { runner }) };
  }
  const isRun = (pair: Partial<SuitePair>): pair is SuitePair => pair.runner !== undefined;

  if (suite.pairs !== "auto") {
    if (suite.include || suite.exclude)
      reject("", '"include" and "exclude" go with "pairs": "auto". Remove them, or the list of pairs.');
    const pairs = listedPairs(suite.pairs, context).map(withRunner);
    const unknown = pairs.find(({ runner }) => !runner);
    if (unknown) reject("", `cannot tell what runs ${unknown.tests[0]}. ${HOW_TO_CHOOSE}`);
    return { pairs: pairs.filter(isRun), gaps: [] };
  }

  const isIncluded = suite.include ? matcher("include", suite.include, context) : () => true;
  const isExcluded = matcher("exclude", suite.exclude ?? [], context);
  // Other runners take a plain script of assertions for a test, and these two refuse it.
  const isSupport = (path: string): boolean =>
    hasTestPrefixOnly(path) &&
    !declaresTests(readFileSync(resolve(root, path), "utf8")) &&
    ["jest", "vitest"].some((name) => name === withRunner([path, [path]]).runner);
  const found = findPairs(root, graph, { isIncluded, isExcluded: (path) => isExcluded(path) || isSupport(path) });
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
