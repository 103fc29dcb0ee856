// A throw-away copy of the repository at a commit, which uses today's installed packages.
import { mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { withScratchFolder } from "./cleanup.js";
import { findUp, isFolder } from "./disk.js";
import { git, placeInRepository } from "./git.js";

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
    const isOwn = !/^\.\.(?:[/\\]|$)|node_modules/.test(inside) && !isAbsolute(inside);
    symlinkSync(isOwn ? join(copy, inside) : real, join(to, name), "junction");
  }
}

/** `action` gets the project's root in the copy, and a scratch folder beside it. */
export function withCheckout<T>(
  root: string,
  commit: string,
  action: (root: string, scratch: string) => Promise<T>,
): Promise<T> {
  const { top, prefix } = placeInRepository(root);
  return withScratchFolder((scratch) => {
    const copy = join(scratch, "checkout");
    const env = { GIT_INDEX_FILE: join(scratch, "index") };
    git(top, ["read-tree", "--no-sparse-checkout", commit], { env });
    git(top, ["checkout-index", "--all", `--prefix=${copy}/`], { env });
    // Other untracked files stay out: a built file is today's, and says nothing about the commit.
    const untracked = git(top, ["ls-files", "-z", "--others", "--directory"]).toString().split("\0");
    for (const folder of untracked.filter((path) => basename(path) === "node_modules" && isFolder(join(top, path)))) {
      linkPackages(join(top, folder), join(copy, folder), top, copy);
    }
    const above = findUp(dirname(top), "node_modules");
    if (above) linkPackages(above, join(scratch, "node_modules"), top, copy);
    return action(resolve(copy, prefix), scratch);
  });
}
