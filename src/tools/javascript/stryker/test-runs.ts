// One run of one test file in the copy of the project, and the slots in which such runs take turns.
import type { TimeLimit } from "./time-limit.js";

/** As in Stryker, a mutant that is executed so many times as often as the original code is in an endless loop. */
export const HIT_LIMIT_FACTOR = 100;

/** Names several test files as one, for a runner that takes groups. */
export const groupOf = (files: readonly string[]): string => files.join("\0");
export const filesIn = (group: string): string[] => group.split("\0");

export interface RunRequest {
  /** The test file in the project, or a group of them. Its copy is run. */
  file: string;
  /** The ids of the tests to run. Without them, the whole file runs. */
  tests?: readonly string[] | undefined;
  /** A static mutant is executed while modules load. After `hitLimit` executions, it is taken to be in an endless loop. */
  mutant?: { id: string; isStatic: boolean; hitLimit: number | undefined };
  /** A dry run goes on after a failure, and reports the tests and what they execute. */
  isDry?: boolean;
  /** No module may be left from an earlier run. */
  isFresh?: boolean;
  /** A runner that can do so cheaply may retry a test that fails on the mutant. */
  mayRetry?: boolean;
  limit: TimeLimit;
}

export interface Failure {
  /**
   * `loop` passed the hit limit, `busy` the limit of processor time, and `waiting` a limit of the clock. `error` is one
   * that the runner gives to no test, and `crash` is the death of its process.
   */
  kind: "failed" | "loop" | "busy" | "waiting" | "error" | "crash";
  /** The id of the first test that failed. */
  test?: string | undefined;
  /** In a group, the files that have a test of that id. */
  files?: string[] | undefined;
  message: string;
}

/** How often each mutant was executed, by its id. */
export type Hits = Record<string, number>;

export interface Outcome {
  /** The number of tests that ran. */
  ran: number;
  failure?: Failure | undefined;
  milliseconds: number;
  /** A dry run gives the tests that ran, in their order. */
  tests?: { id: string; name: string; passed: boolean }[];
  /** In a group, the files that have each test's id, where the runner can tell. */
  owners?: Record<string, string[]> | undefined;
  /** A dry run gives it where the runner can tell. `static` is what ran outside any known test. */
  coverage?: { static: Hits; perTest: Record<string, Hits> };
  /** The modules were left from an earlier run, whose mutant may have changed their state. */
  isReused?: boolean;
  /** What the test that failed did when it was retried within the run, with the mutant and without. */
  retried?: { failsAgain: boolean; passesWithout: boolean };
  /** How often the mutant was executed, where that is known. */
  hits?: number;
  /** The indexes of the probes that were called. See probes.ts. */
  entered?: number[];
}

/** Says whether a dry run has shown that probes work. They cannot where the tests run in a browser. */
export const isWatched = ({ entered = [] }: Outcome): boolean => entered.length > 0;

/** A place for one run at a time. It may keep a process between runs. */
export interface Slot {
  run(request: RunRequest): Promise<Outcome>;
  close(): void;
}

export interface Slots {
  /** Waits for a slot. One that last ran the same file is preferred, and then the task of the highest rank goes first. */
  use<T>(file: string, rank: number, task: (slot: Pick<Slot, "run">) => Promise<T>): Promise<T>;
  /** From now on, one task runs at a time. */
  narrow(): void;
  isNarrow(): boolean;
  /** Ends the processes that are kept between runs. No run may be going on. */
  restart(): void;
  /** Ends all processes. The tasks that wait never start. */
  close(): void;
}

export function slotsOf(width: number, open: (index: number) => Slot): Slots {
  const places = Array.from({ length: width }, (_, index) => ({ slot: open(index), file: "", isBusy: false }));
  const waiting: { file: string; rank: number; start(slot: Pick<Slot, "run">): Promise<void> }[] = [];
  let [usable, isPlanned] = [width, false];

  function assign(): void {
    isPlanned = false;
    for (const place of places.slice(0, usable)) {
      if (place.isBusy || waiting.length === 0) continue;
      const same = waiting.filter(({ file }) => file === place.file);
      const next = (same.length > 0 ? same : waiting).reduce((best, each) => (each.rank > best.rank ? each : best));
      waiting.splice(waiting.indexOf(next), 1);
      Object.assign(place, { file: next.file, isBusy: true });
      next.start({ run: (request) => place.slot.run(request) }).then(() => {
        place.isBusy = false;
        plan();
      });
    }
  }

  /** The tasks that follow from one that has just ended get to join the queue first. */
  function plan(): void {
    if (!isPlanned) setImmediate(assign);
    isPlanned = true;
  }

  return {
    use: (file, rank, task) =>
      new Promise((resolve, reject) => {
        waiting.push({ file, rank, start: (slot) => task(slot).then(resolve, reject) });
        plan();
      }),
    narrow() {
      usable = Math.min(usable, 1);
      for (const { slot } of places.slice(1)) slot.close();
    },
    isNarrow: () => usable <= 1,
    restart() {
      for (const [index, place] of places.slice(0, usable).entries()) {
        place.slot.close();
        place.slot = open(index);
      }
    },
    close() {
      usable = 0;
      for (const { slot } of places) slot.close();
    },
  };
}
