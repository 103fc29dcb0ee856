// A YAML `|` or `>` block ends in a line break, and so does a text file. Nobody means to search for that break, and a
// ban on a text that had it would never match. The break stays in an assertion's id and parameters, which are stored.
import { isPlain, isRecord } from "../core/basics/json.js";

/** A text that ends in other white space, such as "\n\n", is about white space and stays whole. */
export const withoutLastBreak = (text: string): string => (/\S\n$/.test(text.slice(-2)) ? text.slice(0, -1) : text);

/** The same for every text in some data. It gives the value itself where nothing changes. */
export function withoutLastBreaks(value: unknown): unknown {
  if (typeof value === "string") return withoutLastBreak(value);
  if (!Array.isArray(value) && !(isRecord(value) && isPlain(value))) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, withoutLastBreaks(item), item] as const);
  if (entries.every(([, trimmed, item]) => trimmed === item)) return value;
  return Array.isArray(value) ? entries.map(([, trimmed]) => trimmed) : Object.fromEntries(entries);
}
