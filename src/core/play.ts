// The one place that knows the mode. Replay never performs a call.
import type { Call, Performed, Play } from "./call.js";
import {
  type CaseFile,
  type CaseKey,
  casePath,
  type Failure,
  type Movable,
  parseCaseFile,
  type Slot,
  type StoredKey,
  storeFailure,
  updateSlots,
} from "./case-file.js";
import { InputError, isCallError, messageOf } from "./errors.js";
import { hashValue } from "./hash.js";
import { own, toJson } from "./json.js";
import type { Ports } from "./ports.js";
import { billOf, type Prices } from "./prices.js";
import { hashesOf, isIntact, type Recording, seal, staleness } from "./recording.js";
import type { Redactor } from "./redact.js";
import type { CallEvent, Session } from "./session.js";
import { STORE_FOLDER } from "./stored-json.js";
import { oneLine, shellWord, shorten } from "./text.js";
import type { Bill, ModelUsage } from "./usage.js";
import { isUnevaluable, type Unevaluable, unevaluable } from "./verdict.js";

export interface Player {
  play: Play;
  /** The slots that were played, for pruning the rest. */
  played: ReadonlyMap<string, unknown>;
  /** What each call to a judge used, by its recording. */
  judged(variant: string | undefined): Promise<ModelUsage[][]>;
  /** A hash of those slots' recordings and of today's inputs to them. There is none where git cannot know an input. */
  state(): string | undefined;
}

/** An error as it may be stored: no secret, no folder of this machine, and of bounded length. */
export function describeError(error: unknown, ports: Ports, redactor: Redactor): string {
  const message = oneLine(ports.relativize(redactor.text(messageOf(error))));
  // A traceback says most at its end.
  return message.length <= 600 ? message : `${shorten(message, 250)} ${message.slice(-350).replace(/^\S*\s/, "")}`;
}

function checkRecording(ports: Ports, call: Call<unknown>, recording: unknown): Recording | Unevaluable {
  if (recording === undefined) return unevaluable("missing", `no ${call.kind} recording`);
  if (!isIntact(ports, call.slot, recording) || !call.isResult(recording.result)) {
    return unevaluable("corrupt", `the ${call.kind} recording was edited or damaged`);
  }
  const stale = staleness(recording, call);
  if (!stale) return recording;
  if (recording.portable === undefined || recording.portable !== call.likeness?.portable(call.inputs)) return stale;
  return seal(ports, call.slot, { ...hashesOf(call), provenance: recording.provenance, result: recording.result });
}

const failed = (call: Call<unknown>, { cause, message }: Failure): Unevaluable =>
  unevaluable(cause, `the ${call.kind} call failed: ${message}`);

/** A failure of the app itself says that the old output may no longer hold. An outage of a judge or tool does not. */
const isSubject = (call: Call<unknown>): boolean => call.kind === "output" || call.kind === "agent";

function lookUp(ports: Ports, call: Call<unknown>, slot: Slot | undefined): Recording | Unevaluable {
  const found = checkRecording(ports, call, slot?.recording);
  const failure = slot?.failure;
  if (!failure) return found;
  // A quorum forgives a failed call, so an outage of long ago must not pass for the reason why a sample is unusable.
  const isToday = (failure.inputs ?? hashValue(ports, call.inputs)) === hashValue(ports, call.inputs);
  const explains = isUnevaluable(found) && found.cause !== "corrupt" && isToday;
  return isSubject(call) || explains ? failed(call, failure) : found;
}

export type PlayedCase = CaseKey & Movable;

export function createPlayer(
  session: Session,
  playedCase: PlayedCase,
  redactor: Redactor,
  howToRecord: string,
  prices?: Prices,
): Player {
  const { ports } = session;
  const { identity, recordedAs, ...key } = playedCase;
  const played = new Map<string, Promise<Recording | Unevaluable>>();
  const calls: Call<unknown>[] = [];
  const stored = (): StoredKey => ({ ...key, fromCode: session.fromCode, identity: identity?.() });
  let loaded: CaseFile | undefined;

  function file(): CaseFile {
    if (!loaded) {
      const path = casePath(ports, key);
      const former = recordedAs === undefined ? undefined : casePath(ports, { ...key, case: recordedAs });
      loaded = parseCaseFile(ports.storage.read(path) ?? (former && ports.storage.read(former)), path);
    }
    return loaded;
  }

  function report({ kind, slot, take }: Call<unknown>, step: CallEvent["step"], more: Partial<CallEvent> = {}): void {
    const given = Object.entries({ variant: take?.variant, ...more }).filter(([, value]) => value !== undefined);
    session.onCall?.({ ...key, kind, slot, step, ...Object.fromEntries(given) });
  }

  function survey(call: Call<unknown>, isNew: boolean): void {
    const { kind, slot, inputs, model, take } = call;
    const recording = own(file().slots, slot)?.recording;
    const before = isIntact(ports, slot, recording) &&
      call.isResult(recording.result) && {
        earlier: call.usage?.(recording.result),
        changed: Object.keys(inputs).filter((name) => own(recording.inputs, name) !== inputs[name]),
      };
    session.onSurvey?.({ ...key, trial: 0, ...take, kind, model, isNew, ...before });
  }

  function find(call: Call<unknown>): Recording | Unevaluable {
    const { state, slots, rival } = file();
    if (state === "damaged") return unevaluable("corrupt", `${STORE_FOLDER}/${casePath(ports, key)} is damaged`);
    const found = lookUp(ports, call, own(slots, call.slot));
    const other = rival && isUnevaluable(found) ? lookUp(ports, call, own(rival, call.slot)) : found;
    return isUnevaluable(other) ? found : other;
  }

  function store(call: Call<unknown>, recording: Recording): void {
    updateSlots(ports, stored(), ({ slots }) => ({ ...slots, [call.slot]: { recording } }));
  }

  async function attempt(call: Call<unknown>, spend: (used: ModelUsage) => void): Promise<Recording | Failure> {
    try {
      const hashes = hashesOf(call);
      const earlier = session.mode === "record" ? own(file().slots, call.slot)?.recording : undefined;
      const replaces = isIntact(ports, call.slot, earlier) ? Object.keys(earlier.traced ?? {}) : undefined;
      const { result, provenance } = await call.perform(replaces, spend).finally(redactor.refresh);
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
    if ("digest" in outcome) {
      if (session.mode === "record") store(call, outcome);
      report(call, "done", { usage });
      return outcome;
    }
    if (session.pause) await session.pause();
    if (session.mode === "record")
      storeFailure(ports, stored(), call.slot, { ...outcome, inputs: hashValue(ports, call.inputs) });
    report(call, "failed", { message: outcome.message, usage });
    return failed(call, outcome);
  }

  async function reasonToRedo(call: Call<unknown>, found: Recording | Unevaluable): Promise<string | undefined> {
    if (isUnevaluable(found)) return found.message;
    if (session.redo === "all") return "forced";
    if (call.unpinned && session.redo !== "stale") return "the suite has no dependsOn";
    return call.outdated?.(found.result, found.provenance);
  }

  async function record(call: Call<unknown>): Promise<Recording | Unevaluable> {
    const found = find(call);
    const wanted = session.only?.includes(call.kind) ?? true;
    const why = wanted ? await reasonToRedo(call, found) : undefined;
    // One side of a conflict, a recording whose files have moved, or one that could not be found after a move.
    const isRewritten =
      file().state === "conflicted" ||
      found !== own(file().slots, call.slot)?.recording ||
      (identity && !file().key?.identity);
    if (!session.dryRun && isRewritten && !isUnevaluable(found)) store(call, found);
    if (session.dryRun) survey(call, why !== undefined);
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
    if (file().state === "conflicted") {
      throw new InputError(
        `${STORE_FOLDER}/${casePath(ports, key)} has a merge conflict. Run: replaygate record --stale`,
      );
    }
    const found = find(call);
    if (!isUnevaluable(found)) return found;
    return { ...found, message: `${found.message.replace(/\.$/, "")}. ${howToRecord}` };
  }

  function state(): string | undefined {
    const slots = calls.map(({ slot, inputs, tracer }) => {
      const recording = own(file().slots, slot)?.recording;
      const { digest = null, traced = {} } = isIntact(ports, slot, recording) ? recording : {};
      const today = {
        ...Object.fromEntries(Object.keys(traced).map((name) => [name, tracer?.rehash(name)])),
        ...inputs,
      };
      return [slot, { digest, today }] as const;
    });
    const isInstalled = slots.some(([, { today }]) =>
      Object.keys(today).some((name) => name.includes("node_modules/")),
    );
    return isInstalled ? undefined : hashValue(ports, Object.fromEntries(slots));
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
    state,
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
