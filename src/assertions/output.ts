import type { AssertionOn } from "../core/assertion.js";
import { canonical, fingerprint, isRecord, type Json, parseJson, toJson } from "../core/json.js";
import { type Unevaluable, unevaluable, type Verdict } from "../core/verdict.js";
import { type Usage, usageIn } from "../formats/usage.js";

/** What a case was asked. */
export interface CaseFacts {
  input?: unknown;
  metadata?: unknown;
}

/** The evidence of an output suite. Each view is worked out once, when an assertion first asks. */
export interface Output extends CaseFacts {
  /** After `parse`. */
  value: unknown;
  /** A string as it is, and any other value as key-sorted JSON. */
  text(): string;
  /** `text`, and for a value that is no string, each string inside it without JSON's escapes. */
  texts(): string[];
  json(): { value: Json } | undefined;
  usage(): Usage;
}

/** A labelled check on an output. */
export type Assertion = AssertionOn<Output>;

function once<T>(compute: () => T): () => T {
  let cached: { value: T } | undefined;
  return () => {
    cached ??= { value: compute() };
    return cached.value;
  };
}

function stringsIn(value: Json, found: string[] = []): string[] {
  if (typeof value === "string") found.push(value);
  else if (Array.isArray(value)) for (const item of value) stringsIn(item, found);
  else if (isRecord(value)) for (const entry of Object.entries(value)) stringsIn(entry, found);
  return found;
}

function asJson(value: unknown): { value: Json } | undefined {
  try {
    return { value: toJson(value) };
  } catch {
    return undefined;
  }
}

export interface Origin extends CaseFacts {
  /** The figures that `run` reported. They come before those in the response. */
  usage?: Usage | undefined;
  /** The output before `parse`. */
  raw?: unknown;
}

export function outputOf(value: unknown, { input, metadata, usage: reported, raw = value }: Origin = {}): Output {
  const usage = (): Usage => ({ ...usageIn(typeof raw === "string" ? parseJson(raw)?.value : raw), ...reported });
  if (typeof value === "string") {
    return {
      value,
      input,
      metadata,
      usage,
      text: () => value,
      texts: () => [value],
      json: once(() => parseJson(value)),
    };
  }
  const data = once(() => fingerprint(value));
  const text = once(() => canonical(data()));
  return {
    value,
    input,
    metadata,
    usage,
    text,
    texts: once(() => stringsIn(data(), [text()])),
    json: once(() => asJson(value)),
  };
}

export const NOT_JSON: Unevaluable = unevaluable("malformed", "the output is not JSON");

/** A check on the output as JSON data. Text that is not JSON has no fields to be right or wrong. */
export function onJson(check: (value: Json) => Verdict): (output: Output) => Verdict {
  return (output) => {
    const json = output.json();
    return json ? check(json.value) : NOT_JSON;
  };
}
