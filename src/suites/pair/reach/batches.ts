// Lets calls that wait for the same tool share one start of it.
import { setTimeout } from "node:timers/promises";
import type { Lane } from "../../../core/basics/concurrency.js";

/** Calls that are played together arrive within this many milliseconds of each other. */
const GATHERING_TIME = 20;

export interface Batches<Item, Outcome> {
  /** This is a call's `queue`. The call starts at once, and its batch takes the turn in the lane. */
  queue(lane: Lane): Lane;
  submit(item: Item): Promise<Outcome>;
}

/**
 * When an item's turn comes, it takes along the waiting items that `mayJoin` it. `run` gives an outcome for each, and
 * the lane is held until all have settled.
 */
export function batches<Item, Outcome>(
  mayJoin: (batch: readonly Item[], next: Item) => boolean,
  run: (batch: readonly Item[]) => Promise<Outcome>[],
): Batches<Item, Outcome> {
  const waiting = new Map<Item, (outcome: Promise<Outcome>) => void>();
  let turns: Lane;

  async function takeTurn(first: Item): Promise<void> {
    if (!waiting.has(first)) return;
    await setTimeout(GATHERING_TIME);
    const batch = [first];
    for (const next of waiting.keys()) if (next !== first && mayJoin(batch, next)) batch.push(next);
    const outcomes = run(batch);
    for (const [index, item] of batch.entries()) {
      waiting.get(item)?.(outcomes[index] as Promise<Outcome>);
      waiting.delete(item);
    }
    await Promise.allSettled(outcomes);
  }

  return {
    queue(lane) {
      turns = lane;
      return (task) => task();
    },
    submit: (item) =>
      new Promise((resolve, reject) => {
        waiting.set(item, resolve);
        turns(() => takeTurn(item)).catch(reject);
      }),
  };
}
