import { setImmediate } from "node:timers/promises";
import type { Lane } from "../../../core/basics/concurrency.js";

export type GroupQueue<J, S> = <T>(lane: Lane, job: J, task: (shared: S) => Promise<T>) => Promise<T>;

/** When a job's turn in a lane comes, it takes along the waiting jobs that may join it, and they share something. */
export function groupQueue<J, S>(
  mayJoin: (group: readonly J[], next: J) => boolean,
  share: (group: readonly J[]) => S,
): GroupQueue<J, S> {
  const waiting = new Map<J, (shared: S) => Promise<void>>();

  async function takeTurn(first: J): Promise<void> {
    // Jobs that are about to arrive should not miss the group.
    await setImmediate();
    if (!waiting.has(first)) return;
    const group = [first];
    for (const next of waiting.keys()) if (next !== first && mayJoin(group, next)) group.push(next);
    const starts = group.map((job) => waiting.get(job));
    for (const job of group) waiting.delete(job);
    const shared = share(group);
    await Promise.all(starts.map((start) => start?.(shared)));
  }

  return (lane, job, task) =>
    new Promise((resolve, reject) => {
      waiting.set(job, (shared) => task(shared).then(resolve, reject));
      lane(() => takeTurn(job)).catch(reject);
    });
}
