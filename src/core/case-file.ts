// The file that holds all recordings of one case.
import { isRecord, own } from "./json.js";
import type { Ports } from "./ports.js";
import { conflictSides, formatStored, parseStored, safeName } from "./stored-json.js";
import { CAUSES, type Cause } from "./verdict.js";

export const RECORDINGS = "recordings";

export interface CaseKey {
  suite: string;
  case: string;
}

/** `fromCode` marks what `runSuite` and `assertOutput` record. No suite file shows whether that is still in use. */
export type StoredKey = CaseKey & { fromCode?: boolean | undefined };

export interface Failure {
  cause: Cause;
  message: string;
}

export interface Slot {
  /** Unchecked: see `isIntact`. */
  recording?: unknown;
  /** Why the latest call gave no result. It stands beside the last good recording and never replaces it. */
  failure?: Failure | undefined;
}

export type Slots = Record<string, Slot>;

export interface CaseFile {
  state: "absent" | "sound" | "damaged" | "conflicted";
  key?: StoredKey;
  slots: Slots;
  /** The other side of a merge conflict. */
  rival?: Slots;
}

export function casePath(ports: Pick<Ports, "sha256">, key: CaseKey): string {
  return `${RECORDINGS}/${safeName(ports, key.suite)}/${safeName(ports, key.case)}.json`;
}

function isSlot(slot: unknown): boolean {
  if (!isRecord(slot)) return false;
  const { failure } = slot;
  if (failure === undefined) return true;
  return isRecord(failure) && CAUSES.includes(failure.cause as Cause) && typeof failure.message === "string";
}

function parseSide(text: string, path: string): CaseFile {
  const stored = parseStored(text, path);
  const { suite, case: id, fromCode, slots } = stored ?? {};
  if (typeof suite !== "string" || typeof id !== "string" || !isRecord(slots) || !Object.values(slots).every(isSlot)) {
    return { state: "damaged", slots: {} };
  }
  return { state: "sound", key: { suite, case: id, ...(fromCode === true && { fromCode }) }, slots: slots as Slots };
}

export function parseCaseFile(text: string | undefined, path: string): CaseFile {
  if (text === undefined) return { state: "absent", slots: {} };
  const sides = conflictSides(text);
  if (!sides) return parseSide(text, path);
  const [ours, theirs] = [parseSide(sides[0], path), parseSide(sides[1], path)];
  return { ...theirs, ...ours, state: "conflicted", slots: { ...theirs.slots, ...ours.slots }, rival: theirs.slots };
}

/** Changes some slots of a case under the store's lock, keeping what another writer has put there meanwhile. */
export function updateSlots(ports: Ports, key: StoredKey, change: (file: CaseFile) => Slots | undefined): void {
  const path = casePath(ports, key);
  ports.storage.update(path, (text) => {
    const slots = change(parseCaseFile(text, path));
    if (slots === undefined) return text;
    return Object.keys(slots).length === 0 ? undefined : formatStored({ ...key, slots });
  });
}

export function storeFailure(ports: Ports, key: StoredKey, slot: string, failure: Failure): void {
  updateSlots(ports, key, ({ state, slots }) =>
    // A damaged or conflicted file may still be mended, so a failure is not reason enough to write over it.
    state === "damaged" || state === "conflicted" ? undefined : { ...slots, [slot]: { ...own(slots, slot), failure } },
  );
}
