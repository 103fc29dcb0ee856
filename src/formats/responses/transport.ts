// An SDK's result holds more than the model's answer: the request with its system prompt, and HTTP headers with their
// cookies. None of that may be stored. Each SDK is known by its shape, so a user's own `request` or `headers` stays.
import { builtInClass, isPlain, isRecord, type Json, parseJson, toJson } from "../../core/basics/json.js";
import { isTooDeep } from "../nesting.js";
import { withGetters } from "./live-result.js";

type Fields = Record<string, unknown>;

const hasAll = (value: unknown, ...keys: string[]): value is Fields =>
  isRecord(value) && keys.every((key) => Object.hasOwn(value, key));

const isAiSdkResponse = (value: unknown): boolean => hasAll(value, "modelId", "timestamp");

/** An HTTP client's wrapper, with the provider's response under `data`. */
const isAxiosResponse = (value: unknown): boolean => hasAll(value, "data", "status", "statusText", "headers", "config");

interface Shape {
  /** `key` is the one under which the object was found. */
  matches(value: Fields, key: string): boolean;
  omit: readonly string[];
  /** These fields take the place of the object's own. */
  replace?: Fields;
}

const SHAPES: Record<string, Shape> = {
  "a result or a step of the Vercel AI SDK": {
    matches: (value) => isAiSdkResponse(value.response) || hasAll(value, "request", "finishReason", "usage"),
    omit: ["request", "rawResponse", "experimental_context", "runtimeContext", "toolsContext"],
  },
  "the response within one": { matches: isAiSdkResponse, omit: ["headers", "body"] },
  "an embedding of the Vercel AI SDK": {
    matches: (value) => hasAll(value, "value", "embedding", "usage") || hasAll(value, "values", "embeddings", "usage"),
    omit: ["value", "values", "response", "responses", "rawResponse"],
  },
  "OpenAI's Responses API, which echoes the request": {
    matches: (value) => value.object === "response" && Array.isArray(value.output),
    omit: ["instructions", "prompt", "tools", "user", "safety_identifier"],
  },
  "withResponse() of OpenAI and Anthropic": {
    matches: (value) => hasAll(value, "data") && builtInClass(value.response) === "Response",
    omit: ["response", "workspace_id"],
    // The id comes from a header, which a replay does not have. Its key stays, since `withoutWrapper` looks for it.
    replace: { request_id: null },
  },
  axios: { matches: isAxiosResponse, omit: ["headers", "config", "request", "duration"] },
  Gemini: { matches: (value) => hasAll(value.sdkHttpResponse, "headers"), omit: ["sdkHttpResponse"] },
  "the AWS SDK": { matches: (value) => hasAll(value.$metadata, "httpStatusCode"), omit: ["$metadata"] },
  "Gemini in Python": { matches: (value) => hasAll(value.sdk_http_response, "headers"), omit: ["sdk_http_response"] },
  boto3: { matches: (value) => hasAll(value.ResponseMetadata, "HTTPHeaders"), omit: ["ResponseMetadata"] },
  LangChain: { matches: (_value, key) => key === "response_metadata", omit: ["headers", "instructions"] },
};

/** The object itself where it has nothing to omit, so that one with a `toJSON` method keeps it. */
export function trimmed<T>(value: T, key: string): T {
  if (!isRecord(value)) return value;
  const shapes = Object.values(SHAPES).filter(({ matches }) => matches(value, key));
  const omitted = shapes.flatMap(({ omit }) => omit);
  if (!omitted.some((name) => Object.hasOwn(value, name))) return value;
  const kept = Object.fromEntries(Object.entries(value).filter(([name]) => !omitted.includes(name)));
  return Object.assign(kept, ...shapes.map(({ replace }) => replace));
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** A JSON text is written again only if it has something to omit. It keeps its indentation and its numbers' digits. */
function trimmedJson(text: string): string | undefined {
  const parsed = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  if (!parsed || isTooDeep(parsed.value)) return undefined;
  if (JSON.stringify(withoutTransport(parsed.value)) === JSON.stringify(parsed.value)) return text;
  // Each number travels as a string that starts with two NULs, since reading it could round it.
  const quoted = text.replace(STRING_OR_NUMBER, (token) => (token[0] === '"' ? token : `"\\u0000\\u0000${token}"`));
  const indent = /^\s*[[{]\r?\n([ \t]+)/.exec(text)?.[1];
  const written = JSON.stringify(withoutTransport(JSON.parse(quoted) as Json), null, indent);
  return written.replace(/"\\u0000\\u0000(-?\d[\d.eE+-]*)"/g, "$1") + text.slice(text.trimEnd().length);
}

/** An app may print a result as its whole output, or as one line among others. */
const trimmedText = (text: string): string =>
  trimmedJson(text) ?? text.replace(/^[[{].*/gm, (line) => trimmedJson(line) ?? line);

export function withoutTransport(value: Json, key = ""): Json {
  if (typeof value === "string") return trimmedText(value);
  if (Array.isArray(value)) return value.map((item) => withoutTransport(item));
  if (!isRecord(value)) return value;
  const entries = Object.entries(trimmed(value, key));
  return Object.fromEntries(entries.map(([name, item]) => [name, withoutTransport(item, name)]));
}

/**
 * Gives what an SDK returned in a form that JSON can hold. An HTTP client's wrapper is no data until it is trimmed, and
 * an instance would lose its getters by that.
 */
export function asData(returned: unknown): unknown {
  const isInstance = isRecord(returned) && !isPlain(returned);
  return isInstance ? trimmed(withGetters(returned), "") : withGetters(trimmed(returned, ""));
}

/** What `run` returned, as it may be stored. */
export const storableOutput = (returned: unknown): Json => withoutTransport(toJson(asData(returned)));

/** The provider's response inside a stored wrapper of axios or of `withResponse()`, or else the value itself. */
export const withoutWrapper = (value: unknown): unknown =>
  hasAll(value, "data", "request_id") || hasAll(value, "data", "status", "statusText") ? value.data : value;
