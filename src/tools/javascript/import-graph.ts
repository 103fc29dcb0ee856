import { readFileSync } from "node:fs";
import { basename, dirname, isAbsolute, resolve } from "node:path";
import type { Rename } from "../../analysis/fingerprint.js";
import { isCode, type References, referencesIn } from "../../analysis/javascript/imports.js";
import { isTestPath } from "../../analysis/javascript/test-code.js";
import { memoize } from "../../core/basics/memo.js";
import { reachable } from "../../core/basics/reachable.js";
import { isFile, pathFrom, walk } from "../../host/disk.js";
import { filesAt, isOwn, resolveAnywhere } from "../../host/typescript/resolve.js";
import { type Tsconfig, tsconfigReader } from "../../host/typescript/tsconfig.js";

export interface Links extends References {
  /** The project's own files that it imports. */
  imported: string[];
  /** Existing files that its strings name, and the mock that may stand in for it. */
  mentioned: string[];
  /** Specifiers that lead to no file and no installed package. */
  lost: string[];
}

/** The links between a project's files, by absolute path. Each file is read once. */
export interface ImportGraph {
  linksOf(file: string): Links;
  tsconfigIn(folder: string): Tsconfig;
  /** The files themselves, and all that they lead to. */
  reach(files: readonly string[], follow: (links: Links) => string[]): Set<string>;
}

/** Versions and lockfiles are never inputs. */
const MANIFEST = /^(?:package(?:-lock)?\.json|pnpm-lock\.yaml|yarn\.lock)$/;

function filesIn(folder: string): string[] {
  const isShown = (path: string): boolean => !/(?:^|\/)(?:\.|node_modules$)/.test(path);
  return walk(folder, isShown)
    .filter(isShown)
    .map((path) => resolve(folder, path));
}

/** `@/a`, `~/a` and `src/a`, as runners and bundlers are nearly always set up to read them. */
export function usualAlias(specifier: string, home: string): string[] | undefined {
  if (specifier.startsWith(".") || isAbsolute(specifier)) return undefined;
  const files = [resolve(home, "src"), home].flatMap((base) =>
    filesAt(resolve(base, specifier.replace(/^[@~]\//, ""))),
  );
  return files.length > 0 ? files : undefined;
}

export function importGraph(homeOf: (file: string) => string): ImportGraph {
  const tsconfigIn = tsconfigReader();

  function read(file: string): Links {
    const references = referencesIn(isCode(file) ? readFileSync(file, "utf8") : "");
    const folder = dirname(file);
    const specifiers = references.modules.map((name) => name.replace(/\?.*/, ""));
    const resolved = specifiers.map(
      (name) => resolveAnywhere(name, folder, tsconfigIn(folder)) ?? usualAlias(name, homeOf(file)),
    );
    const placesOf = (path: string): string[] =>
      [folder, homeOf(file)].map((base) => resolve(base, path.replace("<rootDir>/", "")));
    const named = references.paths.filter((path) => !MANIFEST.test(basename(path)) && !isAbsolute(path));
    // Only for tests: in production code, "data" is too common a word.
    const stores = isTestPath(pathFrom(homeOf(file), file)) ? references.folders : [];
    // rewire, proxyquire, `fork` and `setupFiles` take a specifier, which may have no ending, or `.js` for `.ts`.
    const loaded = named
      .filter((path) => /^(?:\.\.?|<rootDir>)\/.*\w$/.test(path))
      .flatMap(placesOf)
      .flatMap((path) => (isFile(path) ? [] : filesAt(path)));
    const mocks = filesAt(resolve(folder, "__mocks__", basename(file).replace(/\.\w+$/, "")));
    const mentioned = [...named.flatMap(placesOf), ...loaded, ...stores.flatMap(placesOf).flatMap(filesIn), ...mocks];
    return {
      ...references,
      imported: resolved.flatMap((files) => files ?? []).filter(isOwn),
      mentioned: mentioned.filter((path) => isFile(path) && isOwn(path)),
      lost: references.modules.filter((_, index) => resolved[index] === undefined),
    };
  }

  const linksOf = memoize(read);
  return { linksOf, tsconfigIn, reach: (files, follow) => reachable(files, (file) => follow(linksOf(file))) };
}

/**
 * Gives a stand-in for each of a file's own imports: its number in place of its path, so that a move changes no hash.
 * The form of the import is kept, because runners differ in which forms they can resolve: what it starts with, its
 * extension, and whether it leads to an index file.
 */
export function importRenamer(graph: ImportGraph, file: string): Rename {
  const { modules, lost } = graph.linksOf(file);
  const folder = dirname(file);
  const standIns = new Map<string, string>();
  for (const name of modules) {
    const found = resolveAnywhere(name, folder, graph.tsconfigIn(folder));
    const isRelative = name.startsWith(".");
    if (name.includes("?") || (!isRelative && (lost.includes(name) || found?.length === 0))) continue;
    const isByIndex = /^index\./.test(basename(found?.[0] ?? "")) && !/(?:^|\/)index[^/]*$/.test(name);
    const ending = /\.(?:[cm]?[jt]sx?|json)$|\/$/.exec(name)?.[0];
    standIns.set(name, JSON.stringify([standIns.size, isRelative || name.split("/")[0], ending, isByIndex]));
  }
  return (value) => standIns.get(value);
}
