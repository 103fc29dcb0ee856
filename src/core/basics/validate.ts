// Checks for what users write: suites, assertion options and stored files. Each rule returns the value or throws.
import { InputError, messageOf } from "./errors.js";
import { isRecord, tagOf } from "./json.js";
import { suggest } from "./text.js";

export type Validator<T> = (value: unknown, where: string) => T;
export type Checked<R> = R extends Validator<infer T> ? T : never;

export function reject(where: string, problem: string): never {
  throw new InputError(where ? `${where} ${problem}` : problem, where);
}

function rule<T>(expected: string, accepts: (value: unknown) => boolean): Validator<T> {
  return (value, where) => {
    if (accepts(value)) return value as T;
    return reject(where, value === undefined ? `is missing. Give ${expected}.` : `must be ${expected}.`);
  };
}

export const anything: Validator<unknown> = (value) => value;
export const present = rule<unknown>("a value", (value) => value !== undefined);
export const anyText = rule<string>("text", (value) => typeof value === "string");
export const text = rule<string>("text that is not empty", (value) => typeof value === "string" && value !== "");
export const flag = rule<boolean>("true or false", (value) => typeof value === "boolean");
export const number = rule<number>("a number", Number.isFinite);
export const record = rule<Record<string, unknown>>("an object", isRecord);

export function callable<F>(): Validator<F> {
  return rule("a function", (value) => typeof value === "function");
}

export function numberIn(min: number, max: number): Validator<number> {
  return rule(`a number from ${min} to ${max}`, (value) => typeof value === "number" && value >= min && value <= max);
}

export function wholeFrom(min: number): Validator<number> {
  return rule(`a whole number, ${min} or more`, (value) => Number.isSafeInteger(value) && (value as number) >= min);
}

/** Timers overflow at about 24 days. */
export const seconds = numberIn(0.001, 2_000_000);

export function oneOf<const T extends string>(words: readonly T[]): Validator<T> {
  const listed = rule<T>(`one of ${words.map((word) => `"${word}"`).join(", ")}`, (value) =>
    words.includes(value as T),
  );
  return (value, where) =>
    typeof value === "string" && !words.includes(value as T)
      ? reject(where, `cannot be "${value}". ${suggest(value, words)}`)
      : listed(value, where);
}

export function optional<T>(check: Validator<T>): Validator<T | undefined> {
  const rule: Validator<T | undefined> = (value, where) => (value === undefined ? undefined : check(value, where));
  return Object.assign(rule, { isOptional: true });
}

export function listOf<T>(check: Validator<T>): Validator<T[]> {
  const list = rule<unknown[]>("a list", Array.isArray);
  // The copy has `undefined` for each hole, which `map` would pass over.
  return (value, where) => [...list(value, where)].map((item, index) => check(item, `${where}[${index}]`));
}

/** A list of one or more. An empty list would check nothing and pass. */
export function someOf<T>(check: Validator<T>): Validator<T[]> {
  const list = listOf(check);
  return (value, where) => {
    const items = list(value, where);
    return items.length > 0 ? items : reject(where, "is empty. Give at least one.");
  };
}

export function oneOrSome<T>(check: Validator<T>): Validator<T[]> {
  const list = someOf(check);
  return (value, where) => (Array.isArray(value) ? list(value, where) : [check(value, where)]);
}

const inside = (where: string, key: string): string => (where ? `${where}.${key}` : key);

export function mapOf<T>(check: Validator<T>): Validator<Record<string, T>> {
  return (value, where) =>
    Object.fromEntries(
      Object.entries(record(value, where)).map(([key, item]) => [key, check(item, inside(where, key))]),
    );
}

/** An object with these keys and no others. */
export function shape<S extends Record<string, Validator<unknown>>>(
  rules: S,
): Validator<{ [K in keyof S]: Checked<S[K]> }> & { keys: string[] } {
  const known = Object.keys(rules);
  const members = Object.entries(rules).map(([key, rule]) => ({ key, rule, isOptional: "isOptional" in rule }));
  const check: Validator<{ [K in keyof S]: Checked<S[K]> }> = (value, where) => {
    const given = record(value, where);
    for (const key of Object.keys(given)) {
      if (Object.hasOwn(rules, key)) continue;
      throw new InputError(`${where && `${where}: `}unknown key "${key}". ${suggest(key, known)}`, inside(where, key));
    }
    const checked: Record<string, unknown> = {};
    for (const { key, rule, isOptional } of members) {
      // Most keys of a baseline's many entries are absent.
      if (isOptional && given[key] === undefined) continue;
      const item = rule(given[key], inside(where, key));
      if (item !== undefined) checked[key] = item;
    }
    return checked as { [K in keyof S]: Checked<S[K]> };
  };
  return Object.assign(check, { keys: known });
}

/** A regular expression: a RegExp, its source, or `{ pattern, flags }` where a data file needs flags. */
export type Pattern = RegExp | string | { pattern: string; flags?: string };

const patternParts = shape({ pattern: text, flags: optional(anyText) });

/** Drops the `g` and `y` flags, with which one test would change the answer of the next. */
export const regex: Validator<RegExp> = (value, where) => {
  const { pattern, flags = "" } =
    tagOf(value) === "RegExp"
      ? { pattern: (value as RegExp).source, flags: (value as RegExp).flags }
      : isRecord(value)
        ? patternParts(value, where)
        : { pattern: text(value, where) };
  if (tagOf(value) !== "RegExp" && /^\/.+\/[dgimsuvy]*$/s.test(pattern)) {
    reject(
      where,
      'is written between slashes, which text takes literally. Write { "pattern": "a", "flags": "i" }, or [/] for a slash.',
    );
  }
  if (pattern.includes("\b")) reject(where, "holds a backspace, which \\b means inside double quotes. Write \\\\b.");
  try {
    return new RegExp(pattern, flags.replace(/[gy]/g, ""));
  } catch (error) {
    return reject(where, `is not a regular expression. ${messageOf(error)}`);
  }
};
