// Code that is stuck in a loop runs no listener, and a signal that has a listener no longer ends the process.
import { spawn } from "node:child_process";
import BYSTANDER from "./bystander.cjs?raw";
import { withCleanup } from "./cleanup.js";

/** `withCleanup` around a suite's own code. A second Ctrl-C, and any other signal, ends the process with no clean-up. */
export function withInterruption<T>(cleanUp: () => void, action: () => Promise<T>): Promise<T> {
  const bystander = spawn(process.execPath, ["-e", BYSTANDER], {
    stdio: ["pipe", "ignore", "inherit"],
    env: { ...process.env, NODE_OPTIONS: undefined },
  });
  bystander.on("error", () => {}).unref();
  function finish(): void {
    bystander.kill("SIGKILL");
    cleanUp();
  }
  return withCleanup(finish, action, ["SIGINT"]);
}
