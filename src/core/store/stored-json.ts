// The layout of the files in the store: sorted, stable, and made for reading in a diff.

import { InputError } from "../basics/errors.js";
import type { Hasher } from "../basics/hash.js";
import { isRecord, type Json, type JsonObject, parseJson } from "../basics/json.js";

export const STORE_FOLDER = ".m2aitestkit";
const FORMAT_VERSION = 1;

/** Text of several lines is stored as `{ "$lines": [...] }`. A real key of that form gains a `$`. */
const LINES = "$lines";
const LINES_KEY = /^\$+lines$/;

function encode(value: unknown): unknown {
  if (typeof value === "string") return value.includes("\n") ? { [LINES]: value.split("\n") } : value;
  if (Array.isArray(value)) return value.map(encode);
  if (!isRecord(value)) return value;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(members.map(([key, member]) => [LINES_KEY.test(key) ? `$${key}` : key, encode(member)]));
}

function decode(value: Json): Json {
  if (Array.isArray(value)) return value.map(decode);
  if (!isRecord(value)) return value;
  const lines = value[LINES];
  if (Array.isArray(lines)) return lines.join("\n");
  const members = Object.entries(value);
  return Object.fromEntries(members.map(([key, member]) => [LINES_KEY.test(key) ? key.slice(1) : key, decode(member)]));
}

function layOut(value: unknown, indent: string, isItem: boolean): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const deeper = `${indent}  `;
  if (Array.isArray(value)) {
    const items = value.map((item) => deeper + layOut(item, deeper, true));
    return items.length === 0 ? "[]" : `[\n${items.join(",\n")}\n${indent}]`;
  }
  const record = value as Record<string, unknown>;
  const keys = Object.keys(record).sort();
  if (keys.length === 0) return "{}";
  const members = keys.map((key) => `${JSON.stringify(key)}: ${layOut(record[key], deeper, false)}`);
  if (keys.every((key) => typeof record[key] !== "object" || record[key] === null)) {
    const line = `{ ${members.join(", ")} }`;
    if (line.length <= (isItem ? 400 : 80)) return line;
  }
  return `{\n${deeper}${members.join(`,\n${deeper}`)}\n${indent}}`;
}

export function formatStored(content: object): string {
  return `${layOut(encode({ ...content, formatVersion: FORMAT_VERSION }), "", false)}\n`;
}

/** Gives `undefined` for a damaged file, and throws for a newer format, which must never be written over. */
export function parseStored(text: string, path: string): JsonObject | undefined {
  const value = parseJson(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text)?.value;
  if (!isRecord(value) || typeof value.formatVersion !== "number") return undefined;
  if (value.formatVersion > FORMAT_VERSION) {
    throw new InputError(
      `${STORE_FOLDER}/${path} has format version ${value.formatVersion}, and this replaygate reads up to ${FORMAT_VERSION}. Upgrade replaygate.`,
    );
  }
  if (value.formatVersion !== FORMAT_VERSION) return undefined;
  return text.includes(LINES) ? (decode(value) as JsonObject) : value;
}

/** The two versions of a file in which git left conflict markers. */
export function conflictSides(text: string): [ours: string, theirs: string] | undefined {
  if (!text.includes("<<<<<<<") || !/^<{7}/m.test(text)) return undefined;
  const sides: [string[], string[]] = [[], []];
  let section = ">";
  for (const line of text.split("\n")) {
    if (/^(?:<{7}|\|{7}|={7}|>{7})/.test(line)) section = line.charAt(0);
    else {
      if (section === ">" || section === "<") sides[0].push(line);
      if (section === ">" || section === "=") sides[1].push(line);
    }
  }
  return [sides[0].join("\n"), sides[1].join("\n")];
}

/** A file name that is safe and distinct on every system, also where upper and lower case are the same. */
export function safeFileName(ports: Hasher, id: string): string {
  const isPlain = id.length <= 48 && /^[a-z0-9]+(?:[_-][a-z0-9]+)*$/.test(id);
  if (isPlain && !/^(?:con|prn|aux|nul|com\d|lpt\d)$/.test(id)) return id;
  const slug = id.replace(/[^A-Za-z0-9]+/g, "-").toLowerCase();
  return `${slug.slice(-40).replace(/^-|-$/g, "") || "x"}--${ports.sha256(JSON.stringify(id)).slice(0, 16)}`;
}
