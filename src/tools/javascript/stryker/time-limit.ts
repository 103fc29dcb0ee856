// Tells a run that hangs from one that a busy machine slows down. A time-out counts as detecting the mutant, so the
// clock alone would be unfair. Where /proc shows it, a run is charged only for computing and for sleeping, and not for
// the time in which it waits for a processor.
import { existsSync, readFileSync } from "node:fs";
import { availableParallelism, loadavg } from "node:os";
import { familyOf } from "../../../host/processes/descendants.js";

/** All are in milliseconds. */
export interface TimeLimit {
  busy: number;
  asleep: number;
  clock: number;
}

/** The two settings of Stryker's configuration, whose defaults are 1.5 and 5000. */
export interface Patience {
  timeoutFactor: number;
  timeoutMS: number;
}

const MOST_LOAD = 8;
const POLL_MS = 250;
const TICK_MS = 10;

const hasProc = (): boolean => existsSync("/proc/self/stat");

export const limitOf = (clock: number): TimeLimit => ({ busy: Number.POSITIVE_INFINITY, asleep: clock, clock });

/** `usual` is what the tests take with no mutant. A first trial gives up early on a sleeper, since a second follows. */
export function trialLimit({ timeoutFactor, timeoutMS }: Patience, usual: number, isSecond: boolean): TimeLimit {
  const load = Math.min(MOST_LOAD, Math.max(1, (loadavg()[0] as number) / availableParallelism()));
  const scaled = usual * timeoutFactor;
  return {
    busy: 2 * scaled + timeoutMS / 2,
    asleep: scaled + (isSecond ? timeoutMS : timeoutMS / 5),
    clock: isSecond || hasProc() ? (2 * scaled + Math.max(15_000, 2 * timeoutMS)) * load : scaled + timeoutMS,
  };
}

/** Gives the processor time of a process with its descendants, and whether any of them is ready to run. */
function usageOf(pid: number): { ticks: number; isAwake: boolean } {
  const usage = { ticks: 0, isAwake: false };
  for (const member of familyOf(pid)) {
    try {
      const stat = readFileSync(`/proc/${member}/stat`, "latin1");
      const [state = "", ...fields] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      usage.isAwake ||= /[RD]/.test(state);
      for (const ticks of fields.slice(10, 14)) usage.ticks += Number(ticks);
    } catch {
      // The process has just ended.
    }
  }
  return usage;
}

/** Calls `onLate` once the process has passed a limit. The result ends the watch. */
export function watchTime(pid: number, limit: TimeLimit, onLate: (kind: "busy" | "waiting") => void): () => void {
  const isMeasured = hasProc();
  const started = performance.now();
  let [busy, asleep] = [0, 0];
  let last: { ticks: number; at: number } | undefined;
  const timer = setInterval(() => {
    const at = performance.now();
    if (isMeasured) {
      const { ticks, isAwake } = usageOf(pid);
      // Work on several processors at once counts as work on one.
      if (last) busy += Math.min(at - last.at, Math.max(0, ticks - last.ticks) * TICK_MS);
      if (ticks === last?.ticks && !isAwake) asleep += POLL_MS;
      last = { ticks, at };
    }
    if (busy > limit.busy) onLate("busy");
    else if (asleep > limit.asleep || at - started > limit.clock) onLate("waiting");
  }, POLL_MS);
  return () => clearInterval(timer);
}
