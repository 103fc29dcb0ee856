// What the parts of a move from promptfoo share: the configuration's files, and the account of what did not come over.
import { InputError, isInputError, within } from "../../core/basics/errors.js";
import { isRecord } from "../../core/basics/json.js";
import { oneLine, shorten } from "../../core/basics/text.js";
import type { Files } from "./runtime/files.js";
import type { Secrets } from "./secrets.js";
import { type Code, call } from "./source.js";

// biome-ignore lint/suspicious/noExplicitAny: a configuration is read as loosely as promptfoo reads it
export type Settings = Record<string, any>;

export interface Move {
  files: Files;
  glob(pattern: string): string[];
  /** Says whether git ignores a file. */
  isIgnored(file: string): boolean;
  secrets: Secrets;
  /** The configuration's `env`, less its secrets. */
  env: Record<string, string>;
  /** How often each thing was not brought. */
  lost: Map<string, number>;
  /** What came over with a difference, or needs a step from the user. */
  remarks: Set<string>;
}

export function cannot(why: string): never {
  throw new InputError(why);
}

/** Notes that something was not brought, and gives the words for that. */
export function noteLoss(move: Move, what: string, why: string): string {
  const words = shorten(oneLine(move.secrets.hide(`${what}: ${why.replace(/\.$/, "")}`)), 240);
  move.lost.set(words, (move.lost.get(words) ?? 0) + 1);
  return words;
}

/** Gives the assertion that takes the place of a lost check. It is unevaluable, so the suite cannot go green. */
export const lostCheck = (move: Move, what: string, why: string): Code => call("notBrought", noteLoss(move, what, why));

/** Gives what `bring` gives or, where that refuses its input, what `instead` makes of the reason. */
export function orElse<T>(bring: () => T, instead: (why: string) => T): T {
  try {
    return bring();
  } catch (error) {
    if (isInputError(error)) return instead(error.message);
    // Settings are read with no schema, so one of the wrong type, such as a number in place of a list, ends here.
    if (error instanceof TypeError)
      return instead(`a value has a type that promptfoo does not take (${error.message})`);
    throw error;
  }
}

export const listed = <T>(value: T | T[] | undefined | null): T[] => [value ?? []].flat() as T[];

export const isReference = (value: unknown): value is `file://${string}` =>
  typeof value === "string" && value.startsWith("file://");

/** Splits `file://checks.py:name` into the file and the function's name. */
export function targetOf(reference: string): [file: string, name: string | undefined] {
  const [, file = "", name] = /^(?:file:\/\/)?(?:\.\/)?(.*?)(?::([\w$.]+))?$/s.exec(reference) ?? [];
  return [file, name];
}

export function matching(move: Move, pattern: string): string[] {
  const found = move.glob(pattern);
  return found.length > 0 ? found : cannot(`no file matches ${pattern}`);
}

/** Gives the code that reads a file whenever the suite loads, with the file's content today. */
export const reading = ({ files }: Move, reader: "data" | "variable", file: string): Code => ({
  ...call(`files.${reader}`, file),
  value: files[reader](file),
});

export function remarkOnOthers(move: Move, given: Settings, known: readonly string[], owner: string): void {
  for (const key of Object.keys(given)) if (!known.includes(key)) move.remarks.add(`${owner} "${key}" was left out.`);
}

/** Under these keys a `$ref` belongs to a tool's JSON Schema, where promptfoo leaves it too. */
const SCHEMA_KEYS = ["parameters", "input_schema"];

/** Replaces each `$ref` with what it names, in the same document or in a file. One that names nothing stays. */
export function withoutRefs(value: unknown, files: Files, document = value, open: string[] = []): unknown {
  const inner = (item: unknown): unknown => withoutRefs(item, files, document, open);
  if (Array.isArray(value)) return value.map(inner);
  if (!isRecord(value)) return value;
  const { $ref: ref, ...others } = value;
  if (typeof ref === "string" && !open.includes(ref) && !/^https?:/.test(ref)) {
    const [file, pointer = ""] = ref.split("#");
    const source = file ? within("$ref", () => files.data(targetOf(file)[0])) : document;
    const keys = pointer.split("/").slice(1);
    const found = keys.reduce((at, key) => (at as Settings)?.[key.replaceAll("~1", "/").replaceAll("~0", "~")], source);
    const resolved = pointer || file ? withoutRefs(found, files, source, [...open, ref]) : undefined;
    if (resolved !== undefined) return isRecord(resolved) ? { ...resolved, ...(inner(others) as object) } : resolved;
  }
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, SCHEMA_KEYS.includes(key) ? item : inner(item)]),
  );
}
