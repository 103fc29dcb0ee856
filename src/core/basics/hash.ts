// Every stored hash names its scheme, so that a later version can add a scheme and still check the old ones.

import type { Ports } from "../ports.js";
import { canonical, fingerprint } from "./json.js";

type Hasher = Pick<Ports, "sha256">;

export const ABSENT = "absent";

export function hashValue(ports: Hasher, value: unknown): string {
  return `json-sha256:${ports.sha256(canonical(fingerprint(value)))}`;
}

/** For identities that people read in diffs. Twelve digits are too few to pass for a card number. */
export function shortHash(ports: Hasher, text: string): string {
  return ports.sha256(text).slice(0, 12);
}

export const shortHashOf = (ports: Hasher, value: unknown): string => shortHash(ports, canonical(fingerprint(value)));
