import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs `action`, then `cleanUp`, also when the process exits or is interrupted first. Inner clean-ups run first. */
export async function withCleanup<T>(
  cleanUp: () => void,
  action: () => Promise<T>,
  signals: readonly NodeJS.Signals[] = SIGNALS,
): Promise<T> {
  function finish(): void {
    process.off("exit", finish);
    for (const signal of signals) process.off(signal, interrupted);
    cleanUp();
  }
  function interrupted(signal: NodeJS.Signals): void {
    finish();
    // A listener takes away the signal's usual effect, so the last one brings it back.
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  }
  process.setMaxListeners(process.getMaxListeners() + 1);
  process.prependListener("exit", finish);
  for (const signal of signals) process.prependListener(signal, interrupted);
  try {
    return await action();
  } finally {
    finish();
    process.setMaxListeners(process.getMaxListeners() - 1);
  }
}

export function withScratchFolder<T>(action: (folder: string) => Promise<T>, parent = tmpdir()): Promise<T> {
  const folder = realpathSync(mkdtempSync(join(parent, "replaygate-")));
  return withCleanup(
    () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }),
    () => action(folder),
  );
}
