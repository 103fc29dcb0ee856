// How an output suite's app is recorded and replayed. The whole rule is this:
//
// `record` runs the app live, and notes its requests on a tape. It then rehearses: it runs the app again against that
// tape, as CI will. If the same requests and the same output come out, the case is replayable, and every later `run`
// executes today's app against the tape. Otherwise the stored output stands, and a trace of the files that the app
// loaded and read says when that is stale.
//
// This file has only the types, and imports nothing from Node. player.ts implements them for a function, and
// command/player.ts for a command.
import type { Scope } from "../../core/assertion.js";
import type { Json } from "../../core/basics/json.js";
import type { PerformContext } from "../../core/call.js";
import type { ModelUsage, Usage } from "../../core/cost/usage.js";
import type { Redactor } from "../../core/redaction/redact.js";
import type { Unevaluable } from "../../core/verdict.js";
import type { ModelActivity } from "../../formats/model-apis/activity.js";
import type { App } from "../output/run-app.js";
import type { Exchange } from "./tape.js";

/** The suite's keys that say how its app is replayed. */
export interface AppSettings {
  name: string;
  replay: "app" | "outputs" | undefined;
  services: Readonly<Record<string, "record" | "ignore">> | undefined;
  env: Readonly<Record<string, string>> | undefined;
}

export interface Replayable {
  exchanges: Exchange[];
  /** The readings of the clock and the random numbers, where the case does not replay without them. */
  pins?: Json | undefined;
  /** The tokens and the cost that the app reported by itself, if it did. */
  reported?: Usage | undefined;
  /** The variables that a command gets on replay, in place of its keys and of those from `.env`. */
  standIns?: Record<string, string> | undefined;
}

export interface Traced {
  /** The id of the list of what the app loaded and read. */
  trace: string;
  /** The answer came from something that no file shows, such as an endpoint. */
  isUnpinned?: true | undefined;
  /** A hash of the suite's settings. Once they change, the case may have become replayable. */
  settings: string;
  /** The suite asked for a replay, which was not possible. */
  isFallback?: true | undefined;
  /** A hash of the case's id, where the app read it. A renamed case then does not keep its output. */
  id?: string | undefined;
}

/** What a recording keeps, under `app`, beside the output. A recording of the first release has none. */
export type StoredApp = Replayable | Traced;

/** What one run of the app gave. It is not redacted. */
export interface AppOutput {
  output: Json;
  /** It is absent where the app made no request to a model. */
  activity?: ModelActivity | undefined;
}

export interface ReplayedOutput extends AppOutput {
  /** The keys of the case's requests that it did not make, since the app had kept their answers from another case. */
  cached?: string[];
}

export interface AppPlayer {
  /** Runs the app live. Where the result is to be stored, it also rehearses. */
  perform(
    app: App,
    scope: Scope,
    context: Pick<PerformContext<unknown>, "admitRequest" | "isStored"> & { reports: ModelUsage[] },
  ): Promise<AppOutput & { app?: StoredApp }>;
  /** Gives what today's app makes of the tape, or says why the recording no longer holds, or else gives nothing. */
  recheck(
    app: App,
    stored: StoredApp | undefined,
    scope: Scope,
    isRecording: boolean,
  ): Promise<ReplayedOutput | Unevaluable | undefined>;
  /** Gives a reason why `record` should try again to make a case replayable. */
  outdated(stored: StoredApp | undefined): string | undefined;
}

export type AppPlayerFor = (settings: AppSettings, redactor: Redactor) => AppPlayer;
