// Reads and writes the file that holds all recordings of one case. Each call of the case has a slot in it.

import type { Hasher } from "../basics/hash.js";
import { canonical, isRecord, ownValue } from "../basics/json.js";
import type { Ports } from "../ports.js";
import { CAUSES, type Cause } from "../verdict.js";
import { conflictSides, formatStored, parseStored, safeFileName } from "./stored-json.js";

export const RECORDINGS = "recordings";

export interface CaseKey {
  suite: string;
  case: string;
}

export interface StoredKey extends CaseKey {
  /** `runSuite` or `assertOutput` made the recordings, so no suite file shows whether they are still in use. */
  fromCode?: boolean | undefined;
  /** The hashes by which the case is recognised after a move. See `Movable`. */
  identity?: string | undefined;
  /** The ids that the case had before, with the latest first. A baseline may still use one. */
  formerly?: string[] | undefined;
}

/** The hashes of what a case is given. Only a case whose output is in its suite has `output`. */
export type Content = Partial<Record<"input" | "metadata" | "output", string | undefined>>;

/** Lets a case keep its recordings under a new id: see moves.ts for a file's path, and renames.ts for a name. */
export interface Movable {
  /** Gives two hashes that a move does not change, as `main/rest`. `rest` tells apart cases that share `main`. */
  identity?: (() => string) | undefined;
  /** Gives the identity that an earlier release stored for the case. */
  formerIdentity?: (() => string) | undefined;
  /** A case whose id is a name has this in place of `identity`. */
  content?: (() => Content) | undefined;
  /** The user has renamed the case from `recordedAs`. */
  wasRenamed?: boolean | undefined;
  /** The former id under which the case's recordings are still stored. */
  recordedAs?: string | undefined;
}

export interface Failure {
  cause: Cause;
  message: string;
}

interface StoredFailure extends Failure {
  /** A hash of the inputs that the call had. */
  inputs: string;
}

export interface Slot {
  /** The recording as it was read. `isIntact` must check it before use. */
  recording?: unknown;
  /** A recording that is stored in pieces has this in its place. See pieces.ts. */
  pieces?: unknown;
  /**
   * The reason why the latest call gave no result. It is kept beside the last good recording, and never replaces it.
   */
  failure?: StoredFailure | undefined;
  /** The other side of a merge conflict, kept until the slot is played and shows which side matches today's files. */
  rival?: Slot | undefined;
}

type Slots = Record<string, Slot>;

export interface CaseFile {
  state: "absent" | "sound" | "damaged" | "conflicted";
  key?: StoredKey;
  slots: Slots;
}

export const suiteFolder = (ports: Hasher, suite: string): string => `${RECORDINGS}/${safeFileName(ports, suite)}`;

export function casePath(ports: Hasher, key: CaseKey): string {
  return `${suiteFolder(ports, key.suite)}/${safeFileName(ports, key.case)}.json`;
}

function isSlot(slot: unknown): boolean {
  if (!isRecord(slot)) return false;
  const { failure, rival } = slot;
  if ("rival" in slot && !isSlot(rival)) return false;
  if (failure === undefined) return true;
  if (!isRecord(failure) || !CAUSES.includes(failure.cause as Cause)) return false;
  return typeof failure.message === "string" && typeof failure.inputs === "string";
}

function parseSide(text: string, path: string): CaseFile {
  const stored = parseStored(text, path);
  const { suite, case: id, fromCode, identity, formerly, slots } = stored ?? {};
  if (typeof suite !== "string" || typeof id !== "string" || !isRecord(slots) || !Object.values(slots).every(isSlot)) {
    return { state: "damaged", slots: {} };
  }
  const key = {
    suite,
    case: id,
    ...(fromCode === true && { fromCode }),
    ...(typeof identity === "string" && { identity }),
    ...(Array.isArray(formerly) && { formerly: formerly.map(String) }),
  };
  return { state: "sound", key, slots: slots as Slots };
}

export function parseCaseFile(text: string | undefined, path: string): CaseFile {
  if (text === undefined) return { state: "absent", slots: {} };
  const sides = conflictSides(text);
  if (!sides) return parseSide(text, path);
  const [ours, theirs] = [parseSide(sides[0], path), parseSide(sides[1], path)];
  const slots = { ...theirs.slots };
  for (const [name, slot] of Object.entries(ours.slots)) {
    const rival = ownValue(theirs.slots, name);
    slots[name] = canonical(rival ?? slot) === canonical(slot) ? slot : { ...slot, rival };
  }
  return { ...theirs, ...ours, state: "conflicted", slots };
}

/** Changes some slots of a case under the store's lock, keeping what another writer has put there meanwhile. */
export function updateSlots(ports: Ports, key: StoredKey, change: (file: CaseFile) => Slots | undefined): void {
  const path = casePath(ports, key);
  ports.storage.update(path, (text) => {
    const file = parseCaseFile(text, path);
    const slots = change(file);
    if (slots === undefined) return text;
    return Object.keys(slots).length === 0
      ? undefined
      : formatStored({ identity: file.key?.identity, formerly: file.key?.formerly, ...key, slots });
  });
}

export function writeFailure(ports: Ports, key: StoredKey, slot: string, failure: StoredFailure): void {
  updateSlots(ports, key, ({ state, slots }) =>
    // A damaged or conflicted file may still be repaired, so a failure must not overwrite it.
    state === "damaged" || state === "conflicted"
      ? undefined
      : { ...slots, [slot]: { ...ownValue(slots, slot), failure } },
  );
}
