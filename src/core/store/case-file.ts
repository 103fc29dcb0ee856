// The file that holds all recordings of one case.
import { canonical, isRecord, own } from "../basics/json.js";
import type { Ports } from "../ports.js";
import { CAUSES, type Cause } from "../verdict.js";
import { conflictSides, formatStored, parseStored, safeName } from "./stored-json.js";

export const RECORDINGS = "recordings";

export interface CaseKey {
  suite: string;
  case: string;
}

export interface StoredKey extends CaseKey {
  /** Marks what `runSuite` and `assertOutput` record. No suite file shows whether that is still in use. */
  fromCode?: boolean | undefined;
  /** What the case is known by after a move. */
  identity?: string | undefined;
  /** The ids that it had before, the latest first. A baseline may still use one. */
  formerly?: string[] | undefined;
}

/** For a case whose id is a file's path. */
export interface Movable {
  /** `main/rest`: hashes that a move leaves as they are. The second only tells apart cases that share the first. */
  identity?: (() => string) | undefined;
  /** The id under which its recordings still lie after such a move. */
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
  /** Unchecked: see `isIntact`. */
  recording?: unknown;
  /** Why the latest call gave no result. It stands beside the last good recording and never replaces it. */
  failure?: StoredFailure | undefined;
  /** The other side of a merge conflict, kept until the slot is played and shows which side matches today's files. */
  rival?: Slot | undefined;
}

export type Slots = Record<string, Slot>;

export interface CaseFile {
  state: "absent" | "sound" | "damaged" | "conflicted";
  key?: StoredKey;
  slots: Slots;
}

export const suiteFolder = (ports: Pick<Ports, "sha256">, suite: string): string =>
  `${RECORDINGS}/${safeName(ports, suite)}`;

export function casePath(ports: Pick<Ports, "sha256">, key: CaseKey): string {
  return `${suiteFolder(ports, key.suite)}/${safeName(ports, key.case)}.json`;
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
    const rival = own(theirs.slots, name);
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
    // A damaged or conflicted file may still be mended, so a failure is not reason enough to write over it.
    state === "damaged" || state === "conflicted" ? undefined : { ...slots, [slot]: { ...own(slots, slot), failure } },
  );
}
