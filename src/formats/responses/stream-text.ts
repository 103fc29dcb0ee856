// Turns the text of a whole body or stream into an output: a model's result where it holds events, and else itself.
import { type Json, parseJson } from "../../core/basics/json.js";
import { framingOf, readServerEvent } from "../model-apis/streams.js";
import { brokeOff, endedWithError, heldNothing, modelResult, unknownEvents } from "./stream-events.js";

/**
 * Parses a body that is said to be JSON, so that it is stored with sorted keys and reads well in a diff. One with a
 * number of 16 or more digits stays text, since `JSON.parse` could round it.
 */
export function jsonOrText(text: string, type: string): Json {
  const json = type.includes("json") && !/[:,[]\s*-?\d{16}/.test(text) ? parseJson(text)?.value : undefined;
  return typeof json === "object" && json !== null ? json : text;
}

const FIRST_SERVER_EVENT = /^\s*(?:(?:data|event|id|retry)?:.*\r?\n)+\r?\n/;

function ofServerEvents(text: string): Json {
  const blocks = text.split(/\r?\n\r?\n/);
  const tail = blocks.at(-1) as string;
  // Some servers leave out the last blank line. An event that is not whole there was cut off.
  const isWhole = readServerEvent(tail).some(({ data }) => data === "[DONE]" || parseJson(data));
  if (/^[^:\s]/m.test(tail) && !isWhole) throw brokeOff("in the middle of an event");
  const all = blocks.flatMap(readServerEvent);
  const events = all.filter(({ data }) => data !== "[DONE]");
  if (events.length === 0) throw heldNothing();
  const values = events.map(({ data }) => parseJson(data)?.value ?? data);
  const failure = events.findIndex(({ name }) => name === "error");
  if (failure >= 0) throw endedWithError(Object(values[failure]).error ?? values[failure]);
  const result = modelResult(values, all.length > events.length);
  if (result) return result;
  const names = new Set(events.map(({ name }) => name));
  if (names.size > 1) return unknownEvents(events.map(({ name }, at) => ({ event: name, data: values[at] as Json })));
  if (values.every((value) => typeof value === "object")) return unknownEvents(values);
  // Pieces of text are sent either all as JSON strings or all as they are.
  const isQuoted = events.every(({ data }, at) => typeof values[at] === "string" && values[at] !== data);
  return (isQuoted ? values : events.map(({ data }) => data)).join("");
}

/** Lines of JSON may be the answer itself, so they are events only where they are a model's or are said to be. */
function ofLines(text: string, isDeclared: boolean): Json | undefined {
  const lines = text.trim().split(/\r?\n/).map(parseJson);
  const values = lines.flatMap((line) => (line ? [line.value] : []));
  if (isDeclared && values.length < lines.length) throw brokeOff("in the middle of a line");
  if (isDeclared) return modelResult(values) ?? unknownEvents(values);
  return lines.length > 1 && Object(values[0]).done === false ? modelResult(values) : undefined;
}

/** `type` is the content type, where there is one. */
export function outputOfText(text: string, type = ""): Json {
  if (framingOf(type) === "sse" || FIRST_SERVER_EVENT.test(text)) return ofServerEvents(text);
  return (text.startsWith("{") && ofLines(text, framingOf(type) === "lines")) || jsonOrText(text, type);
}
