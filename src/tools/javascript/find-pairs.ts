import { readFileSync } from "node:fs";
import { posix, resolve } from "node:path";
import { definedNames, importedNames, isCode } from "../../analysis/javascript/imports.js";
import { declaresTests, isTestName, isTestPath } from "../../analysis/javascript/test-code.js";
import { memoize } from "../../core/basics/memo.js";
import { pathFrom } from "../../host/disk.js";
import { projectFiles } from "../../host/project-root.js";
import { type FoundPairs, gatherPairs, type PairFilter } from "../found-pairs.js";
import type { ImportGraph } from "./import-graph.js";
import { homeOf } from "./survey/homes.js";

/** `test/cart.spec.ts`, `src/Cart.tsx` and `src/cart/index.js` all give `cart`. */
function subjectOf(path: string): string {
  const name = posix
    .basename(path)
    .replace(/\.\w+$/, "")
    .replace(/[._-](?:test|spec)s?$|^test[._-]|(?<=[a-z])(?:Spec|Test)$/, "");
  return (name === "index" ? posix.basename(posix.dirname(path)) : name).toLowerCase().replace(/[._-]/g, "");
}

/** Declarations, type tests, suites and configuration. */
const NEVER_PAIRED = /\.(?:d|(?:test|spec)-d|tst|bench|suite|config)\.\w+$/;

/**
 * Pairs each test with the source of its own name that it reaches. Failing that, where it imports one source, it is
 * that one, or the file behind it that defines most of what the test imports.
 */
export function findPairs(root: string, graph: ImportGraph, filter: PairFilter): FoundPairs {
  const read = (path: string): string => readFileSync(resolve(root, path), "utf8");
  const files = projectFiles({ root, path: "" }).filter((path) => isCode(path) && !NEVER_PAIRED.test(path));
  const sources = new Set(files.filter((path) => !isTestPath(path)));
  const tests = files.filter(
    (path) => !filter.isExcluded(path) && (isTestName(path) || (isTestPath(path) && declaresTests(read(path)))),
  );
  const sourcesAmong = (absolute: Iterable<string>): string[] =>
    [...new Set(absolute)].map((file) => pathFrom(root, file)).filter((path) => sources.has(path));
  const definitionsIn = memoize((path) => new Set(definedNames(read(path))));

  function behind(entry: string, test: string, reached: readonly string[]): string | undefined {
    const wanted = importedNames(read(test));
    const share = (path: string): number => wanted.filter((name) => definitionsIn(path).has(name)).length;
    const [first, second] = reached.filter((path) => share(path) > 0).sort((a, b) => share(b) - share(a));
    if (first === undefined || share(first) === share(entry)) return entry;
    return second !== undefined && share(second) === share(first) ? undefined : first;
  }

  /** A workspace's other packages have files of the same names, and their runner would not find this test. */
  function nearest(test: string, reached: string[]): string[] {
    const home = pathFrom(root, homeOf(root, test));
    const own = reached.filter((path) => path.startsWith(`${home}/`));
    return own.length > 0 ? own : reached;
  }

  const traced = tests.map((test) => {
    const file = resolve(root, test);
    const [entry, ...others] = sourcesAmong(graph.linksOf(file).imported);
    const reached = nearest(file, sourcesAmong(graph.reach([file], (links) => links.imported)));
    const named = reached.find((path) => subjectOf(path) === subjectOf(test));
    const source = named ?? (entry !== undefined && others.length === 0 ? behind(entry, test, reached) : undefined);
    return { test, source, reached };
  });
  return gatherPairs(traced, sources, (path) => definitionsIn(path).size > 0, filter);
}
