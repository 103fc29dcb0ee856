// The Python files of a project on disk, by absolute path. `analysis/python/resolve.ts` says where an import leads.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { isPython, type PythonImport, pythonImports } from "../analysis/python/imports.js";
import { INIT, importResolver, type Resolved } from "../analysis/python/resolve.js";
import { memoize, once } from "../core/basics/memo.js";
import { reachable } from "../core/basics/reachable.js";
import { isFile, isFolder, pathFrom, upwards } from "./disk.js";
import { PYTHON_MANIFESTS, projectFiles } from "./project-root.js";

export type Modules = ReturnType<typeof pythonModules>;

/** The folders from that of a file up to the root. There are none for a file outside the root. */
export function foldersAbove(root: string, file: string): string[] {
  const folders = upwards(dirname(file));
  return folders.slice(0, folders.findIndex((folder) => relative(root, folder) === "") + 1);
}

export const homeOf = (root: string, file: string): string =>
  foldersAbove(root, file).find((folder) => PYTHON_MANIFESTS.some((name) => isFile(join(folder, name)))) ?? root;

export function pythonModules(root: string) {
  // Some file systems would find `Cart.py` for `cart.py`, and a recording must hold on the others too.
  const namesIn = memoize(
    (folder) => new Set(isFolder(resolve(root, folder)) ? readdirSync(resolve(root, folder)) : []),
  );
  const all = once(() =>
    projectFiles({ root, path: "" }).filter((path) => isPython(path) && !/(?:^|\/)build\/lib[^/]*\//.test(path)),
  );
  const home = memoize((folder) => pathFrom(root, homeOf(root, resolve(root, folder, INIT))).replace(/.$/s, "$&/"));
  const resolveImport = importResolver({ namesIn, all, homeOf: home });
  const absolute = (path: string): string => resolve(root, path);
  return {
    /** Lists every Python file of the project, from the root. */
    all,
    /** Lists the `__init__.py` files that run before a file does. */
    packagesOf: (file: string) =>
      foldersAbove(root, file).flatMap((folder) =>
        namesIn(pathFrom(root, folder)).has(INIT) ? join(folder, INIT) : [],
      ),
    resolve: (imported: PythonImport, from: string): Resolved[] =>
      resolveImport(imported, pathFrom(root, from)).map(({ base, files }) => ({
        base: absolute(base),
        files: files.map(absolute),
      })),
  };
}

/** The file of a program, and those of the project that it imports, directly or through others. Paths are absolute. */
export function importedBy(program: string, modules: Modules): string[] {
  const importsOf = (file: string): string[] =>
    pythonImports(readFileSync(file, "utf8")).flatMap((each) =>
      modules.resolve(each, file).flatMap(({ files }) => files),
    );
  return [...reachable([program], importsOf)];
}
