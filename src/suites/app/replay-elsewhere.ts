// Replays an app in a child process, which is as near to CI as this machine can be: it has imported the suite afresh,
// with no key and none of this shell's variables. `record` needs that, because an app keeps clients, caches and indexes
// in its modules, and what it kept from a live run would hide what a replay lacks, and the other way round.

import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import type { Variables } from "../../core/ports.js";
import { outside } from "../../host/app/surroundings.js";
import { type Replay, type Replayed, type ReplayOrder, staleFor } from "./replay-run.js";
import type { Exchange, OtherCases } from "./tape.js";

export interface ChildSetup {
  root: string;
  file: string;
  settings: ReplayOrder["settings"];
}

export type ToChild =
  | {
      id: number;
      order: ReplayOrder;
      case: string | undefined;
      trialKey: { variant?: string | undefined; trial: number } | undefined;
    }
  | { lookUp: number; found: Exchange | undefined };

export type FromChild =
  { id: number; replayed: Replayed; secrets: Variables } | { id: number; lookUp: number; key: string };

/** Every machine has these, and programs need them to start. */
const EVERYWHERE =
  /^(?:PATH|PATHEXT|HOME|USERPROFILE|(?:LOCAL)?APPDATA|SYSTEMROOT|COMSPEC|TMPDIR|TE?MP|LANG|LC_\w+|TZ|NODE_OPTIONS|NODE_PATH|VIRTUAL_ENV)$/i;

/** The child has the suite's own time limit, and this much more to import the suite before it counts as hung. */
const START_SECONDS = 30;

interface Waiting {
  find: OtherCases["find"];
  end(replayed: Replayed): void;
}

interface Child {
  process: ChildProcess;
  waiting: Map<number, Waiting>;
  isRetired: boolean;
}

export interface Elsewhere {
  replay: Replay;
  /** Lets later replays start in a new process. */
  restart(): void;
}

export function replayElsewhere(setup: ChildSetup): Elsewhere {
  let child: Child | undefined;
  let replays = 0;

  /** An idle child does not keep this process alive, and it ends when the channel closes. */
  function release({ process, waiting, isRetired }: Child): void {
    if (waiting.size > 0) return;
    if (isRetired) process.kill("SIGKILL");
    process.unref();
    process.channel?.unref();
  }

  function start(): Child {
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => EVERYWHERE.test(name)));
    const started: Child = {
      process: fork(join(import.meta.dirname, "app-child.js"), [JSON.stringify(setup)], {
        env,
        execArgv: process.execArgv.filter(
          (flag) => !/^--(?:inspect|test|watch|input-type|eval|print)|^-[ep]$/.test(flag),
        ),
        stdio: ["ignore", "ignore", "ignore", "ipc"],
      }),
      waiting: new Map(),
      isRetired: false,
    };
    function ended(): void {
      if (child === started) child = undefined;
      for (const { end } of started.waiting.values()) end(staleFor("the app ended its process, or hung"));
    }
    started.process.on("exit", ended).on("error", ended);
    started.process.on("message", async (message: FromChild) => {
      const waiting = started.waiting.get(message.id);
      if ("replayed" in message) {
        // This process redacts the output, so it must know the credentials that the app set by itself.
        for (const [name, value] of message.secrets) process.env[name] ??= value;
        return waiting?.end(message.replayed);
      }
      const found = await waiting?.find(message.key);
      started.process.send({ lookUp: message.lookUp, found } satisfies ToChild, () => {});
    });
    return started;
  }

  return {
    replay: (_app, scope, order, find) =>
      new Promise((resolve) => {
        child ??= outside(start);
        const [mine, id] = [child, ++replays];
        const cancel = scope.ports.deadline((scope.timeout + START_SECONDS) * 1000, () => mine.process.kill("SIGKILL"));
        function end(replayed: Replayed): void {
          cancel();
          scope.redactor.refresh();
          mine.waiting.delete(id);
          release(mine);
          resolve(replayed);
        }
        mine.waiting.set(id, { find, end });
        mine.process.ref();
        mine.process.channel?.ref();
        mine.process.send({ id, order, case: scope.case, trialKey: scope.trialKey } satisfies ToChild, () => {});
      }),
    restart() {
      if (child) release(Object.assign(child, { isRetired: true }));
      child = undefined;
    },
  };
}
