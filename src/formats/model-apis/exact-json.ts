// Reads and writes JSON without losing what `JSON.parse` and a store with sorted keys would lose: the digits of numbers
// and the order of keys. An app may put a part of a response into its next prompt, where both show.
import { isRecord, type Json, type JsonObject, parseJson } from "../../core/basics/json.js";
import { isTooDeep } from "../nesting.js";

export const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/;
const VECTOR = /\[(?:\s*-?\d[\d.eE+-]*\s*,){15}[\d\s,.eE+-]*\]/;
const TOKEN = new RegExp(`${VECTOR.source}|${STRING_OR_NUMBER.source}`, "g");

/** Gives the string that stands for a piece of JSON text. */
export const raw = (text: string): string => `[raw:${text}]`;

/**
 * Parses JSON. A number that JavaScript would write differently becomes a string such as `[raw:1.0]`. So does a long
 * list of numbers, which would otherwise take a line of a recording for each.
 */
export function readExact(text: string): { value: Json } | undefined {
  const parsed = parseJson(text);
  if (!parsed || isTooDeep(parsed.value, 200)) return undefined;
  const quoted = text.replace(TOKEN, (token) =>
    token[0] === '"' || String(Number(token)) === token ? token : `"${raw(token.replace(/\s/g, ""))}"`,
  );
  return quoted === text ? parsed : parseJson(quoted);
}

/** Turns the strings that `readExact` made back into numbers, in JSON text. */
export const withRawNumbers = (text: string): string =>
  text.replace(/(?<!\\)"\[raw:(-?\d[\d.eE+-]*|\[[\d,.eE+-]+\])\]"/g, "$1");

/** Describes the order of the keys, with a word for each object. A letter is a key's place among the sorted keys. */
export function keyOrder(value: Json): string {
  const words: string[] = [];
  const visit = (item: Json): void => {
    if (typeof item !== "object" || item === null) return;
    if (!Array.isArray(item)) {
      const keys = Object.keys(item);
      const places = new Map(keys.toSorted().map((key, at) => [key, at < 26 ? (at + 10).toString(36) : `${at};`]));
      words.push(keys.map((key) => places.get(key)).join(""));
    }
    Object.values(item).forEach(visit);
  };
  visit(value);
  return words.join(" ");
}

/** Writes JSON with its keys in the order that `keyOrder` described. */
export function writeInOrder(value: Json, order: string): string {
  const words = order.split(" ").values();
  const write = (item: Json): string => {
    if (typeof item !== "object" || item === null) return JSON.stringify(item);
    if (Array.isArray(item)) return `[${item.map(write).join(",")}]`;
    const sorted = Object.keys(item).sort();
    const places: string[] = words.next().value?.match(/\d+;|[a-z]/g) ?? [];
    const named = places.map((at) => sorted[at.length === 1 ? at.charCodeAt(0) - 97 : Number.parseInt(at, 10)]);
    const keys = named.length === sorted.length && !named.includes(undefined) ? (named as string[]) : sorted;
    return `{${keys.map((key) => `${JSON.stringify(key)}:${write(item[key] as Json)}`).join(",")}}`;
  };
  return write(value);
}

/** Gives an object's members, and none for any other value. */
export const fields = (value: Json | undefined): JsonObject => (isRecord(value) ? value : {});

/** Gives the objects in a list, and none for any other value. */
export const objects = (value: Json | undefined): JsonObject[] =>
  Array.isArray(value) ? (value.filter(isRecord) as JsonObject[]) : [];

export const textOf = (value: Json | undefined): string => (typeof value === "string" ? value : "");
