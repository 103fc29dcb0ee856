// Picks, from all that the process has loaded and read, what may have decided one suite's outputs. Something is left
// out only where the code shows that it serves another suite, or the cases and assertions of this one.
import { dirname, join, sep } from "node:path";
import { isCode, referencesIn } from "../../analysis/javascript/imports.js";
import { isRecord } from "../../core/basics/json.js";
import { memoize } from "../../core/basics/memo.js";
import { isPartOfLoader, packageOf } from "../../host/app/callers.js";
import { namedModules } from "../../host/app/trace.js";
import { findUp, pathFrom, readConfig, readIfThere, realPathOf } from "../../host/disk.js";
import { installedPackage, isOwn, resolveAnywhere } from "../../host/typescript/resolve.js";
import { tsconfigReader } from "../../host/typescript/tsconfig.js";

const SUITE_FILE = /\.(?:suite|eval)\.[cm]?[jt]s$/;
const COMPUTED_IMPORT = /(?<![\w.])(?:import|require)\s*\((?!\s*(["'])[^"'\n]*\1\s*[,)])/;

const manifestAbove = memoize((folder) => findUp(folder, "package.json"));
const isOurPackage = memoize((manifest) => readConfig(manifest).name === "replaygate");

/** Tells replaygate's own code where a project links to it, and so has it outside node_modules. */
export function isOurs(file: string): boolean {
  const manifest = manifestAbove(dirname(file));
  const isBuilt = manifest && ["dist", ".build"].some((name) => file.startsWith(join(dirname(manifest), name, sep)));
  return Boolean(isBuilt && isOurPackage(manifest));
}

export interface ImportGraph {
  resolve(specifier: string, from: string): string[];
  /** Gives these files and all that they import, without installed packages. */
  closure(files: Iterable<string>): Set<string>;
  hasComputedImport(file: string): boolean;
}

export function importGraph(): ImportGraph {
  const tsconfigIn = tsconfigReader();
  const sourceOf = memoize((file) => (isCode(file) && readIfThere(file)) || "");
  const resolve: ImportGraph["resolve"] = (specifier, from) =>
    (resolveAnywhere(specifier, dirname(from), tsconfigIn(dirname(from))) ?? [])
      .map(realPathOf)
      .filter((file) => isOwn(file) && !isOurs(file));
  const importsOf = memoize((file) => referencesIn(sourceOf(file)).modules.flatMap((each) => resolve(each, file)));
  return {
    resolve,
    closure(files) {
      const found = new Set(files);
      for (const file of found) for (const imported of importsOf(file)) found.add(imported);
      return found;
    },
    hasComputedImport: (file) => COMPUTED_IMPORT.test(sourceOf(file)),
  };
}

/**
 * Gives the modules that `run` can reach through `imported`. Those that no suite file leads to were loaded by a computed
 * name, which may have been this suite's, unless only a check has used them. `loaded` has only the project's files.
 */
export function modulesOfRun(graph: ImportGraph, file: string, imported: string[], loaded: string[]): Set<string> {
  const suites = [file, ...loaded.filter((each) => SUITE_FILE.test(each))];
  const { ofApps, ofChecks } = namedModules();
  const explained = graph.closure([...suites, ...ofChecks]);
  const reached = graph.closure([...imported, ...loaded.filter((each) => ofApps.has(each) || !explained.has(each))]);
  const mayLoadAny = [file, ...reached].some(graph.hasComputedImport);
  const modules = mayLoadAny
    ? graph.closure([...reached, ...loaded.filter((each) => !suites.includes(each))])
    : reached;
  modules.delete(file);
  return modules;
}

/**
 * Gives the way to each loaded package, as `folder > package > dependency`. Its path would not do: with pnpm that holds
 * the version, and an upgraded package would look like one that is not installed.
 */
export function waysToPackages(root: string, modules: Iterable<string>, loaded: Iterable<string>): string[] {
  const files = [...loaded].filter((file) => !isOwn(file) && !isPartOfLoader(file));
  const folders = new Set(files.map((file) => /.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0]));
  const names = [...new Set(files.flatMap((file) => packageOf(file) ?? []))]
    .filter((name) => name !== "replaygate")
    .sort();
  const homes = new Set([...modules].map((file) => dirname(manifestAbove(dirname(file)) ?? file)));
  const ways = new Map<string, string>();
  function visit(from: string, way: string, wanted: readonly string[]): void {
    for (const name of wanted) {
      const folder = installedPackage(name, from)?.folder;
      if (folder && folders.has(folder) && !ways.has(folder)) ways.set(folder, `${way} > ${name}`);
    }
  }
  for (const home of [...homes].sort()) visit(home, pathFrom(root, home) || ".", names);
  for (const [folder, way] of ways) {
    const { dependencies, optionalDependencies, peerDependencies } = readConfig(join(folder, "package.json"));
    const declared = [dependencies, optionalDependencies, peerDependencies].filter(isRecord).flatMap(Object.keys);
    visit(
      folder,
      way,
      declared.filter((name) => names.includes(name)),
    );
  }
  return [...ways.values()];
}
