// One case's recordings: whether one still answers a call, and the storing of a new one.
import type { Call } from "./call.js";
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
import { hashValue } from "./hash.js";
import { own } from "./json.js";
import type { Ports } from "./ports.js";
import { hashesOf, isIntact, type Recording, seal, staleness } from "./recording.js";
import { STORE_FOLDER } from "./stored-json.js";
import { isUnevaluable, type Unevaluable, unevaluable } from "./verdict.js";

export type PlayedCase = CaseKey & Movable;

/** The case's file is read once, so nothing here sees what was stored since. */
export interface CaseRecordings {
  /** From the root, for messages. */
  path(): string;
  isConflicted(): boolean;
  /** Also a stale one. */
  intact(call: Call<unknown>): Recording | undefined;
  find(call: Call<unknown>): Recording | Unevaluable;
  /** Writes what `find` gave, where the file does not hold it just so. */
  mend(call: Call<unknown>, found: Recording): void;
  store(call: Call<unknown>, outcome: Recording | Failure): void;
  /** A hash of those calls' recordings and of today's inputs to them. There is none where git cannot know an input. */
  state(calls: readonly Call<unknown>[]): string | undefined;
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

export const failed = (call: Call<unknown>, { cause, message }: Failure): Unevaluable =>
  unevaluable(cause, `the ${call.kind} call failed: ${message}`);

/** A failure of the app itself says that the old output may no longer hold. An outage of a judge or tool does not. */
export const isSubject = (call: Call<unknown>): boolean => call.kind === "output" || call.kind === "agent";

function lookUp(ports: Ports, call: Call<unknown>, slot: Slot | undefined): Recording | Unevaluable {
  const found = checkRecording(ports, call, slot?.recording);
  const failure = slot?.failure;
  if (!failure) return found;
  // A quorum forgives a failed call, so an outage of long ago must not pass for the reason why a sample is unusable.
  const isToday = (failure.inputs ?? hashValue(ports, call.inputs)) === hashValue(ports, call.inputs);
  const explains = isUnevaluable(found) && found.cause !== "corrupt" && isToday;
  return isSubject(call) || explains ? failed(call, failure) : found;
}

export function caseRecordings(ports: Ports, playedCase: PlayedCase, fromCode: true | undefined): CaseRecordings {
  const { identity, recordedAs, ...key } = playedCase;
  const path = (): string => `${STORE_FOLDER}/${casePath(ports, key)}`;
  const isConflicted = (): boolean => file().state === "conflicted";
  let loaded: CaseFile | undefined;

  function file(): CaseFile {
    if (!loaded) {
      const today = casePath(ports, key);
      const former = recordedAs === undefined ? undefined : casePath(ports, { ...key, case: recordedAs });
      loaded = parseCaseFile(ports.storage.read(today) ?? (former && ports.storage.read(former)), today);
    }
    return loaded;
  }

  function intact({ slot }: Call<unknown>): Recording | undefined {
    const recording = own(file().slots, slot)?.recording;
    return isIntact(ports, slot, recording) ? recording : undefined;
  }

  function find(call: Call<unknown>): Recording | Unevaluable {
    const { state, slots, rival } = file();
    if (state === "damaged") return unevaluable("corrupt", `${path()} is damaged`);
    const found = lookUp(ports, call, own(slots, call.slot));
    const other = rival && isUnevaluable(found) ? lookUp(ports, call, own(rival, call.slot)) : found;
    return isUnevaluable(other) ? found : other;
  }

  function store({ slot, inputs }: Call<unknown>, outcome: Recording | Failure): void {
    const stored: StoredKey = { ...key, fromCode, identity: identity?.() };
    if ("digest" in outcome) updateSlots(ports, stored, ({ slots }) => ({ ...slots, [slot]: { recording: outcome } }));
    else storeFailure(ports, stored, slot, { ...outcome, inputs: hashValue(ports, inputs) });
  }

  function mend(call: Call<unknown>, found: Recording): void {
    // One side of a conflict, a recording whose files have moved, or one that could not be found after a move.
    if (isConflicted() || found !== own(file().slots, call.slot)?.recording || (identity && !file().key?.identity))
      store(call, found);
  }

  function state(calls: readonly Call<unknown>[]): string | undefined {
    const slots = calls.map((call) => {
      const { digest = null, traced = {} } = intact(call) ?? {};
      const today = {
        ...Object.fromEntries(Object.keys(traced).map((name) => [name, call.tracer?.rehash(name)])),
        ...call.inputs,
      };
      return [call.slot, { digest, today }] as const;
    });
    const isInstalled = slots.some(([, { today }]) =>
      Object.keys(today).some((name) => name.includes("node_modules/")),
    );
    return isInstalled ? undefined : hashValue(ports, Object.fromEntries(slots));
  }

  return { path, isConflicted, intact, find, mend, store, state };
}
