// Limits on how many tasks run at once, and on how long one may take.

import type { Timer } from "../ports.js";
import { CallError } from "./errors.js";

/** A queue that runs each task once there is room for it. */
export type Lane = <T>(task: () => Promise<T>) => Promise<T>;

/** Runs at most `width` tasks at once, in order of arrival. */
export function lane(width: number): Lane {
  const waiting: (() => void)[] = [];
  let free = width;
  return async (task) => {
    if (free > 0) free--;
    else await new Promise<void>((resume) => waiting.push(resume));
    try {
      return await task();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}

/** Maps `width` items at a time, in order. After an error it starts no more, waits for those that run, and throws. */
export async function mapPooled<T, R>(items: readonly T[], width: number, map: (item: T) => Promise<R>): Promise<R[]> {
  const results = new Array<R>(items.length);
  const errors: unknown[] = [];
  let next = 0;
  const work = async (): Promise<void> => {
    while (next < items.length && errors.length === 0) {
      const index = next++;
      try {
        results[index] = await map(items[index] as T);
      } catch (error) {
        errors.push(error);
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(width, items.length) }, work));
  if (errors.length > 0) throw errors[0];
  return results;
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as { then?: unknown } | null | undefined)?.then === "function";
}

/** Waits for `pending`, or rejects with the cause `timeout` and then calls `onLate`. */
export function withDeadline<T>(
  pending: PromiseLike<T>,
  limit: { deadline: Timer; seconds: number; what: string; onLate?: () => void },
): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = limit.deadline(limit.seconds * 1000, () => {
      reject(new CallError(`${limit.what} gave no answer within ${limit.seconds} s`, "timeout"));
      limit.onLate?.();
    });
    Promise.resolve(pending).then(resolve, reject).finally(cancel);
  });
}
