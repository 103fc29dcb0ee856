import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { posix, resolve } from "node:path";
import { isGlob, pathGlob } from "../core/glob.js";
import { ABSENT } from "../core/hash.js";
import { remembered } from "../core/memo.js";
import type { Files } from "../core/ports.js";
import { STORE_FOLDER } from "../core/stored-json.js";
import { diskError, isFile, isFolder, pathFrom, walk } from "./disk.js";

/** Text is hashed with CRLF read as LF, so that git's line-end setting changes nothing. */
export function hashFile(root: string, path: string): string {
  if (!isFile(resolve(root, path))) return ABSENT;
  let bytes: Buffer;
  try {
    bytes = readFileSync(resolve(root, path));
  } catch (error) {
    throw diskError(error, `read ${path}`);
  }
  const hash = createHash("sha256");
  if (bytes.includes(0)) return `bytes-sha256:${hash.update(bytes).digest("hex")}`;
  return `text-sha256:${hash.update(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1").digest("hex")}`;
}

/** The one spelling of a path that a user wrote. */
export function normalizePath(root: string, path: string): string {
  return pathFrom(root, resolve(root, path.replaceAll("\\", "/")));
}

/** Made by tools and different on each machine, so no wildcard enters or matches them. */
export const GENERATED = new Set(["node_modules", ".git", STORE_FOLDER, "__pycache__", ".DS_Store", "Thumbs.db"]);

/** The files below a folder, to a depth. */
type Lister = (folder: string) => (depth: number) => string[];

function expand(root: string, given: string, filesIn: Lister): string[] {
  const pattern = normalizePath(root, given);
  if (isFile(resolve(root, pattern))) return [pattern];
  if (isFolder(resolve(root, pattern))) return expand(root, posix.join(pattern, "**"), filesIn);
  const segments = pattern.split("/");
  const fixed = segments.findIndex(isGlob);
  if (fixed < 0) return [];
  const base = segments.slice(0, fixed).join("/");
  const depth = pattern.includes("**") ? Number.POSITIVE_INFINITY : segments.length - fixed;
  return filesIn(resolve(root, base))(depth)
    .filter(pathGlob(segments.slice(fixed).join("/")))
    .map((file) => posix.join(base, file));
}

/** Reads each file and folder once, so one command sees one state of the project. */
export function createFiles(root: string): Files {
  const filesIn: Lister = remembered((folder) =>
    remembered((depth: number) =>
      walk(folder, (path, name) => !GENERATED.has(name) && path.split("/").length < depth).filter(
        (file) => !GENERATED.has(posix.basename(file)),
      ),
    ),
  );
  const matching = remembered((pattern) => expand(root, pattern, filesIn));
  return {
    hash: remembered((path) => hashFile(root, path)),
    glob(patterns) {
      const dropped = new Set(
        patterns.flatMap((pattern) => (pattern.startsWith("!") ? matching(pattern.slice(1)) : [])),
      );
      const found = patterns.flatMap((pattern) => (pattern.startsWith("!") ? [] : matching(pattern)));
      return [...new Set(found)].filter((file) => !dropped.has(file)).sort();
    },
  };
}
