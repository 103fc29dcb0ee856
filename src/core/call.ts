// A call is a piece of slow, paid or random work, and the only door to the outside. `record` performs it and stores
// its result. `run` reads the stored result instead. play.ts chooses between the two.

import type { Lane } from "./basics/concurrency.js";
import type { CallKind } from "./call-kinds.js";
import type { ModelUsage } from "./cost/usage.js";
import type { Redactor } from "./redaction/redact.js";
import type { TrialKey } from "./trials.js";
import type { Unevaluable } from "./verdict.js";

/** One hash for each named input. */
export type Hashes = Record<string, string>;

/** Names of traced inputs that start with this are imported production code. */
export const IMPORT = "import:";

/** Names of traced inputs that start with this are the user's own judge or evaluator. */
export const CODE = "code:";

/**
 * Finds inputs by following imports and settings. Replay checks the list that the recording holds and does not trace
 * again, so a version of replaygate that traces better leaves recordings valid.
 */
export interface Tracer {
  trace(): Hashes;
  rehash(name: string): string;
  /** Says whether the code is newer than the file at `path`. It is asked where a judge's recording has no hash of it. */
  wasEditedSince?: ((path: string) => boolean) | undefined;
}

/** Lets a recording outlive changes to its inputs that cannot change its result, such as a comment or a move. */
export interface Likeness {
  /** Lists the inputs that have a second hash, which a cosmetic edit leaves as it is. */
  names(): string[];
  rehash(name: string): string | undefined;
  /** Gives one hash of all the call's inputs, traced ones too, which a move of their files leaves as it is. */
  portable(inputs: Hashes): string | undefined;
}

/** Says, beyond a call's `inputs`, when its recording still holds. */
export interface Freshness<R = unknown> {
  tracer?: Tracer | undefined;
  likeness?: Likeness | undefined;
  /** For a call whose inputs are known only once it has run, and are in its result: says what has changed since. */
  changed?(result: R): string | undefined;
  /** Lists input files that no input is named after, as where one hash covers a folder. */
  files?(): string[];
  /** Says whether the call may itself write this input file. Only a change of its content then counts as an edit. */
  rewrites?(path: string): boolean;
  /** Says whether the result names files, in which case it does not outlive a move. */
  hasPaths?(result: R): boolean;
  /** Says whether nothing shows that the callee is unchanged. A plain `record` then calls it again. */
  isUnpinned?(result: R): boolean;
  /**
   * Checks a recording whose inputs match against today's code, as by running the app on the recorded responses. It
   * makes no call. It gives the result to use, redacted, which is the same object if nothing has changed.
   */
  recheck?(result: R, isRecording: boolean): Promise<{ result: R } | Unevaluable>;
  /** Gives a reason why `record` should replace a recording whose inputs still match. `isOnlyStale` is `--stale`. */
  outdated?(result: R, provenance: string | undefined, isOnlyStale?: boolean): Promise<string | undefined>;
}

/** Says how a call's result is stored and read back. */
export interface StoredForm<R> {
  isResult(value: unknown): boolean;
  /** The result is a list of pieces that are stored one by one. See store/pieces.ts. */
  isInPieces?: true;
  /** Hides what came from outside. Our own keys, hashes and figures stay as they are. */
  redact(result: R, redactor: Redactor): R;
  /** Prepares a stored result for being redacted again by today's rules. It gives nothing if there is nothing to do. */
  clean?(result: R): Promise<Cleaning<R> | undefined>;
}

/** A stored result that is about to be redacted by today's rules. */
export interface Cleaning<R> {
  /** The result, with whatever must be worked out while the raw text is at hand. */
  result: R;
  /** Hashes of the redacted result, each with the hash that it replaces. */
  pairs?: [now: string, earlier: string][];
}

/** Says what a call costs, for prices, estimates and spending limits. */
export interface Billing<R> {
  /** The model that the call asks for, where that is known beforehand. */
  model?: string | undefined;
  /** Reads from a result what its call used. */
  usage?(result: R): ModelUsage[] | undefined;
  /** The call may make calls of the kind `request`, through `admitRequest`. */
  hasRequests?: boolean;
}

/** Waits until the spending limits let a request to this model start. An admitted request must be settled. */
export type AdmitRequest = (
  model: string | undefined,
) => Promise<{ settle(used: ModelUsage[], hasFailed: boolean): void } | { refused: string }>;

/** What a call is told when it is performed. */
export interface PerformContext<R> {
  /** The names of the inputs that were traced for the recording that this call replaces, if there is one. */
  replaces: readonly string[] | undefined;
  /** The result of that recording, unless the user has forced a new one. */
  earlier: R | undefined;
  /** Reports usage as it happens. It is billed if the call fails, or if the result has no usage of its own. */
  spend(used: ModelUsage): void;
  admitRequest: AdmitRequest;
  /** `record --stale` asks only for what is missing or out of date. */
  isOnlyStale: boolean;
  /** The result goes into the store. That of a live run does not. */
  isStored: boolean;
}

export interface Performed<R> {
  /** Facts as JSON data, never conclusions. */
  result: R;
  /** The tool or model that produced them. */
  provenance?: string | undefined;
  /** Says for a person how much work the call was. It is not stored. */
  summary?: string | undefined;
  /** The hashes from before the recording was cleaned, if it ever was. See redaction/cleaning.ts. */
  sameAs?: Hashes | undefined;
  /** Where `record` has just cleaned the recording: the result as it was, and a way to store a `sameAs`. */
  uncleaned?: { result: R; remember(sameAs: Hashes): void };
}

export interface Call<R> {
  kind: CallKind;
  /** Calls of this other kind need its result, so `--only` with that kind makes it too. */
  neededBy?: CallKind;
  /** Names the recording within its case. */
  slot: string;
  /** The variant and trial that the call is played for. */
  trialKey?: TrialKey;
  /** The recording is stale once one of these changes. */
  inputs: Hashes;
  freshness?: Freshness<R>;
  stored: StoredForm<R>;
  billing?: Billing<R>;
  /** Lets calls that can share their work take one turn in the lane of their kind. */
  queue?(lane: Lane): Lane;
  perform(context: PerformContext<R>): Promise<Performed<R>>;
}

export type Play = <R>(call: Call<R>) => Promise<Performed<R> | Unevaluable>;

/** A look at a case's recordings, which makes no call. */
export interface Stored {
  /** Says whether a slot holds a recording that is not in pieces, in whatever state. */
  hasWhole(slot: string): boolean;
  /** Gives what playing the call would give, unless that would make the call. */
  peek<R>(call: Call<R>): Promise<Performed<R> | Unevaluable | undefined>;
}

/** What the cases of a suite have in common during one command. They all get the same object. */
export interface Shared {
  /** The ids of the cases that the command plays. */
  cases: readonly string[];
  /** Plays calls whose recordings belong to no one case. `id` is one of the plan's `sharedRecordings`.
   * Where a recording is needed, the caller adds its own case's advice to the message. */
  playFor(id: string): Play;
}
