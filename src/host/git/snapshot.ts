// The user's files as they are now, in a throw-away repository, with git worktrees of that. The user's own repository
// gets no object, ref or worktree entry, so nothing is left in it even where this process is killed outright.
import { lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join } from "node:path";
import { statOf } from "../disk.js";
import { withScratchFolder } from "../processes/cleanup.js";
import { linkInstalled, UNTRACKED } from "./checkout.js";
import { git, pathsIn } from "./git.js";

/** Paths are from the top of the repository. */
export interface Changes {
  edited: string[];
  /** Deleted, or replaced by something that is no plain file. */
  gone: string[];
  /** But for those that git ignores. */
  added: string[];
}

export interface Worktree {
  top: string;
  changes(): Changes;
  /** Of these files only. */
  patch(paths: readonly string[]): Buffer;
}

export interface Snapshot {
  /** A worktree, with the installed packages linked into it, that lasts as long as `action`. */
  withWorktree<T>(action: (worktree: Worktree) => Promise<T>): Promise<T>;
  /** The files in a folder, such as the user's own, that are no longer as the snapshot has them. */
  changesIn(top: string): Changes;
  /** All of it or none. */
  apply(top: string, patch: Buffer): void;
}

/** Tracked and untracked, but not ignored. Git lists a submodule as one entry. */
function presentFiles(top: string, prefix = ""): string[] {
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--exclude=node_modules"];
  return pathsIn(git(join(top, prefix), args)).flatMap((name) => {
    const path = prefix + name.replace(/\/$/, "");
    const stats =
      statOf(dirname(join(top, path)))?.isDirectory() && lstatSync(join(top, path), { throwIfNoEntry: false });
    if (!stats) return [];
    if (stats.isDirectory()) return statOf(join(top, path, ".git")) ? presentFiles(top, `${path}/`) : [];
    return stats.isFile() || stats.isSymbolicLink() ? [path] : [];
  });
}

/** No hook, filter, line-end setting or diff format of the user's applies, so every byte stays as it is. */
const PLAIN = {
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_COUNT: "0",
  GIT_CONFIG_PARAMETERS: "",
  GIT_LITERAL_PATHSPECS: "1",
};
const AS_IS = "* -text -eol -filter -ident -working-tree-encoding !diff\n";
const SETTINGS = ["user.name=replaygate", "user.email=replaygate@localhost", "core.looseCompression=0"];

/** `also` names files to take although git ignores them. */
export function withSnapshot<T>(
  top: string,
  also: readonly string[],
  action: (snapshot: Snapshot) => Promise<T>,
): Promise<T> {
  return withScratchFolder((scratch) => {
    const repository = join(scratch, "repository");
    git(scratch, ["init", "--quiet", "--bare", "--template=", repository], { env: PLAIN });
    mkdirSync(join(repository, "info"));
    writeFileSync(join(repository, "info", "attributes"), AS_IS);
    writeFileSync(join(repository, "info", "exclude"), "node_modules\n.venv\nvenv\n");
    const start = [...SETTINGS.flatMap((setting) => ["-c", setting]), `--git-dir=${repository}`];
    const bare = (...args: string[]): string => String(git(scratch, [...start, ...args], { env: PLAIN })).trim();
    /** By our own index, whatever an agent did to the worktree's. */
    const over = (folder: string, args: readonly string[], input?: string | Buffer): Buffer =>
      git(folder, [...start, `--work-tree=${folder}`, ...args], { env: PLAIN, input });

    over(top, ["update-index", "--add", "-z", "--stdin"], [...presentFiles(top), ...also, ""].join("\0"));
    const commit = bare("commit-tree", "-m", "The working tree", bare("write-tree"));
    // By the user's own index, a new folder would be one entry, with its node_modules out of sight.
    const untracked = pathsIn(over(top, UNTRACKED));

    const diff = (folder: string, ...args: string[]): Buffer =>
      over(folder, ["-c", "core.fileMode=false", "diff", "--no-ext-diff", "--no-renames", ...args]);

    function changesIn(folder: string): Changes {
      const names = (filter: string): string[] => pathsIn(diff(folder, "--name-only", "-z", `--diff-filter=${filter}`));
      const added = pathsIn(over(folder, ["ls-files", "-z", "--others", "--exclude-standard"]));
      return { edited: names("M"), gone: names("m"), added };
    }

    let made = 0;
    return action({
      changesIn,
      apply: (folder, patch) => void over(folder, ["apply", "--whitespace=nowarn"], patch),
      async withWorktree(work) {
        const parent = join(scratch, String(++made));
        const folder = join(parent, "worktree");
        try {
          bare("worktree", "add", "--quiet", "--detach", folder, commit);
          linkInstalled(top, folder, untracked);
          const patch = (paths: readonly string[]): Buffer => diff(folder, "--binary", "--", ...paths);
          return await work({ top: folder, changes: () => changesIn(folder), patch });
        } finally {
          rmSync(parent, { recursive: true, force: true, maxRetries: 5 });
        }
      },
    });
  });
}
