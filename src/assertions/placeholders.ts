// `{{expected}}`, `{{input.name}}` and `{{metadata.model}}` in data, filled in from a case.

import { canonical, isRecord, type Json, toJson } from "../core/basics/json.js";
import { editDistance, escapeRegex } from "../core/basics/text.js";
import { reject } from "../core/basics/validate.js";
import { holdsPattern } from "./from-spec.js";
import { path, reach } from "./json-path.js";

/** With a backslash in front, it is plain text. */
const PLACEHOLDER = /(\\?)\{\{ *([A-Za-z_][^{}\n]{0,200}?) *\}\}/g;

function matchesIn(value: unknown): RegExpExecArray[] {
  if (typeof value === "string") return value.includes("{{") ? [...value.matchAll(PLACEHOLDER)] : [];
  return typeof value === "object" && value !== null ? Object.entries(value).flat().flatMap(matchesIn) : [];
}

export const rootOf = (placeholder: string): string => placeholder.split(/[.[]/)[0] as string;

export const isTemplate = (value: unknown): boolean => matchesIn(value).length > 0;

/** The placeholders anywhere in a value, as in `input.name`. */
export function placeholdersIn(value: unknown): string[] {
  return [...new Set(matchesIn(value).flatMap(([, backslash, name]) => (backslash ? [] : [name as string])))];
}

/** Left as it is, a mistyped placeholder would be looked for as text, and a prohibition of it would pass. */
export function checkPlaceholders(template: unknown, roots: readonly string[], where: string): void {
  const unknown = placeholdersIn(template).find((name) => !roots.includes(rootOf(name)));
  if (unknown === undefined) return;
  const meant = roots.find((root) => editDistance(root, unknown.toLowerCase()) <= 2) ?? `input.${unknown}`;
  const hint = roots.length === 0 ? "None can stand here." : `Did you mean {{${meant}}}?`;
  reject(where, `has the unknown placeholder {{${unknown}}}. ${hint} For the text itself, write \\{{${unknown}}}.`);
}

/** JSON text with the keys in the order in which they were written. `toJson` refuses what JSON would lose. */
export function inOwnOrder(value: unknown): string {
  toJson(value);
  return JSON.stringify(value);
}

export interface Filling {
  /** The result goes to an app, and a model answers differently when the keys that it sees come in another order. */
  keepsOrder?: boolean;
  /** Only placeholders that start with one of these are filled in. */
  only?: readonly string[];
}

/** A string that is one placeholder becomes the value itself. Inside longer text, the value is written out. */
export function fill(template: unknown, facts: object, { keepsOrder, only }: Filling = {}): unknown {
  const isLeft = (name: string): boolean => only !== undefined && !only.includes(rootOf(name));
  let data: Json | undefined;
  function valueAt(name: string): Json {
    data ??= keepsOrder ? (JSON.parse(inOwnOrder(facts)) as Json) : toJson(facts);
    const values = reach(data, path(name, "a placeholder")).map(({ value }) => value);
    if (values.includes(undefined)) reject("", `it has nothing for {{${name}}}.`);
    return name.includes("*") ? (values as Json[]) : (values[0] as Json);
  }
  function inText(text: string, isPattern: boolean): string {
    return text.replace(PLACEHOLDER, (whole, backslash: string, name: string) => {
      if (isLeft(name)) return whole;
      const found = backslash ? whole.slice(1) : valueAt(name);
      const written = typeof found === "string" ? found : (keepsOrder ? JSON.stringify : canonical)(found);
      // As a pattern, "$5.00 (net)" would match nothing, and a prohibition of it would pass.
      return isPattern ? escapeRegex(written) : written;
    });
  }
  function filled(value: unknown, isPattern: boolean): unknown {
    if (Array.isArray(value)) return value.map((item) => filled(item, isPattern));
    if (typeof value !== "string") {
      if (!isRecord(value) || !isTemplate(value)) return value;
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [
          inText(key, false),
          filled(item, isPattern || holdsPattern(value, key)),
        ]),
      );
    }
    const [first] = matchesIn(value);
    const name = first?.[0] === value && !first[1] && !isPattern ? first[2] : undefined;
    return name === undefined || isLeft(name) ? inText(value, isPattern) : valueAt(name);
  }
  return filled(template, false);
}
