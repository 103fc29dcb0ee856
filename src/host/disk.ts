// Small questions to the file system.
import fs, { type Stats, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { errorCode, InputError, within } from "../core/basics/errors.js";
import { isRecord } from "../core/basics/json.js";
import { decodeText } from "../formats/decode.js";
import { readJsonc } from "../formats/jsonc.js";

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const isFile = (path: string): boolean => statOf(path)?.isFile() ?? false;
export const isFolder = (path: string): boolean => statOf(path)?.isDirectory() ?? false;

/** A path from `root`, with `/` on every system. */
export const pathFrom = (root: string, path: string): string => relative(root, path).split(sep).join("/");

/** Says whether a path from some folder leaves that folder. A path to another drive of Windows is absolute. */
export const isOutside = (path: string): boolean => path === ".." || path.startsWith("../") || isAbsolute(path);

/** Says whether a path is a folder or lies below it. It looks only at the names, and follows no link. */
export const isInside = (folder: string, path: string): boolean => !isOutside(pathFrom(folder, path));

/** A folder, then each folder above it. */
export function upwards(folder: string): string[] {
  const folders = [folder];
  for (let above = dirname(folder); above !== folders.at(-1); above = dirname(above)) folders.push(above);
  return folders;
}

export function findUp(folder: string, name: string): string | undefined {
  return upwards(folder)
    .map((each) => join(each, name))
    .find((path) => statOf(path) !== undefined);
}

/** No file has a longer path on Linux or macOS, but a test of error handling may ask for one. */
export const LONGEST_PATH = 4096;

/** Resolves the symbolic links in a path, whose end need not exist. */
export function realPathOf(path: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch {
    return dirname(path) === path || path.length > LONGEST_PATH
      ? path
      : join(realPathOf(dirname(path)), basename(path));
  }
}

/** Reads a file as UTF-8, or gives nothing where there is no such file. */
export const readIfThere = (path: string): string | undefined =>
  isFile(path) ? fs.readFileSync(path, "utf8") : undefined;

/** Reads the JSON that a tool or one of our scripts wrote, or gives nothing where it wrote none. */
export const readJsonIfThere = <T>(path: string): T | undefined =>
  isFile(path) ? JSON.parse(fs.readFileSync(path, "utf8")) : undefined;

/** Writes a file, and first makes the folders above it. */
export function writeWithFolders(path: string, text: string, flag: "w" | "wx" = "w"): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text, { flag });
}

const PROBLEMS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  ENOTDIR: "part of its path is a file",
  EEXIST: "part of its path is a file",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
};

/** An error of the file system as a message for the user. Any other error comes back as it is. */
export function diskError(error: unknown, action: string): unknown {
  const code = errorCode(error);
  if (typeof code !== "string" || !/^E[A-Z]+$/.test(code)) return error;
  return new InputError(`cannot ${action}: ${PROBLEMS[code] ?? code}.`);
}

/** Runs `work`, and turns an error of the file system into the message "cannot ACTION: ...". */
export function onDisk<T>(action: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw diskError(error, action);
  }
}

/** About 400,000 cases of ordinary size, and well inside the longest string that V8 can hold. */
const LARGEST_FILE = 256 * 1024 * 1024;

/** A text file that a user saved. */
export function readUserText(path: string): string {
  if ((statOf(path)?.size ?? 0) > LARGEST_FILE) throw new InputError("the file is larger than 256 MiB. Split it.");
  return onDisk("read the file", () => decodeText(fs.readFileSync(path), path));
}

/** A configuration file such as `package.json`. An absent one has no keys. */
export function readConfig(path: string | undefined): Record<string, unknown> {
  if (path === undefined || !isFile(path)) return {};
  return within(pathFrom(process.cwd(), path), () => {
    const text = readUserText(path);
    const value = text.trim() === "" ? {} : readJsonc(text, { repeatedKeys: true });
    return isRecord(value) ? value : {};
  });
}

/** The files below a folder, as sorted paths from it. A link back to a folder above is not followed. */
export function walk(top: string, enters: (path: string, name: string) => boolean): string[] {
  const files: string[] = [];
  function visit(prefix: string, above: readonly string[]): void {
    const stats = statOf(join(top, prefix));
    const identity = `${stats?.dev}:${stats?.ino}`;
    if (!stats?.isDirectory() || above.includes(identity)) return;
    for (const entry of fs.readdirSync(join(top, prefix), { withFileTypes: true })) {
      const path = prefix + entry.name;
      const kind = entry.isSymbolicLink() ? statOf(join(top, path)) : entry;
      if (kind?.isFile()) files.push(path);
      else if (kind?.isDirectory() && enters(path, entry.name)) visit(`${path}/`, [...above, identity]);
    }
  }
  try {
    visit("", []);
  } catch (error) {
    throw diskError(error, `list ${pathFrom(process.cwd(), (error as { path?: string }).path ?? top)}`);
  }
  return files.sort();
}
