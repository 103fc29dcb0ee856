// A session is what the cases of one command share: the mode, the limits, the lanes for calls and the observers.

import type { Attachment } from "./attachment.js";
import { type Lane, lane } from "./basics/concurrency.js";
import type { Shared } from "./call.js";
import type { CallKind, CallTarget } from "./call-kinds.js";
import { createLimiter, type LimitedCall, type Limiter, type Limits } from "./cost/limits.js";
import type { Bill, ModelUsage } from "./cost/usage.js";
import type { Ports } from "./ports.js";
import type { Result } from "./result.js";
import type { CaseKey, Failure } from "./store/case-file.js";

/** `record` performs calls and stores them, `replay` only reads, and `live` performs them and stores nothing. */
export type Mode = "record" | "replay" | "live";

/** One step in the progress of a call. */
export interface CallEvent extends CaseKey {
  kind: CallKind;
  slot: string;
  variant?: string;
  /**
   * `planned` is what a dry run reports in place of `started`. `kept` is a fresh recording that needed no call.
   * `skipped` is a call that a limit did not allow.
   */
  step: "planned" | "started" | "done" | "failed" | "kept" | "skipped";
  /** Why the call is made, why it failed or was skipped, or how much work it was. */
  message?: string;
  /** The call was skipped, but its earlier recording is still fresh, so `--stale` would not make it either. */
  fresh?: true;
  /** What a call that has ended used, as far as that is known. */
  usage?: Bill;
  /** The number of requests that the app made to models during the call, if it made any. */
  requests?: number;
}

/** What a dry run learns about a call, from which the cost of recording is estimated. */
export interface SurveyedCall extends CaseKey, LimitedCall {
  trial: number;
  /** A real run would make the call. */
  isNew: boolean;
  /** The usage in the call's present recording, even if that is stale. */
  earlier?: ModelUsage[] | undefined;
  /** The names of the inputs that have changed since that recording. */
  changed?: string[];
}

export interface Observer {
  onCall?: ((event: CallEvent) => void) | undefined;
  onCase?: ((run: CaseKey & { results: readonly Result[] }) => void) | undefined;
  /**
   * This is awaited before a call is made and before its failure is stored, so that an interruption is heard in time.
   */
  pause?: (() => Promise<void>) | undefined;
}

export interface SessionOptions extends Limits, Observer {
  mode: Mode;
  /** The kinds of call to record. Other kinds are replayed. */
  only?: readonly CallKind[] | undefined;
  /** `all` records fresh recordings again too. `stale` records only what is missing or out of date. */
  redo?: "all" | "stale" | undefined;
  /** The suite was passed in by a program, and has no suite file. */
  fromCode?: true;
  dryRun?: boolean | undefined;
  /** How many calls to the app, and how many to the judge, run at once. */
  concurrency?: number | undefined;
  onSurvey?: ((call: SurveyedCall) => void) | undefined;
  attach?: readonly Attachment[] | undefined;
}

export interface Session extends SessionOptions {
  ports: Ports;
  concurrency: number;
  /**
   * `cleaning` takes one recording at a time, so that calls start in the order in which they were played.
   * `requests` is for calls that make requests. Under a limit they take turns, or it would stop them all half done.
   */
  lanes: Record<CallTarget | "cleaning" | "requests", Lane>;
  admit: Limiter;
  /** The kinds of call that are no longer tried, such as the judge's after a missing key or a spending limit. */
  stopped: Map<CallKind, Failure>;
  /** What the cases of each suite share, by the suite's name. */
  bySuite: Map<string, Shared>;
}

export function createSession(ports: Ports, options: SessionOptions): Session {
  const concurrency = options.concurrency ?? 4;
  // Stryker uses every core by itself, and load turns slow tests into false time-outs. So the tools take turns.
  const tool = lane(1);
  const app = lane(concurrency);
  const requests = (options.maxCalls ?? options.maxCost) === undefined ? app : lane(1);
  const lanes = { app, judge: lane(concurrency), tool, cleaning: lane(1), requests };
  return {
    ...options,
    ports,
    concurrency,
    lanes,
    admit: createLimiter(options),
    stopped: new Map(),
    bySuite: new Map(),
  };
}
