// Reads a project as it was at an earlier commit. Nothing here changes the repository, its index or its files.
import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { errorCode, InputError } from "../../core/basics/errors.js";
import { memoize, once } from "../../core/basics/memo.js";
import { groupBy, oneLine, shellWord } from "../../core/basics/text.js";
import { STORE_FOLDER } from "../../core/store/stored-json.js";
import { findUp, isFile, isFolder, isInside, pathFrom, statOf, upwards } from "../disk.js";

/** Set for a git hook, these would make git take the working folder for the repository's top. */
export const HOOK_VARIABLE = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|PREFIX)$/;

interface GitOptions {
  input?: string | Buffer | undefined;
  env?: Record<string, string>;
  /** In milliseconds. By default git may take as long as it needs. */
  timeout?: number;
}

/** Starts git. Every use of git goes through here, so that none sees the variables of a hook. */
function spawnGit(cwd: string, args: readonly string[], { input = "", env, timeout }: GitOptions = {}) {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !HOOK_VARIABLE.test(name)));
  return spawnSync("git", args, { cwd, input, timeout, env: { ...inherited, ...env }, maxBuffer: 2 ** 31 });
}

/** Gives what git prints. It is bad input if git fails or is not installed. */
export function git(cwd: string, args: readonly string[], options?: GitOptions): Buffer {
  const { error, status, stdout, stderr } = spawnGit(cwd, args, options);
  if (error) throw new InputError(`git cannot be started (${errorCode(error)}). Install it.`);
  if (status !== 0) throw new InputError(`git failed: ${oneLine(stderr.toString())}`);
  return stdout;
}

/** Gives what git prints without its last line break, or nothing if git fails or is not installed. */
export function askGit(cwd: string, args: readonly string[], options?: GitOptions): string | undefined {
  const { status, stdout } = spawnGit(cwd, args, options);
  return status === 0 ? stdout.toString().trimEnd() : undefined;
}

/** Splits what git prints under `-z`. */
export const pathsIn = (listing: Buffer | string = ""): string[] => listing.toString().split("\0").filter(Boolean);

const commitOf = (root: string, ref: string): string | undefined =>
  ref.startsWith("-") ? undefined : askGit(root, ["rev-parse", "--verify", "--quiet", `${ref}^{commit}`]);

export const isShallow = (root: string): boolean =>
  git(root, ["rev-parse", "--is-shallow-repository"]).includes("true");

/** A CI checkout often has one commit of one branch, and fetches no other branch unless it is named. */
function fetchCommand(root: string, ref: string): string {
  const remotes = askGit(root, ["remote"])?.split("\n").filter(Boolean) ?? [];
  const name = ref.replace(/[~^].*/s, "").replace(/^refs\/remotes\//, "");
  const remote = remotes.find((each) => name.startsWith(`${each}/`));
  const isBranch = name !== "HEAD" && !/^[0-9a-f]{7,64}$/.test(name) && !commitOf(root, name);
  const wanted = remote
    ? `+refs/heads/${name.slice(remote.length + 1)}:refs/remotes/${name}`
    : isBranch && `${name}:${name}`;
  const from = remote ?? (remotes.includes("origin") ? "origin" : (remotes[0] ?? "origin"));
  const words = ["git", "fetch", isShallow(root) && "--unshallow", from, /^[0-9a-f]{40,64}$/.test(name) && name];
  // With a branch named, git deepens only that one, so the present commit is named too.
  const named = wanted && isShallow(root) ? [wanted, commitOf(root, "HEAD")] : [wanted];
  return [...words, ...named].flatMap((word) => (word ? [shellWord(word)] : [])).join(" ");
}

export function findCommit(root: string, ref: string): string {
  const why = isShallow(root) ? "is not in this shallow clone" : "names no commit here";
  const commit = commitOf(root, ref);
  if (commit !== undefined) return commit;
  throw new InputError(`"${ref}" ${why}. If it is spelled right, run: ${fetchCommand(root, ref)}`);
}

/** Where this branch left `ref`, so that what others have merged since is not taken for this change. */
export function findBase(root: string, ref: string): string {
  const commit = findCommit(root, ref);
  const heads = ["HEAD", "MERGE_HEAD"].flatMap((head) => commitOf(root, head) ?? []);
  const shared = heads.length > 0 ? askGit(root, ["merge-base", commit, ...heads]) : undefined;
  if (shared !== undefined || !isShallow(root)) return shared ?? commit;
  throw new InputError(`this shallow clone lacks the commit where it left "${ref}". Run: ${fetchCommand(root, ref)}`);
}

/** The first of the names that is a commit. Outside a repository, or with no git, there is none. */
export function knownRef(root: string, names: readonly string[]): string | undefined {
  return names.find((name) => commitOf(root, name));
}

/** Gives the branch that changes are probably merged into, if the repository has one by a usual name. */
export const usualBase = (root: string): string | undefined =>
  knownRef(root, ["origin/HEAD", "origin/main", "origin/master", "main", "master"]);

/** The top of the repository, and the way from there to a folder that need not exist. */
export function placeInRepository(folder: string): { top: string; prefix: string } {
  const present = upwards(folder).find(isFolder) ?? folder;
  const top = realpathSync(git(present, ["rev-parse", "--show-toplevel"]).toString().trimEnd());
  return { top, prefix: folder === top ? "" : `${pathFrom(top, folder)}/` };
}

function namesAt(top: string, commit: string, ...folders: string[]): string[] {
  const listing = git(top, ["--literal-pathspecs", "ls-tree", "-r", "-z", "--name-only", commit, "--", ...folders]);
  return pathsIn(listing);
}

/**
 * The id of a folder at a commit, through any symbolic links. One that git cannot follow is bad input, since the
 * folder would pass for empty.
 */
function folderAt(top: string, commit: string, path: string): string | undefined {
  const said = git(top, ["cat-file", "--batch-check", "--follow-symlinks"], {
    input: `${commit}:${path}\n`,
  }).toString();
  if (/^(?:symlink|loop) \d+\n/.test(said)) throw outsideRepository(path);
  return /^([0-9a-f]+) tree \d+\n$/.exec(said)?.[1];
}

const outsideRepository = (path: string): InputError =>
  new InputError(
    `${path} leads out of the repository, through a symbolic link or a submodule, so git cannot show what it held. Move its files into the repository.`,
  );

/** Refuses a file or folder of the project whose content this repository's history cannot hold. */
export function checkInRepository(root: string, paths: readonly string[]): void {
  const { top } = placeInRepository(root);
  for (const path of paths.filter((each) => statOf(join(root, each)))) {
    const owner = findUp(realpathSync(join(root, path)), ".git");
    if (owner === undefined ? !isInside(top, realpathSync(join(root, path))) : dirname(owner) !== top)
      throw outsideRepository(path);
  }
}

/** Where a project lay at the commit, if it has moved: in the folder that lost a store with the most of these paths. */
export function formerRoot(root: string, commit: string, stored: readonly string[]): string {
  const { top, prefix } = placeInRepository(root);
  if (folderAt(top, commit, prefix + STORE_FOLDER) !== undefined) return root;
  const candidates = namesAt(top, commit).flatMap((name) => {
    const [folder = "", path = ""] = `/${name}`.split(`/${STORE_FOLDER}/`);
    return stored.includes(path) && !isFile(join(top, name)) ? [join(top, folder)] : [];
  });
  return [...groupBy(candidates, (folder) => folder)].sort(([, a], [, b]) => b.length - a.length)[0]?.[0] ?? root;
}

/** The texts of those of the files that the commit has, by their paths from the project's root. */
export function filesAt(root: string, commit: string, paths: readonly string[]): Map<string, string> {
  const files = new Map<string, string>();
  const asked = paths.filter((path) => !path.includes("\n"));
  if (asked.length === 0) return files;
  const { top, prefix } = placeInRepository(root);
  const input = asked.map((path) => `${commit}:${prefix}${path}\n`).join("");
  const bytes = git(top, ["cat-file", "--batch", "--follow-symlinks"], { input });
  let at = 0;
  for (const path of asked) {
    const start = bytes.indexOf("\n", at) + 1;
    const [, type, size] = /^(?:[0-9a-f]+ )?(\w+) (\d+)\n$/.exec(bytes.toString("utf8", at, start)) ?? [];
    at = size === undefined ? start : start + Number(size) + 1;
    if (type === "blob") files.set(path, bytes.toString("utf8", start, at - 1));
  }
  return files;
}

/**
 * Gives a reader of the commit's files, by their paths from the project's root. Starting git for each source would be
 * slow, so the first file that is asked for brings all those with its extension.
 */
export function readerAt(root: string, commit: string): (path: string) => string | undefined {
  const byExtension = once(() => {
    const paths = pathsIn(git(root, ["ls-tree", "-r", "-z", "--name-only", commit]));
    return groupBy(
      paths.filter((path) => !path.split("/").includes("node_modules")),
      extname,
    );
  });
  const textsWith = memoize((extension) => filesAt(root, commit, byExtension().get(extension) ?? []));
  return (path) => textsWith(extname(path)).get(path);
}

/** The `.json` files of one folder of the store, by their paths in the store. */
export function storeAt(root: string, commit: string, folder: string): Map<string, string> {
  const { top, prefix } = placeInRepository(root);
  const tree = folderAt(top, commit, `${prefix}${STORE_FOLDER}/${folder}`);
  const names = tree === undefined ? [] : namesAt(top, tree);
  const paths = names.filter((name) => name.endsWith(".json")).map((name) => `${STORE_FOLDER}/${folder}/${name}`);
  const files = filesAt(root, commit, paths);
  const lost = paths.find((path) => !files.has(path));
  if (lost !== undefined) throw new InputError(`git cannot read ${lost} at that commit. Run: git fetch --refetch`);
  return new Map([...files].map(([path, text]) => [path.slice(STORE_FOLDER.length + 1), text]));
}
