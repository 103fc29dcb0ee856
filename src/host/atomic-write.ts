import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "../core/errors.js";
import { statOf } from "./disk.js";

/** A reader sees the old file or the new one, also after a crash or on a full disk. */
export function writeAtomically(path: string, text: string): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    const file = openSync(draft, "w");
    try {
      writeFileSync(file, text);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** A lock is held for one read and one write, so an older one belongs to a process that was killed. */
const ABANDONED_AFTER = 10_000;

export function withLock(path: string, action: () => void): void {
  const lock = `${path}.lock`;
  mkdirSync(dirname(path), { recursive: true });
  for (;;) {
    try {
      closeSync(openSync(lock, "wx"));
      break;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
      const age = Math.abs(Date.now() - (statOf(lock)?.mtimeMs ?? Date.now()));
      if (age > ABANDONED_AFTER) rmSync(lock, { force: true });
      else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
  try {
    action();
  } finally {
    rmSync(lock, { force: true });
  }
}
