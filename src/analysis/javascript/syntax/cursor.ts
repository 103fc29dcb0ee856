// The parser's place in the text, and the steps that every rule is made of.
// A failure is not thrown, since every wrong guess would pay for that. The cursor sticks at an `end` token instead:
// each loop stops there, each rule returns what it has, and the caller drops the result.
import { type Comment, type Token, templateAt, tokenAfter, tokenOf } from "./tokens.js";
import type { Expression, Of, Parameter, Statement } from "./tree.js";

/** What an expression must stop at: the `in` of a `for`, or the `:` of a conditional or a `case`. */
export interface Stop {
  readonly atIn?: boolean;
  readonly atColon?: boolean;
}

/** The rules that earlier files call back into. The grammar has cycles, and imports must not. */
export interface Rules {
  expression(c: Cursor): Expression;
  assignment(c: Cursor, stop?: Stop): Expression;
  chain(c: Cursor, place: "decorator" | "value"): Expression;
  parameters(c: Cursor): Parameter[];
  block(c: Cursor): Of<"BlockStatement">;
  statement(c: Cursor): Statement;
}

/** The function that is being read. */
export interface Scope {
  readonly async: boolean;
  readonly generator: boolean;
}

export interface Cursor {
  readonly text: string;
  readonly typed: boolean;
  readonly jsx: boolean;
  readonly rules: Rules;
  /** Those that were taken, where the caller wants them. */
  readonly tokens: Token[] | undefined;
  readonly comments: Comment[];
  /** The next token, which is not yet in `tokens`. */
  token: Token;
  /** Where the last token ended. */
  end: number;
  scope: Scope | undefined;
  inType: boolean;
  depth: number;
  /** How many more characters wrong guesses may read. This keeps the time linear. */
  budget: number;
  readonly wrongGuesses: Set<number>;
  failed: boolean;
  /** The failure that got furthest, those of wrong guesses included. It is final where no other reading may be tried. */
  failure: { offset: number; message: string; final: boolean };
}

/** About half of what Node's default stack holds. A callback in a callback takes six. */
const MAX_DEPTH = 600;
const STUCK: Readonly<Token> = tokenOf("end", "", 0, 0);

export function cursorAtStart(text: string, typed: boolean, jsx: boolean, rules: Rules, keepsTokens: boolean): Cursor {
  const comments: Comment[] = [];
  return {
    text,
    typed,
    jsx,
    rules,
    tokens: keepsTokens ? [] : undefined,
    comments,
    token: tokenAfter(text, 0, comments),
    end: 0,
    scope: undefined,
    inType: false,
    depth: 0,
    budget: 500_000 + 8 * text.length,
    wrongGuesses: new Set(),
    failed: false,
    failure: { offset: -1, message: "", final: false },
  };
}

function describeInvalid({ text }: Token): string {
  if (text.startsWith("/*")) return "a comment is not closed";
  if (text.startsWith("/")) return "a regular expression is not closed";
  if (/^["']/.test(text)) return "a string is not closed";
  if (/^[`}]/.test(text)) return "a template is not closed";
  return /^[\d.]/.test(text) ? "a number is malformed" : "a character is not allowed here";
}

export function fail(c: Cursor, message: string, final = false): void {
  if (c.failed) return;
  const { token } = c;
  if (final || token.start >= c.failure.offset) {
    const offset = token.kind === "end" ? c.end : token.start;
    c.failure = { offset, message: token.kind === "invalid" && !final ? describeInvalid(token) : message, final };
  }
  c.budget -= token.end - c.end;
  c.failed = true;
  c.token = STUCK;
}

/** Every cycle of rules passes through one of these, and then through `ascend`. */
export function descend(c: Cursor): void {
  if (++c.depth > MAX_DEPTH) fail(c, "the code is nested too deeply", true);
}

export function ascend<T>(c: Cursor, result: T): T {
  c.depth--;
  return result;
}

/** Takes the next token. `read` finds the one after it. */
export function next(c: Cursor, read = tokenAfter): Token {
  const { token } = c;
  if (c.failed) return token;
  token.inType = c.inType;
  token.erased = c.inType;
  c.tokens?.push(token);
  c.end = token.end;
  c.token = read(c.text, token.end, c.comments);
  return token;
}

export const peek = (c: Cursor, token = c.token): Token => (c.failed ? STUCK : tokenAfter(c.text, token.end));
export const at = (c: Cursor, text: string): boolean => c.token.text === text;
export const atOnLine = (c: Cursor, text: string): boolean => c.token.text === text && !c.token.onNewLine;

export function eat(c: Cursor, text: string): boolean {
  if (c.token.text !== text) return false;
  next(c);
  return true;
}

/** Marks the tokens that were taken from `start` on as erased. */
export function eraseFrom({ tokens = [] }: Cursor, start: number): void {
  for (let at = tokens.length - 1; at >= 0 && (tokens[at] as Token).end > start; at--)
    (tokens[at] as Token).erased = true;
}

/** Works as `eat`, and marks the token as erased. */
export function erase(c: Cursor, text: string): boolean {
  if (c.token.text !== text) return false;
  next(c).erased = true;
  return true;
}

export function expect(c: Cursor, text: string, read = tokenAfter): void {
  if (c.token.text === text) next(c, read);
  else fail(c, `expected "${text}"`);
}

/** Whether a loop up to `close` is over. It takes that token. */
export function closes(c: Cursor, close: string): boolean {
  if (c.token.kind === "end") expect(c, close);
  return c.failed || eat(c, close);
}

/** An array that was pushed to has room for 17 items or more, which would be half of a tree's memory. */
export const trimmed = <T>(items: T[]): T[] => (items.length > 0 ? items.slice() : items);

/** Whether the next token is one of `) , ; ] }`, which no expression goes on with. */
export function atCloser({ token }: Cursor): boolean {
  const code = token.text.charCodeAt(0);
  return token.kind === "punctuator" && (code === 41 || code === 44 || code === 59 || code === 93 || code === 125);
}

/** Items with commas between them, after the opening bracket. An item that reads no token is a hole. */
export function list<T>(c: Cursor, close: string, item: (c: Cursor) => T): T[] {
  const items: T[] = [];
  descend(c);
  while (!closes(c, close)) {
    const isHole = at(c, ",");
    items.push(item(c));
    if (at(c, ",")) {
      const comma = next(c);
      if (at(c, close) && !isHole) comma.kind = "trailing-comma";
    } else if (!at(c, close)) fail(c, `expected "," or "${close}"`);
  }
  return ascend(c, trimmed(items));
}

export const canTerminate = (c: Cursor): boolean =>
  at(c, ";") || c.token.onNewLine || at(c, "}") || c.token.kind === "end";

export function terminate(c: Cursor, isAllowed = canTerminate(c)): void {
  if (at(c, ";")) next(c).kind = "terminator";
  else if (!isAllowed) fail(c, 'expected ";"');
  else
    c.tokens?.push({
      kind: "terminator",
      text: "",
      start: c.end,
      end: c.end,
      onNewLine: false,
      inType: c.inType,
      erased: c.inType,
    });
}

/** Reads a template, with `inside` for each `${}`, and gives its pieces. */
export function templatePieces(c: Cursor, inside: (c: Cursor) => unknown): Token[] {
  const pieces: Token[] = [];
  while (c.token.kind === "template") {
    const piece = next(c);
    pieces.push(piece);
    if (piece.text.endsWith("`")) return pieces;
    inside(c);
    if (!at(c, "}")) break;
    c.token = templateAt(c.text, c.token.start, c.token.onNewLine);
  }
  fail(c, 'expected "}"');
  return pieces;
}

const GUESSES = [
  "arrow",
  "untyped-arrow",
  "arrow-before-colon",
  "function-type",
  "type-arguments",
  "infer-constraint",
] as const;

/** Tries a rule, and goes back if it fails or gives `false`. A wrong guess is not made twice in one place. */
export function guess<T>(c: Cursor, name: (typeof GUESSES)[number], rule: (c: Cursor) => T | false): T | false {
  const { token, end } = c;
  const key = token.start * GUESSES.length + GUESSES.indexOf(name);
  if (c.failed || c.wrongGuesses.has(key)) return false;
  const tokenCount = c.tokens?.length ?? 0;
  const commentCount = c.comments.length;
  const result = rule(c);
  if (!c.failed && result !== false) return result;
  if (c.failure.final) return false;
  c.wrongGuesses.add(key);
  c.budget -= Math.max(c.end, c.token.end) - token.start;
  if (c.tokens) c.tokens.length = tokenCount;
  c.comments.length = commentCount;
  c.token = token;
  c.end = end;
  c.failed = false;
  if (c.budget < 0) fail(c, "the code is too ambiguous", true);
  return false;
}
