import { spawn } from "node:child_process";
import type { ExitCode } from "../../core/gate/exit-code.js";
import { withCleanup } from "./cleanup.js";
import { killTree } from "./process.js";

/**
 * Starts this program again, on the same output streams. A module cannot be unloaded, so only a new process is sure
 * to see today's code. One that is stopped, or dies, has exit code 2.
 */
export function rerun(words: readonly string[], env: NodeJS.ProcessEnv = {}, stop?: AbortSignal): Promise<ExitCode> {
  const child = spawn(process.execPath, [...process.execArgv, process.argv[1] as string, ...words], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "inherit", "inherit"],
    detached: process.platform !== "win32",
  });
  stop?.addEventListener("abort", () => killTree(child));
  return withCleanup(
    () => killTree(child),
    () =>
      new Promise((resolve, reject) => {
        child.on("error", reject);
        child.on("exit", (code) => resolve(code === 0 || code === 1 || code === 3 ? code : 2));
      }),
  );
}
