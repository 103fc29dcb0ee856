// JSON as people save it: with comments and trailing commas. Mistakes are reported with their line.
import { InputError } from "../core/errors.js";
import { type Json, MAX_DEPTH } from "../core/json.js";

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?(?![\w.])/y;
const WORDS = { true: true, false: false, null: null };

export interface JsoncOptions {
  /** The line of its file on which the text starts. */
  firstLine?: number;
  /** For other tools' files: the last of a repeated key counts, as it does for them. */
  repeatedKeys?: boolean;
}

export function readJsonc(text: string, { firstLine = 1, repeatedKeys = false }: JsoncOptions = {}): Json {
  let at = 0;

  function stop(problem: string, where = at): never {
    throw new InputError(`line ${firstLine + text.slice(0, where).split(/\r\n?|\n/).length - 1}: ${problem}`);
  }

  function expected(what: string): never {
    if (at >= text.length) stop(`the text ends where ${what} should be.`);
    return stop(
      `expected ${what}.${/['“”‘’]/.test(text.charAt(at)) ? ' JSON takes only straight double quotes (").' : ""}`,
    );
  }

  /** Passes over space and comments, and gives the next character. */
  function peek(): string {
    for (;;) {
      while (/\s/.test(text.charAt(at))) at++;
      if (text.startsWith("//", at)) while (at < text.length && !/[\r\n]/.test(text.charAt(at))) at++;
      else if (text.startsWith("/*", at)) {
        const end = text.indexOf("*/", at + 2);
        at = end < 0 ? stop("a comment is never closed.") : end + 2;
      } else return text.charAt(at);
    }
  }

  function string(): string {
    const start = at++;
    while (at < text.length && text[at] !== '"' && text[at] !== "\n") at += text[at] === "\\" ? 2 : 1;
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
      else if (peek() !== close) expected(`"," or "${close}"`);
    }
    at++;
  }

  function object(depth: number): Json {
    const entries = new Map<string, Json>();
    members("}", () => {
      const key = peek() === '"' ? string() : expected("a key in double quotes");
      // JSON.parse would keep the last one, and drop the first without a word.
      if (entries.has(key) && !repeatedKeys) stop(`the key "${key}" appears twice.`);
      if (peek() !== ":") expected('":"');
      at++;
      entries.set(key, value(depth + 1));
    });
    return Object.fromEntries(entries);
  }

  function value(depth: number): Json {
    if (depth > MAX_DEPTH) stop(`values are nested more than ${MAX_DEPTH} levels deep.`);
    const first = peek();
    if (first === '"') return string();
    if (first === "{") return object(depth);
    if (first === "[") {
      const items: Json[] = [];
      members("]", () => items.push(value(depth + 1)));
      return items;
    }
    for (const [word, meaning] of Object.entries(WORDS)) {
      if (!text.startsWith(word, at)) continue;
      at += word.length;
      return meaning;
    }
    NUMBER.lastIndex = at;
    const digits = NUMBER.exec(text)?.[0] ?? expected("a value");
    if (!Number.isFinite(Number(digits))) stop("a number is too large.");
    at += digits.length;
    return Number(digits);
  }

  const result = value(0);
  return peek() === "" ? result : stop("there is more text after the value.");
}
