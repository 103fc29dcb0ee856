// Holds the requests that an app makes to a model, during one call, to the spending limits.
//
// The call was admitted before the app started, and its first request takes that turn. Each further request asks for a
// turn of its own, so a loop is stopped between two requests.

import type { AdmitRequest } from "./call.js";
import type { LimitedCall, Limiter, Settle } from "./cost/limits.js";
import type { Bill, ModelUsage } from "./cost/usage.js";
import { EPSILON } from "./verdict.js";

export interface RequestMeter {
  admit: AdmitRequest;
  /** Gives the number of requests that were admitted, and the reason if one was not. */
  outcome(): { requests: number; refused: string | undefined };
  /** Tells the limiter whatever part of the call's whole bill its requests have not told. */
  settle(bill: Bill, hasFailed: boolean): Promise<void>;
}

export function requestMeter(
  limiter: Limiter,
  call: LimitedCall,
  ownTurn: Settle,
  priced: (used: ModelUsage[]) => Bill,
): RequestMeter {
  let isTurnFree = true;
  let requests = 0;
  let charged = 0;
  let refused: string | undefined;

  return {
    async admit(model) {
      const takesTurn = isTurnFree;
      isTurnFree = false;
      const admission = takesTurn ? { settle: ownTurn } : await limiter({ ...call, kind: "request", model });
      if ("refused" in admission) {
        refused = admission.refused;
        return admission;
      }
      requests++;
      return {
        settle(used, hasFailed) {
          // A request with no price counts as free for now, since the app may yet report what it cost.
          const { cost = 0 } = priced(used);
          charged += cost;
          admission.settle({ cost }, hasFailed);
        },
      };
    },
    outcome: () => ({ requests, refused }),
    async settle(bill, hasFailed) {
      if (isTurnFree) {
        isTurnFree = false;
        return ownTurn(bill, hasFailed);
      }
      if (bill.cost !== undefined && bill.cost <= charged + EPSILON) return;
      const admission = await limiter({ ...call, isRemainder: true });
      const cost = bill.cost === undefined ? undefined : bill.cost - charged;
      if ("settle" in admission) admission.settle({ ...bill, cost }, hasFailed);
    },
  };
}
