// A tape is what one run of the app asked of the outside, with the answers. recorder.ts makes one and replayer.ts
// plays it back. This file imports nothing from Node.
import type { Hasher } from "../../core/basics/hash.js";
import type { Json } from "../../core/basics/json.js";
import type { ModelUsage } from "../../core/cost/usage.js";
import type { Variables } from "../../core/ports.js";
import type { Redactor } from "../../core/redaction/redact.js";
import type { Answerer } from "../../formats/model-apis/http.js";

/** One request with its answer, as it is stored: the request only as hashes, and the answer redacted. */
export interface Exchange {
  /** A hash of the whole request. Only a request with this key gets this answer. */
  key: string;
  request: Json;
  response: Json;
}

export interface TapeOptions {
  ports: Hasher;
  redactor: Redactor;
  /** The suite's rule for each host that is not a model API. */
  services: Readonly<Record<string, "record" | "ignore">>;
  /** Gives the credentials or placeholders that the app has, by name. They are no part of any hash. */
  credentials(): Variables;
}

/** What the app talks to during one run. */
export interface Tape<Ended> {
  answer: Answerer;
  /** This is `context.recorded`. */
  recorded<T>(name: string, input: unknown, action: () => T | PromiseLike<T>): Promise<T>;
  /** It is called once `run` has settled or timed out, and closes whatever is still open. */
  finish(): Ended;
}

/** What the models did during a run. The values are raw, and are redacted with the output. */
export interface ModelActivity {
  /** The number of requests to a model that were answered. */
  requests: number;
  /** The calls to tools in all of the responses, in order. */
  toolCalls: { name: string; args?: Json }[];
  /** Some response held a call to a tool that could not be read. */
  hasLostCall?: true;
}

export interface RecordedTape extends ModelActivity {
  exchanges: Exchange[];
  /** What each request to a model used. */
  used: ModelUsage[];
  /** The hosts that the app called, which are neither model APIs nor in `services`. Their requests were passed on. */
  unlisted: string[];
  /** Why the run must not be stored, as when the app left a stream open. */
  failure?: string;
  /** Why the run can be stored but not replayed, as when a response is too large to keep. */
  obstacle?: string;
}

export interface ReplayedTape extends ModelActivity {
  /** Says which request has no answer or was never made, and which part of it changed. It quotes no request. */
  mismatch?: string;
  /** Why the run has no verdict although its requests match, as when the app left a stream open. */
  failure?: string;
  /** Some answer was served with a marker in place of a redacted value that could not be written back. */
  hasMarkers: boolean;
}

/** Waits until the spending limits let a request to this model start. */
export type AdmitRequest = (
  model: string | undefined,
) => Promise<{ settle(used: ModelUsage[], hasFailed: boolean): void } | { refused: string }>;

/**
 * An app may make a request once for all cases, as when it embeds its documents on first use. Whichever case comes
 * first then makes it, and that need not be the case that recorded it.
 */
export interface OtherCases {
  /** Finds an exchange in the suite's other recordings. It is asked only for a key that this case's tape lacks. */
  find(key: string): Exchange | undefined | Promise<Exchange | undefined>;
  /** The keys that have been answered in this process. Such a request counts as made for every case that has it. */
  answered: Set<string>;
}
