// The project's files as they were when a recording was committed.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { readModule, type Sources } from "../../analysis/javascript/user-code/module.js";
import { memoize } from "../../core/basics/memo.js";
import { normalizeLineEnds } from "../../core/basics/text.js";
import { askGit, filesAt, git, isShallow, knownRef, pathsIn } from "./git.js";

/** The commit that last wrote a file, unless git has none or the file was written since. */
export function commitOfFile(root: string, path: string): string | undefined {
  if (knownRef(root, ["HEAD"]) === undefined) return undefined;
  const ask = (...args: string[]): string =>
    git(root, ["--literal-pathspecs", ...args, "--", path])
      .toString()
      .trim();
  return (ask("status", "--porcelain") === "" && ask("log", "-1", "--format=%H")) || undefined;
}

/** Gives the last commit that wrote a file, up to `tip`. It gives nothing where git does not have that commit. */
export function lastCommitOf(root: string, path: string, tip = "HEAD"): string | undefined {
  const last = askGit(root, ["--literal-pathspecs", "log", "-1", "--format=%H %P", tip, "--", path]);
  const [commit, parent] = last?.split(" ") ?? [];
  // The oldest commit of a shallow clone seems to have written every file.
  return !commit || (!parent && isShallow(root)) ? undefined : commit;
}

/** Lists the files that are new, edited or deleted since a commit. */
export function changedSince(root: string, commit: string): Set<string> {
  const edited = git(root, ["diff", "--name-only", "--no-renames", "--relative", "-z", commit, "--"]);
  return new Set([...pathsIn(edited), ...pathsIn(git(root, ["ls-files", "--others", "--exclude-standard", "-z"]))]);
}

/** Imports lead where they do today. A file that the commit lacks, as before a move, reads as it does today. */
export function sourcesAt(root: string, commit: string, today: Sources): Sources {
  const textOf = memoize((path) => filesAt(root, commit, [path]).get(path));
  return {
    ...today,
    moduleAt: memoize((path) => {
      const text = textOf(path);
      return text === undefined ? today.moduleAt(path) : readModule(path, text);
    }),
    hash(path) {
      const text = textOf(path);
      if (text === undefined || !today.hash(path).startsWith("text-")) return today.hash(path);
      const now = readFileSync(resolve(root, path), "utf8");
      return normalizeLineEnds(text) === normalizeLineEnds(now) ? today.hash(path) : "edited";
    },
  };
}
