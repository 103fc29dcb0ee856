// Code that is stuck in a loop runs no listener, and a signal that has a listener no longer ends the process.
import { spawn } from "node:child_process";
import { withCleanup } from "./cleanup.js";

/** Threads get no signals, so it is a process. The terminal sends Ctrl-C to both, and it ends with its input. */
const BYSTANDER = `
  const parent = process.ppid;
  const say = (text) => process.stderr.write("\\r\\x1b[K\\x1b[C\\x1b[J\\r" + text + "\\n");
  process.stdin.on("end", process.exit).resume();
  process.once("SIGINT", () => {
    setTimeout(say, 1000, "A suite's code is busy. Press Ctrl-C again to kill it. Finished calls are kept.");
    process.once("SIGINT", () => {
      say("Killed.");
      process.kill(parent, "SIGKILL");
      process.exit();
    });
  });
`;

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
