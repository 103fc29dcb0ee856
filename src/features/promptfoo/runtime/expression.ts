// Reads the expressions of Nunjucks templates: names, literals, operators and the usual filters. It has no calls, so a
// template can run no code.
import { InputError } from "../../../core/basics/errors.js";

export type Vars = Record<string, unknown>;
export type Expression = (vars: Vars) => unknown;

// biome-ignore lint/suspicious/noExplicitAny: Nunjucks converts between types as JavaScript does
type Loose = any;

export const asText = (value: unknown): string => String(value ?? "");
const capitalized = (value: unknown): string =>
  asText(value).charAt(0).toUpperCase() + asText(value).slice(1).toLowerCase();
const withDefault = (value: unknown, fallback: unknown, whenFalsy: unknown): unknown =>
  (whenFalsy ? !value : value === undefined) ? fallback : value;

const FILTERS = new Map<string, (...values: Loose[]) => unknown>(
  Object.entries({
    capitalize: capitalized,
    d: withDefault,
    default: withDefault,
    dump: (value: unknown, spaces: number) => JSON.stringify(value, null, spaces),
    first: (list: Loose) => list[0],
    join: (list: Loose[], separator = "", key = "") => list.map((item) => (key ? item[key] : item)).join(separator),
    last: (list: Loose) => list.at(-1),
    length: (value: Loose) => value?.length ?? Object.keys(value ?? {}).length,
    load: (value: string) => JSON.parse(value),
    lower: (value: unknown) => asText(value).toLowerCase(),
    replace: (value: unknown, old: string, fresh: string) => asText(value).split(old).join(fresh),
    safe: asText,
    string: asText,
    title: (value: unknown) => asText(value).split(" ").map(capitalized).join(" "),
    trim: (value: unknown) => asText(value).trim(),
    upper: (value: unknown) => asText(value).toUpperCase(),
    urlencode: (value: unknown) => encodeURIComponent(asText(value)),
  }),
);

type Operators = Record<string, (a: Loose, b: Loose) => unknown>;

/** The operators that bind more tightly than `not`, with the loosest first. */
const LEVELS: Operators[] = [
  { in: (a, b) => (b.includes ? b.includes(a) : a in b) },
  {
    // biome-ignore lint/suspicious/noDoubleEquals: Nunjucks compares loosely
    "==": (a, b) => a == b,
    // biome-ignore lint/suspicious/noDoubleEquals: Nunjucks compares loosely
    "!=": (a, b) => a != b,
    "===": (a, b) => a === b,
    "!==": (a, b) => a !== b,
    "<": (a, b) => a < b,
    ">": (a, b) => a > b,
    "<=": (a, b) => a <= b,
    ">=": (a, b) => a >= b,
  },
  { "~": (a, b) => `${a}${b}` },
  { "+": (a, b) => a + b, "-": (a, b) => a - b },
  { "*": (a, b) => a * b, "/": (a, b) => a / b, "%": (a, b) => a % b },
];

const CONSTANTS = new Map(Object.entries({ true: true, false: false, null: null, none: null }));
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };
const TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d+(?:\.\d+)?|[\p{L}_$][\p{L}\p{N}_$]*|[=!]==?|[<>]=?|\S/gsu;

const member = (value: unknown, key: unknown): unknown =>
  value !== null && value !== undefined && Object.hasOwn(value, key as string)
    ? (value as Vars)[key as string]
    : undefined;

/** Compiles an expression, and adds the names that it reads to `names`. It throws for what it does not know. */
export function compileExpression(source: string, names: Set<string>): Expression {
  const tokens: string[] = source.match(TOKEN) ?? [];
  const take = (token: string): boolean => tokens[0] === token && tokens.shift() !== undefined;
  function stop(what = `the expression "${source.trim()}"`): never {
    throw new InputError(`${what} is not in the part of Nunjucks that replaygate reads`);
  }

  function listUntil(closer: string): (vars: Vars) => unknown[] {
    const items: Expression[] = [];
    while (!take(closer)) items.push(items.length === 0 || take(",") ? whole() : stop());
    return (vars) => items.map((item) => item(vars));
  }

  function atom(): Expression {
    const token = tokens.shift() ?? stop();
    if (token === "[") return listUntil("]");
    if (token === "(") {
      const inner = whole();
      return take(")") ? inner : stop();
    }
    if (/^["']./s.test(token)) return () => token.slice(1, -1).replace(/\\(.)/gs, (_, char) => ESCAPES[char] ?? char);
    if (/^\d/.test(token)) return () => Number(token);
    if (CONSTANTS.has(token)) return () => CONSTANTS.get(token);
    if (!/^[\p{L}_$]/u.test(token)) stop();
    names.add(token);
    return (vars) => member(vars, token);
  }

  function withSuffixes(inner: Expression): Expression {
    if (take(".")) {
      const key = tokens.shift();
      return withSuffixes((vars) => member(inner(vars), key));
    }
    if (take("[")) {
      const keys = listUntil("]");
      return withSuffixes((vars) => member(inner(vars), keys(vars)[0]));
    }
    if (take("is")) {
      const isNegated = take("not");
      return take("defined") ? (vars) => (inner(vars) === undefined) === isNegated : stop();
    }
    if (!take("|")) return inner;
    const name = tokens.shift() ?? stop();
    const filter = FILTERS.get(name) ?? stop(`the filter "${name}"`);
    const more = take("(") ? listUntil(")") : () => [];
    return withSuffixes((vars) => filter(inner(vars), ...more(vars)));
  }

  function binary(level: number): Expression {
    const operators = LEVELS[level];
    if (!operators) return withSuffixes(atom());
    let joined = binary(level + 1);
    while (Object.hasOwn(operators, tokens[0] ?? "")) {
      const [left, operate, right] = [joined, operators[tokens.shift() as string], binary(level + 1)];
      joined = (vars) => operate?.(left(vars), right(vars));
    }
    return joined;
  }

  function negation(): Expression {
    if (!take("not")) return binary(0);
    const inner = negation();
    return (vars) => !inner(vars);
  }

  function logical(word: "or" | "and"): Expression {
    const left = word === "or" ? logical("and") : negation();
    if (!take(word)) return left;
    const right = logical(word);
    return (vars) => (word === "or" ? left(vars) || right(vars) : left(vars) && right(vars));
  }

  function whole(): Expression {
    const value = logical("or");
    if (!take("if")) return value;
    const condition = logical("or");
    const otherwise = take("else") ? logical("or") : () => "";
    return (vars) => (condition(vars) ? value(vars) : otherwise(vars));
  }

  const compiled = whole();
  return tokens.length === 0 ? compiled : stop();
}
