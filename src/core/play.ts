// The one place that knows the mode. Replay never performs a call.

import { InputError, isCallError, messageOf } from "./basics/errors.js";
import { own, toJson } from "./basics/json.js";
import { oneLine, shellWord, shorten } from "./basics/text.js";
import type { Call, Hashes, Performed, Play } from "./call.js";
import { billOf, type Prices } from "./cost/prices.js";
import type { Bill, ModelUsage } from "./cost/usage.js";
import { editedInput } from "./edited-input.js";
import type { Ports } from "./ports.js";
import type { Redactor } from "./redaction/redact.js";
import type { CallEvent, Session } from "./session.js";
import type { Failure } from "./store/case-file.js";
import { caseRecordings, failed, isSubject, type PlayedCase } from "./store/case-recordings.js";
import { cleaned, hashesOf, type Recording, seal } from "./store/recording.js";
import { isUnevaluable, type Unevaluable, unevaluable } from "./verdict.js";

export interface Player {
  play: Play;
  /** The slots that were played, for pruning the rest. */
  played: ReadonlyMap<string, unknown>;
  /** What each call to a judge used, by its recording. */
  judged(variant: string | undefined): Promise<ModelUsage[][]>;
  /** That of those slots, as `CaseRecordings` gives it. */
  state(): string | undefined;
}

/** An error as it may be stored: no secret, no folder of this machine, and of bounded length. */
export function describeError(error: unknown, ports: Ports, redactor: Redactor): string {
  const message = oneLine(ports.relativize(redactor.text(messageOf(error))));
  // A traceback says most at its end.
  return message.length <= 600 ? message : `${shorten(message, 250)} ${message.slice(-350).replace(/^\S*\s/, "")}`;
}

export function createPlayer(
  session: Session,
  playedCase: PlayedCase,
  redactor: Redactor,
  howToRecord: string,
  prices?: Prices,
): Player {
  const { ports } = session;
  const key = { suite: playedCase.suite, case: playedCase.case };
  const recordings = caseRecordings(ports, playedCase, session.fromCode);
  const played = new Map<string, Promise<Recording | Unevaluable>>();
  const calls: Call<unknown>[] = [];

  function report({ kind, slot, take }: Call<unknown>, step: CallEvent["step"], more: Partial<CallEvent> = {}): void {
    const given = Object.entries({ variant: take?.variant, ...more }).filter(([, value]) => value !== undefined);
    session.onCall?.({ ...key, kind, slot, step, ...Object.fromEntries(given) });
  }

  function survey(call: Call<unknown>, isNew: boolean): void {
    const { kind, inputs, model, take } = call;
    const recording = recordings.intact(call);
    const before = recording &&
      call.isResult(recording.result) && {
        earlier: call.usage?.(recording.result),
        changed: Object.keys(inputs).filter((name) => own(recording.inputs, name) !== inputs[name]),
      };
    session.onSurvey?.({ ...key, trial: 0, ...take, kind, model, isNew, ...before });
  }

  /** Such a failure says nothing about the app, and is not stored. */
  const disturbed = new WeakSet<Failure>();

  function disturbance(call: Call<unknown>, hashes: ReturnType<typeof hashesOf>): Failure | undefined {
    const edited = session.mode === "record" && editedInput(ports.files, call, hashes);
    if (!edited) return undefined;
    const advice = "Record again. If the app or the tests write it, have them use a temporary folder";
    const message = redactor.text(`${edited} changed while it was being recorded. ${advice}`);
    const failure: Failure = { cause: "call-failed", message };
    disturbed.add(failure);
    return failure;
  }

  async function attempt(call: Call<unknown>, spend: (used: ModelUsage) => void): Promise<Recording | Failure> {
    try {
      const hashes = hashesOf(call);
      const before = disturbance(call, hashes);
      if (before) return before;
      const earlier = session.mode === "record" ? recordings.intact(call) : undefined;
      const replaces = earlier && Object.keys(earlier.traced ?? {});
      const unforced = session.redo === "all" ? undefined : earlier?.result;
      const { result, provenance } = await call.perform(replaces, spend, unforced).finally(redactor.refresh);
      const after = disturbance(call, hashes);
      if (after) return after;
      return seal(ports, call.slot, {
        ...hashes,
        ...(call.hasPaths?.(result) && { portable: undefined }),
        provenance,
        result: toJson(call.redact(result, redactor)),
      });
    } catch (error) {
      const cause = isCallError(error) ? error.verdictCause : "call-failed";
      const failure = { cause, message: describeError(error, ports, redactor) };
      if (isCallError(error) && error.stopsKind) session.stopped.set(call.kind, failure);
      return failure;
    }
  }

  /** A text is the reason why a limit did not allow the call. */
  async function turn(
    call: Call<unknown>,
    why?: string,
  ): Promise<{ outcome: Recording | Failure; bill?: Bill } | string> {
    const { kind, model, take } = call;
    const stopped = session.stopped.get(kind);
    if (stopped) return { outcome: stopped };
    const settle = await session.admit({ suite: key.suite, variant: take?.variant, kind, model });
    if (typeof settle === "string") return settle;
    let bill: Bill = {};
    let isDone = false;
    try {
      if (session.pause) await session.pause();
      report(call, "started", { message: why });
      const heard: ModelUsage[] = [];
      const outcome = await attempt(call, (used) => heard.push(used));
      isDone = "digest" in outcome;
      const recorded = "digest" in outcome ? call.usage?.(outcome.result) : undefined;
      bill = billOf(recorded ?? (isDone && heard.length === 0 ? [{ model }] : heard), prices, redactor);
      return { outcome, bill };
    } finally {
      settle(bill, !isDone);
    }
  }

  /** `kept` stands where a limit does not allow the call. */
  async function perform(
    call: Call<unknown>,
    why?: string,
    kept?: Recording | Unevaluable,
  ): Promise<Recording | Unevaluable> {
    const lane = session.lanes[call.kind];
    const made = await (call.queue?.(lane) ?? lane)(() => turn(call, why));
    if (typeof made === "string") {
      report(call, "skipped", { message: made, fresh: (kept && !isUnevaluable(kept)) || undefined });
      return kept ?? unevaluable("missing", `the ${call.kind} call was not made: ${made}`);
    }
    const { outcome, bill = {} } = made;
    const usage = Object.keys(bill).length > 0 ? bill : undefined;
    if (session.mode === "record") await recordings.whenFree();
    if ("digest" in outcome) {
      if (session.mode === "record") recordings.store(call, outcome);
      report(call, "done", { usage });
      return outcome;
    }
    if (session.pause) await session.pause();
    if (session.mode === "record" && !disturbed.has(outcome)) recordings.store(call, outcome);
    report(call, "failed", { message: outcome.message, usage });
    return failed(call, outcome);
  }

  async function reasonToRedo(call: Call<unknown>, found: Recording | Unevaluable): Promise<string | undefined> {
    if (isUnevaluable(found)) return found.message;
    if (session.redo === "all") return "forced";
    if (recordings.isOutgrown(call, found)) return "its code has changed since the recording was committed";
    if (call.unpinned && session.redo !== "stale") return "the suite has no dependsOn";
    return call.outdated?.(found.result, found.provenance);
  }

  async function record(call: Call<unknown>): Promise<Recording | Unevaluable> {
    const stored = recordings.find(call);
    if (!session.dryRun) {
      await recordings.whenFree();
      recordings.cleanFailure(call, redactor.text);
    }
    const found = await session.lanes.cleaning(async () =>
      isUnevaluable(stored) ? stored : cleaned(ports, call, stored, redactor),
    );
    const outcome = await renew(call, found);
    if (isUnevaluable(stored) || found === stored || outcome !== found || session.dryRun) return outcome;
    const remember = (sameAs: Hashes): void => recordings.remember(call, sameAs);
    return Object.assign({ uncleaned: { result: stored.result, remember } }, found);
  }

  /** Keeps what was found, or performs the call where that is out of date. */
  async function renew(call: Call<unknown>, found: Recording | Unevaluable): Promise<Recording | Unevaluable> {
    const wanted = session.only?.includes(call.kind) ?? true;
    const why = wanted ? await reasonToRedo(call, found) : undefined;
    if (session.dryRun) survey(call, why !== undefined);
    else if (!isUnevaluable(found)) recordings.mend(call, found);
    if (why === undefined) {
      if (wanted) report(call, "kept");
      return found;
    }
    if (session.dryRun) {
      report(call, "planned", { message: why });
      return found;
    }
    const outcome = await perform(call, why, found);
    return isUnevaluable(outcome) && !isSubject(call) && !isUnevaluable(found) ? found : outcome;
  }

  async function replay(call: Call<unknown>): Promise<Recording | Unevaluable> {
    if (recordings.isConflicted()) {
      throw new InputError(`${recordings.path()} has a merge conflict. Run: replaygate record --stale`);
    }
    const found = recordings.find(call);
    if (!isUnevaluable(found)) return found;
    return { ...found, message: `${found.message.replace(/\.$/, "")}. ${howToRecord}` };
  }

  function judged(variant: string | undefined): Promise<ModelUsage[][]> {
    const ofJudges = calls.filter(({ kind, take }) => kind === "judge" && take?.variant === variant);
    return Promise.all(
      ofJudges.map(async (call) => {
        const outcome = await (played.get(call.slot) as Promise<Recording | Unevaluable>);
        return isUnevaluable(outcome) ? [] : (call.usage?.(outcome.result) ?? [{ model: call.model }]);
      }),
    );
  }

  const playIn = { record, replay, live: perform }[session.mode];
  return {
    played,
    judged,
    state: () => recordings.state(calls),
    play<R>(call: Call<R>) {
      if (!played.has(call.slot)) calls.push(call);
      const outcome = played.get(call.slot) ?? playIn(call);
      played.set(call.slot, outcome);
      return outcome as Promise<Performed<R> | Unevaluable>;
    },
  };
}

export const RECORD_COMMAND = "Run: replaygate record";

export function recordHint(caseId: string): string {
  return `${RECORD_COMMAND} --case${caseId.startsWith("-") ? "=" : " "}${shellWord(caseId)}`;
}
