// Some responses repeat the request, and no prompt may be stored. What they repeat becomes a pointer such as
// `[request:instructions]`, and replay writes it back from today's request.
import { isRecord, type Json, type JsonObject, ownValue } from "../../core/basics/json.js";
import type { ModelRequest } from "./apis.js";
import { fields } from "./exact-json.js";
import { RESPONSES } from "./protocols.js";

const pointer = (path: string): string => `[request:${path}]`;
export const WHOLE_POINTER = /^\[request:[\w.-]+\]$/;

/** The Responses API returns these in its own form, with defaults filled in. */
const REPEATED = ["instructions", "tools", "prompt", "user", "safety_identifier", "prompt_cache_key"];

const isFilled = (value: Json | undefined): boolean => Boolean(value) && Object.keys(value as object).length > 0;

function responseWithoutQuotes(response: JsonObject, body: JsonObject): void {
  for (const key of REPEATED) if (isFilled(response[key])) response[key] = pointer(key);
  if (isFilled(response.metadata) && body.metadata) response.metadata = pointer("metadata");
  const format = fields(fields(response.text).format);
  if (isFilled(format.schema)) format.schema = pointer("text.format.schema");
}

/** A shorter text is a setting or a role, and could stand in a response by chance. */
const SHORTEST_QUOTE = 12;

function textsIn(value: Json, path: string): [text: string, path: string][] {
  if (typeof value === "string") return value.length >= SHORTEST_QUOTE && path !== "model" ? [[value, path]] : [];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    /^[\w-]+$/.test(key) ? textsIn(item, path ? `${path}.${key}` : key) : [],
  );
}

function withPointers(value: Json, texts: [string, string][]): Json {
  if (typeof value === "string") return texts.reduce((rest, [text, marker]) => rest.replaceAll(text, marker), value);
  if (Array.isArray(value)) return value.map((item) => withPointers(item, texts));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withPointers(item, texts)]));
}

/** Takes the request out of the events of a reply, which it may change in place. An error can quote any text. */
export function withoutQuotes(events: Json[], { api, body }: ModelRequest, isError: boolean): Json[] {
  for (const event of events.map(fields)) {
    if (api.protocol === RESPONSES) responseWithoutQuotes(fields(event.response ?? event), body);
    // Ollama's context is the whole prompt as tokens.
    if (api.name === "ollama-generate" && event.context) event.context = [];
    // OpenAI and Bedrock pad each event with random text, which says nothing and would keep events from being packed.
    delete event.obfuscation;
    if (api.name === "converse") delete event.p;
  }
  if (!isError && !api.quotesInput && body.echo !== true) return events;
  const texts = textsIn(body, "").sort(([a], [b]) => b.length - a.length);
  const markers = texts.map(([text, path]): [string, string] => [text, pointer(path)]);
  // A server in Python quotes a text with escapes of its own, so the stretches between them are dropped from an error.
  const stretches = isError ? texts.flatMap(([text]) => text.match(/[^\n\r\t"'\\]{12,}/g) ?? []) : [];
  for (const stretch of stretches.sort((a, b) => b.length - a.length)) markers.push([stretch, "[redacted:prompt]"]);
  return events.map((event) => withPointers(event, markers));
}

/** Writes back what `withoutQuotes` took out of a text. */
export function withQuotes(text: string, body: JsonObject, isJson: boolean): string {
  if (!text.includes("[request:")) return text;
  const at = (path: string): Json | undefined =>
    path.split(".").reduce<Json | undefined>((value, key) => ownValue((value ?? {}) as JsonObject, key), body);
  return text.replace(/(?<!\\)"\[request:([\w.-]+)\]"|\[request:([\w.-]+)\]/g, (found, whole, inner) => {
    const value = at(whole ?? inner);
    if (isJson && whole) return JSON.stringify(value ?? (whole === "tools" ? [] : null));
    if (typeof value !== "string") return found;
    return isJson ? JSON.stringify(value).slice(1, -1) : whole ? `"${value}"` : value;
  });
}
