// Redacts responses. A value may be split over the events of a stream, so the pieces of each text are joined first.
// Ids, signatures and vectors are left alone, since they look like secrets and the app sends them on. A value that the
// response only repeats from a request gets a numbered marker, which replay writes back.
import { isRecord, type Json, type JsonObject } from "../../../core/basics/json.js";
import { MARKER, type Redactor } from "../../../core/redaction/redact.js";
import type { Edit } from "../../../core/redaction/streams.js";
import { binaryText } from "../../../formats/model-apis/bytes.js";
import { fields, raw, textOf } from "../../../formats/model-apis/exact-json.js";
import { WHOLE_POINTER } from "../../../formats/model-apis/quotes.js";
import { TOOL_DATA } from "../../../formats/model-apis/request-body.js";
import type { Echo, Exchange, StoredResponse } from "../tape.js";
import { type Content, contentOf, storedBody, storedContent } from "./stored-response.js";

/** Finds a value in the requests that the app had made by then. */
export type FindEcho = (value: string) => Echo | undefined;

const OPAQUE_KEY =
  /^(?:id|model|modelVersion|system_fingerprint|embedding|b64_json)$|_id$|Id$|[sS]ignature$|^encrypted_/;
const BLOB_KEY = /^(?:data|result|bytes|bytesBase64Encoded|redactedContent|partial_image_b64|audio|images?)$/;
const PIECE_KEY =
  /^(?:content|text|delta|arguments|input|partial_json|thinking|reasoning|reasoning_content|summary|refusal|response|transcript|completion|generation|outputText)$/;
/** These tell apart the texts that one stream carries side by side. */
const CHANNEL_KEYS = ["index", "output_index", "content_index", "summary_index", "contentBlockIndex", "thought"];
const LOGPROBS_KEY = /^logprobs(?:Result)?$/;

const isOpaque = (key: string, value: string | number): boolean =>
  typeof value === "number" ||
  value.startsWith("[raw:") ||
  (OPAQUE_KEY.test(key) && /^[\w+/=.:-]*$/.test(value)) ||
  (BLOB_KEY.test(key) && value.length >= 64 && /^[\w+/=-]*$/.test(value));

/** A list of fractions and small numbers is a vector. One with a long whole number could hold a card's. */
const isVector = (value: string): boolean => /^\[raw:\[[\d,.eE+-]+\]\]$/.test(value) && !/[[,]\d{7}/.test(value);

/** Says which part of a text each marker replaced. From where that cannot be told, the rest is one edit. */
function editsBetween(given: string, hidden: string, values: string[], mark: (type: string, value: string) => string) {
  const edits: Edit[] = [];
  let [at, done] = [0, 0];
  for (const { 0: marker, 1: type, index } of hidden.matchAll(MARKER)) {
    if (!given.startsWith(hidden.slice(done, index), at)) break;
    const start = at + index - done;
    const next = hidden.slice(index + marker.length).split(MARKER, 1)[0];
    const value = [marker, ...values].find((each) => given.startsWith(each + next, start));
    if (value === undefined) break;
    [at, done] = [start + value.length, index + marker.length];
    if (value !== marker) edits.push({ start, end: at, text: mark(type as string, value) });
  }
  const rest = hidden.slice(done);
  return given.slice(at) === rest ? edits : [...edits, { start: at, end: given.length, text: rest }];
}

/** Applies edits of a joined text to its pieces. A marker goes into the piece in which its value started. */
function editedPieces(pieces: readonly string[], edits: readonly Edit[]): string[] {
  const units = pieces.join("").split("");
  for (const { start, end, text } of edits) units.fill("", start, end)[start] = text;
  let at = 0;
  return pieces.map(({ length }) => {
    at += length;
    return units.slice(at - length, at).join("");
  });
}

/** Hides the values in texts, and keeps the list of those that can be written back. */
function createHider(redactor: Redactor, findEcho: FindEcho | undefined) {
  const echoes: Record<string, Echo> = {};
  const markers = new Map<string, string>();
  const known = new Map<string, Edit[]>();

  function mark(type: string, value: string): string {
    // Replay writes a value into JSON, and into JSON within JSON, so it must need no escapes.
    const echo = markers.has(value) || JSON.stringify(value) !== `"${value}"` ? undefined : findEcho?.(value);
    if (echo) {
      const word = `${type.slice(0, 32)}-${markers.size + 1}`;
      echoes[word] = echo;
      markers.set(value, `[redacted:${word}]`);
    }
    return markers.get(value) ?? `[redacted:${type}]`;
  }

  /** `label` is the key that the value stands under, which can make it a secret. */
  function editsOf(value: string | number, label: string): Edit[] {
    const member = JSON.stringify({ [label]: value });
    let edits = known.get(member);
    if (edits) return edits;
    const hidden =
      label === "" ? redactor.text(String(value)) : Object.values(fields(redactor.json({ [label]: value })))[0];
    if (String(hidden) === String(value)) edits = [];
    else {
      const found = [...new Set(redactor.hiddenIn(label === "" ? String(value) : member).map(([, each]) => each))];
      edits = editsBetween(
        String(value),
        String(hidden),
        found.sort((a, b) => b.length - a.length),
        mark,
      );
    }
    known.set(member, edits);
    return edits;
  }

  function hide(value: string | number, label: string): Json {
    const edits = editsOf(value, label);
    if (edits.length === 0) return value;
    const text = editedPieces([String(value)], edits).join("");
    return typeof value === "number" && text === markers.get(String(value)) ? raw(text) : text;
  }

  return { echoes, editsOf, hide, hasHidden: () => [...known.values()].some(({ length }) => length > 0) };
}

interface Place {
  key: string;
  /** The value belongs to the API's own structure, and not to the data of a tool or a service. */
  isFrame: boolean;
  /** Names the text that a piece here would be a part of. Outside a stream there is none. */
  channel: string | undefined;
}

function redactValues(
  values: Json[],
  isModel: boolean,
  isStream: boolean,
  hider: ReturnType<typeof createHider>,
): Json[] {
  const channels = new Map<string, { holder: JsonObject; key: string }[]>();
  const spellings: [JsonObject, string][] = [];

  function walkObject(value: JsonObject, { isFrame, channel: outer }: Place): JsonObject {
    const channel = outer && `${outer}${CHANNEL_KEYS.map((key) => value[key] ?? "")}`;
    // The Responses API sends pieces only as `delta`, and repeats whole texts under the other keys.
    const isTyped = isFrame && textOf(value.type).includes(".");
    const copy: JsonObject = Object.create(null);
    for (const [key, item] of Object.entries(value)) {
      const hidden = String(hider.hide(key, ""));
      let name = hidden;
      for (let turn = 2; name in copy; turn++) name = `${hidden}#${turn}`;
      const inner = channel && (!isTyped || key === "delta") ? `${channel}/${key}` : undefined;
      if (inner && typeof item === "string" && PIECE_KEY.test(key)) {
        const id = `${inner} ${isTyped ? value.type : ""}`;
        channels
          .set(id, channels.get(id) ?? [])
          .get(id)
          ?.push({ holder: copy, key: name });
        copy[name] = item;
      } else if (isFrame && LOGPROBS_KEY.test(key)) {
        spellings.push([copy, name]);
        copy[name] = item;
      } else {
        const isData = !isFrame || (key !== "response" && TOOL_DATA.has(key));
        // In `{ "name": "DB_PASSWORD", "value": "…" }`, the name is the value's real key.
        const label = (/^value$/i.test(key) && textOf(value.name ?? value.key ?? value.Name ?? value.Key)) || key;
        copy[name] = walk(item, { key: label, isFrame: !isData, channel: isData ? undefined : inner });
      }
    }
    return copy;
  }

  function walk(value: Json, place: Place): Json {
    if (Array.isArray(value)) return value.map((item) => walk(item, place));
    if (isRecord(value)) return walkObject(value, place);
    if (value === null || typeof value === "boolean" || (place.isFrame && isOpaque(place.key, value))) return value;
    const isOurs = typeof value === "string" && (WHOLE_POINTER.test(value) || isVector(value));
    return isOurs ? value : hider.hide(value, place.key);
  }

  const copies = values.map((value) => walk(value, { key: "", isFrame: isModel, channel: isStream ? "/" : undefined }));
  for (const places of channels.values()) {
    const pieces = places.map(({ holder, key }) => holder[key] as string);
    const edited = editedPieces(pieces, hider.editsOf(pieces.join(""), ""));
    for (const [at, { holder, key }] of places.entries()) holder[key] = edited[at] as string;
  }
  // Log probabilities spell the text again, token by token.
  if (hider.hasHidden()) for (const [holder, key] of spellings) holder[key] = Array.isArray(holder[key]) ? [] : null;
  return JSON.parse(JSON.stringify(copies)) as Json[];
}

/** `isModel` means that the content is a model's answer. An error from a model's API can hold anything anywhere. */
export function redactedResponse(
  content: Content,
  isModel: boolean,
  redactor: Redactor,
  findEcho?: FindEcho,
): StoredResponse {
  if (content.form === "bytes") {
    // Bytes cannot be edited, so those that spell something sensitive are not kept at all.
    const words = (binaryText(content.bytes).match(/[ -~]{12,}/g) ?? []).join("\n");
    return redactor.text(words) === words ? storedContent(content) : { text: "[redacted:binary]" };
  }
  const hider = createHider(redactor, findEcho);
  // Gemini can stream as one list of responses.
  const isStream = content.form === "events" || (isModel && Array.isArray(content.values[0]));
  const stored = storedContent({ ...content, values: redactValues(content.values, isModel, isStream, hider) });
  return Object.keys(hider.echoes).length === 0 ? stored : { ...stored, echoes: hider.echoes };
}

/** Redacts stored exchanges by today's rules. It changes nothing that those rules have redacted already. */
export function redactExchanges(exchanges: readonly Exchange[], redactor: Redactor): Exchange[] {
  return exchanges.map(({ request, response, ...marks }) => {
    const { json, order: _order, text, base64, events, framing: _framing, ...rest } = response;
    const parts = request.parts.map((part) => part.replace(/(?<= ).*/s, (label) => redactor.text(label)));
    const safe = { ...marks, request: { ...request, name: redactor.text(request.name), parts } };
    if ([json, text, base64, events].every((body) => body === undefined)) return { ...safe, response };
    const content: Content =
      text === undefined ? contentOf(storedBody(response), false) : { form: "text", values: [text] };
    const isModel = request.to === "model" && (response.status ?? 0) < 300;
    return { ...safe, response: { ...rest, ...redactedResponse(content, isModel, redactor) } };
  });
}
