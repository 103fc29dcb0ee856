// Runs a job in a process and a folder of its own. Only a process can be stopped in the middle of anything, gives all
// its memory back, and is sure to load today's suites.
import { spawn } from "node:child_process";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { errorCode } from "../core/basics/errors.js";
import type { Limiter } from "../core/cost/limits.js";
import { killTree } from "../host/processes/process.js";
import type { Order, Word } from "./jobs/job.js";
import { type Refusal, refusalError } from "./refusal.js";
import { serveLimiter } from "./remote-limiter.js";
import { TOKEN_VARIABLE } from "./settings.js";

export interface Caller {
  /** Fires when nobody waits for the result any more. */
  signal: AbortSignal;
  onProgress?: ((message: string) => void) | undefined;
}

/** For a job to end the tools that it started, which have process groups of their own. */
const GRACE_MILLISECONDS = 2000;

/** What programs need to start, to find a tool and to install one. */
const HARMLESS =
  /^(?:PATH|PATHEXT|HOME|USERPROFILE|(?:LOCAL)?APPDATA|SYSTEMROOT|COMSPEC|LANG|LC_\w+|TZ|XDG_CACHE_HOME|REPLAYGATE_CACHE_DIR|VIRTUAL_ENV|NODE_EXTRA_CA_CERTS|NODE_USE_ENV_PROXY|SSL_CERT_\w+|(?:HTTPS?|NO)_PROXY|NPM_CONFIG_(?:REGISTRY|CAFILE)|PIP_(?:INDEX_URL|CERT))$/i;

type Asked = Omit<Order, "folder" | "variables">;

function outcomeIn(folder: string, order: Asked, caller: Caller, limiter: Limiter): Promise<unknown> {
  const { settings, isStrangers } = order;
  const variables = Object.entries(process.env as Record<string, string>).filter(([name]) => name !== TOKEN_VARIABLE);
  const inherited = variables.filter(([name]) => !isStrangers || HARMLESS.test(name));
  const child = spawn(process.execPath, [join(import.meta.dirname, "job-child.js")], {
    cwd: settings.root,
    env: { ...Object.fromEntries(inherited), TMPDIR: folder, TMP: folder, TEMP: folder },
    // Standard output may be the protocol's.
    stdio: ["ignore", 2, 2, "ipc"],
    detached: process.platform !== "win32",
  });
  const spending = serveLimiter(limiter, (reply) => child.send?.(reply, () => {}));
  return new Promise((resolve, reject) => {
    let settle: (() => void) | undefined;
    let grace: NodeJS.Timeout | undefined;
    function end(outcome: () => void): void {
      settle ??= outcome;
      if (child.connected) child.disconnect();
      grace ??= setTimeout(() => killTree(child), GRACE_MILLISECONDS);
    }
    const fail = (refusal: Refusal): void => end(() => reject(refusalError(refusal)));
    const cancel = (): void => end(() => reject(caller.signal.reason));
    const { seconds } = settings.limits;
    const late = `the work did not finish within ${seconds} s. Ask for less at a time.`;
    const limit = setTimeout(() => fail({ code: "time-limit", message: late }), seconds * 1000);
    function finish(why: string): void {
      fail({ code: "failed", message: `the job's process ${why} before it had a result.` });
      for (const timer of [limit, grace]) clearTimeout(timer);
      caller.signal.removeEventListener("abort", cancel);
      killTree(child);
      spending.close();
      settle?.();
    }
    caller.signal.addEventListener("abort", cancel);
    child.on("message", (word: Word) => {
      if ("progress" in word) caller.onProgress?.(word.progress);
      else if ("limiter" in word) spending.hear(word.limiter);
      else if ("refusal" in word) fail(word.refusal);
      else end(() => resolve(word.result));
    });
    child.on("error", (error) => finish(`failed (${errorCode(error)})`));
    child.on("exit", () => finish("ended"));
    // A process that is gone already is reported above.
    child.send?.({ ...order, folder, variables } satisfies Order, () => {});
    if (caller.signal.aborted) cancel();
  });
}

/** Settles only when the process and its folder are gone. */
export async function runJob(order: Asked, caller: Caller, limiter: Limiter): Promise<unknown> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "replaygate-job-")));
  try {
    return await outcomeIn(folder, order, caller, limiter);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
