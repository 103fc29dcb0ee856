// Finds the root of the project that a path belongs to, and lists the files that are the project's own.
import { realpathSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { InputError } from "../core/basics/errors.js";
import { STORE_FOLDER } from "../core/store/stored-json.js";
import { isFile, isFolder, isInside, pathFrom, readUserText, realPathOf, statOf, upwards, walk } from "./disk.js";

export interface Location {
  /** Absolute, with links resolved, as the tools report paths. */
  root: string;
  /** The given file or folder from the root, or "" for the root itself. */
  path: string;
}

export const PYTHON_MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg"];

export function locate(given: string): Location {
  if (!statOf(given)) throw new InputError(`${given}: there is no such file or folder.`);
  const target = realpathSync(resolve(given));
  // A symbolic link belongs to the project in which it lies, wherever it leads. The shell knows the way that led here.
  const entered = resolve(process.env.PWD ?? ".", given);
  const ways = [resolve(given), target, ...(statOf(entered) && realpathSync(entered) === target ? [entered] : [])];
  for (const way of ways) {
    const owner = upwards(way).find((folder) => isFolder(join(folder, STORE_FOLDER)));
    if (owner !== undefined) return { root: realpathSync(owner), path: pathFrom(owner, way) };
  }
  const start = isFolder(target) ? target : dirname(target);
  const folders = upwards(start);
  const root =
    folders.find((folder) => statOf(join(folder, "package.json")) ?? statOf(join(folder, ".git"))) ??
    folders.find((folder) => PYTHON_MANIFESTS.some((name) => isFile(join(folder, name)))) ??
    start;
  return { root, path: pathFrom(root, target) };
}

/** Whether a file, which need not exist, lies at or below a location, under whatever names links give the two. */
export function liesAt({ root, path }: Location, file: string): boolean {
  return isInside(realPathOf(join(root, path)), realPathOf(join(root, file)));
}

/**
 * Tells, by its path from the root, a folder that the root's `.gitignore` names outright, such as `dist`, which may
 * hold compiled copies of suites.
 */
export function ignoredFolders(root: string): (path: string) => boolean {
  const file = join(root, ".gitignore");
  const lines = isFile(file) ? readUserText(file).split("\n") : [];
  const names = lines.map((line) => line.trim().replace(/\/$/, ""));
  // A skipped suite would go unseen, so any exception that names the folder keeps it in.
  const excepted = names.flatMap((name) => (name.startsWith("!") ? name.slice(1).split("/") : []));
  const ignored = new Set(names.filter((name) => !excepted.includes(name.split("/").at(-1) as string)));
  return (path) => [posix.basename(path), path, `/${path}`].some((each) => ignored.has(each));
}

/** Of virtualenv or conda, under any name. */
export const isPythonEnvironment = (folder: string): boolean =>
  isFile(join(folder, "pyvenv.cfg")) || isFolder(join(folder, "conda-meta"));

/** The project's files below the path, from the root: not dependencies, dot-folders, builds or other projects. */
export function projectFiles({ root, path }: Location): string[] {
  const top = join(root, path);
  if (isFile(top)) return [path];
  const prefix = path && `${path}/`;
  const isIgnored = ignoredFolders(root);
  const enters = (folder: string, name: string): boolean =>
    name !== "node_modules" &&
    !name.startsWith(".") &&
    !isIgnored(prefix + folder) &&
    !isFolder(join(top, folder, STORE_FOLDER)) &&
    !isPythonEnvironment(join(top, folder));
  return walk(top, enters).map((file) => prefix + file);
}
