import type { Attachment } from "./attachment.js";
import type { CallKind } from "./call.js";
import type { CaseKey, Failure } from "./case-file.js";
import { type Lane, lane } from "./concurrency.js";
import type { Ports } from "./ports.js";

/** `record` performs calls and stores them, `replay` only reads, and `live` performs them and stores nothing. */
export type Mode = "record" | "replay" | "live";

export interface CallEvent extends CaseKey {
  kind: CallKind;
  slot: string;
  /** `planned` is what a dry run reports in place of `started`. `kept` is a fresh recording that needed no call. */
  step: "planned" | "started" | "done" | "failed" | "kept";
  /** Why the call is made, or why it failed. */
  message?: string;
}

export interface SessionOptions {
  mode: Mode;
  /** While recording, other kinds of call are replayed. */
  only?: readonly CallKind[] | undefined;
  /** `all` redoes fresh recordings too. `stale` spares fresh outputs of a suite that has no `dependsOn`. */
  redo?: "all" | "stale" | undefined;
  /** The suite comes from a program, and from no file. */
  fromCode?: true;
  dryRun?: boolean | undefined;
  /** How many calls to the app, and how many to the judge, run at once. */
  concurrency?: number | undefined;
  onCall?: ((event: CallEvent) => void) | undefined;
  attach?: readonly Attachment[] | undefined;
}

/** What the cases of one command share. */
export interface Session extends SessionOptions {
  ports: Ports;
  concurrency: number;
  lanes: Record<CallKind, Lane>;
  /** Kinds of call that are no longer tried, such as the judge after a spending limit. */
  stopped: Map<CallKind, Failure>;
}

export function createSession(ports: Ports, options: SessionOptions): Session {
  const concurrency = options.concurrency ?? 4;
  // Stryker uses every core by itself, and load turns slow tests into false time-outs.
  const tools = lane(1);
  const app = lane(concurrency);
  const lanes = { output: app, agent: app, judge: lane(concurrency), mutation: tools, coverage: tools };
  return { ...options, ports, concurrency, lanes, stopped: new Map() };
}
