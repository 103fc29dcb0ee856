// Reads a stream that an app gives as its output to the end, so that what it held can be checked and stored. Each sort
// of stream is known by its shape. One that fails or is not whole throws, since a part would pass every prohibition.
import { CallError, errorMessage, isCallError, isInputError } from "../../core/basics/errors.js";
import { isPlain, isRecord, type Json, toJson } from "../../core/basics/json.js";
import { joinBytes, utf8Bytes, utf8Text } from "../model-apis/bytes.js";
import { objects } from "../model-apis/exact-json.js";
import { AI_SDK_RESULT, withGetters } from "./live-result.js";
import { langChainMessage } from "./messages.js";
import { brokeOff, checkAiSdkParts, heldNothing, modelResult, unknownEvents } from "./stream-events.js";
import { outputOfText } from "./stream-text.js";
import { trimmed } from "./transport.js";

/** An output has a limit, since its recording is committed and is read on every run. */
export const LARGEST_OUTPUT = 16 * 1024 * 1024;
export const TOO_LONG = "the output is longer than 16 MiB. Return only the part that the assertions need";

/** An event counts as this many bytes towards the limit, so that an endless stream cannot fill the memory. */
const EVENT_SIZE = 32;

// biome-ignore lint/suspicious/noExplicitAny: the SDKs' own types are not at hand
type Live = any;

const isBytes = (value: unknown): value is Uint8Array => ArrayBuffer.isView(value);
const isIterable = (value: Live): boolean => typeof value?.[Symbol.asyncIterator] === "function";

const isResponse = (value: Live): boolean =>
  typeof value?.arrayBuffer === "function" && typeof value.status === "number";

async function itemsOf(stream: AsyncIterable<unknown>, signal: AbortSignal | undefined): Promise<Live[]> {
  const items: unknown[] = [];
  let size = 0;
  for await (const item of stream) {
    size += typeof item === "string" || isBytes(item) ? Math.max(item.length, 1) : EVENT_SIZE;
    if (size > LARGEST_OUTPUT) throw new CallError(TOO_LONG);
    if (signal?.aborted) throw brokeOff("when its time was up");
    items.push(item);
  }
  return items;
}

function decoded(chunks: (string | Uint8Array)[]): string {
  if (!chunks.some(isBytes)) return chunks.join("");
  const text = utf8Text(joinBytes(chunks.map((chunk) => (isBytes(chunk) ? chunk : utf8Bytes(chunk)))));
  if (text === undefined) throw new CallError("the stream is not text in UTF-8", "malformed");
  return text;
}

/** The error of an event is data for the reader of events to judge, as a tool's error is. */
function eventsIn(items: Live[]): Json[] {
  const readable = (item: Live): unknown =>
    item?.error?.stack ? { ...item, error: { name: item.error.name, message: item.error.message } } : item;
  return toJson(withGetters(items.map(readable))) as Json[];
}

/** Only the providers that are named here are known to put a reason for stopping on their last chunk. */
function joinedChunks(chunks: Live[]): unknown {
  const message = chunks.reduce((whole, chunk) => whole.concat(chunk));
  const about = { ...message.additional_kwargs, ...message.response_metadata };
  const hasEnded = about.finish_reason ?? about.stop_reason ?? about.status;
  if (/^(?:openai|anthropic)$/.test(about.model_provider) && !hasEnded) throw brokeOff();
  return message;
}

async function readIterable(stream: Live, signal?: AbortSignal, type?: string): Promise<unknown> {
  const items = await itemsOf(stream, signal);
  if (items.length === 0) throw heldNothing();
  if (items.every((item) => typeof item === "string" || isBytes(item))) return outputOfText(decoded(items), type);
  if (items.every((item) => typeof item?.concat === "function" && langChainMessage(item))) return joinedChunks(items);
  // Bedrock's InvokeModel wraps each of the model's own events in bytes.
  const events = eventsIn(
    items.map((item) => (isBytes(item?.chunk?.bytes) ? JSON.parse(decoded([item.chunk.bytes])) : item)),
  );
  return modelResult(events) ?? unknownEvents(events);
}

function readBody(body: Live, status: number, type: string | undefined, signal?: AbortSignal): Promise<unknown> {
  if (status < 200 || status >= 300) throw new CallError(`the response has the HTTP status ${status}`);
  if (!body) throw new CallError("the response has no body");
  return readIterable(body, signal, type);
}

/** Reads a result of `streamText` or `streamObject`, whose promises hide an error that comes after some text. */
async function readAiSdkResult(result: Live, signal?: AbortSignal): Promise<unknown> {
  const parts = await itemsOf(result.fullStream ?? result.stream, signal);
  const ends = parts.filter(({ type }) => /^(?:error|abort|finish)$/.test(type));
  checkAiSdkParts(objects(eventsIn(ends)));
  const names = "steps" in result ? AI_SDK_RESULT : ["object", "finishReason", "usage", "response"];
  const whole: Record<string, unknown> = {};
  for (const name of names)
    whole[name] = await (name === "output" ? Promise.resolve(result.output).catch(() => undefined) : result[name]);
  return whole;
}

type Reader = (signal?: AbortSignal) => Promise<unknown>;

/** The helpers of OpenAI and Anthropic do not repeat the events that they have already sent, so they are asked. */
function readerOf(value: Live): Reader | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  if (isResponse(value))
    return async (signal) => readBody(value.body, value.status, value.headers.get("content-type") ?? "", signal);
  if (!isPlain(value) && "textStream" in value && "finishReason" in value)
    return (signal) => readAiSdkResult(value, signal);
  if (value.$metadata && isIterable(value.stream ?? value.body))
    return (signal) => readIterable(value.stream ?? value.body, signal);
  if (value.$metadata && isBytes(value.body)) return async () => outputOfText(decoded([value.body]), value.contentType);
  if (!isIterable(value)) return undefined;
  if (typeof value.allChatCompletions === "function")
    return async () => {
      const last = await value.finalChatCompletion();
      return value.allChatCompletions().length > 1 ? value.allChatCompletions() : last;
    };
  if (typeof value.finalResponse === "function")
    return async () => {
      const response = await value.finalResponse();
      const type = response.status === "in_progress" ? "response.in_progress" : `response.${response.status}`;
      return modelResult(eventsIn([{ type, response }]));
    };
  if (typeof value.finalMessage === "function") return () => value.finalMessage();
  if (typeof value.statusCode === "number")
    return async (signal) => readBody(value, value.statusCode, value.headers?.["content-type"], signal);
  return (signal) => readIterable(value, signal);
}

/** A stream is looked for this many levels down in plain objects and lists, as in `{ answer: stream, context }`. */
const DEEPEST = 3;

/** An HTTP client's wrapper is trimmed first, since the `Response` beside its data has been read already. */
function membersOf(value: unknown, depth: number): [string, unknown][] {
  if (depth >= DEEPEST) return [];
  return Array.isArray(value) || (isRecord(value) && isPlain(value)) ? Object.entries(trimmed(value, "")) : [];
}

export const holdsStream = (value: unknown, depth = 0): boolean =>
  readerOf(value) !== undefined || membersOf(value, depth).some(([, member]) => holdsStream(member, depth + 1));

/** Gives the value with what each stream in it held in the stream's place. A value with no stream stays as it is. */
export async function readStreams(value: unknown, signal?: AbortSignal, depth = 0): Promise<unknown> {
  if (!holdsStream(value, depth)) return value;
  const read = readerOf(value);
  if (read)
    return read(signal).catch((error) => {
      throw isCallError(error) || isInputError(error) ? error : brokeOff(`with an error: ${errorMessage(error)}`);
    });
  const members = membersOf(value, depth);
  const values = await Promise.all(members.map(([, member]) => readStreams(member, signal, depth + 1)));
  return Array.isArray(value) ? values : Object.fromEntries(members.map(([key], at) => [key, values[at]]));
}
