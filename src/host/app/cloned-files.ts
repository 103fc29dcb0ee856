// Tells the files that a fresh clone lacks: those that git ignores, and `.env` files that are not committed.
import { basename, dirname, resolve } from "node:path";
import { memoize, once } from "../../core/basics/memo.js";
import { findUp, isInside, realPathOf, upwards } from "../disk.js";
import { askGit, pathsIn } from "../git/git.js";
import { isOwn } from "../typescript/resolve.js";
import type { FileView } from "./surroundings.js";

const TEMPLATES = ["example", "sample", "template", "dist"].map((ending) => `.env.${ending}`);

export const isDotenv = (path: string): boolean =>
  /^\.env(?:\.|$)/.test(basename(path)) && !TEMPLATES.includes(basename(path));

/** Lists what git ignores, with a folder in place of its files. Without a repository or git, it gives nothing. */
const ignoredBelow = memoize((top): Set<string> | undefined => {
  const patterns = [".env", ".env.*", ...TEMPLATES.map((name) => `!${name}`)].map((each) => `--exclude=${each}`);
  const options = ["-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const listing = askGit(top, ["ls-files", ...options, ...patterns]);
  return listing === undefined ? undefined : new Set(pathsIn(listing).map((path) => resolve(top, path).normalize()));
});

/** Gives the top folder of the repository, found without git. */
export function repositoryOf(root: string): string | undefined {
  const marker = findUp(realPathOf(root), ".git");
  return marker && dirname(marker);
}

/**
 * Gives a function that finds the file or folder because of which a clone lacks a path. Installed packages, and what
 * lies outside the repository, are never lacking.
 */
export function lackingInClone(root: string): (path: string) => string | undefined {
  const place = once(() => ({ home: realPathOf(root), top: repositoryOf(root) }));
  return memoize((path) => {
    if (!isOwn(path)) return undefined;
    const [{ home, top }, real] = [place(), realPathOf(path).normalize()];
    if (!isInside(top ?? home, real) || !isOwn(real)) return undefined;
    const ignored = top === undefined ? undefined : ignoredBelow(top);
    // A project that git ignores as a whole is no part of that repository.
    if (!ignored || upwards(home).some((folder) => ignored.has(folder))) return isDotenv(real) ? real : undefined;
    return upwards(real).findLast((each) => ignored.has(each));
  });
}

/** Hides what a fresh clone lacks. Code in an ignored build finds the files of that build, since CI makes both. */
export function clonedFiles(root: string): FileView {
  const causeOf = lackingInClone(root);
  return (path, access) => {
    const cause = causeOf(path);
    if (cause === undefined) return { isVisible: true };
    return { isVisible: !isDotenv(path) && access.caller().files.some((file) => isInside(cause, file)) };
  };
}
