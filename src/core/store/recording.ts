// A recording is the redacted result of one call, with the hashes of the call's inputs and a digest of both. The digest
// shows whether the recording was edited, and the hashes show whether it is stale.

import type { Hasher } from "../basics/hash.js";
import { canonical, isRecord, type Json, ownValue, toJson } from "../basics/json.js";
import { listSome } from "../basics/text.js";
import { type Call, type Hashes, IMPORT } from "../call.js";
import type { Redactor } from "../redaction/redact.js";
import { type Unevaluable, unevaluable } from "../verdict.js";

export interface Recording {
  digest: string;
  inputs: Hashes;
  /** The hashes of the inputs that were found by tracing. See `Tracer`. */
  traced?: Hashes | undefined;
  /** Second hashes of some inputs, which a cosmetic edit does not change. See `Likeness`. */
  alike?: Hashes | undefined;
  /** One hash of all inputs, which a move of their files does not change. */
  portable?: string | undefined;
  provenance?: string | undefined;
  /** Maps hashes of a cleaned recording to those from before it was cleaned. See redaction/cleaning.ts. */
  sameAs?: Hashes | undefined;
  result: Json;
}

type Content = Omit<Recording, "digest">;

function digestOf(ports: Hasher, slot: string, content: Content, write = canonical): string {
  const { inputs, traced, alike, portable, provenance, result, sameAs } = content;
  return `json-sha256:${ports.sha256(write({ alike, inputs, portable, provenance, result, sameAs, slot, traced }))}`;
}

export function seal(ports: Hasher, slot: string, content: Content): Recording {
  return { ...content, digest: digestOf(ports, slot, content) };
}

export function isIntact(ports: Hasher, slot: string, value: unknown): value is Recording {
  if (!isRecord(value) || !isRecord(value.inputs)) return false;
  // JSON.stringify is faster. A stored file's keys are sorted, so it gives the same text unless a key is a number.
  return [JSON.stringify, canonical].some((write) => value.digest === digestOf(ports, slot, value as Content, write));
}

/** Redacts a recording by today's rules. If that changes nothing, it gives the same object. */
export async function cleanRecording(
  ports: Hasher,
  call: Call<unknown>,
  recording: Recording,
  redactor: Redactor,
): Promise<Recording> {
  const { result = recording.result, pairs = [] } = (await call.stored.clean?.(recording.result)) ?? {};
  const safe = toJson(call.stored.redact(result, redactor));
  if (canonical(safe) === canonical(recording.result)) return recording;
  const sameAs = pairs.map(([now, earlier]) => [now, ownValue(recording.sameAs, earlier) ?? earlier]);
  return seal(ports, call.slot, {
    ...recording,
    result: safe,
    ...(sameAs.length > 0 && { sameAs: Object.fromEntries(sameAs) }),
  });
}

/** Gives an input's name for a message, so that `file:src/a.ts` reads as `src/a.ts`. */
const label = (name: string): string => name.replace(/^[a-z]+:/, "");

/** Says which inputs differ from those of the recording, if any do. */
export function staleness(
  recording: Recording,
  today: Pick<Call<unknown>, "inputs" | "freshness">,
): Unevaluable | undefined {
  const { tracer, likeness } = today.freshness ?? {};
  const differing: string[] = [];
  for (const name in today.inputs) if (ownValue(recording.inputs, name) !== today.inputs[name]) differing.push(name);
  for (const name in recording.inputs) if (!Object.hasOwn(today.inputs, name)) differing.push(name);
  for (const name in recording.traced) if (tracer?.rehash(name) !== recording.traced[name]) differing.push(name);
  if (differing.length === 0) return undefined;
  const changed = differing.filter((name) => {
    const before = ownValue(recording.alike, name);
    // A file that is no longer an input counts as a change, even if its content is the same.
    const isInput = Object.hasOwn(today.inputs, name) || ownValue(recording.traced, name) !== undefined;
    return before === undefined || !isInput || before !== likeness?.rehash(name);
  });
  if (changed.length === 0) return undefined;
  const cause = changed.every((name) => name.startsWith(IMPORT)) ? "stale-import" : "stale";
  return unevaluable(cause, `recording is stale (${listSome([...new Set(changed.map(label))].sort())} changed)`);
}

/** Gives the hashes that a recording of this call would hold today. */
export function currentHashes({
  inputs,
  freshness: { tracer, likeness } = {},
}: Call<unknown>): Omit<Content, "provenance" | "result" | "sameAs"> {
  const alike = likeness?.names().flatMap((name) => {
    const hash = likeness.rehash(name);
    return hash === undefined ? [] : [[name, hash]];
  });
  return {
    inputs,
    traced: tracer?.trace(),
    alike: alike && Object.fromEntries(alike),
    portable: likeness?.portable(inputs),
  };
}
