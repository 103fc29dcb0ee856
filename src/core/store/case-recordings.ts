// One case's recordings: whether one still answers a call, and the storing of a new one.

import { hashValue } from "../basics/hash.js";
import { own } from "../basics/json.js";
import { type Call, CODE, type Hashes } from "../call.js";
import type { Ports } from "../ports.js";
import { isUnevaluable, type Unevaluable, unevaluable } from "../verdict.js";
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
import { hashesOf, isIntact, type Recording, seal, staleness } from "./recording.js";
import { STORE_FOLDER } from "./stored-json.js";

export type PlayedCase = CaseKey & Movable;

/** The case's file is read once, so nothing here sees what was stored since. */
export interface CaseRecordings {
  /** From the root, for messages. */
  path(): string;
  isConflicted(): boolean;
  /** Also a stale one. */
  intact(call: Call<unknown>): Recording | undefined;
  find(call: Call<unknown>): Recording | Unevaluable;
  /** Waits until no other process is writing the file. A write would wait too, but would block all other calls. */
  whenFree(): Promise<void> | undefined;
  /** Whether a recording with no hash of its judge's code was made by other code, as far as git can tell. */
  isOutgrown(call: Call<unknown>, found: Recording): boolean;
  /** Writes what `find` gave, where the file does not hold it just so. */
  mend(call: Call<unknown>, found: Recording): void;
  store(call: Call<unknown>, outcome: Recording | Failure): void;
  /** Sets the `sameAs` of the recording that is stored by now. */
  remember(call: Call<unknown>, sameAs: Hashes): void;
  /** Redacts the message of a stored failure by today's rules. */
  cleanFailure(call: Call<unknown>, redact: (text: string) => string): void;
  /** A hash of those calls' recordings and of today's inputs to them. There is none where git cannot know an input. */
  state(calls: readonly Call<unknown>[]): string | undefined;
}

/** An earlier release took in the files that git ignores, which a fresh clone does not have. */
function withoutSkipped({ files }: Ports, { inputs }: Call<unknown>, recording: Recording): Recording {
  const isSkipped = (name: string): boolean | undefined =>
    name.startsWith("file:") && !Object.hasOwn(inputs, name) && files?.isSkipped?.(name.slice("file:".length));
  return {
    ...recording,
    inputs: Object.fromEntries(Object.entries(recording.inputs).filter(([name]) => !isSkipped(name))),
  };
}

/** The hashes of the user's own judge or evaluator that a recording holds. */
const codeIn = ({ traced = {} }: Recording): [string, string][] =>
  Object.entries(traced).filter(([name]) => name.startsWith(CODE));

function checkRecording(ports: Ports, call: Call<unknown>, recording: unknown): Recording | Unevaluable {
  if (recording === undefined) return unevaluable("missing", `no ${call.kind} recording`);
  if (!isIntact(ports, call.slot, recording) || !call.isResult(recording.result)) {
    return unevaluable("corrupt", `the ${call.kind} recording was edited or damaged`);
  }
  const stale = staleness(recording, call) && staleness(withoutSkipped(ports, call, recording), call);
  if (!stale) return recording;
  if (codeIn(recording).some(([name, hash]) => call.tracer?.rehash(name) !== hash)) return stale;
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
  // A failure with other inputs says nothing about today's call.
  if (failure.inputs !== undefined && failure.inputs !== hashValue(ports, call.inputs)) return found;
  const explains = isUnevaluable(found) && found.cause !== "corrupt";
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
    const { state, slots } = file();
    if (state === "damaged") return unevaluable("corrupt", `${path()} is damaged`);
    const slot = own(slots, call.slot);
    const found = lookUp(ports, call, slot);
    const other = isUnevaluable(found) ? lookUp(ports, call, slot?.rival) : found;
    return isUnevaluable(other) ? found : other;
  }

  function store(call: Call<unknown>, outcome: Recording | Failure): void {
    const { slot, inputs } = call;
    const stored: StoredKey = { ...key, fromCode, identity: identity?.() };
    if ("digest" in outcome) updateSlots(ports, stored, ({ slots }) => ({ ...slots, [slot]: { recording: outcome } }));
    else if (!isStaleSubject(call)) storeFailure(ports, stored, slot, { ...outcome, inputs: hashValue(ports, inputs) });
  }

  /** Such a recording is unusable already, so a failure need not touch its file, which an undone edit makes good again. */
  function isStaleSubject(call: Call<unknown>): boolean {
    return isSubject(call) && intact(call) !== undefined && isUnevaluable(checkRecording(ports, call, intact(call)));
  }

  const isOutgrown = (call: Call<unknown>, found: Recording): boolean =>
    codeIn(found).length === 0 && call.tracer?.wasEditedSince?.(path()) === true;

  function mend(call: Call<unknown>, found: Recording): void {
    const slot = own(file().slots, call.slot);
    const hasRival = isConflicted() || slot?.rival !== undefined;
    // A judge's recording that has no hash of the judge's code gets today's, so that the next edit shows.
    const takesHash = call.kind === "judge" && codeIn(found).length === 0 && !isOutgrown(call, found);
    const traced = takesHash ? call.tracer?.trace() : undefined;
    if (traced) store(call, seal(ports, call.slot, { ...found, traced }));
    // One side of a conflict, a recording whose files have moved, or one that could not be found after a move.
    else if (hasRival || found !== slot?.recording || (identity && !file().key?.identity)) store(call, found);
  }

  function remember({ slot }: Call<unknown>, sameAs: Hashes): void {
    updateSlots(ports, { ...key, fromCode }, ({ slots }) => {
      const recording = own(slots, slot)?.recording;
      if (!isIntact(ports, slot, recording)) return undefined;
      return { ...slots, [slot]: { recording: seal(ports, slot, { ...recording, sameAs }) } };
    });
  }

  function cleanFailure({ slot }: Call<unknown>, redact: (text: string) => string): void {
    const failure = own(file().slots, slot)?.failure;
    const message = failure && redact(failure.message);
    if (failure && message !== failure.message)
      storeFailure(ports, { ...key, fromCode }, slot, { ...failure, message: message as string });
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

  const whenFree = (): Promise<void> | undefined => ports.storage.whenFree?.(casePath(ports, key));
  return { path, isConflicted, intact, find, isOutgrown, whenFree, mend, store, remember, cleanFailure, state };
}
