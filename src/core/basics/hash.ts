// Hashes of texts and values. A stored hash of an input starts with its scheme, so that a later version can add a
// scheme and still check the old ones.

import type { Ports } from "../ports.js";
import { canonical, comparableJson } from "./json.js";

export type Hasher = Pick<Ports, "sha256">;

/** Stands in place of the hash of a file that does not exist. */
export const ABSENT = "absent";

export function hashValue(ports: Hasher, value: unknown): string {
  return `json-sha256:${ports.sha256(canonical(comparableJson(value)))}`;
}

/** Gives a hash that is short enough to read in a diff. Twelve digits are too few to be redacted as a card number. */
export function shortHash(ports: Hasher, text: string): string {
  return ports.sha256(text).slice(0, 12);
}

export const shortValueHash = (ports: Hasher, value: unknown): string =>
  shortHash(ports, canonical(comparableJson(value)));
