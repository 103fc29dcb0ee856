// Which files git ignores. Outside a repository, or where git is not installed, it knows none and ignores none.
import { askGit, pathsIn } from "./git.js";

/** Git and the disk can spell one name in different ways. */
const folded = (path: string): string => path.normalize().toLowerCase().replace(/\/$/, "");

/** Tells the files below a folder that git tracks or would add, by their paths from it. */
export function knownBelow(folder: string): (path: string) => boolean {
  const known = new Set(
    pathsIn(askGit(folder, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])).map(folded),
  );
  // Git lists a symbolic link or a submodule, and not the files behind it.
  return (path) => [...path.matchAll(/\/|$/g)].some(({ index }) => known.has(folded(path.slice(0, index))));
}

/** Gives those of the paths that git ignores. They need not exist. */
export const ignoredAmong = (root: string, paths: readonly string[]): Set<string> =>
  new Set(pathsIn(askGit(root, ["check-ignore", "-z", "--stdin"], { input: paths.map((it) => `${it}\0`).join("") })));

/** Whether git ignores a file, which need not exist. */
export const isGitIgnored = (root: string, path: string): boolean => ignoredAmong(root, [path]).size > 0;
