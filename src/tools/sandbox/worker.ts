// An interpreter that stays up between runs, since starting one costs more than a run does.
import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { CallError } from "../../core/basics/errors.js";
import { isRecord, parseJson } from "../../core/basics/json.js";
import { withCleanup, withScratchFolder } from "../../host/processes/cleanup.js";
import { killTree } from "../../host/processes/process.js";
import { type Engine, LIMITS, type Run } from "./engine.js";
import { ENVIRONMENT, type IsolationName, isolated } from "./isolation.js";

export interface Answer {
  /** What the run reported, which the tests can write to as well. */
  output: string;
  /** It was ended for taking too long. */
  isLate: boolean;
}

export interface Worker {
  /** One at a time. */
  ask(run: Run, token: string): Promise<Answer>;
  isAlive(): boolean;
  /** Ends all its processes, and removes its folder. */
  close(): Promise<void>;
}

/** On the clock, for tests that sleep. A busy machine must not reach it. */
const patienceOf = (seconds: number): number => 2 * seconds + 5;

const SECONDS_TO_ANSWER = 60;

export function startWorker(engine: Engine, by: IsolationName): Worker {
  let worker: Omit<Worker, "close"> & { end(): void };
  const gone = withScratchFolder((scratch) => {
    const { program, args, cwd } = isolated(by, engine, engine.args, scratch);
    const child = spawn(program, args, { cwd, env: ENVIRONMENT, detached: process.platform !== "win32" });
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    let [isAlive, stderrTail] = [true, ""];
    child.stdin.on("error", () => {});
    child.stderr.on("data", (bytes: Buffer) => {
      stderrTail = (stderrTail + bytes).slice(-2000);
    });
    /** An idle worker does not keep Node running. */
    function hold(how: "ref" | "unref"): void {
      for (const handle of [child, child.stdin, child.stdout, child.stderr]) (handle as Socket)[how]();
    }
    function end(): void {
      if (isAlive) killTree(child);
      isAlive = false;
    }
    worker = {
      isAlive: () => isAlive,
      end() {
        hold("ref");
        end();
      },
      async ask(run, token) {
        hold("ref");
        const patience = patienceOf(run.seconds);
        const limit = setTimeout(end, (patience + SECONDS_TO_ANSWER) * 1000);
        child.stdin.write(`${JSON.stringify({ ...run, token, patience, limits: LIMITS })}\n`);
        const answer = parseJson((await lines.next()).value ?? "")?.value;
        clearTimeout(limit);
        hold("unref");
        if (!isRecord(answer) || answer.isSpent) end();
        if (isRecord(answer)) return { output: String(answer.output), isLate: answer.isLate === true };
        throw new CallError(
          `the ${engine.name} that runs the tests gave no answer. ${stderrTail.trim().split("\n").at(-1)}`,
        );
      },
    };
    return withCleanup(end, () => new Promise((resolve) => child.on("error", resolve).on("exit", resolve)));
  });
  // A folder that the tests made impossible to remove is no reason to lose their score.
  const closed = gone.catch(() => {});
  return {
    ask: (run, token) => worker.ask(run, token),
    isAlive: () => worker.isAlive(),
    async close() {
      worker.end();
      await closed;
    },
  };
}
