import fs, { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "../core/basics/errors.js";
import type { Storage } from "../core/ports.js";
import { STORE_FOLDER } from "../core/store/stored-json.js";
import { diskError, isFile, walk } from "./disk.js";
import { whenUnlocked, withLock } from "./file-lock.js";

/** A reader sees the old file or the new one, also after a crash or on a full disk. */
function writeAtomically(path: string, text: string): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, text, { flush: true });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** The file keeps the folder in git, and keeps out what a killed writer leaves behind. */
export function createStoreFolder(root: string): void {
  const ignore = join(root, STORE_FOLDER, ".gitignore");
  if (isFile(ignore)) return;
  mkdirSync(join(root, STORE_FOLDER), { recursive: true });
  writeAtomically(ignore, "*.lock\n*.tmp\n");
}

export function fileStorage(root: string): Storage {
  const folder = join(root, STORE_FOLDER);

  function read(path: string): string | undefined {
    try {
      return fs.readFileSync(`${folder}/${path}`, "utf8");
    } catch (error) {
      if (errorCode(error) === "ENOENT") return undefined;
      throw diskError(error, `read ${STORE_FOLDER}/${path}`);
    }
  }

  function update(path: string, change: (text: string | undefined) => string | undefined): void {
    const file = join(folder, path);
    try {
      createStoreFolder(root);
      withLock(file, () => {
        const before = read(path);
        const after = change(before);
        if (after === undefined) rmSync(file, { force: true });
        else if (after !== before?.replaceAll("\r\n", "\n")) writeAtomically(file, after);
      });
    } catch (error) {
      throw Object.assign(diskError(error, `write ${STORE_FOLDER}/${path}`) as Error, { isStoreError: true });
    }
  }

  const list = (inside: string): string[] =>
    walk(join(folder, inside), () => true).flatMap((file) => (file.endsWith(".json") ? [`${inside}/${file}`] : []));

  return { read, update, list, whenFree: (path) => whenUnlocked(join(folder, path)) };
}
