// Runs in a process that stays, and that holds Stryker's plugin for the runner. scripts/worker.mjs is its program.
import { join, relative } from "node:path";
import { killTree } from "../../../host/processes/process.js";
import type { Config } from "./config.js";
import { cannotStart, type Stage, type Started, start } from "./process-runs.js";
import { filesIn, type Outcome, type RunRequest, type Slot } from "./test-runs.js";
import { limitOf, type TimeLimit, watchTime } from "./time-limit.js";

export interface PluginRuns {
  /** The folder of Stryker's core, and the address of the plugin. */
  core: string;
  plugin: string;
  nodeArgs: readonly string[];
  /** Gives the plugin's options for a process that starts with this test file. */
  optionsFor(file: string): Config;
  /** The runner loads its test file once, so a process serves one file, and a static mutant spoils it. */
  loadsOnce: boolean;
  /** A process is replaced after so many runs. With 0 it never is. */
  mostRuns: number;
}

interface Worker extends Started {
  /** The test files that it has run. */
  files: Set<string>;
  runs: number;
}

const START_MS = 300_000;

/** A worker that gives no answer is ended. */
function ask({ child, log }: Started, message: object, limit: TimeLimit): Promise<Outcome> {
  const started = performance.now();
  return new Promise((resolve, reject) => {
    function finish(outcome: Omit<Outcome, "milliseconds">): void {
      endWatch();
      child.off("message", onMessage).off("close", onClose).off("error", onError);
      resolve({ ...outcome, milliseconds: performance.now() - started });
    }
    const onMessage = (answer: { outcome?: Outcome } | null): unknown => answer?.outcome && finish(answer.outcome);
    const onClose = (): void => finish({ ran: 0, failure: { kind: "crash", message: log() } });
    const onError = (error: unknown): void => reject(cannotStart(error));
    const endWatch = watchTime(child.pid as number, limit, (kind) =>
      finish({ ran: 0, failure: { kind, message: "it did not finish" } }),
    );
    child.on("message", onMessage).on("close", onClose).on("error", onError);
    // If the worker has died, `close` tells of it.
    child.send({ replaygate: message }, () => {});
  });
}

export function pluginSlots({ core, plugin, nodeArgs, optionsFor, loadsOnce, mostRuns }: PluginRuns) {
  /** A process's first run of a file also compiles it, which may take as long as any dry run did. */
  let slowest = 0;

  return (stage: Stage): Slot => {
    let worker: Worker | undefined;
    let isClosed = false;
    function end(): void {
      if (worker) killTree(worker.child);
      worker = undefined;
    }

    async function run(request: RunRequest): Promise<Outcome> {
      const { file, tests, mutant, isDry, isFresh } = request;
      if (isClosed) return new Promise(() => {});
      const needsOwn = loadsOnce && (isFresh || !tests || mutant?.isStatic || !worker?.files.has(file));
      if (needsOwn || !worker?.child.connected || (mostRuns > 0 && worker.runs >= mostRuns)) end();
      const args = [...nodeArgs, join(stage.scratch, "worker.mjs")];
      const used = worker ?? { ...start(args, stage.cwd, stage.env, true), files: new Set<string>(), runs: 0 };
      if (!worker) {
        worker = used;
        const homeOfGroup = filesIn(file).length > 1 ? stage.home : undefined;
        const started = await ask(used, { core, plugin, options: optionsFor(file), homeOfGroup }, limitOf(START_MS));
        if (started.failure) {
          end();
          return started;
        }
      }
      const extra = used.files.has(file) || loadsOnce ? 0 : 3 * slowest;
      const { busy, asleep, clock } = request.limit;
      const limit = { busy: busy + extra, asleep, clock: clock + extra };
      const outcome = await ask(used, { ...request, file: join(stage.cwd, relative(stage.home, file)) }, limit);
      if (isDry) slowest = Math.max(slowest, outcome.milliseconds);
      const isReused = loadsOnce && used.runs > 0;
      used.files.add(file);
      used.runs++;
      const kind = outcome.failure?.kind ?? "failed";
      if (/busy|waiting|crash/.test(kind) || (loadsOnce && (mutant?.isStatic || kind === "error"))) end();
      return { ...outcome, isReused };
    }

    return {
      run,
      close() {
        isClosed = true;
        end();
      },
    };
  };
}
