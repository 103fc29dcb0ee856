// Which of a project's files an import leads to. It needs no Python, so it cannot know `sys.path`, and guesses widely.

import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { isPython, type PythonImport, pythonImports } from "../analysis/python/imports.js";
import { memoize, once } from "../core/basics/memo.js";
import { groupBy } from "../core/basics/text.js";
import { isFile, isFolder, upwards } from "./disk.js";
import { PYTHON_MANIFESTS, projectFiles } from "./project.js";

export interface Resolved {
  /** The folder that has to be on `sys.path`. */
  base: string;
  /** The module, those of the imported names that are modules, and the `__init__.py` of each package on the way. */
  files: string[];
}

export interface Modules {
  /** Every Python file of the project, from the root. */
  all(): string[];
  /** The `__init__.py` files that run before a file does. */
  packagesOf(file: string): string[];
  resolve(imported: PythonImport, from: string): Resolved[];
}

const INIT = "__init__.py";

/** The folders from that of a file up to the root. There are none for a file outside the root. */
export function foldersAbove(root: string, file: string): string[] {
  const folders = upwards(dirname(file));
  return folders.slice(0, folders.findIndex((folder) => relative(root, folder) === "") + 1);
}

export const homeOf = (root: string, file: string): string =>
  foldersAbove(root, file).find((folder) => PYTHON_MANIFESTS.some((name) => isFile(join(folder, name)))) ?? root;

export function pythonModules(root: string): Modules {
  // Some file systems would find `Cart.py` for `cart.py`, and a recording must hold on the others too.
  const namesIn = memoize((folder) => new Set(isFolder(folder) ? readdirSync(folder) : []));
  const isPackage = (folder: string): boolean => namesIn(folder).has(INIT);
  const all = once(() =>
    projectFiles({ root, path: "" }).filter((path) => isPython(path) && !/(?:^|\/)build\/lib[^/]*\//.test(path)),
  );
  const home = memoize((folder) => homeOf(root, join(folder, INIT)));

  /** For each name, the folders from which it could be imported, had someone put them on the path. */
  const elsewhere = once(() => {
    const entries = new Set(all().flatMap((path) => [join(root, path), ...foldersAbove(root, join(root, path))]));
    entries.delete(root);
    const tops = [...entries].filter((entry) => !isPackage(dirname(entry)));
    return groupBy(tops, (entry) => basename(entry, ".py"));
  });

  /** The files on the way down. `folder` is where that ends, if it ends in a package. */
  function descend(base: string, parts: readonly string[]): { files: string[]; folder?: string } {
    const files: string[] = [];
    let folder = base;
    for (const part of parts) {
      const inner = join(folder, part);
      const isThere = namesIn(folder).has(part);
      if (isThere && isPackage(inner)) files.push(join(inner, INIT));
      else if (namesIn(folder).has(`${part}.py`)) return { files: [...files, `${inner}.py`] };
      else if (!isThere) return { files };
      folder = inner;
    }
    return { files, folder };
  }

  function resolveIn(base: string, { module, level, names }: PythonImport): Resolved[] {
    const { files, folder } = descend(base, module.split(".").filter(Boolean));
    if (level > 0 && isPackage(base)) files.unshift(join(base, INIT));
    if (folder !== undefined) {
      // A star brings in the modules that `__all__` lists.
      const wanted = names.includes("*") ? [...namesIn(folder)].sort().map((name) => basename(name, ".py")) : names;
      files.push(...wanted.flatMap((name) => descend(folder, [name]).files));
    }
    return files.length > 0 ? [{ base, files }] : [];
  }

  function resolve(imported: PythonImport, from: string): Resolved[] {
    const folder = dirname(from);
    if (imported.level > 0) return resolveIn(upwards(folder)[imported.level - 1] ?? folder, imported);
    const own = foldersAbove(root, from).filter((each) => !isPackage(each));
    const near = [...new Set([...own, home(folder), join(home(folder), "src")])];
    const found = near.flatMap((base) => resolveIn(base, imported));
    if (found.length > 0) return found;
    const far = elsewhere().get(imported.module.split(".")[0] as string) ?? [];
    // `unittest discover -s tests` puts the tests' folder on the path even if it is a package.
    const start = /^tests?$/.test(basename(folder)) ? [folder] : [];
    return [...new Set([...start, ...far.map(dirname)])].flatMap((base) => resolveIn(base, imported));
  }

  function packagesOf(file: string): string[] {
    const folders = foldersAbove(root, file);
    return folders.filter(isPackage).map((folder) => join(folder, INIT));
  }

  return { all, packagesOf, resolve };
}

/** The file of a program, and those of the project that it imports, directly or through others. Paths are absolute. */
export function importedBy(program: string, modules: Modules): string[] {
  const reached = new Set([program]);
  for (const file of reached) {
    for (const imported of pythonImports(readFileSync(file, "utf8")))
      for (const next of modules.resolve(imported, file).flatMap(({ files }) => files)) reached.add(next);
  }
  return [...reached];
}
