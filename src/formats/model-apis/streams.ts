// The three ways in which model APIs divide a stream into events: server-sent events, lines of JSON, and AWS's binary
// messages. Each can be read as it arrives, and written again.
import { parseJson } from "../../core/basics/json.js";
import { binaryBytes, binaryText, joinBytes, utf8Bytes } from "./bytes.js";
import { fields, textOf } from "./exact-json.js";

export interface StreamEvent {
  /** It is empty for an event that has no name. */
  name: string;
  data: string;
}

/** Takes the next chunk, or nothing at the end, and gives the events that are whole by then. */
export type EventReader = (chunk: Uint8Array | undefined) => StreamEvent[];

function textReader(separator: RegExp, read: (block: string) => StreamEvent[]): EventReader {
  const decoder = new TextDecoder();
  let rest = "";
  return (chunk) => {
    const blocks = (rest + decoder.decode(chunk, { stream: chunk !== undefined })).split(separator);
    rest = blocks.pop() as string;
    if (chunk !== undefined) return blocks.flatMap(read);
    // Some servers leave out the last separator. What is not whole there was cut off.
    return read(rest).filter(({ data }) => data === "[DONE]" || parseJson(data));
  };
}

export function readServerEvent(block: string): StreamEvent[] {
  if (block.startsWith("data: ") && !block.includes("\n")) return [{ name: "", data: block.slice(6) }];
  let name = "";
  const data: string[] = [];
  for (const line of block.split(/\r?\n/)) {
    if (line.startsWith("data:")) data.push(line.slice(line[5] === " " ? 6 : 5));
    else if (line.startsWith("event:")) name = line.slice(6).trim();
  }
  return data.length === 0 ? [] : [{ name, data: data.join("\n") }];
}

export const writeServerEvent = ({ name, data }: StreamEvent): string =>
  `${name && `event: ${name}\n`}data: ${data.replaceAll("\n", "\ndata: ")}`;

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** The sizes of the values of AWS's headers, by their type. The types with none start with their length. */
const HEADER_SIZES = [0, 0, 1, 2, 4, 8, undefined, undefined, 8, 16];

/** A message has its length, its headers' length, a checksum, the headers, the payload and another checksum. */
function readAwsMessage(message: Uint8Array): StreamEvent {
  const view = viewOf(message);
  const end = 12 + view.getUint32(4);
  const headers = new Map<string, string>();
  for (let at = 12; at < end; ) {
    const typeAt = at + 1 + view.getUint8(at);
    const fixed = HEADER_SIZES[view.getUint8(typeAt)];
    const start = typeAt + (fixed === undefined ? 3 : 1);
    const name = binaryText(message.subarray(at + 1, typeAt));
    at = start + (fixed ?? view.getUint16(typeAt + 1));
    headers.set(name, binaryText(message.subarray(start, at)));
  }
  const decoder = new TextDecoder();
  const data = decoder.decode(message.subarray(end, -4));
  const name = headers.get(":event-type") ?? "error";
  if (name !== "chunk") return { name, data };
  // InvokeModel wraps each of the model's own events in base64.
  return { name, data: decoder.decode(binaryBytes(atob(textOf(fields(parseJson(data)?.value).bytes)))) };
}

function awsReader(): EventReader {
  let rest: Uint8Array = new Uint8Array();
  return (chunk) => {
    if (chunk) rest = joinBytes([rest, chunk]);
    const events: StreamEvent[] = [];
    while (rest.length >= 16 && viewOf(rest).getUint32(0) <= rest.length) {
      const length = viewOf(rest).getUint32(0);
      events.push(readAwsMessage(rest.subarray(0, length)));
      rest = rest.subarray(length);
    }
    return events;
  };
}

function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

function writeAwsMessage({ name, data }: StreamEvent): Uint8Array {
  const headers = Object.entries({ ":event-type": name, ":content-type": "application/json", ":message-type": "event" })
    .map(([key, value]) => String.fromCharCode(key.length) + key + String.fromCharCode(7, 0, value.length) + value)
    .join("");
  const payload = name === "chunk" ? JSON.stringify({ bytes: btoa(binaryText(utf8Bytes(data))) }) : data;
  const message = joinBytes([new Uint8Array(12), binaryBytes(headers), utf8Bytes(payload), new Uint8Array(4)]);
  const view = viewOf(message);
  view.setUint32(0, message.length);
  view.setUint32(4, headers.length);
  view.setUint32(8, crc32(message.subarray(0, 8)));
  view.setUint32(message.length - 4, crc32(message.subarray(0, -4)));
  return message;
}

export const FRAMINGS = {
  sse: {
    type: /^text\/event-stream/i,
    reader: () => textReader(/\r?\n\r?\n/, readServerEvent),
    write: (event: StreamEvent) => utf8Bytes(`${writeServerEvent(event)}\n\n`),
  },
  lines: {
    type: /^application\/(?:x-)?(?:ndjson|jsonl)/i,
    reader: () => textReader(/\r?\n/, (data) => (data.trim() === "" ? [] : [{ name: "", data }])),
    write: ({ data }: StreamEvent) => utf8Bytes(`${data}\n`),
  },
  aws: { type: /^application\/vnd\.amazon\.eventstream/i, reader: awsReader, write: writeAwsMessage },
};

export type Framing = keyof typeof FRAMINGS;

/** Gives nothing for a content type that is not a stream's. */
export const framingOf = (type = ""): Framing | undefined =>
  (Object.keys(FRAMINGS) as Framing[]).find((name) => FRAMINGS[name].type.test(type));
