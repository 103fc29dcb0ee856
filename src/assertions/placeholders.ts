// `{{expected}}`, `{{input.name}}` and `{{metadata.model}}` in data, filled in from a case. Those that start with
// `output` are left for the assertion, which from-output.ts explains.

import { canonical, isRecord, type Json, toJson } from "../core/basics/json.js";
import { editDistance, escapeRegex } from "../core/basics/text.js";
import { reject } from "../core/basics/validate.js";
import { withEscapes } from "./from-output.js";
import { holdsPattern, readsOutput } from "./from-spec.js";
import { path, reach } from "./json-path.js";
import { isAssertion } from "./output/combine.js";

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

/** Gives the spec, and the specs inside it, without the placeholders for the output that their assertions fill in. */
function withoutOwnPlaceholders(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutOwnPlaceholders);
  if (isAssertion(value)) return {};
  if (!isRecord(value)) return value;
  const others = (item: unknown): string[] =>
    placeholdersIn(item).flatMap((name) => (rootOf(name) === "output" ? [] : `{{${name}}}`));
  return Object.entries(value).map(([key, item]) => [
    key,
    readsOutput(value, key) ? others(item) : withoutOwnPlaceholders(item),
  ]);
}

/** Checks the placeholders of an assertion that is written as data. */
export function checkSpecPlaceholders(spec: unknown, where: string): void {
  const ofCase = withoutOwnPlaceholders(spec);
  const misplaced = placeholdersIn(ofCase).find((name) => rootOf(name) === "output");
  if (misplaced !== undefined) {
    const places = "a context, a question, a rubric or a judged reference";
    reject(
      where,
      `has {{${misplaced}}}, which can stand only in ${places}. To check one part of the output, use "at".`,
    );
  }
  checkPlaceholders(ofCase, ["expected", "input", "metadata"], where);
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

/** What reads a text once it is filled in: a regular expression, or an assertion that fills in parts of the output. */
type Reader = "pattern" | "assertion" | undefined;

const readerOf = (spec: Record<string, unknown>, key: string): Reader =>
  holdsPattern(spec, key) ? "pattern" : readsOutput(spec, key) ? "assertion" : undefined;

/** A string that is one placeholder becomes the value itself. Inside longer text, the value is written out. */
export function fill(template: unknown, facts: object, { keepsOrder, only }: Filling = {}): unknown {
  const isLeft = (name: string, reader: Reader): boolean =>
    only ? !only.includes(rootOf(name)) : reader === "assertion" && rootOf(name) === "output";
  let data: Json | undefined;
  const asPlain = (value: Json, reader: Reader): Json =>
    reader === "assertion" && !keepsOrder ? withEscapes(value) : value;
  function valueAt(name: string): Json {
    data ??= keepsOrder ? (JSON.parse(inOwnOrder(facts)) as Json) : toJson(facts);
    const values = reach(data, path(name, "a placeholder")).map(({ value }) => value);
    if (values.includes(undefined)) reject("", `it has nothing for {{${name}}}.`);
    return name.includes("*") ? (values as Json[]) : (values[0] as Json);
  }
  function inText(text: string, reader: Reader): string {
    return text.replace(PLACEHOLDER, (whole, backslash: string, name: string) => {
      if (isLeft(name, reader)) return whole;
      const found = backslash ? whole.slice(1) : valueAt(name);
      const written = typeof found === "string" ? found : (keepsOrder ? JSON.stringify : canonical)(found);
      // As a pattern, "$5.00 (net)" would match nothing, and a prohibition of it would pass.
      return reader === "pattern" ? escapeRegex(written) : (asPlain(written, reader) as string);
    });
  }
  function filled(value: unknown, reader: Reader): unknown {
    if (Array.isArray(value)) return value.map((item) => filled(item, reader));
    if (typeof value !== "string") {
      if (!isRecord(value) || !isTemplate(value) || isAssertion(value)) return value;
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [
          inText(key, undefined),
          filled(item, reader ?? readerOf(value, key)),
        ]),
      );
    }
    const [first] = matchesIn(value);
    const name = first?.[0] === value && !first[1] && reader !== "pattern" ? first[2] : undefined;
    return name === undefined || isLeft(name, reader) ? inText(value, reader) : asPlain(valueAt(name), reader);
  }
  return filled(template, undefined);
}
