// Makes one call for real: it waits for its lane and for the spending limits, and redacts and bills the result.

import { isCallError } from "./basics/errors.js";
import { toJson } from "./basics/json.js";
import type { Call, PerformContext } from "./call.js";
import { targetOf } from "./call-kinds.js";
import { billOf, type Prices } from "./cost/prices.js";
import type { Bill, ModelUsage } from "./cost/usage.js";
import { editedInput } from "./edited-input.js";
import { describeError } from "./redaction/describe-error.js";
import type { Redactor } from "./redaction/redact.js";
import { requestMeter } from "./requests.js";
import type { CallEvent, Session } from "./session.js";
import type { CaseKey, Failure } from "./store/case-file.js";
import { type CaseRecordings, failedCall } from "./store/case-recordings.js";
import { currentHashes, type Recording, seal } from "./store/recording.js";
import { isUnevaluable, type Unevaluable, unevaluable } from "./verdict.js";

/** What the calls of one case share. */
export interface CaseContext {
  session: Session;
  key: CaseKey;
  redactor: Redactor;
  prices: Prices | undefined;
}

/** Given where the outcome is to be stored. */
interface Replacing {
  recordings: CaseRecordings;
  /** The reason for making the call. */
  why: string;
  /** What the store has now. It stands if a limit refuses the call. */
  found: Recording | Unevaluable;
  /** Today's code does not fit the recording. A failure then leaves the file alone, as undoing the edit mends it. */
  keepsFile: boolean;
}

type Attempt =
  | { status: "done"; recording: Recording; summary: string | undefined }
  // `disturbed` means that an input was edited meanwhile, or that a limit stopped the app halfway. That says nothing
  // about the app, so it is not stored.
  | { status: "failed" | "disturbed"; failure: Failure };

type Turn = (Attempt & { bill: Bill; requests?: number }) | { status: "refused"; reason: string };

/** Tells the session's observer how far a call has come. */
export function reportStep(
  { session, key }: CaseContext,
  { kind, slot, trialKey }: Call<unknown>,
  step: CallEvent["step"],
  more: Partial<CallEvent> = {},
): void {
  const given = Object.entries({ variant: trialKey?.variant, ...more }).filter(([, value]) => value !== undefined);
  session.onCall?.({ ...key, kind, slot, step, ...Object.fromEntries(given) });
}

async function attempt(
  { session, redactor }: CaseContext,
  call: Call<unknown>,
  metering: Pick<PerformContext<unknown>, "spend" | "admitRequest">,
  recordings: CaseRecordings | undefined,
): Promise<Attempt> {
  const { ports } = session;
  const { freshness = {} } = call;

  function disturbance(hashes: ReturnType<typeof currentHashes>): Attempt | undefined {
    const edited = recordings && editedInput(ports.files, freshness, hashes);
    if (!edited) return undefined;
    const advice = "Record again. If the app or the tests write it, have them use a temporary folder";
    const message = redactor.text(`${edited} changed while it was being recorded. ${advice}`);
    return { status: "disturbed", failure: { cause: "call-failed", message } };
  }

  try {
    const hashes = currentHashes(call);
    const before = disturbance(hashes);
    if (before) return before;
    const last = recordings?.intact(call);
    const replaces = last && Object.keys(last.traced ?? {});
    const earlier = session.redo === "all" ? undefined : last?.result;
    // The call may have loaded new credentials, which the redactor must know before anything is stored.
    const { result, provenance, summary } = await call
      .perform({
        replaces,
        earlier,
        isOnlyStale: session.redo === "stale",
        isStored: recordings !== undefined,
        ...metering,
      })
      .finally(redactor.refresh);
    const after = disturbance(hashes);
    if (after) return after;
    const recording = seal(ports, call.slot, {
      ...hashes,
      ...(freshness.hasPaths?.(result) && { portable: undefined }),
      provenance,
      result: toJson(call.stored.redact(result, redactor)),
    });
    return { status: "done", recording, summary };
  } catch (error) {
    const cause = isCallError(error) ? error.verdictCause : "call-failed";
    const failure = { cause, message: describeError(error, ports, redactor) };
    if (isCallError(error) && error.stopsKind) session.stopped.set(call.kind, failure);
    return { status: "failed", failure };
  }
}

async function takeTurn(context: CaseContext, call: Call<unknown>, replacing: Replacing | undefined): Promise<Turn> {
  const { session, key, prices, redactor } = context;
  const { kind, trialKey, billing: { model, usage } = {} } = call;
  const stopped = session.stopped.get(kind);
  if (stopped) return { status: "failed", failure: stopped, bill: {} };
  const limited = { suite: key.suite, variant: trialKey?.variant, kind, model };
  const admission = await session.admit(limited);
  if ("refused" in admission) return { status: "refused", reason: admission.refused };
  const priced = (used: ModelUsage[]): Bill => billOf(used, prices, redactor);
  const meter = requestMeter(session.admit, limited, admission.settle, priced);
  let bill: Bill = {};
  let isDone = false;
  try {
    if (session.pause) await session.pause();
    reportStep(context, call, "started", { message: replacing?.why });
    const spent: ModelUsage[] = [];
    const metering = { spend: (used: ModelUsage) => spent.push(used), admitRequest: meter.admit };
    const made = await attempt(context, call, metering, replacing?.recordings);
    isDone = made.status === "done";
    const recorded = made.status === "done" ? usage?.(made.recording.result) : undefined;
    bill = priced(recorded ?? (isDone && spent.length === 0 ? [{ model }] : spent));
    const { requests, refused } = meter.outcome();
    if (refused === undefined) return { ...made, bill, requests };
    return { status: "disturbed", failure: { cause: "missing", message: refused }, bill, requests };
  } finally {
    await meter.settle(bill, !isDone);
  }
}

export async function performCall(
  context: CaseContext,
  call: Call<unknown>,
  replacing?: Replacing,
): Promise<Recording | Unevaluable> {
  const { session } = context;
  const { recordings, found, keepsFile } = replacing ?? {};
  const lane = session.lanes[call.billing?.hasRequests ? "requests" : targetOf(call.kind)];
  const turn = await (call.queue?.(lane) ?? lane)(() => takeTurn(context, call, replacing));
  if (turn.status === "refused") {
    const fresh = (found && !isUnevaluable(found)) || undefined;
    reportStep(context, call, "skipped", { message: turn.reason, fresh });
    return found ?? unevaluable("missing", `the ${call.kind} call was not made: ${turn.reason}`);
  }
  const usage = Object.keys(turn.bill).length > 0 ? turn.bill : undefined;
  const requests = turn.requests || undefined;
  if (recordings) await recordings.whenFree();
  if (turn.status === "done") {
    recordings?.store(call, turn.recording);
    reportStep(context, call, "done", { message: turn.summary, usage, requests });
    return turn.recording;
  }
  if (session.pause) await session.pause();
  if (turn.status === "failed" && !keepsFile) recordings?.storeFailure(call, turn.failure);
  reportStep(context, call, "failed", { message: turn.failure.message, usage, requests });
  return failedCall(call, turn.failure);
}
