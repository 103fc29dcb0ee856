// Lets one process at a time change a file. The lock is a second file beside it, which names its owner.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { errorCode } from "../core/basics/errors.js";
import { statOf } from "./disk.js";

/** A lock is held for one read and one write, so an older one belongs to a process that was killed. */
const ABANDONED_AFTER = 10_000;
const POLL_MILLISECONDS = 5;

/** Only a process of this machine can be asked whether it still runs. */
function hasDeadOwner(lock: string): boolean {
  try {
    const [, pid, host] = /^(\d+) (.*)\n$/.exec(readFileSync(lock, "utf8")) ?? [];
    if (host === hostname()) process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return errorCode(error) === "ESRCH";
  }
}

function stateOf(lock: string): "free" | "held" | "abandoned" {
  const stats = statOf(lock);
  if (!stats) return "free";
  return Math.abs(Date.now() - stats.mtimeMs) > ABANDONED_AFTER || hasDeadOwner(lock) ? "abandoned" : "held";
}

/** Waits, without blocking the event loop, until `withLock` would not have to. */
export async function whenUnlocked(path: string): Promise<void> {
  while (stateOf(`${path}.lock`) === "held") await pause(POLL_MILLISECONDS);
}

/** Blocks while another process holds the lock. Where calls are under way, await `whenUnlocked` first. */
export function withLock(path: string, action: () => void): void {
  const lock = `${path}.lock`;
  mkdirSync(dirname(path), { recursive: true });
  for (;;) {
    try {
      writeFileSync(lock, `${process.pid} ${hostname()}\n`, { flag: "wx" });
      break;
    } catch (error) {
      if (errorCode(error) !== "EEXIST") {
        // On a full disk the lock may be there, with nothing in it.
        if (errorCode(error) === "ENOSPC") rmSync(lock, { force: true });
        throw error;
      }
      if (stateOf(lock) === "abandoned") rmSync(lock, { force: true });
      else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MILLISECONDS);
    }
  }
  try {
    action();
  } finally {
    rmSync(lock, { force: true });
  }
}
