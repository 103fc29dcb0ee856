// Placeholders such as `{{output.context}}`, which give an assertion another part of the output to go by. The assertion
// fills them in itself when it checks, so they work in code as in data. placeholders.ts fills in those of a case.
import { CallError, within } from "../core/basics/errors.js";
import { canonical, isRecord, type Json, parseJson } from "../core/basics/json.js";
import { refuseTooDeep } from "../formats/nesting.js";
import { hasWildcard, mapTexts, type Path, path, reach } from "./json-path.js";
import { type Output, wholeOf } from "./output/output.js";

/** With a backslash in front, it is plain text. */
const PLACEHOLDER = /(\\?)\{\{ *output([.[][^{}\n]{0,200}?)? *\}\}/g;

/** A value that an assertion was given, in which there may be placeholders. */
export interface Template {
  /** The value as it goes into the assertion's parameters. With no placeholder, it is the value to use. */
  written: Json;
  /** The path of each placeholder. `$` is the whole output. */
  paths: Path[];
  /** Gives the value with its placeholders filled in. It throws where the output has nothing at one of them. */
  fill(output: Output): Json;
}

export const placeholderOf = ({ text }: Path): string => `{{output${text.slice(1)}}}`;

/** Keeps a case's own value plain text, whatever it holds. */
export const withEscapes = (value: Json): Json => mapTexts(value, (text) => text.replace(PLACEHOLDER, "\\$&"));

/**
 * A text that is one placeholder becomes the value itself, and inside a longer text the value is written out. There a
 * bare `{{output}}` stays as it is, since rubrics use it to speak of the output.
 */
function replaced(template: Json, valueAt: (path: string) => Json): Json {
  return mapTexts(template, (text) => {
    const [first] = text.matchAll(PLACEHOLDER);
    if (first?.[0] === text.trim() && !first[1]) return valueAt(`$${first[2] ?? ""}`);
    return text.replace(PLACEHOLDER, (whole, backslash: string, steps: string | undefined) => {
      if (backslash || steps === undefined) return whole.slice(backslash.length);
      const value = valueAt(`$${steps}`);
      return typeof value === "string" ? value : canonical(value);
    });
  });
}

/** Reads a path from the whole output, also where `at` has aimed the assertion at one part of it. */
export function valueIn(output: Output, at: Path): Json {
  const whole = wholeOf(output);
  const root = whole.json()?.value ?? whole.data();
  refuseTooDeep(root);
  const values = reach(root, at, true).map(({ value }) => value);
  if (values.includes(undefined)) throw new CallError(`the output has nothing for ${placeholderOf(at)}`, "malformed");
  return hasWildcard(at) ? (values as Json[]) : (values[0] as Json);
}

export function templateOf(value: Json, where: string): Template {
  const paths = new Map<string, Path>();
  const written = replaced(value, (text) => {
    const at = within(where, () => path(text, "a placeholder's path"));
    paths.set(text, at);
    return placeholderOf(at);
  });
  return {
    written,
    paths: [...paths.values()],
    fill: (output) => replaced(value, (text) => valueIn(output, paths.get(text) as Path)),
  };
}

/** Gives the path of the field that a placeholder reads from: `context` for `context[*].text` or `context[0]`. */
function fieldOf({ text, steps }: Path): Path {
  const wildcard = steps.findIndex((step) => typeof step === "symbol");
  const stem = wildcard < 0 ? [...steps] : steps.slice(0, wildcard);
  while (typeof stem.at(-1) === "number") stem.pop();
  return { text, steps: stem };
}

/**
 * Gives the output's text without the fields that these paths read. An output that still held its context would agree
 * with that context, whatever its answer said.
 */
export function textBeside(output: Output, paths: readonly Path[]): string {
  const text = output.answer().text();
  const json = paths.length > 0 && parseJson(text);
  if (!json) return text;
  refuseTooDeep(json.value);
  const fields = paths.map(fieldOf).map((at) => ({ key: at.steps.at(-1), content: canonical(valueIn(output, at)) }));
  function without(value: Json): Json {
    if (Array.isArray(value)) return value.map(without);
    if (!isRecord(value)) return value;
    const kept = Object.entries(value).filter(
      ([name, item]) => !fields.some(({ key, content }) => key === name && content === canonical(item)),
    );
    return Object.fromEntries(kept.map(([name, item]) => [name, without(item)]));
  }
  const rest = canonical(without(json.value));
  if (rest === canonical(json.value)) return text;
  if (rest === "{}") throw new CallError("the output has no answer beside its context", "malformed");
  return rest;
}
