import { type Hashes, IMPORT, type Tracer } from "./call.js";
import { canonical, isRecord, type Json, own } from "./json.js";
import type { Ports } from "./ports.js";
import { listSome } from "./text.js";
import { type Unevaluable, unevaluable } from "./verdict.js";

export interface Recording {
  digest: string;
  inputs: Hashes;
  traced?: Hashes | undefined;
  provenance?: string | undefined;
  result: Json;
}

type Content = Omit<Recording, "digest">;

function digestOf(ports: Pick<Ports, "sha256">, slot: string, content: Content): string {
  const { inputs, traced, provenance, result } = content;
  return `json-sha256:${ports.sha256(canonical({ inputs, provenance, result, slot, traced }))}`;
}

export function seal(ports: Pick<Ports, "sha256">, slot: string, content: Content): Recording {
  return { ...content, digest: digestOf(ports, slot, content) };
}

export function isIntact(ports: Pick<Ports, "sha256">, slot: string, value: unknown): value is Recording {
  return isRecord(value) && isRecord(value.inputs) && value.digest === digestOf(ports, slot, value as Content);
}

/** `file:src/a.ts` reads as `src/a.ts`. */
const label = (name: string): string => name.replace(/^[a-z]+:/, "");

/** Says which inputs differ from those of the recording, if any do. */
export function staleness(recording: Recording, today: { inputs: Hashes; tracer?: Tracer }): Unevaluable | undefined {
  const changed: string[] = [];
  for (const name in today.inputs) if (own(recording.inputs, name) !== today.inputs[name]) changed.push(name);
  for (const name in recording.inputs) if (!Object.hasOwn(today.inputs, name)) changed.push(name);
  for (const name in recording.traced) if (today.tracer?.rehash(name) !== recording.traced[name]) changed.push(name);
  if (changed.length === 0) return undefined;
  const cause = changed.every((name) => name.startsWith(IMPORT)) ? "stale-import" : "stale";
  return unevaluable(cause, `recording is stale (${listSome([...new Set(changed.map(label))].sort())} changed)`);
}
