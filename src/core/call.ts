import type { Lane } from "./basics/concurrency.js";
import type { ModelUsage } from "./cost/usage.js";
import type { Redactor } from "./redaction/redact.js";
import type { Take } from "./trials.js";
import type { Unevaluable } from "./verdict.js";

export const CALL_KINDS = ["output", "judge", "mutation", "coverage", "agent"] as const;
export type CallKind = (typeof CALL_KINDS)[number];

/** One hash for each named input. */
export type Hashes = Record<string, string>;

/** Names of traced inputs that start with this are imported production code. */
export const IMPORT = "import:";

/** Names of traced inputs that start with this are the user's own judge or evaluator. */
export const CODE = "code:";

/**
 * Inputs that are found by following imports and settings. Replay checks the list that the recording holds and does
 * not trace again, so a version of replaygate that traces better leaves recordings valid.
 */
export interface Tracer {
  trace(): Hashes;
  rehash(name: string): string;
  /** For a judge's recording that lacks these hashes: whether the code is known to be newer than its file. */
  wasEditedSince?: ((path: string) => boolean) | undefined;
}

/** Lets a recording outlive changes to its inputs that cannot change its result. */
export interface Likeness {
  /** The inputs that have a second hash, which a cosmetic edit leaves as it is. */
  names(): string[];
  rehash(name: string): string | undefined;
  /** One hash of all the call's inputs, traced ones too, which a move of their files leaves as it is. */
  portable(inputs: Hashes): string;
}

export interface Performed<R> {
  /** Facts as JSON data, never conclusions. */
  result: R;
  /** The tool or model that produced them. */
  provenance?: string | undefined;
  /** That of a recording that was once cleaned. See `cleaning.ts`. */
  sameAs?: Hashes | undefined;
  /** Where `record` has just cleaned the recording: the result as it was, and a way to store a `sameAs`. */
  uncleaned?: { result: R; remember(sameAs: Hashes): void };
}

/** A stored result that is about to be redacted by today's rules. */
export interface Cleaning<R> {
  /** With whatever must be worked out while the raw text is at hand. */
  result: R;
  /** Hashes of the redacted result, each with the hash that it replaces. */
  pairs?: [now: string, earlier: string][];
}

/** The only door to the outside. */
export interface Call<R> {
  kind: CallKind;
  /** Names the recording within its case. */
  slot: string;
  inputs: Hashes;
  tracer?: Tracer;
  likeness?: Likeness;
  /** Input files that no name of an input gives, as where one hash covers a folder. */
  files?(): string[];
  /** The call may itself write this input file, so only a change of its content counts as an edit meanwhile. */
  rewrites?(path: string): boolean;
  /** The result names files, and so does not outlive a move. */
  hasPaths?(result: R): boolean;
  /** Nothing shows that the callee is unchanged, so a plain `record` calls it again. */
  unpinned?: boolean;
  /** Why `record` should replace a recording whose inputs still match. */
  outdated?(result: R, provenance: string | undefined): Promise<string | undefined>;
  isResult(value: unknown): boolean;
  /** Hides what came from outside. Our own keys, hashes and figures stay as they are. */
  redact(result: R, redactor: Redactor): R;
  /** Comes before `redact` for a stored result. It gives nothing where there is nothing to add. */
  clean?(result: R): Promise<Cleaning<R> | undefined>;
  /** Lets calls that can share their work take one turn in the lane of their kind. */
  queue?(lane: Lane): Lane;
  /** The variant and trial that it is played for. */
  take?: Take;
  /** The model that it asks for, where that is known beforehand. */
  model?: string | undefined;
  /** What a result says that its call used, for prices, estimates and limits. */
  usage?(result: R): ModelUsage[] | undefined;
  /**
   * Where the slot has an earlier recording, `replaces` names the inputs that were traced for it. What `spend` hears
   * counts where the call fails, or its result has no usage. `earlier` is that recording's result, unless the user has
   * forced a new one.
   */
  perform(
    replaces: readonly string[] | undefined,
    spend: (used: ModelUsage) => void,
    earlier?: R,
  ): Promise<Performed<R>>;
}

export type Play = <R>(call: Call<R>) => Promise<Performed<R> | Unevaluable>;
