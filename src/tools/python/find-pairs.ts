// Pairs Python tests with their sources, and tells what runs them.

import { readFileSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { tokenize } from "../../analysis/python/syntax/tokens.js";
import { isTestName, isTestPath } from "../../analysis/python/test-code.js";
import { memoize } from "../../core/basics/memo.js";
import { sectionsOf } from "../../formats/config-sections.js";
import { isFile, pathFrom } from "../../host/disk.js";
import { foldersAbove } from "../../host/python-modules.js";
import { type FoundPairs, gatherPairs, type PairFilter } from "../found-pairs.js";
import type { Project } from "../toolchain.js";
import type { PythonGraph } from "./import-graph.js";
import { PYTEST_SETTINGS, SHARED_SETTINGS } from "./settings-files.js";

const DECLARES_TESTS = /^[ \t]*(?:(?:async )?def test|class (?:Test|\w+\([^)]*Test))/m;
const DEFINITION = /^(?:(?:async )?def|class) (\w+)/gm;
/** Scripts that build the project or its docs. */
const NEVER_PAIRED = /(?:^|\/)(?:setup|noxfile|manage|docs?\/(?:.*\/)?conf)\.py$/;

/** `tests/test_cart.py`, `shop/_cart.py`, `cart/__init__.py` and `cart/tests.py` all give `cart`. */
function subjectOf(path: string): string {
  const name = posix.basename(path, ".py");
  const subject = /^(?:__init__|tests?)$/.test(name) ? posix.basename(posix.dirname(path)) : name;
  return subject.toLowerCase().replace(/^tests?_|_tests?$|_/g, "");
}

/** The item with the most points, if it has more than `least` and no other has as many. */
function best(paths: readonly string[], pointsOf: (path: string) => number, least: number): string | undefined {
  const [first, second] = paths.map((path) => ({ path, points: pointsOf(path) })).sort((a, b) => b.points - a.points);
  return first && first.points > least && first.points !== second?.points ? first.path : undefined;
}

/**
 * Pairs each test with the source of its own name that it reaches. Failing that, it is the source whose functions and
 * classes make up most of those that the test uses.
 */
export function findPythonPairs(root: string, graph: PythonGraph, filter: PairFilter): FoundPairs {
  const read = (path: string): string => readFileSync(resolve(root, path), "utf8");
  const files = graph.modules.all().filter((path) => !NEVER_PAIRED.test(path));
  const tests = files.filter((path) => isTestName(path) && !filter.isExcluded(path) && DECLARES_TESTS.test(read(path)));
  const sources = new Set(files.filter((path) => !isTestPath(path) && !tests.includes(path)));
  const sourcesAmong = (absolute: Iterable<string>): string[] =>
    [...absolute].map((file) => pathFrom(root, file)).filter((path) => sources.has(path));
  const definedIn = memoize((path) => new Set(Array.from(read(path).matchAll(DEFINITION), ([, name]) => name)));

  function sourceOf(test: string, reached: readonly string[]): string | undefined {
    const words = tokenize(read(test)).tokens.flatMap(({ kind, text }) => (kind === "name" ? [text] : []));
    const uses = memoize((path) => words.filter((word) => definedIn(path).has(word)).length);
    const direct = sourcesAmong(graph.linksOf(resolve(root, test)).imported);
    // A package's `__init__.py` may only pass on what another file defines.
    const named = reached.filter(
      (path) => subjectOf(path) === subjectOf(test) && (!path.endsWith("__init__.py") || uses(path) > 0),
    );
    if (named.length > 0) return best(named, (path) => uses(path) * 2 + Number(direct.includes(path)), -1);
    const used = words.filter((word) => reached.some((path) => definedIn(path).has(word)));
    return best(reached, uses, used.length / 2);
  }

  const traced = tests.map((test) => {
    const reached = sourcesAmong(graph.reach([resolve(root, test)], ({ imported }) => imported));
    return { test, source: sourceOf(test, reached), reached };
  });
  return gatherPairs(traced, sources, (path) => definedIn(path).size > 0, filter);
}

/** pytest runs unittest's tests too, and unittest passes over plain functions unseen. So in doubt it is pytest. */
export function detectPythonRunner({ root }: Project, graph: PythonGraph, tests: readonly string[]): string {
  const isSetUpIn = (folder: string): boolean =>
    ["conftest.py", ...PYTEST_SETTINGS].some((name) => isFile(join(folder, name))) ||
    SHARED_SETTINGS.map((name) => join(folder, name))
      .filter(isFile)
      .some((file) => sectionsOf(readFileSync(file, "utf8"), ["pytest"]).some((line) => line.includes("pytest")));
  function isForUnittest(test: string): boolean {
    const imports = [...graph.reach([test], ({ imported }) => imported)]
      .filter((file) => file === test || isTestPath(pathFrom(root, file)))
      .flatMap((file) => graph.linksOf(file).imports.map(({ module }) => module.split(".")[0]));
    const isPlain = /^(?:(?:async )?def test|class Test\w*(?:\((?:object)?\))?:)/m.test(readFileSync(test, "utf8"));
    return !isPlain && imports.includes("unittest") && !imports.includes("pytest");
  }
  const isUnittest = tests.every(isForUnittest) && !tests.flatMap((test) => foldersAbove(root, test)).some(isSetUpIn);
  return isUnittest ? "unittest" : "pytest";
}
