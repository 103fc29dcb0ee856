// `{{expected}}`, `{{input.name}}` and `{{metadata.model}}` in data, filled in from a case.
import { canonical, isRecord, type Json, toJson } from "../core/json.js";
import { reject } from "../core/rules.js";
import { path, reach } from "./path.js";

const PLACEHOLDER = /\{\{ *((?:expected|input|metadata)(?:[.[][^{}]*?)?) *\}\}/g;

/** The placeholders anywhere in a value, as in `input.name`. */
export function placeholdersIn(value: unknown): string[] {
  if (typeof value === "string") return Array.from(value.matchAll(PLACEHOLDER), (match) => match[1] as string);
  return typeof value === "object" && value !== null ? [...new Set(Object.values(value).flatMap(placeholdersIn))] : [];
}

/** A string that is one placeholder becomes the value itself. Inside longer text, the value is written out. */
export function fill(template: unknown, facts: object): unknown {
  let data: Json | undefined;
  function valueAt(name: string): Json {
    data ??= toJson(facts);
    const values = reach(data, path(name, "a placeholder")).map(({ value }) => value);
    if (values.includes(undefined)) reject("", `it has nothing for {{${name}}}.`);
    return name.includes("*") ? (values as Json[]) : (values[0] as Json);
  }
  function filled(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(filled);
    if (typeof value !== "string") {
      const isTemplate = isRecord(value) && placeholdersIn(value).length > 0;
      return isTemplate ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, filled(item)])) : value;
    }
    const [first] = value.matchAll(PLACEHOLDER);
    if (first?.[0] === value) return valueAt(first[1] as string);
    return value.replace(PLACEHOLDER, (_, name: string) => {
      const found = valueAt(name);
      return typeof found === "string" ? found : canonical(found);
    });
  }
  return filled(template);
}
