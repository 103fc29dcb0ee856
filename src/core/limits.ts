// Lets calls start while `--max-calls` and `--max-cost` allow it.
import type { CallKind } from "./call.js";
import { money, whyNoCost } from "./prices.js";
import type { Bill } from "./usage.js";

export interface Limits {
  /** Starts no call that is expected to take the cost of this command's calls past this. */
  maxCost?: number | undefined;
  /** Makes at most so many calls. */
  maxCalls?: number | undefined;
}

export interface Limited {
  suite: string;
  variant?: string | undefined;
  kind: CallKind;
  model?: string | undefined;
}

/** Must be called once the call has ended. */
export type Settle = (bill: Bill, hasFailed: boolean) => void;

/** Gives the reason, where the call may not be made. */
export type Limiter = (call: Limited) => Promise<Settle | string>;

/** The tools run on this machine. Any other kind of call may cost something. */
export const isPaid = (kind: CallKind): boolean => kind !== "mutation" && kind !== "coverage";

/** Calls that should cost about the same. */
export const sortOf = ({ suite, variant, kind, model }: Limited): string =>
  JSON.stringify([suite, variant, kind, model]);

/** One failure may be chance. An app that always throws after it has paid must not go on. */
const MOST_BLIND_FAILURES = 3;

/**
 * A call's cost is known only afterwards. So the first of each sort goes alone, and each later one is expected to cost
 * as much as the dearest of its sort so far.
 */
export function createLimiter({ maxCost, maxCalls = Number.POSITIVE_INFINITY }: Limits): Limiter {
  const dearest = new Map<string, number>();
  const running = new Set<{ expected: number | undefined; ended: Promise<void> }>();
  let calls = 0;
  let spent = 0;
  let blindFailures = 0;
  let stop: string | undefined;

  function fits(limit: number, expected: number | undefined): boolean {
    let total = spent;
    for (const other of running) total += other.expected ?? Number.POSITIVE_INFINITY;
    return expected === undefined ? total < limit : total + expected <= limit * (1 + 1e-9);
  }

  function charge(call: Limited, bill: Bill, hasFailed: boolean): void {
    const before = dearest.get(sortOf(call));
    const cannot = `--max-cost cannot tell what the ${call.kind} calls of ${call.suite} cost`;
    if (hasFailed && bill.cost === undefined && !bill.unpriced) {
      // A request that timed out may be charged all the same.
      if (before !== undefined) spent += before;
      else if (++blindFailures >= MOST_BLIND_FAILURES) stop ??= `${cannot}: they fail before they report it`;
    } else if (bill.cost === undefined) {
      stop ??= `${cannot}: ${whyNoCost(bill, call.kind)}`;
    } else {
      spent += bill.cost;
      // A call that failed half-way says little about a whole one.
      if (!hasFailed || bill.cost > (before ?? 0)) dearest.set(sortOf(call), Math.max(before ?? 0, bill.cost));
    }
  }

  function start(call: Limited, expected: number | undefined): Settle {
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    const entry = { expected, ended };
    running.add(entry);
    return (bill, hasFailed) => {
      charge(call, bill, hasFailed);
      running.delete(entry);
      end();
    };
  }

  return async (call) => {
    while (calls < maxCalls) {
      if (maxCost === undefined || !isPaid(call.kind)) {
        calls++;
        return () => {};
      }
      if (stop !== undefined) return stop;
      const expected = dearest.get(sortOf(call));
      if (fits(maxCost, expected)) {
        calls++;
        return start(call, expected);
      }
      if (running.size > 0) await Promise.race([...running].map(({ ended }) => ended));
      else if (expected === undefined || spent >= maxCost) stop = `--max-cost ${maxCost} is reached`;
      else stop = `--max-cost ${maxCost} leaves no room for a call that may cost ${money(expected)}`;
    }
    return `--max-calls ${maxCalls} is reached`;
  };
}
