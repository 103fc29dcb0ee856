import { canonical, isRecord, type Json, own, toJson } from "../basics/json.js";
import { listSome } from "../basics/text.js";
import { type Call, type Hashes, IMPORT } from "../call.js";
import type { Ports } from "../ports.js";
import type { Redactor } from "../redaction/redact.js";
import { type Unevaluable, unevaluable } from "../verdict.js";

export interface Recording {
  digest: string;
  inputs: Hashes;
  traced?: Hashes | undefined;
  /** Second hashes of some inputs. See `Likeness`. */
  alike?: Hashes | undefined;
  portable?: string | undefined;
  provenance?: string | undefined;
  /** See `cleaning.ts`. */
  sameAs?: Hashes | undefined;
  result: Json;
}

type Content = Omit<Recording, "digest">;

function digestOf(ports: Pick<Ports, "sha256">, slot: string, content: Content, write = canonical): string {
  const { inputs, traced, alike, portable, provenance, result, sameAs } = content;
  return `json-sha256:${ports.sha256(write({ alike, inputs, portable, provenance, result, sameAs, slot, traced }))}`;
}

export function seal(ports: Pick<Ports, "sha256">, slot: string, content: Content): Recording {
  return { ...content, digest: digestOf(ports, slot, content) };
}

export function isIntact(ports: Pick<Ports, "sha256">, slot: string, value: unknown): value is Recording {
  if (!isRecord(value) || !isRecord(value.inputs)) return false;
  // A stored file's keys are sorted already, so unless some are numbers the engine's quicker writer gives the same text.
  return [JSON.stringify, canonical].some((write) => value.digest === digestOf(ports, slot, value as Content, write));
}

/** The recording without the text that today's rules redact. Where it has none, it is the same object. */
export async function cleaned(
  ports: Pick<Ports, "sha256">,
  call: Call<unknown>,
  recording: Recording,
  redactor: Redactor,
): Promise<Recording> {
  const { result = recording.result, pairs = [] } = (await call.stored.clean?.(recording.result)) ?? {};
  const safe = toJson(call.stored.redact(result, redactor));
  if (canonical(safe) === canonical(recording.result)) return recording;
  const sameAs = pairs.map(([now, earlier]) => [now, own(recording.sameAs, earlier) ?? earlier]);
  return seal(ports, call.slot, {
    ...recording,
    result: safe,
    ...(sameAs.length > 0 && { sameAs: Object.fromEntries(sameAs) }),
  });
}

/** `file:src/a.ts` reads as `src/a.ts`. */
const label = (name: string): string => name.replace(/^[a-z]+:/, "");

/** Says which inputs differ from those of the recording, if any do. */
export function staleness(
  recording: Recording,
  today: Pick<Call<unknown>, "inputs" | "freshness">,
): Unevaluable | undefined {
  const { tracer, likeness } = today.freshness ?? {};
  const differing: string[] = [];
  for (const name in today.inputs) if (own(recording.inputs, name) !== today.inputs[name]) differing.push(name);
  for (const name in recording.inputs) if (!Object.hasOwn(today.inputs, name)) differing.push(name);
  for (const name in recording.traced) if (tracer?.rehash(name) !== recording.traced[name]) differing.push(name);
  if (differing.length === 0) return undefined;
  const changed = differing.filter((name) => {
    const before = own(recording.alike, name);
    // A file that is no longer an input may still be the same.
    const isInput = Object.hasOwn(today.inputs, name) || own(recording.traced, name) !== undefined;
    return before === undefined || !isInput || before !== likeness?.rehash(name);
  });
  if (changed.length === 0) return undefined;
  const cause = changed.every((name) => name.startsWith(IMPORT)) ? "stale-import" : "stale";
  return unevaluable(cause, `recording is stale (${listSome([...new Set(changed.map(label))].sort())} changed)`);
}

/** The hashes that a recording of this call would hold today. */
export function hashesOf({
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
