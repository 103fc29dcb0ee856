// Text to tokens, one at a time. Only the grammar knows where a regular expression, the rest of a template, JSX or an
// operator that starts with `>` can stand, so it asks for those by name.
import type { Span } from "../../positions.js";

/**
 * - `name`: keywords and `#private` names too.
 * - `template`: one piece of text with its delimiters, such as "`a${" or "}b`".
 * - `terminator`: the end of a statement or member. Its text is empty where the semicolon is left out, and may be a
 *   comma between the members of a type. The `;` of an empty statement or of a `for` is a punctuator.
 * - `trailing-comma`: one that can go with no change of meaning, so not that of an array's hole.
 * - `invalid` and `end` never appear in a result.
 */
export type TokenKind =
  | "name"
  | "punctuator"
  | "number"
  | "string"
  | "template"
  | "regex"
  | "jsx-text"
  | "jsx-string"
  | "terminator"
  | "trailing-comma"
  | "invalid"
  | "end";

export interface Token extends Span {
  kind: TokenKind;
  /** As written. */
  text: string;
  /** Whether a line ends between the token before and this one. */
  onNewLine: boolean;
  /** Whether it is part of a type, of type arguments or parameters, or of a `declare`. */
  inType: boolean;
  /** Whether the tree has no trace of it. That holds for a type with its `:` or `as`, and for optional parentheses. */
  erased: boolean;
}

/** The span includes the delimiters. */
export interface Comment extends Span {
  kind: "line" | "block" | "shebang";
}

const ESCAPE = String.raw`\\u[\da-fA-F]{4}|\\u\{[\da-fA-F]+\}`;
const NAME_START = new RegExp(String.raw`#?(?:[\p{ID_Start}$_]|${ESCAPE})`, "uy");
const NAME_PART = new RegExp(String.raw`[\p{ID_Continue}$\u200c\u200d]|${ESCAPE}`, "uy");
const NUMBER =
  /0[xX][\da-fA-F][\da-fA-F_]*n?|0[oO][0-7][0-7_]*n?|0[bB][01][01_]*n?|0[0-7]+(?!\d)|\d[\d_]*n|(?:\d[\d_]*(?:\.[\d_]*)?|\.\d[\d_]*)(?:[eE][+-]?\d[\d_]*)?/y;
const OPERATOR = /\.\.\.|=>|[=!]==?|\+\+|--|\?\.(?!\d)|(?:\*\*|<<|&&|\|\||\?\?)=?|[-+*/%&|^<]=?|[.=!?]/y;
const STANDS_ALONE = Array.from({ length: 128 }, (_, code) => "()[]{},;:>~@".includes(String.fromCharCode(code)));
const GREATER = />{1,3}=?/y;
const REST_OF_LINE = /.*/y;
const LINE_END = /[\n\r\u2028\u2029]/;
const SPACE = /[\s\u0085]/;
const JSX_TEXT = /[^<{]*/y;

/** Where a sticky pattern's match at `from` ends, or `from` if there is none. */
function endOf(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : from;
}

export function tokenOf(kind: TokenKind, text: string, start: number, end: number, onNewLine = false): Token {
  return { kind, text: text.slice(start, end), start, end, onNewLine, inType: false, erased: false };
}

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isLetter = (code: number): boolean =>
  (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || code === 36;
const endsLine = (code: number): boolean => code === 10 || code === 13 || code === 0x2028 || code === 0x2029;

function endOfName(text: string, from: number): number {
  for (let at = from; ; ) {
    const code = text.charCodeAt(at);
    if (isLetter(code) || isDigit(code)) at++;
    else {
      const end = code > 127 || code === 92 ? endOf(NAME_PART, text, at) : at;
      if (end === at) return at;
      at = end;
    }
  }
}

function stringAt(text: string, start: number, onNewLine: boolean): Token {
  const quote = text.charCodeAt(start);
  let at = start + 1;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote) return tokenOf("string", text, start, at + 1, onNewLine);
    if (code === 10 || code === 13) break;
    if (code === 92) at += text.startsWith("\r\n", at + 1) ? 2 : 1;
  }
  return tokenOf("invalid", text, start, at);
}

/** The piece of a template that starts with the backtick or `}` at `start`. */
export function templateAt(text: string, start: number, onNewLine: boolean): Token {
  for (let at = start + 1; at < text.length; at++) {
    const char = text[at];
    if (char === "`") return tokenOf("template", text, start, at + 1, onNewLine);
    if (char === "$" && text[at + 1] === "{") return tokenOf("template", text, start, at + 2, onNewLine);
    if (char === "\\") at++;
  }
  return tokenOf("invalid", text, start, text.length);
}

export function regexAt(text: string, { start, onNewLine }: Token): Token {
  let inClass = false;
  let escaped = false;
  let at = start + 1;
  for (; at < text.length && !endsLine(text.charCodeAt(at)); at++) {
    const char = text[at];
    if (escaped) escaped = false;
    else if (char === "\\") escaped = true;
    else if (char === "[" || char === "]") inClass = char === "[";
    else if (char === "/" && !inClass) return tokenOf("regex", text, start, endOfName(text, at + 1), onNewLine);
  }
  return tokenOf("invalid", text, start, at);
}

export const greaterAt = (text: string, { start, onNewLine }: Token): Token =>
  tokenOf("punctuator", text, start, endOf(GREATER, text, start), onNewLine);

export function jsxNameAt(text: string, { start, end, onNewLine }: Token): Token {
  let at = end;
  while (text[at] === "-") at = endOfName(text, at + 1);
  return tokenOf("name", text, start, at, onNewLine);
}

export function jsxStringAt(text: string, { start, onNewLine }: Token): Token {
  const close = text.indexOf(text.charAt(start), start + 1);
  return tokenOf(close < 0 ? "invalid" : "jsx-string", text, start, close < 0 ? text.length : close + 1, onNewLine);
}

export function jsxChildAt(text: string, start: number): Token {
  const end = endOf(JSX_TEXT, text, start);
  return end > start ? tokenOf("jsx-text", text, start, end) : tokenAfter(text, start);
}

function tokenAt(text: string, start: number, onNewLine: boolean): Token {
  const code = text.charCodeAt(start);
  if (isLetter(code)) return tokenOf("name", text, start, endOfName(text, start + 1), onNewLine);
  if (STANDS_ALONE[code] || (code === 46 && isLetter(text.charCodeAt(start + 1))))
    return tokenOf("punctuator", text, start, start + 1, onNewLine);
  if (code === 34 || code === 39) return stringAt(text, start, onNewLine);
  if (code === 96) return templateAt(text, start, onNewLine);
  if (isDigit(code) || (code === 46 && isDigit(text.charCodeAt(start + 1)))) {
    const end = endOf(NUMBER, text, start);
    return tokenOf(endOfName(text, end) === end ? "number" : "invalid", text, start, end, onNewLine);
  }
  const operatorEnd = endOf(OPERATOR, text, start);
  if (operatorEnd > start) return tokenOf("punctuator", text, start, operatorEnd, onNewLine);
  const letterEnd = endOf(NAME_START, text, start);
  if (letterEnd > start) return tokenOf("name", text, start, endOfName(text, letterEnd), onNewLine);
  return tokenOf("invalid", text, start, start + 1);
}

/** The first token at or after `from`. The comments on the way are added to `comments`. */
export function tokenAfter(text: string, from: number, comments?: Comment[]): Token {
  let onNewLine = false;
  for (let at = from; at < text.length; ) {
    const start = at;
    const code = text.charCodeAt(at++);
    if (code === 32 || code === 9) continue;
    if (endsLine(code)) onNewLine = true;
    else if (code === 47 && text[at] === "*") {
      at = text.indexOf("*/", at + 1) + 2;
      if (at === 1) return tokenOf("invalid", text, start, text.length);
      onNewLine ||= LINE_END.test(text.slice(start, at));
      comments?.push({ kind: "block", start, end: at });
    } else if ((code === 47 && text[at] === "/") || (code === 35 && isShebang(text, start))) {
      at = endOf(REST_OF_LINE, text, at);
      comments?.push({ kind: code === 47 ? "line" : "shebang", start, end: at });
    } else if ((code > 32 && code < 127) || !SPACE.test(text.charAt(start))) return tokenAt(text, start, onNewLine);
  }
  return tokenOf("end", text, text.length, text.length, onNewLine);
}

const isShebang = (text: string, at: number): boolean => text[at + 1] === "!" && at === (text[0] === "\ufeff" ? 1 : 0);
