// Why a weakening was accepted. Each reason is a file of its own, so that two branches never conflict over them.

import { InputError, within } from "../basics/errors.js";
import { canonical } from "../basics/json.js";
import { listOf, number, optional, shape, text } from "../basics/validate.js";
import type { Ports } from "../ports.js";
import type { Accepted, ResultKey } from "../result.js";
import { storedEntry } from "./baseline.js";
import { formatStored, parseStored, STORE_FOLDER, safeName } from "./stored-json.js";

export const REASONS = "reasons";

/** What an assertion was left as. */
export interface Standing extends ResultKey {
  /** Absent where it was removed. */
  entry?: Omit<Accepted, keyof ResultKey> | undefined;
  /** The new leniencies that the reason was given for. */
  excuses?: string[] | undefined;
}

export interface Reason {
  reason: string;
  accepted: Standing[];
}

const storedReason = shape({
  formatVersion: number,
  reason: text,
  accepted: listOf(
    shape({
      suite: text,
      case: text,
      variant: optional(text),
      assertion: text,
      entry: optional(storedEntry),
      excuses: optional(listOf(text)),
    }),
  ),
});

/** `known` are the paths that the base has. Those reasons were given for earlier changes. */
export function readReasons({ storage }: Ports, known: ReadonlySet<string>): Reason[] {
  const paths = storage.list(REASONS).filter((path) => !known.has(path));
  return paths.map((path) =>
    within(`${STORE_FOLDER}/${path} is not a readable reason. Restore or delete it`, () => {
      const stored = parseStored(storage.read(path) ?? "", path);
      if (!stored) throw new InputError("it is not JSON with a formatVersion.");
      return storedReason(stored, "") as Reason;
    }),
  );
}

/** The same words for the same change may come again, after it was undone, and then need a file that is new. */
export function writeReason(ports: Ports, reason: Reason): string {
  const words = safeName(ports, reason.reason.slice(0, 40)).replace(/--.*/, "");
  const stem = `${REASONS}/${words}-${ports.sha256(canonical(reason)).slice(0, 12)}`;
  let path = `${stem}.json`;
  for (let repeat = 2; ports.storage.read(path) !== undefined; repeat++) path = `${stem}-${repeat}.json`;
  ports.storage.update(path, () => formatStored(reason));
  return path;
}
