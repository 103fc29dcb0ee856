// Reads JSON, turns any value into JSON data, and writes that data in one canonical form for hashing.

import { InputError } from "./errors.js";
import { compareText } from "./text.js";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** Deeper values are refused, which keeps every recursive walk within the stack. */
export const MAX_DEPTH = 500;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reads a key that a user chose. It ignores inherited members, so `constructor` and `__proto__` are ordinary keys. */
export function ownValue<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record !== undefined && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Gives nothing for text that is not JSON. */
export function parseJson(text: string): { value: Json } | undefined {
  try {
    return { value: JSON.parse(text) as Json };
  } catch {
    return undefined;
  }
}

/** Writes a value as RFC 8785 says, with sorted keys and no white space. Members that are `undefined` are left out. */
export function canonical(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  let members = "";
  for (const key of Object.keys(value).sort()) {
    const member = (value as Record<string, unknown>)[key];
    if (member !== undefined) members += `${members && ","}${JSON.stringify(key)}:${canonical(member)}`;
  }
  return `{${members}}`;
}

/** Names a value's built-in class. Unlike `instanceof`, it works for objects of another realm, as under jest. */
export function builtInClass(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** Says whether an object was made by `{}`, in any realm, and not by a class. */
export function isPlain(value: object): boolean {
  return Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) === null;
}

/** Converts a value that JSON has no form for, such as a Map or a function. `inner` converts its members. */
type Exotic = (value: unknown, inner: (value: unknown) => Json) => Json | undefined;

function convert(value: unknown, exotic: Exotic, depth: number): Json | undefined {
  if (value === undefined || value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number" && Number.isFinite(value)) return value === 0 ? 0 : value;
  if (depth > MAX_DEPTH) throw new InputError(`the value is circular or nested more than ${MAX_DEPTH} levels deep`);
  const inner = (item: unknown): Json => convert(item, exotic, depth + 1) ?? null;
  if (Array.isArray(value)) return Array.from(value, inner);
  if (typeof value !== "object" || ArrayBuffer.isView(value)) return exotic(value, inner);
  const { toJSON } = value as { toJSON?: unknown };
  if (typeof toJSON === "function") return inner(toJSON.call(value));
  if (builtInClass(value) !== "Object") return exotic(value, inner);
  if (!isPlain(value) && Object.keys(value).length === 0) {
    throw new InputError("an instance of a class with only private fields is not JSON data. Give it a toJSON method");
  }
  const entries: [string, Json][] = [];
  for (const key of Object.keys(value).sort()) {
    const member = convert((value as Record<string, unknown>)[key], exotic, depth + 1);
    if (member !== undefined) entries.push([key, member]);
  }
  return Object.fromEntries(entries);
}

function refuse(value: unknown): never {
  throw new InputError(
    `${typeof value === "number" ? value : `a value of type ${builtInClass(value)}`} is not JSON data`,
  );
}

/**
 * Copies a value as JSON data with sorted keys. It throws where `JSON.stringify` would lose data, as of a Map or NaN.
 */
export function toJson(value: unknown): Json {
  const dropMethods: Exotic = (item) => (typeof item === "function" ? undefined : refuse(item));
  const json = convert(value, dropMethods, 0);
  return json === undefined ? refuse(value) : json;
}

const describeExotic: Exotic = (value, inner) => {
  const tag = builtInClass(value);
  if (tag === "BigInt" || tag === "Number" || tag === "RegExp") return { [`$${tag}`]: String(value) };
  if (tag === "Map" || tag === "Set") {
    const items = Array.from(value as Iterable<unknown>, (item) => canonical(inner(item)));
    return { [`$${tag}`]: items.sort(compareText) };
  }
  if (ArrayBuffer.isView(value) && tag !== "DataView") return { [`$${tag}`]: inner(Array.from(value as Uint8Array)) };
  return refuse(value);
};

/**
 * Turns a value into JSON data for hashing and comparing. Unlike `toJson`, it takes BigInt, RegExp, Map and Set too.
 */
export function comparableJson(value: unknown): Json {
  return convert(value, describeExotic, 0) ?? null;
}

export type JsonType = "null" | "boolean" | "number" | "string" | "array" | "object";

export function jsonType(value: Json): JsonType {
  return value === null ? "null" : Array.isArray(value) ? "array" : (typeof value as JsonType);
}
