// The form in which a response is stored, and the way back from it to what the app is given.
import { isRecord, type Json, ownValue } from "../../../core/basics/json.js";
import { MARKER } from "../../../core/redaction/redact.js";
import { binaryBytes, binaryText } from "../../../formats/model-apis/bytes.js";
import {
  keyOrder,
  readExact,
  STRING_OR_NUMBER,
  withRawNumbers,
  writeInOrder,
} from "../../../formats/model-apis/exact-json.js";
import { withQuotes } from "../../../formats/model-apis/quotes.js";
import type { Body } from "../../../formats/model-apis/reply.js";
import { FRAMINGS, type Framing, readServerEvent, writeServerEvent } from "../../../formats/model-apis/streams.js";
import type { EventRun, Exchange, StoredResponse } from "../tape.js";
import type { Asked } from "./asked.js";

/** A body as data that can be redacted. Each value is one event, or the whole of a body that is no stream. */
export type Content =
  | { form: "json" | "text"; values: Json[] }
  | { form: "events"; values: Json[]; names: string[]; framing: Framing }
  | { form: "bytes"; bytes: Uint8Array };

/** The JSON of a service is kept as text unless it can be written again exactly, as an app may use it as text. */
export function contentOf(body: Body, mustBeExact: boolean): Content {
  if ("bytes" in body) return { form: "bytes", bytes: body.bytes };
  if ("events" in body) {
    // An event that is not an object, such as `[DONE]`, stays the text that it is.
    const values = body.events.map(({ data }) => (/^\s*\{/.test(data) && readExact(data)?.value) || data);
    return { form: "events", values, names: body.events.map(({ name }) => name), framing: body.framing };
  }
  const json = readExact(body.text);
  const isJson = json && (!mustBeExact || withRawNumbers(JSON.stringify(json.value)) === body.text);
  return isJson ? { form: "json", values: [json.value] } : { form: "text", values: [body.text] };
}

const TOKENS = new RegExp(`(${STRING_OR_NUMBER.source})`);

/** Gives the pieces of an event's text, of which every second one is a string or a number. */
const tokensOf = (event: string): string[] => (/^data: \{/m.test(event) ? event.split(TOKENS) : [event]);

function packRun(run: string[][]): (string | EventRun)[] {
  const first = run[0] as string[];
  const gaps = first.flatMap((token, at) => (run.some((other) => other[at] !== token) ? [at] : []));
  const whole = run.map((tokens) => tokens.join(""));
  const changing = run.flatMap((tokens) => gaps.map((at) => tokens[at] as string));
  const values = changing.map((token) => readExact(token)?.value as string | number);
  if (run.length < 3 || gaps.length === 0 || values.some((value, at) => JSON.stringify(value) !== changing[at]))
    return whole;
  return [{ around: [-1, ...gaps].map((gap, at) => first.slice(gap + 1, gaps[at]).join("")), values }];
}

/** Most events of a stream differ only in a word, so what neighbours share is stored once. */
function packEvents(events: string[]): (string | EventRun)[] {
  const runs: string[][][] = [];
  let shape: string | undefined;
  for (const tokens of events.map(tokensOf)) {
    const own = tokens.filter((token, at) => at % 2 === 0 || tokens[at + 1]?.startsWith(":") === Boolean(token)).join();
    if (own === shape) runs.at(-1)?.push(tokens);
    else runs.push([tokens]);
    shape = own;
  }
  return runs.flatMap(packRun);
}

function unpackEvent(packed: string | EventRun): string[] {
  if (typeof packed === "string") return [packed];
  const { around, values } = packed;
  const events: string[] = [];
  for (let at = 0; at < values.length; )
    events.push(around.reduce((text, next) => text + JSON.stringify(values[at++]) + next));
  return events;
}

export function storedContent(content: Content): StoredResponse {
  if (content.form === "bytes") return { base64: btoa(binaryText(content.bytes)) };
  const [value = null] = content.values;
  if (content.form === "events") {
    const texts = content.values.map((each) => (typeof each === "string" ? each : JSON.stringify(each)));
    const events = texts.map((data, at) => writeServerEvent({ name: content.names[at] ?? "", data }));
    return { framing: content.framing, events: packEvents(events) };
  }
  return content.form === "json" ? { json: value, order: keyOrder(value) } : { text: value as string };
}

/** Gives a stored body. `change` is applied to each of its texts. */
export function storedBody(stored: StoredResponse, change = (text: string, _isJson: boolean) => text): Body {
  const { json, order = "", text = "", base64, events, framing = "sse" } = stored;
  if (base64 !== undefined) return { bytes: binaryBytes(atob(base64)) };
  if (events)
    return { framing, events: events.flatMap(unpackEvent).flatMap((each) => readServerEvent(change(each, true))) };
  return { text: json === undefined ? change(text, false) : change(writeInOrder(json, order), true) };
}

/**
 * These take the place of personal values that cannot be written back. They have the usual form, so that an app which
 * checks the form before it uses a value does on replay what it would do with the real one.
 */
const STAND_INS: Readonly<Record<string, string>> = {
  email: "redacted.address@redacted.invalid",
  phone: "+12025550199",
  card: "4000000000009995",
  ssn: "987-65-4329",
  iban: "GB33BUKB20201555555555",
};

/** Lists the markers and stand-ins in a text, where the real run would have had hidden values. */
export const redactedParts = (text: string): string[] => [
  ...(text.match(MARKER) ?? []),
  ...Object.values(STAND_INS).filter((each) => text.toLowerCase().includes(each.toLowerCase())),
];

export const showsRedacted = (text: string): boolean => redactedParts(text).length > 0;

/** Gives the body that replay serves. `texts` has the hashed text of each of today's requests by its key. */
export function restoredBody(
  stored: StoredResponse,
  asked: Asked,
  texts: ReadonlyMap<string, string>,
): { body: Body; hasMarkers: boolean } {
  let hasMarkers = false;
  const writeBack = (marker: string, word: string): string => {
    const echo = ownValue(stored.echoes, word);
    const value = echo && texts.get(echo.request ?? asked.key)?.slice(echo.at, echo.at + echo.length);
    hasMarkers ||= !value;
    return value || (ownValue(STAND_INS, word) ?? marker);
  };
  const body = storedBody(stored, (given, isJson) => {
    const shown = given.includes("[redacted:") ? given.replace(MARKER, writeBack) : given;
    const text = asked.model ? withQuotes(shown, asked.model.body, isJson) : shown;
    return isJson && text.includes("[raw:") ? withRawNumbers(text) : text;
  });
  return { body, hasMarkers };
}

const isText = (value: unknown): value is string => typeof value === "string";
const isListOf = (value: unknown, fits: (item: unknown) => boolean): boolean =>
  Array.isArray(value) && value.every(fits);
const isAbsentOr = (value: unknown, fits: (item: unknown) => boolean): boolean => value === undefined || fits(value);

const isEvent = (value: unknown): boolean =>
  isText(value) ||
  (isRecord(value) &&
    isListOf(value.around, isText) &&
    (value.around as string[]).length > 1 &&
    Array.isArray(value.values));

const isEcho = (value: unknown): boolean =>
  isRecord(value) && isAbsentOr(value.request, isText) && Number.isInteger(value.at) && Number.isInteger(value.length);

export function isExchange(value: unknown): value is Exchange {
  if (!isRecord(value) || !isText(value.key) || !isRecord(value.request) || !isRecord(value.response)) return false;
  const { to, name, parts } = value.request;
  const { status, type, order, text, base64, events, framing, echoes } = value.response;
  return (
    (to === "function" || ((to === "model" || to === "service") && Number.isInteger(status))) &&
    isText(name) &&
    isListOf(parts, isText) &&
    [type, order, text].every((each) => isAbsentOr(each, isText)) &&
    isAbsentOr(base64, (each) => isText(each) && each.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(each)) &&
    isAbsentOr(events, (each) => isListOf(each, isEvent) && Object.hasOwn(FRAMINGS, String(framing))) &&
    isAbsentOr(echoes, (each) => isRecord(each) && Object.values(each).every(isEcho))
  );
}
