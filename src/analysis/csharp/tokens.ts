// C# text as a tree of tokens: each pair of brackets, and each interpolated string, holds what is inside it.
import { positionsIn, type Span, type Unreadable } from "../positions.js";
import { type Conditions, conditions } from "./preprocessor.js";

export interface Token extends Span {
  kind: "word" | "number" | "string" | "char" | "mark" | "group";
  /** Of a group, its opening bracket. */
  text: string;
  /** What a group holds. An interpolated string holds a `{` group for each hole. */
  inside: readonly Token[];
  /** The arm of an `#if` that it lies in, numbered through the file. 0 outside all of them. */
  arm: number;
}

export interface Tokenized {
  status: "parsed";
  tokens: Token[];
  comments: Span[];
}

const SPACE = /[\s\u0085]*/y;
const LINE = /[^\n\r\u0085\u2028\u2029]*/y;
const WORD = /@?(?:[\p{L}\p{Nl}_]|\\[uU][\da-fA-F]{4})(?:[\p{L}\p{N}\p{M}\p{Pc}\p{Cf}]|\\[uU][\da-fA-F]{4})*/uy;
const NUMBER = /0[xXbB]\w*|(?:\d[\d_]*(?:\.\d[\d_]*)?|\.\d[\d_]*)(?:[eE][+-]?\d[\d_]*)?[a-zA-Z]*/y;
const CHAR = /'(?:[^'\\\n\r]|\\.\w*)'/y;
const OPENING = /(@\$|\$*@?)("+)/y;
/** `>>` stays two marks, since it may close two lists of type arguments. */
const MARK = /=>|\?\?=?|::|\.\.|\+\+|--|&&|\|\||->|<<=?|[-+*/%&|^!=<>]=?|[.,;:?~]/y;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };
const DEEPEST = 200;
const NOTHING: readonly Token[] = [];

interface Failure {
  offset: number;
  message: string;
}

function read(text: string, active: Conditions): Tokenized {
  const comments: Span[] = [];
  let at = 0;
  let depth = 0;

  function fail(offset: number, message: string): never {
    throw { offset, message } satisfies Failure;
  }

  function take(pattern: RegExp): boolean {
    pattern.lastIndex = at;
    if (!pattern.test(text)) return false;
    at = pattern.lastIndex;
    return true;
  }

  function skipTrivia(): void {
    for (take(SPACE); at < text.length; take(SPACE)) {
      const start = at;
      if (text[at] === "#") {
        take(LINE);
        active.meet(text.slice(start, at));
      } else if (active.isOff()) {
        if (take(LINE) && at === start) at++;
      } else if (text.startsWith("//", at)) {
        take(LINE);
        comments.push({ start, end: at });
      } else if (text.startsWith("/*", at)) {
        at = text.indexOf("*/", at + 2) + 2;
        if (at < 2) fail(start, "a comment is not closed");
        comments.push({ start, end: at });
      } else return;
    }
  }

  function runOf(character: string): number {
    let end = at;
    while (text[end] === character) end++;
    return end - at;
  }

  /** From behind the opening braces of a hole to behind its closing ones. */
  function hole(braces: number): Token {
    const start = at - braces;
    const inside = tokensUpTo("}:", start);
    if (text[at] === ":") at = text.indexOf("}", at);
    if (at < 0) fail(start, "a bracket is not closed");
    at += braces;
    return { kind: "group", text: "{", start, end: at, inside, arm: active.arm() };
  }

  /** Gives the holes. A raw string ends with as many quotes as began it, and opens a hole with a brace for each `$`. */
  function stringFrom(start: number, prefix: string, quotes: number): Token[] {
    const isVerbatim = prefix.includes("@");
    const isRaw = !isVerbatim && quotes >= 3;
    const dollars = prefix.replace("@", "").length;
    const holes: Token[] = [];
    at = start + prefix.length + (isRaw ? quotes : 1);
    for (;;) {
      const character = text[at];
      if (character === undefined || (!isRaw && !isVerbatim && (character === "\n" || character === "\r")))
        fail(start, "a string is not closed");
      if (character === '"') {
        const run = isRaw || isVerbatim ? runOf('"') : 1;
        at += run;
        if (isRaw ? run >= quotes : run % 2 === 1) break;
      } else if (character === "{" && dollars > 0) {
        const run = runOf("{");
        at += run;
        if (isRaw ? run >= dollars : run % 2 === 1) holes.push(hole(dollars));
      } else at += character === "\\" && !isRaw && !isVerbatim ? 2 : 1;
    }
    take(/u8/iy);
    return holes;
  }

  function token(): Token {
    const [start, arm, first] = [at, active.arm(), text.charAt(at)];
    const made = (kind: Token["kind"], inside = NOTHING): Token => ({
      kind,
      text: kind === "group" ? first : text.slice(start, at),
      start,
      end: at,
      inside,
      arm,
    });
    if (take(WORD)) return made("word");
    const closer = CLOSERS[first];
    if (closer) {
      at++;
      const inside = tokensUpTo(closer, start);
      at++;
      return made("group", inside);
    }
    if (take(NUMBER)) return made("number");
    if (take(MARK)) return made("mark");
    if (take(CHAR)) return made("char");
    OPENING.lastIndex = at;
    const [, prefix, quotes] = OPENING.exec(text) ?? [];
    if (prefix !== undefined && quotes) return made("string", stringFrom(start, prefix, quotes.length));
    return fail(
      start,
      ")]}".includes(first) ? "a bracket closes nothing that is open" : "a character is not allowed here",
    );
  }

  /** Stops before one of `closers`, or with none at the end of the text. */
  function tokensUpTo(closers: string, opened: number): Token[] {
    if (++depth > DEEPEST) fail(opened, "brackets are nested too deeply");
    const tokens: Token[] = [];
    for (skipTrivia(); at < text.length && !closers.includes(text.charAt(at)); skipTrivia()) tokens.push(token());
    if (closers !== "" && at >= text.length) fail(opened, "a bracket is not closed");
    depth--;
    return tokens;
  }

  return { status: "parsed", tokens: tokensUpTo("", 0), comments };
}

/**
 * Which symbols a build defines is not known, so every arm of an `#if` is read. Where the arms do not fit together,
 * as when each opens the same bracket, the file is read as it is with no symbol defined.
 */
export function tokenize(text: string): Tokenized | Unreadable {
  let failure: Failure = { offset: 0, message: "" };
  for (const readsAll of [true, false]) {
    try {
      return read(text, conditions(readsAll));
    } catch (thrown) {
      if (thrown instanceof Error) throw thrown;
      failure = thrown as Failure;
    }
  }
  return { status: "unreadable", ...failure, ...positionsIn(text)(failure.offset) };
}
