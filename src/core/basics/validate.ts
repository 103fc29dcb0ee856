// Validators check what users write: suites, assertion options, requests and stored files. Each one also carries the
// JSON Schema of what it accepts, from which `schemaOf` makes the schemas for editors and for the server's clients.
import { errorMessage, InputError } from "./errors.js";
import { builtInClass, isRecord } from "./json.js";
import { suggest } from "./text.js";

/** A validator returns the value, which it may convert, or throws an `InputError` that starts with `where`. */
export interface Validator<T> {
  (value: unknown, where: string): T;
  /** A plain function has no schema, and `schemaOf` refuses it. Use `refine`, `either` or `withSchema` to keep one. */
  schema?: SchemaTemplate | undefined;
  /** `shape` does not call this validator for a key that is absent. */
  isOptional?: true;
}

/** The type of what a validator returns. */
export type Checked<V> = V extends Validator<infer T> ? T : never;

/** A JSON Schema in which a validator can stand for a subschema. Nothing is expanded until `schemaOf` asks. */
export interface SchemaTemplate {
  description?: string;
  /** The name under which a schema file states this schema once, among its `definitions`. */
  definition?: string;
  properties?: Record<string, Validator<unknown>>;
  additionalProperties?: Validator<unknown> | false;
  items?: Validator<unknown>;
  anyOf?: (Validator<unknown> | SchemaTemplate)[];
  [keyword: string]: unknown;
}

export function reject(where: string, problem: string, refusesText?: boolean): never {
  throw new InputError(where ? `${where} ${problem}` : problem, where, refusesText);
}

/** Gives a hand-written check the schema of what it accepts. The check itself is left as it is, as it may be shared. */
export function withSchema<T>(schema: SchemaTemplate | undefined, check: Validator<T>): Validator<T> {
  return Object.assign((value: unknown, where: string) => check(value, where), check, { schema });
}

const withKeywords = ({ schema }: Validator<unknown>, keywords?: SchemaTemplate): SchemaTemplate | undefined =>
  schema && { ...schema, ...keywords };

/** Adds the sentence that an editor or an MCP client shows for the value. */
export const described = <T>(description: string, check: Validator<T>): Validator<T> =>
  withSchema(withKeywords(check, { description }), check);

/** Names the validator's schema, so that a schema file states it once and refers to it. */
export const named = <V extends Validator<unknown>>(definition: string, check: V): V =>
  withSchema(withKeywords(check, { definition }), check) as V;

/** Checks or converts what another validator returned. `keywords` say in JSON Schema what the further check demands. */
export function refine<T, U>(
  first: Validator<T>,
  then: (checked: T, where: string) => U,
  keywords?: SchemaTemplate,
): Validator<U> {
  return withSchema(withKeywords(first, keywords), (value, where) => then(first(value, where), where));
}

/** A value that has two forms. Only the validator of the form that was meant runs, so its message is the one shown. */
export function either<A, B>(
  isFirst: (value: unknown) => boolean,
  first: Validator<A>,
  second: Validator<B>,
): Validator<A | B> {
  return withSchema({ anyOf: [first, second] }, (value, where) => (isFirst(value) ? first : second)(value, where));
}

function accepting<T>(expected: string, accepts: (value: unknown) => boolean, schema?: SchemaTemplate): Validator<T> {
  function check(value: unknown, where: string): T {
    if (accepts(value)) return value as T;
    const problem = value === undefined ? `is missing. Give ${expected}.` : `must be ${expected}.`;
    return reject(where, problem, typeof value === "string" && value !== "");
  }
  return Object.assign(check, { schema });
}

export const isString = (value: unknown): value is string => typeof value === "string";

export const anything = withSchema({}, (value) => value);
export const present = accepting<unknown>("a value", (value) => value !== undefined, {});
export const anyText = accepting<string>("text", isString, { type: "string" });
export const text = accepting<string>("text that is not empty", (value) => isString(value) && value !== "", {
  type: "string",
  minLength: 1,
});
export const flag = accepting<boolean>("true or false", (value) => typeof value === "boolean", { type: "boolean" });
export const number = accepting<number>("a number", Number.isFinite, { type: "number" });
export const record = accepting<Record<string, unknown>>("an object", isRecord, { type: "object" });
const list = accepting<unknown[]>("a list", Array.isArray);

/** JSON cannot hold a function, so this validator has no schema. */
export function callable<F>(): Validator<F> {
  return accepting("a function", (value) => typeof value === "function");
}

export function numberIn(minimum: number, maximum: number): Validator<number> {
  const accepts = (value: unknown): boolean => typeof value === "number" && value >= minimum && value <= maximum;
  return accepting(`a number from ${minimum} to ${maximum}`, accepts, { type: "number", minimum, maximum });
}

/** A number above 0 and up to `maximum`. `whyNotZero` ends the message that starts with "is 0,". */
export function aboveZero(maximum: number, whyNotZero: string): Validator<number> {
  const check = (value: number, where: string): number => value || reject(where, `is 0, ${whyNotZero}`);
  return refine(numberIn(0, maximum), check, { exclusiveMinimum: 0 });
}

export function wholeFrom(minimum: number): Validator<number> {
  const accepts = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= minimum;
  return accepting(`a whole number, ${minimum} or more`, accepts, { type: "integer", minimum });
}

export const wholeIn = (minimum: number, maximum: number): Validator<number> =>
  refine(wholeFrom(minimum), numberIn(minimum, maximum), { maximum });

/** A time limit. It has a maximum because timers overflow at about 24 days. */
export const seconds = numberIn(0.001, 2_000_000);

export function oneOf<const T extends string>(words: readonly T[]): Validator<T> {
  const isListed = (value: unknown): boolean => words.includes(value as T);
  const listed = accepting<T>(`one of ${words.map((word) => `"${word}"`).join(", ")}`, isListed);
  return withSchema({ type: "string", enum: words }, (value, where) =>
    isString(value) && !isListed(value)
      ? reject(where, `cannot be "${value}". ${suggest(value, words)}`)
      : listed(value, where),
  );
}

export function optional<T>(check: Validator<T>): Validator<T | undefined> {
  const ifGiven: Validator<T | undefined> = (value, where) => (value === undefined ? undefined : check(value, where));
  return Object.assign(ifGiven, { schema: check.schema, isOptional: true as const });
}

/** A setting that `false` turns off. */
export function falseOr<T>(check: Validator<T>): Validator<T | false> {
  return withSchema({ anyOf: [{ const: false }, check] }, (value, where) => value !== false && check(value, where));
}

export function listOf<T>(check: Validator<T>): Validator<T[]> {
  return withSchema({ type: "array", items: check }, (value, where) =>
    // The copy has `undefined` for each hole, which `map` would pass over.
    [...list(value, where)].map((item, index) => check(item, `${where}[${index}]`)),
  );
}

/** A list of one or more. An empty list would check nothing and pass. */
export function someOf<T>(check: Validator<T>): Validator<T[]> {
  return refine(
    listOf(check),
    (items, where) => (items.length > 0 ? items : reject(where, "is empty. Give at least one.")),
    { minItems: 1 },
  );
}

/** A list of one or more, or one value alone, which becomes a list. */
export function oneOrSome<T>(check: Validator<T>): Validator<T[]> {
  const alone = refine(check, (item) => [item]);
  return either(Array.isArray, someOf(check), alone);
}

const inside = (where: string, key: string): string => (where ? `${where}.${key}` : key);

/** An object with any keys, whose values are all of one sort. */
export function mapOf<T>(check: Validator<T>): Validator<Record<string, T>> {
  return withSchema({ type: "object", additionalProperties: check }, (value, where) =>
    Object.fromEntries(
      Object.entries(record(value, where)).map(([key, item]) => [key, check(item, inside(where, key))]),
    ),
  );
}

/** Refuses an object with no keys. `advice` ends the message that starts with "is empty.". */
export function notEmpty<T extends object>(check: Validator<T>, advice: string): Validator<T> {
  return refine(
    check,
    (checked, where) => (Object.keys(checked).length > 0 ? checked : reject(where, `is empty. ${advice}`)),
    { minProperties: 1 },
  );
}

/** The validators of an object's values, by key. */
export type Members = Record<string, Validator<unknown>>;

/** An object with these keys and no others. */
export function shape<M extends Members>(
  members: M,
): Validator<{ [K in keyof M]: Checked<M[K]> }> & { keys: string[]; members: M } {
  const keys = Object.keys(members);
  const entries = Object.entries(members).map(([key, check]) => ({ key, check, isOptional: check.isOptional }));
  function checkObject(value: unknown, where: string): { [K in keyof M]: Checked<M[K]> } {
    const given = record(value, where);
    for (const key of Object.keys(given)) {
      if (Object.hasOwn(members, key)) continue;
      throw new InputError(`${where && `${where}: `}unknown key "${key}". ${suggest(key, keys)}`, inside(where, key));
    }
    const checked: Record<string, unknown> = {};
    for (const { key, check, isOptional } of entries) {
      // A baseline has many entries in which most keys are absent, so skipping those saves time.
      if (isOptional && given[key] === undefined) continue;
      const item = check(given[key], inside(where, key));
      if (item !== undefined) checked[key] = item;
    }
    return checked as { [K in keyof M]: Checked<M[K]> };
  }
  const schema: SchemaTemplate = { type: "object", properties: members, additionalProperties: false };
  return Object.assign(checkObject, { keys, members, schema });
}

/** A regular expression: a RegExp, its source, or `{ pattern, flags }` where a data file needs flags. */
export type Pattern = RegExp | string | { pattern: string; flags?: string };

export const patternParts = shape({ pattern: text, flags: optional(anyText) });

/** Compiles a `Pattern`. It drops the `g` and `y` flags, with which one test would change the answer of the next. */
export const regex = withSchema({ definition: "pattern", anyOf: [text, patternParts] }, (value, where): RegExp => {
  const { pattern, flags = "" } =
    builtInClass(value) === "RegExp"
      ? { pattern: (value as RegExp).source, flags: (value as RegExp).flags }
      : isRecord(value)
        ? patternParts(value, where)
        : { pattern: text(value, where) };
  if (builtInClass(value) !== "RegExp" && /^\/.+\/[dgimsuvy]*$/s.test(pattern)) {
    reject(
      where,
      'is written between slashes, which text takes literally. Write { "pattern": "a", "flags": "i" }, or [/] for a slash.',
    );
  }
  if (pattern.includes("\b")) reject(where, "holds a backspace, which \\b means inside double quotes. Write \\\\b.");
  try {
    return new RegExp(pattern, flags.replace(/[gy]/g, ""));
  } catch (error) {
    return reject(where, `is not a regular expression. ${errorMessage(error)}`);
  }
});
