// One limiter counts for the whole server. It lives in the server's process, and a job asks it before each paid call.
import type { Admission, LimitedCall, Limiter, Settle } from "../core/cost/limits.js";

/** From a job to the server. `id` names one call of that job. */
export type LimiterRequest = { id: number; call: LimitedCall } | { id: number; ended: Parameters<Settle> };

/** From the server to a job. With no `refusal`, the call may start. */
export interface LimiterReply {
  id: number;
  refusal?: string;
}

/** The server's end, for one job. `close` counts the calls that the job left unfinished as failed ones. */
export function serveLimiter(
  limiter: Limiter,
  reply: (message: LimiterReply) => void,
): { hear(request: LimiterRequest): void; close(): void } {
  const open = new Map<number, Settle>();
  let isClosed = false;
  async function admit(id: number, call: LimitedCall): Promise<void> {
    const answer = await limiter(call);
    if ("refused" in answer) return reply({ id, refusal: answer.refused });
    // The job ended while this call waited for its turn, so the call was never made.
    if (isClosed) return answer.settle({ cost: 0 }, true);
    open.set(id, answer.settle);
    reply({ id });
  }
  return {
    hear(request) {
      if ("call" in request) return void admit(request.id, request.call);
      open.get(request.id)?.(...request.ended);
      open.delete(request.id);
    },
    close() {
      isClosed = true;
      for (const settle of open.values()) settle({}, true);
      open.clear();
    },
  };
}

/** The job's end. `onWaiting` hears whether any call waits for a reply, since the process must then stay alive. */
export function remoteLimiter(
  send: (request: LimiterRequest) => void,
  onWaiting: (isWaiting: boolean) => void,
): { limiter: Limiter; hear(reply: LimiterReply): void } {
  const waiting = new Map<number, (answer: Admission) => void>();
  let calls = 0;
  return {
    limiter: (call) =>
      new Promise((answer) => {
        waiting.set(++calls, answer);
        onWaiting(true);
        send({ id: calls, call });
      }),
    hear({ id, refusal }) {
      waiting.get(id)?.(refusal === undefined ? { settle: (...ended) => send({ id, ended }) } : { refused: refusal });
      waiting.delete(id);
      onWaiting(waiting.size > 0);
    },
  };
}
