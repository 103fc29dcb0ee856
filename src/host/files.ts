// The `Files` port on Node: it expands globs and hashes the files of a project.
import { readFileSync, type Stats } from "node:fs";
import { posix, resolve } from "node:path";
import { isGlob, pathGlob } from "../core/basics/glob.js";
import { memoize } from "../core/basics/memo.js";
import type { Files } from "../core/ports.js";
import { STORE_FOLDER } from "../core/store/stored-json.js";
import { onDisk, pathFrom, statOf, walk } from "./disk.js";
import { hashFile, hashText } from "./file-hash.js";
import { isGitIgnored, knownBelow } from "./git/ignored.js";

/** The one spelling of a path that a user wrote. */
export function normalizePath(root: string, path: string): string {
  return pathFrom(root, resolve(root, path.replaceAll("\\", "/")));
}

/** Made by tools and different on each machine, so no wildcard enters or matches them. */
export const GENERATED = new Set(["node_modules", ".git", STORE_FOLDER, "__pycache__", ".DS_Store", "Thumbs.db"]);

/** The files below a folder, to a depth. */
type Lister = (folder: string) => (depth: number) => string[];

/** What a pattern matches, and for a folder or a glob the folder in which it looked. */
interface Expansion {
  files: string[];
  base?: string;
}

/** Each test file has a glob that only lists its snapshots' names, and compiling them all would take long. */
function matcherOf(glob: string): (path: string) => boolean {
  const names = /^\{[^{}*?]*,[^{}*?]*\}$/.test(glob) && [glob, ...glob.slice(1, -1).split(",")];
  return names ? (path) => names.includes(path) : pathGlob(glob);
}

function expand(root: string, given: string, filesIn: Lister): Expansion {
  const pattern = normalizePath(root, given);
  const stats = statOf(resolve(root, pattern));
  if (stats?.isFile()) return { files: [pattern] };
  if (stats?.isDirectory()) return expand(root, posix.join(pattern, "**"), filesIn);
  const segments = pattern.split("/");
  const fixed = segments.findIndex(isGlob);
  if (fixed < 0) return { files: [] };
  const base = segments.slice(0, fixed).join("/");
  const depth = pattern.includes("**") ? Number.POSITIVE_INFINITY : segments.length - fixed;
  const files = filesIn(resolve(root, base))(depth)
    .filter(matcherOf(segments.slice(fixed).join("/")))
    .map((file) => posix.join(base, file));
  return { files, base };
}

/** Any write changes this, also one that restores the content and the time of modification. */
const stampOf = (stats: Stats | undefined): string =>
  `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;

/** Reads each file and folder once, so one command sees one state of the project. */
export function createFiles(root: string): Required<Files> {
  const filesIn: Lister = memoize((folder) =>
    memoize((depth: number) =>
      walk(folder, (path, name) => !GENERATED.has(name) && path.split("/").length < depth).filter(
        (file) => !GENERATED.has(posix.basename(file)),
      ),
    ),
  );
  const expanded = memoize((pattern) => expand(root, pattern, filesIn));
  const matching = (pattern: string): string[] => expanded(pattern).files;
  const knownIn = memoize((base) => knownBelow(resolve(root, base)));
  /** The folders of patterns that match only ignored files, such as a build's, and so are meant to take them. */
  const meant = new Set<string>();
  const unignored = memoize((pattern) => {
    const { files, base } = expanded(pattern);
    if (base === undefined || files.length === 0) return files;
    const kept = files.filter((file) => knownIn(base)(file.slice(base ? base.length + 1 : 0)));
    if (kept.length === 0) meant.add(base && `${base}/`);
    return kept.length > 0 ? kept : files;
  });
  const stamps = new Map<string, string>();
  const texts = new Map<string, string | undefined>();

  /** Notes the state of a file before it is first read. */
  function look(path: string): Stats | undefined {
    const stats = statOf(resolve(root, path));
    if (!stamps.has(path)) stamps.set(path, stampOf(stats));
    return stats;
  }

  const hash = memoize((path) => {
    const read = texts.get(path);
    if (read !== undefined) return hashText(read);
    look(path);
    return hashFile(root, path);
  });

  function text(path: string): string | undefined {
    if (texts.has(path)) return texts.get(path);
    const file = resolve(root, path);
    const read = look(path)?.isFile() ? onDisk(`read ${path}`, () => readFileSync(file, "utf8")) : undefined;
    // The hash of a text is worked out when it is asked for. That of any other file needs its bytes, as they are now.
    if (read === undefined || read.includes("\0") || read.includes("\ufffd")) hash(path);
    texts.set(path, read);
    return read;
  }

  function glob(patterns: readonly string[], matches: typeof matching): string[] {
    const dropped = new Set(patterns.flatMap((pattern) => (pattern.startsWith("!") ? matching(pattern.slice(1)) : [])));
    const found = patterns.flatMap((pattern) => (pattern.startsWith("!") ? [] : matches(pattern)));
    return [...new Set(found)].filter((file) => !dropped.has(file)).sort();
  }

  return {
    hash,
    text,
    glob: (patterns, skipsIgnored) => glob(patterns, skipsIgnored ? unignored : matching),
    isSkipped: memoize((path) => ![...meant].some((base) => path.startsWith(base)) && isGitIgnored(root, path)),
    wasEdited(path, byContent) {
      const known = hash(path);
      if (stampOf(statOf(resolve(root, path))) === stamps.get(path)) return false;
      return !byContent || hashFile(root, path) !== known;
    },
  };
}
