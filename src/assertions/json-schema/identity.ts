import type { Json } from "../../core/basics/json.js";

/** Text that equal values share, and no others. `canonical` would write 1e999, which parses as Infinity, as null. */
export function identityOf(value: Json): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(identityOf).join(",")}]`;
  const members = Object.keys(value).sort();
  return `{${members.map((key) => `${JSON.stringify(key)}:${identityOf(value[key] as Json)}`).join(",")}}`;
}

/** The index of the first item that equals an earlier one, or -1. */
export function firstRepeat(items: readonly Json[]): number {
  const met = new Set<string>();
  return items.findIndex((item, index) => met.add(identityOf(item)).size === index);
}
