// A tape is what one run of the app asked of the outside, with the answers. recorder.ts makes one and replayer.ts
// plays it back. This file imports nothing from Node.
import type { Hasher } from "../../core/basics/hash.js";
import type { Json } from "../../core/basics/json.js";
import type { ModelUsage } from "../../core/cost/usage.js";
import type { Variables } from "../../core/ports.js";
import type { Redactor } from "../../core/redaction/redact.js";
import type { ModelActivity } from "../../formats/model-apis/activity.js";
import type { Answerer } from "../../formats/model-apis/http.js";
import type { Framing } from "../../formats/model-apis/streams.js";

/** One request with its answer, as it is stored: the request only as hashes, and the answer redacted. */
export interface Exchange {
  /** A hash of the whole request. Only a request with this key gets this answer. */
  key: string;
  request: StoredRequest;
  response: StoredResponse;
  /** A rehearsal showed that the app makes this request only once in a process. See `OtherCases`. */
  once?: true;
}

export interface StoredRequest {
  to: "model" | "service" | "function";
  /** The name of the model's API, the service's host, or the name given to `context.recorded`. */
  name: string;
  /** Each part of the request, as a short hash, a space and a label such as "the system message". */
  parts: string[];
}

/** Events that differ only in some values. Each is the texts of `around`, with the next of `values` in each gap. */
export interface EventRun {
  around: string[];
  values: (string | number)[];
}

/** Says where a redacted value stands in the hashed text of a request. The value itself leaves no other trace. */
export interface Echo {
  /** The key of that request, if it is not the one that this response answers. */
  request?: string;
  at: number;
  length: number;
}

/** It has at most one of `json`, `text`, `base64` and `events`. */
export interface StoredResponse {
  /** A function has no status. */
  status?: number;
  /** The content type, which is the only header that is kept. */
  type?: string;
  json?: Json;
  /** The order of the keys in `json`, which the store sorts. */
  order?: string;
  text?: string;
  base64?: string;
  events?: (string | EventRun)[];
  framing?: Framing;
  /** The app hung up before the end of the stream. */
  isCut?: true;
  /** The function threw, and `json` describes the error. */
  threw?: true;
  /** The numbered markers, such as `[redacted:email-1]`, that replay writes back, by their words. */
  echoes?: Record<string, Echo>;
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
  /** This is `context.recorded`. The caller keeps the requests that `action` makes away from `answer`. */
  recorded<T>(name: string, input: unknown, action: () => T | PromiseLike<T>): Promise<T>;
  /** Notes that a turn of a conversation starts. */
  startTurn(): void;
  /** It is called once `run` has settled or timed out, and closes whatever is still open. */
  finish(): Ended;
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
  /** The mismatch is about something that the app asked for, so it explains whatever the app threw after it. */
  hasMissed: boolean;
  /** Why the run has no verdict although its requests match, as when the app left a stream open. */
  failure?: string;
  /** Some answer was served with a marker in place of a redacted value that could not be written back. */
  hasMarkers: boolean;
  /** The keys of the requests marked `once` that this run did not make, as another had made them. */
  cached: string[];
}

/**
 * An app may make a request once for all cases, as when it embeds its documents on first use. Whichever case comes
 * first then makes it, and that need not be the case that recorded it. Only exchanges that are marked `once` are
 * shared in this way. Otherwise a guard that was dropped or added would pass whenever another case made its request.
 */
export interface OtherCases {
  /** Finds an exchange in the suite's other recordings. It is asked only for a key that this case's tape lacks. */
  find(key: string): Exchange | undefined | Promise<Exchange | undefined>;
  /** The keys that have been answered in this process. One that is marked `once` then counts as made. */
  answered: Set<string>;
}
