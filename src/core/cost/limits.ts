// Lets calls start while `--max-calls` and `--max-cost` allow it.

import { lane } from "../basics/concurrency.js";
import { type CallKind, isPaid } from "../call-kinds.js";
import { money, whyNoCost } from "./prices.js";
import type { Bill } from "./usage.js";

export interface Limits {
  /** The most that the calls may cost together. Paid calls then run one at a time, and only the last can exceed it. */
  maxCost?: number | undefined;
  /** The most calls that may be made. */
  maxCalls?: number | undefined;
}

/** What the limiter needs to know about a call. */
export interface LimitedCall {
  suite: string;
  variant?: string | undefined;
  kind: CallKind;
  model?: string | undefined;
  /** This is no new call. It brings the rest of the cost of one that has ended, and is never refused. */
  isRemainder?: true;
}

/** Tells the limiter what a call used. It must be called once the call has ended. */
export type Settle = (bill: Bill, hasFailed: boolean) => void;

export type Admission = { settle: Settle } | { refused: string };

/** Waits until the call may start, or refuses it. */
export type Limiter = (call: LimitedCall) => Promise<Admission>;

/** Admits a call whose cost does not count. */
export const UNMETERED: Admission = { settle() {} };

/** Gives a key that is equal for calls that should cost about the same. */
export const costGroup = ({ suite, variant, kind, model }: LimitedCall): string =>
  JSON.stringify([suite, variant, kind, model]);

/** Calls stop after this many fail with no known cost. One may be chance, but an app may always pay and then throw. */
const MOST_FAILURES_WITHOUT_COST = 3;

/**
 * A call's cost is known only afterwards, and earlier calls set no bound on it. So under `maxCost` the paid calls run
 * one at a time, which is the only way to keep the total within one call of the limit. To exceed the limit less often,
 * a call starts only if there is room for the most expensive call of its group so far.
 */
export function createLimiter({ maxCost, maxCalls = Number.POSITIVE_INFINITY }: Limits): Limiter {
  const dearest = new Map<string, number>();
  const inTurn = lane(1);
  let calls = 0;
  let spent = 0;
  let blindFailures = 0;
  let stop: string | undefined;

  function whyNotAffordable(call: LimitedCall, limit: number): string | undefined {
    const expected = dearest.get(costGroup(call));
    if (expected === undefined ? spent < limit : spent + expected <= limit * (1 + 1e-9)) return undefined;
    return spent >= limit
      ? `--max-cost ${limit} is reached`
      : `--max-cost ${limit} leaves no room for a call that may cost ${money(expected as number)}`;
  }

  function charge(call: LimitedCall, bill: Bill, hasFailed: boolean): void {
    const before = dearest.get(costGroup(call)) ?? 0;
    const cannot = `--max-cost cannot tell what the ${call.kind} calls of ${call.suite} cost`;
    if (bill.cost !== undefined) {
      spent += bill.cost;
      dearest.set(costGroup(call), Math.max(before, bill.cost));
    } else if (hasFailed && !bill.unpriced) {
      // A request that timed out may be charged all the same.
      spent += before;
      if (++blindFailures >= MOST_FAILURES_WITHOUT_COST) stop = `${cannot}: they fail before they report it`;
    } else {
      stop = `${cannot}: ${whyNoCost(bill, call.kind)}`;
    }
  }

  function count(): string | undefined {
    if (calls >= maxCalls) return `--max-calls ${maxCalls} is reached`;
    calls++;
    return undefined;
  }

  return (call) =>
    new Promise((answer) => {
      if (call.isRemainder)
        return answer(maxCost === undefined ? UNMETERED : { settle: (...ended) => charge(call, ...ended) });
      if (maxCost === undefined || !isPaid(call.kind)) {
        const refused = count();
        return answer(refused === undefined ? UNMETERED : { refused });
      }
      inTurn(async () => {
        stop ??= whyNotAffordable(call, maxCost);
        const refused = stop ?? count();
        if (refused !== undefined) return answer({ refused });
        charge(
          call,
          ...(await new Promise<Parameters<Settle>>((end) => answer({ settle: (...outcome) => end(outcome) }))),
        );
      });
    });
}
