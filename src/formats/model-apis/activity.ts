// Sums up the replies that an app got from models, for the assertions on its loop.
import type { ReplyFacts, RequestedCall } from "./reply.js";

/** What the models did during a run. The values are raw, and are redacted with the output. */
export interface ModelActivity {
  /** The number of requests to a model that were answered. */
  requests: number;
  /** How many of those were no step of the loop, such as a request for embeddings or one that was refused. */
  sideRequests?: number;
  /** The calls to tools in all of the responses, in order. */
  toolCalls: RequestedCall[];
  /** Some response held a call to a tool that could not be read. */
  hasLostCall?: true;
  /** The same for each turn of a conversation. */
  turns?: ModelActivity[];
}

export function activityOf(replies: readonly ReplyFacts[]): ModelActivity {
  const sideRequests = replies.filter(({ isStep }) => !isStep).length;
  return {
    requests: replies.length,
    ...(sideRequests > 0 && { sideRequests }),
    toolCalls: replies.flatMap(({ toolCalls }) => toolCalls),
    ...(replies.some(({ hasLostCall }) => hasLostCall) && { hasLostCall: true }),
  };
}

/** Sums up a run's requests as a whole and, for a conversation, by turns. `starts` has the index of each turn's first. */
export function activityByTurn<R>(
  requests: readonly R[],
  starts: readonly number[],
  sumUp: (some: readonly R[]) => ModelActivity,
): ModelActivity {
  const turns = starts.map((start, at) => sumUp(requests.slice(start, starts[at + 1])));
  return { ...sumUp(requests), ...(turns.length > 0 && { turns }) };
}
