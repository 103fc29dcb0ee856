// The recordings of one case. This file decides whether a recording still answers its call, and stores new ones.

import { hashValue } from "../basics/hash.js";
import { ownValue } from "../basics/json.js";
import { memoize } from "../basics/memo.js";
import { type Call, CODE, type Hashes } from "../call.js";
import { reachesApp } from "../call-kinds.js";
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
  updateSlots,
  writeFailure,
} from "./case-file.js";
import { intactPieces, type Piece, storedPieces } from "./pieces.js";
import { currentHashes, isIntact, type Recording, seal, staleness } from "./recording.js";
import { contentHash } from "./renames.js";
import { STORE_FOLDER } from "./stored-json.js";

export type PlayedCase = CaseKey & Omit<Movable, "wasRenamed" | "formerIdentity">;

/** The case's file is read once, so nothing here sees what was stored since. */
export interface CaseRecordings {
  /** Gives the file's path from the project's root, for messages. */
  path(): string;
  isConflicted(): boolean;
  /** Says whether a slot holds a recording that is not in pieces, in whatever state. */
  hasWhole(slot: string): boolean;
  /** Gives the call's recording unless it is missing or damaged. It may be stale. */
  intact(call: Call<unknown>): Recording | undefined;
  /** Gives the recording that answers the call today, or the reason why there is none. */
  find(call: Call<unknown>): Recording | Unevaluable;
  /** Waits until no other process is writing the file. A write would wait too, but would block all other calls. */
  whenFree(): Promise<void> | undefined;
  /** For a recording with no hash of its judge's code: says whether git shows an edit to that code since. */
  predatesCode(call: Call<unknown>, found: Recording): boolean;
  /** Writes what `find` gave, if the file holds something else, as after a move or a merge conflict. */
  rewriteIfChanged(call: Call<unknown>, found: Recording): void;
  store(call: Call<unknown>, recording: Recording): void;
  /** Stores why a call failed, beside its last good recording. */
  storeFailure(call: Call<unknown>, failure: Failure): void;
  /** Sets the `sameAs` of the recording that is stored by now. */
  remember(call: Call<unknown>, sameAs: Hashes): void;
  /** Redacts the message of a stored failure by today's rules. */
  cleanFailure(call: Call<unknown>, redact: (text: string) => string): void;
  /** Hashes these calls' recordings and today's inputs. It gives nothing if an input is an installed package. */
  state(calls: readonly Call<unknown>[]): string | undefined;
}

/** Drops a recording's inputs that git ignores. An earlier release hashed them, and a fresh clone lacks them. */
function withoutSkipped({ files }: Ports, { inputs }: Call<unknown>, recording: Recording): Recording {
  const isSkipped = (name: string): boolean | undefined =>
    name.startsWith("file:") && !Object.hasOwn(inputs, name) && files?.isSkipped?.(name.slice("file:".length));
  return {
    ...recording,
    inputs: Object.fromEntries(Object.entries(recording.inputs).filter(([name]) => !isSkipped(name))),
  };
}

/** Lists the hashes of the user's own judge or evaluator that a recording holds. */
const codeIn = ({ traced = {} }: Recording): [string, string][] =>
  Object.entries(traced).filter(([name]) => name.startsWith(CODE));

/** Pieces were checked one by one when they were read. */
const isSound = (ports: Ports, { slot, stored }: Call<unknown>, recording: unknown): recording is Recording =>
  stored.isInPieces ? recording !== undefined : isIntact(ports, slot, recording);

/** Gives a slot with its pieces as one recording. After a merge conflict, the pieces of both sides may be of use. */
function withJoinedPieces(ports: Ports, call: Call<unknown>, { pieces, rival, failure }: Slot): Slot {
  const sides = [pieces, rival?.pieces].filter((side) => side !== undefined);
  const result = sides.flatMap((side) => intactPieces(ports, call.slot, side));
  const digest = sides.flatMap((side) => Object.values(side as object).map((piece) => piece?.digest)).join();
  return { failure, recording: sides.length > 0 ? { digest, inputs: call.inputs, result } : undefined };
}

/** Gives the recording if it is intact and fresh. If its files only moved, it comes with today's hashes. */
function checkRecording(ports: Ports, call: Call<unknown>, recording: unknown): Recording | Unevaluable {
  if (recording === undefined) return unevaluable("missing", `no ${call.kind} recording`);
  if (!isSound(ports, call, recording) || !call.stored.isResult(recording.result)) {
    return unevaluable("corrupt", `the ${call.kind} recording was edited or damaged`);
  }
  const stale = staleness(recording, call) && staleness(withoutSkipped(ports, call, recording), call);
  if (!stale) {
    const changed = call.freshness?.changed?.(recording.result);
    return changed === undefined ? recording : unevaluable("stale", `recording is stale (${changed})`);
  }
  if (codeIn(recording).some(([name, hash]) => call.freshness?.tracer?.rehash(name) !== hash)) return stale;
  if (recording.portable === undefined || recording.portable !== call.freshness?.likeness?.portable(call.inputs))
    return stale;
  return seal(ports, call.slot, { ...currentHashes(call), provenance: recording.provenance, result: recording.result });
}

export const failedCall = (call: Call<unknown>, { cause, message }: Failure): Unevaluable =>
  unevaluable(cause, `the ${call.kind} call failed: ${message}`);

/** Reads a slot. A stored failure of the app outranks a recording, and another failure only explains a lack of one. */
function lookUp(ports: Ports, call: Call<unknown>, slot: Slot | undefined): Recording | Unevaluable {
  const found = checkRecording(ports, call, slot?.recording);
  const failure = slot?.failure;
  if (!failure) return found;
  // A failure with other inputs says nothing about today's call.
  if (failure.inputs !== hashValue(ports, call.inputs)) return found;
  const explains = isUnevaluable(found) && found.cause !== "corrupt";
  return reachesApp(call.kind) || explains ? failedCall(call, failure) : found;
}

export function caseRecordings(ports: Ports, playedCase: PlayedCase, fromCode: true | undefined): CaseRecordings {
  const { identity, content, recordedAs, ...key } = playedCase;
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

  const joined = memoize((call: Call<unknown>) =>
    withJoinedPieces(ports, call, ownValue(file().slots, call.slot) ?? {}),
  );
  const slotOf = (call: Call<unknown>): Slot | undefined =>
    call.stored.isInPieces ? joined(call) : ownValue(file().slots, call.slot);

  function intact(call: Call<unknown>): Recording | undefined {
    const recording = slotOf(call)?.recording;
    return isSound(ports, call, recording) ? recording : undefined;
  }

  function storedKey(): StoredKey {
    const given = content?.();
    // The recording of an app shows the case's content by itself.
    const ofOutput = given?.output === undefined ? undefined : contentHash(ports, given);
    return { ...key, fromCode, identity: identity?.() ?? ofOutput };
  }

  function store({ slot, stored }: Call<unknown>, recording: Recording): void {
    const content = stored.isInPieces
      ? { pieces: storedPieces(ports, slot, recording.result as unknown as Piece[]) }
      : { recording };
    updateSlots(ports, storedKey(), ({ slots }) => ({ ...slots, [slot]: content }));
  }

  const predatesCode = (call: Call<unknown>, found: Recording): boolean =>
    codeIn(found).length === 0 && call.freshness?.tracer?.wasEditedSince?.(path()) === true;

  return {
    path,
    isConflicted,
    hasWhole: (slot) => ownValue(file().slots, slot)?.recording !== undefined,
    intact,
    predatesCode,
    store,

    find(call) {
      if (file().state === "damaged") return unevaluable("corrupt", `${path()} is damaged`);
      const slot = slotOf(call);
      const found = lookUp(ports, call, slot);
      const other = isUnevaluable(found) ? lookUp(ports, call, slot?.rival) : found;
      return isUnevaluable(other) ? found : other;
    },

    rewriteIfChanged(call, found) {
      const slot = ownValue(file().slots, call.slot);
      const hasRival = isConflicted() || slot?.rival !== undefined;
      // A judge's recording that has no hash of the judge's code gets today's, so that the next edit shows.
      const takesHash = call.kind === "judge" && codeIn(found).length === 0 && !predatesCode(call, found);
      const traced = takesHash ? call.freshness?.tracer?.trace() : undefined;
      if (traced) store(call, seal(ports, call.slot, { ...found, traced }));
      // Otherwise the file is rewritten to settle a conflict, to take new hashes or redaction, or to add the identity.
      else if (hasRival || found !== slotOf(call)?.recording || (identity && !file().key?.identity)) store(call, found);
    },

    storeFailure(call, failure) {
      const last = reachesApp(call.kind) ? intact(call) : undefined;
      // A stale output is unusable already. Its file is left alone, so that undoing the edit makes it good again.
      if (last && isUnevaluable(checkRecording(ports, call, last))) return;
      writeFailure(ports, storedKey(), call.slot, { ...failure, inputs: hashValue(ports, call.inputs) });
    },

    remember({ slot }, sameAs) {
      updateSlots(ports, { ...key, fromCode }, ({ slots }) => {
        const recording = ownValue(slots, slot)?.recording;
        if (!isIntact(ports, slot, recording)) return undefined;
        return { ...slots, [slot]: { recording: seal(ports, slot, { ...recording, sameAs }) } };
      });
    },

    cleanFailure({ slot }, redact) {
      const failure = ownValue(file().slots, slot)?.failure;
      const message = failure && redact(failure.message);
      if (failure && message !== failure.message)
        writeFailure(ports, { ...key, fromCode }, slot, { ...failure, message: message as string });
    },

    state(calls) {
      const slots = calls.map((call) => {
        const { digest = null, traced = {} } = intact(call) ?? {};
        const today = {
          ...Object.fromEntries(Object.keys(traced).map((name) => [name, call.freshness?.tracer?.rehash(name)])),
          ...call.inputs,
        };
        return [call.slot, { digest, today }] as const;
      });
      const isInstalled = slots.some(([, { today }]) =>
        Object.keys(today).some((name) => name.includes("node_modules/")),
      );
      return isInstalled ? undefined : hashValue(ports, Object.fromEntries(slots));
    },

    whenFree() {
      return ports.storage.whenFree?.(casePath(ports, key));
    },
  };
}
