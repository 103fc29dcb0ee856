// The copy of a project in which mutants run. Only dependencies are linked: through a link, a mutant could delete real
// files. A link to a package of the workspace is turned to that package's copy, so that its importers get the mutants.
import { constants, copyFileSync, type Dirent, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { errorCode } from "../../../core/basics/errors.js";
import { pathGlob } from "../../../core/basics/glob.js";
import { STORE_FOLDER } from "../../../core/store/stored-json.js";
import { isFolder, isInside, pathFrom, realPathOf, statOf, upwards } from "../../../host/disk.js";
import type { Job } from "../../job.js";

/** Manifests and the configuration that tools look for in the folders above a file. */
const SETTINGS = /^(?!package-lock).*\.json$|\.config\.\w+$|^\.\w+rc(?:\.\w+)?$|^pnpm-workspace\.yaml$/;
const NEVER_COPIED = /^(?:\.git|\.next|\.stryker-tmp|stryker\.log|.*\.tsbuildinfo)$/;
/** Tests that call `replayed`, `runSuite` or `assertOutput` need these folders of the store. */
const FROM_STORE = ["recordings", "apps"];

export interface Sandbox {
  /** Gives the place of a file's copy. */
  copyOf(path: string): string;
  /** The files that were copied. */
  files: ReadonlySet<string>;
}

/** Reads Stryker's `ignorePatterns`. A pattern matches a name, a path or a folder above, and the last match decides. */
function ignoring(patterns: readonly string[]): (path: string, isFolder: boolean) => boolean {
  const rules = patterns.map((pattern) => ({
    keeps: pattern.startsWith("!"),
    isAnchored: /^!?\//.test(pattern),
    matches: pathGlob(pattern.replace(/^!?\/?|\/$/g, "")),
  }));
  const mayKeep = rules.some(({ keeps }) => keeps);
  return (path, isFolder) => {
    const parts = path.split("/");
    const last = rules.findLast(({ matches, isAnchored }) =>
      parts.some((name, index) => matches(parts.slice(0, index + 1).join("/")) || (!isAnchored && matches(name))),
    );
    return last?.keeps === false && !(isFolder && mayKeep);
  };
}

/** Gives the highest folder from which the package may need something. */
function topOf(root: string, home: string): string {
  const folders = upwards(home);
  const marked = (name: string): number =>
    folders.findIndex((folder, depth) => depth > 0 && statOf(join(folder, name)));
  const isRepository = statOf(join(home, ".git")) !== undefined;
  return folders[Math.max(folders.indexOf(root), marked("node_modules"), isRepository ? 0 : marked(".git"))] as string;
}

const entriesOf = (folder: string): Dirent[] => readdirSync(folder, { withFileTypes: true });

/** Copies the package, the `needed` files wherever they lie, and the settings in the folders above those. */
export function makeSandbox(
  { root, home }: Pick<Job, "root" | "home">,
  needed: readonly string[],
  ignorePatterns: readonly string[],
  scratch: string,
): Sandbox {
  const top = topOf(root, home);
  const isOwn = (path: string): boolean =>
    isInside(top, path) && !/(?:^|\/)node_modules(?:\/|$)/.test(pathFrom(top, path));
  const copyOf = (path: string): string => join(scratch, "sandbox-copy", relative(top, path));
  const isIgnored = ignoring(ignorePatterns);
  const wanted = needed.filter(isOwn);
  const foldersAbove = new Set([home, ...wanted].flatMap((path) => upwards(dirname(path))).filter(isOwn));
  const [files, folders] = [new Set<string>(), new Set<string>()];

  function copyFile(path: string): void {
    if (files.has(path)) return;
    try {
      copyFileSync(path, copyOf(path), constants.COPYFILE_FICLONE);
      files.add(path);
    } catch (error) {
      // The store is being written meanwhile, and a test may have read a folder or a file that is not there.
      if (errorCode(error) !== "ENOENT" && errorCode(error) !== "EISDIR") throw error;
    }
  }

  function link(path: string, target: string): void {
    mkdirSync(dirname(copyOf(path)), { recursive: true });
    symlinkSync(target, copyOf(path), isFolder(path) ? "junction" : "file");
  }

  /** Gives where a link should lead in the copy, if it leads to a part of the project that the tests use. */
  function turned(path: string): string | undefined {
    const target = realPathOf(path);
    if (!isOwn(target) || !(isInside(home, target) || foldersAbove.has(target) || wanted.includes(target))) return;
    if (isFolder(target)) copyFolder(target);
    return copyOf(target);
  }

  function linkModules(modules: string): void {
    if (folders.has(modules) || !isFolder(modules)) return;
    folders.add(modules);
    const packagesIn = (folder: string): [string, string | undefined][] =>
      entriesOf(folder).flatMap((entry) => {
        const path = join(folder, entry.name);
        if (entry.isDirectory() && entry.name.startsWith("@")) return packagesIn(path);
        return [[path, entry.isSymbolicLink() ? turned(path) : undefined]];
      });
    const packages = packagesIn(modules);
    if (packages.every(([, target]) => target === undefined)) link(modules, modules);
    else for (const [path, target] of packages) link(path, target ?? path);
  }

  function copyFolder(folder: string): void {
    if (folders.has(folder) || !existsSync(folder)) return;
    folders.add(folder);
    mkdirSync(copyOf(folder), { recursive: true });
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (entry.name === "node_modules") linkModules(path);
      else if (NEVER_COPIED.test(entry.name) || path === scratch) continue;
      else if (basename(folder) === STORE_FOLDER && !FROM_STORE.includes(entry.name)) continue;
      else if (isInside(home, path) && isIgnored(pathFrom(home, path), entry.isDirectory())) continue;
      else if (entry.isDirectory()) copyFolder(path);
      else if (entry.isFile()) copyFile(path);
      else if (entry.isSymbolicLink() && !existsSync(copyOf(path))) {
        const target = turned(path);
        if (target !== undefined) link(path, target);
        else if (statOf(path)?.isFile()) copyFile(path);
      }
    }
  }

  rmSync(copyOf(top), { recursive: true, force: true, maxRetries: 5 });
  copyFolder(home);
  for (const folder of foldersAbove) {
    if (folders.has(folder) || !isFolder(folder)) continue;
    mkdirSync(copyOf(folder), { recursive: true });
    linkModules(join(folder, "node_modules"));
    for (const entry of entriesOf(folder))
      if (entry.isFile() && SETTINGS.test(entry.name)) copyFile(join(folder, entry.name));
  }
  wanted.forEach(copyFile);
  return { copyOf, files };
}
