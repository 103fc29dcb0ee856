// Finds each language's interpreter and isolation once, and shares out workers.
import { randomUUID } from "node:crypto";
import { availableParallelism } from "node:os";
import { lane } from "../../core/basics/concurrency.js";
import { memoize } from "../../core/basics/memo.js";
import { execute, type Runner } from "./execute.js";
import { findIsolation, type IsolationName } from "./isolation.js";
import { javascriptEngine } from "./javascript/engine.js";
import { pythonEngine } from "./python/engine.js";
import type { Language, ScoreTask } from "./task.js";
import { readTrace } from "./trace.js";
import { startWorker, type Worker } from "./worker.js";

export interface ExecutorOptions {
  root: string;
  python?: string | undefined;
  isolation?: IsolationName | undefined;
  /** Seconds of the processor for all the tests on one version of the code. */
  timeout?: number | undefined;
  concurrency?: number | undefined;
}

export const DEFAULT_TIMEOUT = 5;
const IDLE_SECONDS = 60;

export function createExecutor(options: ExecutorOptions) {
  const { root, python, isolation, timeout = DEFAULT_TIMEOUT, concurrency = availableParallelism() } = options;
  const turn = lane(concurrency);
  const idle: Record<Language, Worker[]> = { python: [], javascript: [] };

  const found = memoize(async (language: Language) => {
    const engine = language === "python" ? await pythonEngine(root, python) : javascriptEngine();
    return { engine, by: await findIsolation(engine, isolation) };
  });

  let rest: NodeJS.Timeout | undefined;
  async function close(): Promise<void> {
    clearTimeout(rest);
    await Promise.all(Object.values(idle).flatMap((workers) => workers.splice(0).map((worker) => worker.close())));
  }

  return {
    /** This many samples run at once. */
    width: concurrency,
    /** Throws a `CallError` where the language has no interpreter or no isolation here. It runs no test. */
    check: found,
    /** Throws a `CallError` where the fault is not that of the tests. */
    execute: (task: ScoreTask, tests: string) =>
      turn(async () => {
        const { engine, by } = await found(task.language);
        let worker = idle[task.language].pop();
        const run: Runner = async (request) => {
          if (!worker?.isAlive()) worker = startWorker(engine, by);
          const token = randomUUID();
          return readTrace(await worker.ask(request, token), token);
        };
        try {
          return { execution: await execute(engine, run, task, tests, timeout), interpreter: engine.name, by };
        } finally {
          if (worker) idle[task.language].push(worker);
          clearTimeout(rest);
          rest = setTimeout(close, IDLE_SECONDS * 1000).unref();
        }
      }),
    /** Without this, the workers end with this process, or when they have been idle for long. */
    close,
  };
}
