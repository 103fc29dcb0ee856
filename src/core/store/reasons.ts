// Reads and writes the reasons that `--reason` gives for weakening the gate. Each reason is a file of its own, so that
// two branches never conflict over them.

import { InputError, within } from "../basics/errors.js";
import { canonical } from "../basics/json.js";
import { listOf, number, optional, shape, text } from "../basics/validate.js";
import type { Ports } from "../ports.js";
import type { Accepted, ResultKey } from "../result.js";
import { storedEntry, storedForm } from "./baseline.js";
import { formatStored, parseStored, STORE_FOLDER, safeFileName } from "./stored-json.js";

export const REASONS = "reasons";

/** The state in which an assertion was left when a reason was given for it. */
export interface AcceptedState extends ResultKey {
  /** The baseline's entry. It is absent where the assertion was removed. */
  entry?: Omit<Accepted, keyof ResultKey> | undefined;
  /** The new leniencies that the reason was given for. */
  excuses?: string[] | undefined;
}

export interface Reason {
  reason: string;
  accepted: AcceptedState[];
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

/** Reads the reasons that are new since the base. `known` are the base's files, which are about earlier changes. */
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

/**
 * Writes a reason to a new file, and gives its path. If a change is undone and made again with the same words, the base
 * already has the first file, so the second needs another name.
 */
export function writeReason(ports: Ports, reason: Reason): string {
  const words = safeFileName(ports, reason.reason.slice(0, 40)).replace(/--.*/, "");
  const stem = `${REASONS}/${words}-${ports.sha256(canonical(reason)).slice(0, 12)}`;
  let path = `${stem}.json`;
  for (let repeat = 2; ports.storage.read(path) !== undefined; repeat++) path = `${stem}-${repeat}.json`;
  const accepted = reason.accepted.map((state) => ({ ...state, entry: state.entry && storedForm(state.entry) }));
  ports.storage.update(path, () => formatStored({ ...reason, accepted }));
  return path;
}
