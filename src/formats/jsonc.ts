// JSON as people save it: with comments and trailing commas. Mistakes are reported with their line.
import { type Json, type JsonObject, MAX_DEPTH } from "../core/basics/json.js";
import { lineAt, refuseCodeFence, stopAt } from "./decode.js";

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?(?![\w.])/y;
const WORD = /(?:true|false|null)\b/y;
const SPACE = /\s*/y;
const REST_OF_LINE = /[^\r\n]*/y;
const STRING_WITHOUT_ESCAPES = /"[ !#-[\]-\uffff]*"/y;

const HINTS: [RegExp, string][] = [
  [/^['“”‘’]/, 'JSON takes only straight double quotes (").'],
  [/^(?:True|False|None|TRUE|FALSE|NULL)\b/, "Write true, false or null, in lower case."],
  [/^(?:NaN|-?Infinity|undefined)\b/, "JSON has no such value: write null, or text in double quotes."],
  [/^-?0\d/, "A number cannot start with 0: put it in double quotes."],
  [/^#/, "Start a comment with //."],
];

export interface JsoncOptions {
  /** The line of its file on which the text starts. */
  firstLine?: number;
  /** For other tools' files: the last of a repeated key counts and long integers are rounded, as they are for them. */
  repeatedKeys?: boolean;
  /** For a line cut out of a list: a comma may follow the value. */
  finalComma?: boolean;
}

/** Whether an integer keeps its digits as a number. A double holds 2^60, but prints it with other digits. */
export function isExactInteger(digits: string): boolean {
  const number = Number(digits);
  if (Number.isSafeInteger(number)) return true;
  return Math.abs(number) < 1e21 && BigInt(number) === BigInt(digits) && String(number) === String(BigInt(digits));
}

/** Assigning to `__proto__` would change the prototype and lose the member. */
export function setMember(object: JsonObject, key: string, value: Json): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

export function readJsonc(text: string, options: JsoncOptions = {}): Json {
  const { firstLine = 1, repeatedKeys = false, finalComma = false } = options;
  let at = 0;

  function stop(problem: string, where = at): never {
    return stopAt(firstLine + lineAt(text, where) - 1, problem);
  }

  function expected(what: string, fix: string): never {
    if (at >= text.length) stop(`the text ends where ${what} should be. Complete it.`, text.trimEnd().length);
    const hint = HINTS.find(([slip]) => slip.test(text.slice(at, at + 12)));
    return stop(`expected ${what}. ${hint?.[1] ?? fix}`);
  }

  function pass(pattern: RegExp): boolean {
    pattern.lastIndex = at;
    const found = pattern.test(text);
    if (found) at = pattern.lastIndex;
    return found;
  }

  /** Passes over space and comments, and gives the next character. */
  function peek(): string {
    for (;;) {
      const next = text.charAt(at);
      if (next > " " && next <= "~" && next !== "/") return next;
      pass(SPACE);
      if (text.startsWith("//", at)) pass(REST_OF_LINE);
      else if (text.startsWith("/*", at)) {
        const end = text.indexOf("*/", at + 2);
        at = end < 0 ? stop("a comment is never closed. End it with */.") : end + 2;
      } else return text.charAt(at);
    }
  }

  function string(): string {
    const start = at;
    if (pass(STRING_WITHOUT_ESCAPES)) return text.slice(start + 1, at - 1);
    at++;
    while (at < text.length && text[at] !== '"' && text[at] !== "\n" && text[at] !== "\r") {
      at += text[at] === "\\" ? 2 : 1;
    }
    if (text[at++] !== '"') stop("a string is not closed on its line. Write a line break as \\n.", start);
    try {
      return JSON.parse(text.slice(start, at)) as string;
    } catch {
      return stop("a string has a tab or a bad escape. Write a tab as \\t and a backslash as \\\\.", start);
    }
  }

  function members(close: string, member: () => void): void {
    at++;
    while (peek() !== close) {
      member();
      if (peek() === ",") at++;
      else if (peek() !== close) expected(`"," or "${close}"`, 'Add it, or write a quote inside a string as \\".');
    }
    at++;
  }

  function object(depth: number): Json {
    const result: JsonObject = {};
    members("}", () => {
      const key = peek() === '"' ? string() : expected("a key in double quotes", 'Write {"key": value}.');
      // JSON.parse would keep the last one, and drop the first without a word.
      if (Object.hasOwn(result, key) && !repeatedKeys) stop(`the key "${key}" appears twice. Remove one.`);
      if (peek() !== ":") expected('":"', 'Write {"key": value}.');
      at++;
      setMember(result, key, value(depth + 1));
    });
    return result;
  }

  function number(): number {
    const start = at;
    if (!pass(NUMBER)) expected("a value", "Put text in double quotes.");
    const digits = text.slice(start, at);
    if (!repeatedKeys && !/[.eE]/.test(digits) && !isExactInteger(digits)) {
      stop("an integer has too many digits to be kept exactly. Put it in double quotes.");
    }
    return Number.isFinite(Number(digits)) ? Number(digits) : stop("a number is too large. Put it in double quotes.");
  }

  function value(depth: number): Json {
    const first = peek();
    if (depth > MAX_DEPTH) stop(`values are nested more than ${MAX_DEPTH} levels deep. Flatten them.`);
    if (first === '"') return string();
    if (first === "{") return object(depth);
    if (first !== "[") return pass(WORD) ? (first === "n" ? null : first === "t") : number();
    const items: Json[] = [];
    members("]", () => items.push(value(depth + 1)));
    return items;
  }

  refuseCodeFence(text, firstLine);
  const result = value(0);
  if (finalComma && peek() === ",") at++;
  return peek() === "" ? result : stop("there is more text after the value. Remove it, or check the brackets.");
}
