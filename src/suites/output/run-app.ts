// Calls a suite's `run` once, whether the models behind it are live or replayed. This file imports nothing from Node.

import { usageValidator } from "../../assertions/output/budget.js";
import type { Scope } from "../../core/assertion.js";
import { withDeadline } from "../../core/basics/concurrency.js";
import { CallError } from "../../core/basics/errors.js";
import { canonical, type Json } from "../../core/basics/json.js";
import type { Hashes } from "../../core/call.js";
import type { ModelUsage } from "../../core/cost/usage.js";
import { LARGEST_OUTPUT, readStreams, TOO_LONG } from "../../formats/responses/read-stream.js";
import { storableOutput } from "../../formats/responses/transport.js";
import type { Variant } from "../variants.js";

/** An earlier message of a conversation. The user's `content` is that turn's input, and the assistant's is text. */
export interface Message {
  role: "user" | "assistant";
  // biome-ignore lint/suspicious/noExplicitAny: the input's type is the caller's to know
  content: any;
}

/** What the app is told of the turns before this one. Outside a conversation there are none. */
export interface EarlierTurns {
  history: Message[];
  /** What `run` returned in each of them. */
  outputs: unknown[];
  /** A UUID that is the same in each turn, and new each time that the case is played. */
  session: string;
}

/** The second argument of a suite's `run`. */
export interface RunContext extends EarlierTurns {
  /** The signal aborts when the suite's `timeout` has passed. */
  signal: AbortSignal;
  /** The trial's number counts from 0. */
  trial: number;
  /** The variant to run, in a suite that has variants. */
  variant: Variant | undefined;
  id: string;
  metadata: unknown;
  /** Records what the call used, beyond its requests to models. Several reports add up. */
  report(usage: ModelUsage): void;
  /**
   * Records what `action` returns, and gives that on replay without calling it. It is for a database or a queue. The
   * name and the input must be the same as when it was recorded, and the result must be JSON data.
   *
   * @example const order = await context.recorded("order", { id }, () => db.orders.find(id))
   */
  recorded<T>(name: string, input: unknown, action: () => T | PromiseLike<T>): Promise<T>;
}

/** The app, with what one case gives it. */
export interface App {
  run(input: unknown, context: RunContext): unknown;
  id: string;
  /** The hashes of what decides the output, such as `input`. */
  inputs: Hashes;
  input?: unknown;
  metadata?: unknown;
  variant: Variant | undefined;
  recordLatency: boolean;
  parse: ((raw: unknown) => unknown) | undefined;
  /** They are present where the case is a conversation. */
  userTurns?: readonly { input: unknown; expected?: unknown }[] | undefined;
  /** Hears that a turn of the conversation starts. */
  onTurn?(): void;
}

export type RunScope = Pick<Scope, "ports" | "redactor" | "timeout" | "trialKey" | "case">;

export interface RunHooks {
  /** Gets the calls of `report()`. */
  reports?: ModelUsage[];
  recorded?: RunContext["recorded"];
  /** Hears that the app has read the case's id, so that its output may depend on it. */
  onId?(): void;
  /** Starts the app, as inside the surroundings that record or replay its requests. */
  start?<T>(run: () => T): T;
}

/** Gives the app's raw output, or throws what the app threw. */
export async function runApp(app: App, scope: RunScope, hooks: RunHooks, earlier: EarlierTurns): Promise<Json> {
  const { reports = [], recorded = async (_name, _input, action) => action(), start = (run) => run() } = hooks;
  const { id, metadata, variant } = app;
  const abort = new AbortController();
  const context: RunContext = {
    ...{ signal: abort.signal, trial: scope.trialKey?.trial ?? 0, variant, metadata, recorded },
    ...earlier,
    get id() {
      hooks.onId?.();
      return id;
    },
    report: (figures) => void reports.push(usageValidator(figures, "report")),
  };
  const { ports, timeout: seconds } = scope;
  const started = ports.now();
  // A stream is read inside `start`, since reading it may be what sends the app's requests.
  const running = start(async () => readStreams(await app.run(app.input, context), abort.signal));
  const limit = { deadline: ports.deadline, seconds, what: "run()", onLate: () => abort.abort() };
  const returned = await withDeadline(running, limit);
  if (app.recordLatency && reports.every(({ latency }) => latency === undefined))
    reports.push({ latency: Math.round(ports.now() - started) });
  if (returned === undefined) throw new CallError("run() returned undefined");
  const output = storableOutput(returned);
  if ((typeof output === "string" ? output : canonical(output)).length > LARGEST_OUTPUT) throw new CallError(TOO_LONG);
  return output;
}
