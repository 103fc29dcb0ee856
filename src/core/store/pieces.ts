// A call whose result is a list of named pieces is stored piece by piece, each with its own digest and with no hash of
// the whole. Two branches that change different pieces of one recording then merge in git. The pieces themselves say
// what they were recorded for, and the call's `changed` reads that.

import { type Hasher, shortHash } from "../basics/hash.js";
import { canonical, isRecord, type JsonObject } from "../basics/json.js";

export interface Piece<Facts = JsonObject> {
  /** The name is unique within the recording. */
  name: string;
  facts: Facts;
}

const digestOf = (ports: Hasher, slot: string, { name, facts }: Piece): string =>
  shortHash(ports, canonical([slot, name, facts]));

export function storedPieces(ports: Hasher, slot: string, pieces: readonly Piece[]): JsonObject {
  return Object.fromEntries(
    pieces.map((piece) => [piece.name, { digest: digestOf(ports, slot, piece), facts: piece.facts }]),
  );
}

/** Reads what `storedPieces` wrote. A piece that was edited or damaged is left out, so it is recorded again. */
export function intactPieces(ports: Hasher, slot: string, stored: unknown): Piece[] {
  return Object.entries(isRecord(stored) ? stored : {}).flatMap(([name, value]) => {
    if (!isRecord(value) || !isRecord(value.facts)) return [];
    const piece = { name, facts: value.facts as JsonObject };
    return value.digest === digestOf(ports, slot, piece) ? [piece] : [];
  });
}
