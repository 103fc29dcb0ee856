// A throw-away copy of the repository at a commit, which uses today's installed packages.
import { mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { findUp, isFile, isFolder, isInside, statOf } from "../disk.js";
import { withScratchFolder } from "../processes/cleanup.js";
import { git, pathsIn, placeInRepository } from "./git.js";

/** A package of the same repository must lead into the copy, or today's code would pass for the commit's. */
function linkPackages(from: string, to: string, top: string, copy: string): void {
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from)) {
    const path = join(from, name);
    if (!isFolder(path) || isFolder(join(to, name))) continue;
    if (name.startsWith("@")) {
      linkPackages(path, join(to, name), top, copy);
      continue;
    }
    const real = realpathSync(path);
    const inside = relative(top, real);
    const isOwn = isInside(top, real) && !inside.includes("node_modules");
    symlinkSync(isOwn ? join(copy, inside) : real, join(to, name), "junction");
  }
}

/** The arguments with which git lists what `linkInstalled` looks through. */
export const UNTRACKED = ["ls-files", "-z", "--others", "--directory"];

/** Links node_modules and Python's environments. Packages from above the repository go beside the copy. */
export function linkInstalled(top: string, copy: string, untracked: readonly string[]): void {
  for (const folder of untracked.filter((path) => isFolder(join(top, path)))) {
    const [from, to] = [resolve(top, folder), resolve(copy, folder)];
    if (basename(folder) === "node_modules") linkPackages(from, to, top, copy);
    else if (isFile(join(from, "pyvenv.cfg")) && isFolder(dirname(to)) && !isFolder(to))
      symlinkSync(from, to, "junction");
  }
  const above = findUp(dirname(top), "node_modules");
  if (above) linkPackages(above, join(dirname(copy), "node_modules"), top, copy);
}

/** Links what git ignores, such as a build, where the copy has the folder for it. */
function linkIgnored(top: string, copy: string): void {
  const listing = git(top, [...UNTRACKED, "--ignored", "--exclude-standard"]);
  for (const path of pathsIn(listing)) {
    const [from, to] = [resolve(top, path), resolve(copy, path)];
    if (statOf(to) || !isFolder(dirname(to))) continue;
    if (isFolder(from)) symlinkSync(from, to, "junction");
    else if (isFile(from)) symlinkSync(from, to, "file");
  }
}

/**
 * `action` gets the project's root in the copy, and a scratch folder beside it. Files that git ignores are today's and
 * say nothing about the commit, so the copy has them only `withIgnored`.
 */
export function withCheckout<T>(
  root: string,
  commit: string,
  action: (root: string, scratch: string) => Promise<T>,
  withIgnored = false,
): Promise<T> {
  const { top, prefix } = placeInRepository(root);
  return withScratchFolder((scratch) => {
    const copy = join(scratch, "checkout");
    const env = { GIT_INDEX_FILE: join(scratch, "index") };
    git(top, ["read-tree", "--no-sparse-checkout", commit], { env });
    git(top, ["checkout-index", "--all", `--prefix=${copy}/`], { env });
    linkInstalled(top, copy, pathsIn(git(top, UNTRACKED)));
    if (withIgnored) linkIgnored(top, copy);
    return action(resolve(copy, prefix), scratch);
  });
}
