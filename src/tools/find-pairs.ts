import { readFileSync } from "node:fs";
import { posix, resolve } from "node:path";
import { isCode, isTestName, isTestPath } from "../analysis/imports.js";
import { findUp, pathFrom } from "../host/disk.js";
import { projectFiles } from "../host/project.js";
import type { ImportGraph } from "./import-graph.js";

export interface FoundPairs {
  pairs: Record<string, string[]>;
  /** Tests whose subject is not clear. */
  unpaired: string[];
}

/** The folder of the nearest `package.json` inside the root. */
export function homeOf(root: string, file: string): string {
  const folder = resolve(findUp(resolve(file, ".."), "package.json") ?? root, "..");
  return pathFrom(root, folder).startsWith("..") ? root : folder;
}

/** `test/cart.spec.ts`, `src/Cart.tsx` and `src/cart/index.js` all give `cart`. */
function subjectOf(path: string): string {
  const name = posix
    .basename(path)
    .replace(/\.\w+$/, "")
    .replace(/[._-](?:test|spec)s?$|^test[._-]/, "");
  return (name === "index" ? posix.basename(posix.dirname(path)) : name).toLowerCase().replace(/[._-]/g, "");
}

/** Pairs each test with the source of its own name that it reaches, or else with the only source that it imports. */
export function findPairs(root: string, graph: ImportGraph): FoundPairs {
  const files = projectFiles({ root, path: "" }).filter(
    (path) => isCode(path) && !/\.(?:d|suite|config)\.\w+$/.test(path),
  );
  const sources = new Set(files.filter((path) => !isTestPath(path)));
  const declaresTests = (path: string): boolean =>
    /\b(?:test|it|describe|suite)(?:\.\w+)*\s*\(/.test(readFileSync(resolve(root, path), "utf8"));
  const tests = files.filter((path) => isTestName(path) || (isTestPath(path) && declaresTests(path)));
  const sourcesAmong = (absolute: Iterable<string>): string[] =>
    [...new Set(absolute)].map((file) => pathFrom(root, file)).filter((path) => sources.has(path));

  const found: FoundPairs = { pairs: {}, unpaired: [] };
  for (const test of tests) {
    const file = resolve(root, test);
    const direct = sourcesAmong(graph.linksOf(file).imported);
    const named = sourcesAmong(graph.reach([file], (links) => links.imported)).find(
      (path) => subjectOf(path) === subjectOf(test),
    );
    const source = named ?? (direct.length === 1 ? direct[0] : undefined);
    if (source === undefined) found.unpaired.push(test);
    else found.pairs[source] = [...(found.pairs[source] ?? []), test];
  }
  return found;
}
