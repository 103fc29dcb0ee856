// Bounds how many jobs run, and how many wait.
import { refuse } from "./refusal.js";
import type { Limits } from "./settings.js";

export function jobQueue({ jobs, queue }: Pick<Limits, "jobs" | "queue">) {
  const waiting = new Set<() => void>();
  let running = 0;

  function turn(signal: AbortSignal): Promise<void> {
    if (waiting.size >= queue) refuse("busy", "the server is busy, and its queue is full. Try again shortly.");
    return new Promise((start, leave) => {
      waiting.add(start);
      signal.addEventListener("abort", () => waiting.delete(start) && leave(signal.reason), { once: true });
    });
  }

  /** The place goes straight to the next in line, so that no newcomer takes it meanwhile. */
  function release(): void {
    const [next] = waiting;
    if (next && waiting.delete(next)) next();
    else running--;
  }

  return {
    /** Refuses at once when the queue is full. A task whose signal fires while it waits gives up its place. */
    async run<T>(task: () => Promise<T>, signal: AbortSignal): Promise<T> {
      signal.throwIfAborted();
      if (running < jobs) running++;
      else await turn(signal);
      try {
        signal.throwIfAborted();
        return await task();
      } finally {
        release();
      }
    },
    load: () => ({ running, waiting: waiting.size }),
  };
}
