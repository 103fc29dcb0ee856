// Python's tokens. It goes on after an error, so that the imports of a broken file can still be found.
import type { Span } from "../../positions.js";

export type TokenKind = "name" | "number" | "string" | "operator" | "newline" | "indent" | "dedent" | "end";

export interface Token extends Span {
  kind: TokenKind;
  /** As written. Empty for the kinds that only give shape. */
  text: string;
  /** Of an f-string or t-string: the expression of each field, between a made-up `(` and `)`. */
  fields?: Token[][];
}

export interface Failure {
  offset: number;
  /** Never quotes the text. */
  message: string;
}

export interface Tokens {
  /** The last is of kind `end`. */
  tokens: Token[];
  comments: Span[];
  /** The first error. */
  failure: Failure | undefined;
}

interface Scanner {
  text: string;
  at: number;
  comments: Span[];
  failure: Failure | undefined;
  /** Fields within fields. */
  nesting: number;
}

const NAME = /[_\p{XID_Start}]\p{XID_Continue}*/uy;
const DIGITS = String.raw`\d+(?:_\d+)*`;
const NUMBER = new RegExp(
  String.raw`0x_?[\da-f]+(?:_[\da-f]+)*|0o_?[0-7]+(?:_[0-7]+)*|0b_?[01]+(?:_[01]+)*|(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[-+]?${DIGITS})?j?`,
  "iy",
);
/** Python lets these follow a number with no space, as in `1if a else 2`. */
const AFTER_NUMBER = /(?!\p{XID_Continue})|and|else|for|i[fns]|not|or/uy;
const OPERATOR = /\.\.\.|->|(?:\*\*|\/\/|<<|>>|[-+*/%@&|^<>=:])=?|!=?|[~()[\]{},;.]/y;
const PREFIX = /^(?:[rubft]|r[bft]|[bft]r)$/i;
const BLANK = /[ \t\f]*/y;
const COMMENT = /#[^\r\n]*/y;
const LINE_END = /\r\n?|\n/y;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };
/** CPython's own limits. */
const MOST = { brackets: 200, indents: 100, fields: 150 };

function take(s: Scanner, pattern: RegExp): string {
  pattern.lastIndex = s.at;
  if (!pattern.test(s.text)) return "";
  const found = s.text.slice(s.at, pattern.lastIndex);
  s.at = pattern.lastIndex;
  return found;
}

function fail(s: Scanner, message: string, offset = s.at): void {
  s.failure ??= { offset, message };
}

const mark = (kind: TokenKind, at: number, text = ""): Token => ({ kind, text, start: at, end: at });

/** Reads up to the end of a string's text, or of a field's format. Gives whether that end was found. */
function literalPart(s: Scanner, quote: string, prefix: string, fields: Token[][], isFormat: boolean): boolean {
  const { text } = s;
  const hasFields = /[ft]/i.test(prefix);
  while (s.at < text.length) {
    const char = text[s.at];
    if (char === quote[0] && text.startsWith(quote, s.at)) return !isFormat;
    if (quote.length === 1 && (char === "\n" || char === "\r")) return false;
    s.at++;
    if (char === "\\") {
      if (hasFields && !/r/i.test(prefix) && take(s, /N\{[^}\r\n]*\}/y)) continue;
      if (!take(s, LINE_END) && !(hasFields && /[{}]/.test(text.charAt(s.at)))) s.at++;
    } else if (!hasFields || (char !== "{" && char !== "}")) continue;
    else if (char === "}" && isFormat) return true;
    else if (text[s.at] === char && !isFormat) s.at++;
    else if (char === "}") fail(s, "an f-string has a single }", s.at - 1);
    else if (!field(s, quote, prefix, fields)) return false;
  }
  return false;
}

function field(s: Scanner, quote: string, prefix: string, fields: Token[][]): boolean {
  if (s.nesting >= MOST.fields) return false;
  s.nesting++;
  const tokens = [mark("operator", s.at, "(")];
  const open: Token[] = [];
  for (skipGap(s, true); s.at < s.text.length; skipGap(s, true)) {
    if (open.length === 0 && /^(?:[:}]|[!=](?!=))/.test(s.text.slice(s.at, s.at + 2))) break;
    const token = nextToken(s, open);
    if (token) tokens.push(token);
    if (s.failure && s.failure.offset >= (tokens[0] as Token).start) break;
  }
  if (tokens.length === 1) fail(s, "an f-string has an empty field");
  fields.push([...tokens, mark("operator", s.at, ")"), mark("end", s.at)]);
  take(s, /(?:=\s*)?(?:![rsa]\s*)?/y);
  const isClosed = take(s, /:/y) ? literalPart(s, quote, prefix, fields, true) : !!take(s, /\}/y);
  s.nesting--;
  return isClosed;
}

function string(s: Scanner, start: number): Token {
  const prefix = s.text.slice(start, s.at);
  const quote = take(s, /'''|"""|['"]/y);
  const fields: Token[][] = [];
  if (literalPart(s, quote, prefix, fields, false)) s.at += quote.length;
  else fail(s, "a string is not closed", start);
  s.at = Math.min(s.at, s.text.length);
  return { kind: "string", text: s.text.slice(start, s.at), start, end: s.at, ...(fields.length > 0 && { fields }) };
}

function skipGap(s: Scanner, isInBrackets: boolean): void {
  for (;;) {
    take(s, BLANK);
    const start = s.at;
    const char = s.text[start];
    if (char === "#") s.comments.push({ start, end: start + take(s, COMMENT).length });
    else if (char === "\\" && take(s, /\\(?:\r\n?|\n)/y)) {
      if (s.at === s.text.length) fail(s, "the last line is continued", start);
    } else if (!isInBrackets || !take(s, LINE_END)) return;
  }
}

function bracket(s: Scanner, token: Token, open: Token[]): void {
  if (token.text in CLOSERS) {
    if (open.push(token) > MOST.brackets) fail(s, "brackets are nested too deeply", token.start);
  } else if (/[)\]}]/.test(token.text) && CLOSERS[open.pop()?.text ?? ""] !== token.text)
    fail(s, "a bracket closes nothing that is open", token.start);
}

function nextToken(s: Scanner, open: Token[]): Token | undefined {
  const start = s.at;
  const name = take(s, NAME);
  const next = s.text[s.at];
  if ((next === '"' || next === "'") && (!name || PREFIX.test(name))) return string(s, start);
  if (name) return { kind: "name", text: name, start, end: s.at };
  const number = take(s, NUMBER);
  if (number) {
    AFTER_NUMBER.lastIndex = s.at;
    if (!AFTER_NUMBER.test(s.text) || /^0[0_]*[1-9][\d_]*$/.test(number)) fail(s, "a number is malformed", start);
    return { kind: "number", text: number, start, end: s.at };
  }
  const token: Token = { kind: "operator", text: take(s, OPERATOR), start, end: s.at };
  bracket(s, token, open);
  if (token.text) return token;
  fail(s, "a character is not allowed here");
  s.at++;
  return undefined;
}

/** A width with tabs to every eighth column, and one with tabs of 1. Both must give the same order. */
type Indent = [wide: number, narrow: number];

function indent(s: Scanner, blank: string, levels: Indent[], tokens: Token[]): void {
  const spaces = blank.slice(blank.lastIndexOf("\f") + 1);
  let wide = 0;
  for (const char of spaces) wide += char === "\t" ? 8 - (wide % 8) : 1;
  const level = (): Indent => levels.at(-1) as Indent;
  const isDeeper = wide > level()[0];
  for (; wide < level()[0]; levels.pop()) tokens.push(mark("dedent", s.at));
  if (!isDeeper && wide !== level()[0]) fail(s, "the indentation matches no outer level");
  if (isDeeper ? spaces.length <= level()[1] : spaces.length !== level()[1]) fail(s, "tabs and spaces are mixed");
  if (!isDeeper) return;
  if (levels.push([wide, spaces.length]) > MOST.indents) fail(s, "blocks are nested too deeply");
  tokens.push(mark("indent", s.at));
}

export function tokenize(text: string): Tokens {
  const s: Scanner = { text, at: text.startsWith("\uFEFF") ? 1 : 0, comments: [], failure: undefined, nesting: 0 };
  const tokens: Token[] = [];
  const levels: Indent[] = [[0, 0]];
  const open: Token[] = [];
  if (text.includes("\0")) fail(s, "it holds a null byte", text.indexOf("\0"));
  while (s.at < text.length) {
    // After a backslash in the first column, the next line gives the indentation.
    while (take(s, /\\(?:\r\n?|\n)(?=.)/sy));
    const blank = take(s, BLANK);
    skipGap(s, false);
    if (take(s, LINE_END) || s.at === text.length) continue;
    indent(s, blank, levels, tokens);
    for (; s.at < text.length && !/[\r\n]/.test(text.charAt(s.at)); skipGap(s, open.length > 0)) {
      const token = nextToken(s, open);
      if (token) tokens.push(token);
    }
    tokens.push(mark("newline", s.at));
  }
  if (open.length > 0) fail(s, "a bracket is not closed", open.at(-1)?.start);
  for (const _ of levels.slice(1)) tokens.push(mark("dedent", s.at));
  tokens.push(mark("end", s.at));
  return { tokens, comments: s.comments, failure: s.failure };
}

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", "\n": "" };

/** The value of a string with no field. Rare escapes stay as they are written. */
export function stringValue({ text, fields }: Token): string | undefined {
  const [opening = "", prefix = "", quote = ""] = /^(\w*)('''|"""|['"])/.exec(text) ?? [];
  if (fields) return undefined;
  const body = text.slice(opening.length, -quote.length).replace(/\r\n?/g, "\n");
  return /r/i.test(prefix) ? body : body.replace(/\\([ntr\n\\'"])/g, (_, char) => ESCAPES[char] ?? char);
}
