// The parser's entry: JavaScript, TypeScript and JSX. It reports what it cannot read, and not early errors.

import { positionsIn, type Unreadable } from "../../positions.js";
import { cursorAtStart, type Rules } from "./cursor.js";
import { assignment, chain, expression } from "./expressions.js";
import { parameters } from "./patterns.js";
import { block, statement } from "./statements.js";
import type { Comment, Token } from "./tokens.js";
import type { Of, Statement } from "./tree.js";

export interface Parsed {
  status: "parsed";
  program: Of<"Program">;
  /** With the comments, they cover all of the text but its white space. */
  tokens: Token[];
  comments: Comment[];
}

const RULES: Rules = { assignment, block, chain, expression, parameters, statement };

function read(text: string, typed: boolean, jsx: boolean, keepsTokens: boolean): Parsed | Unreadable {
  const c = cursorAtStart(text, typed, jsx, RULES, keepsTokens);
  const body: Statement[] = [];
  while (c.token.kind !== "end") body.push(statement(c));
  const { tokens = [], comments, failed, failure } = c;
  if (!failed)
    return { status: "parsed", program: { type: "Program", start: 0, end: text.length, body }, tokens, comments };
  const { offset, message } = failure;
  return { status: "unreadable", offset, ...positionsIn(text)(offset), message };
}

/**
 * Reads a file, in the language that its path's extension names. Any unknown extension is JavaScript.
 * With `tokens: false` the list of tokens stays empty, which halves the memory.
 */
export function parse(text: string, path: string, { tokens = true } = {}): Parsed | Unreadable {
  if (/\.(?:[cm]?ts|tsx)$/i.test(path)) return read(text, true, /x$/i.test(path), tokens);
  const plain = read(text, false, true, tokens);
  if (plain.status === "parsed") return plain;
  // Flow's annotations. Only as a second try, so that they cannot change how valid JavaScript is read.
  const annotated = read(text, true, true, tokens);
  return annotated.status === "parsed" || annotated.offset > plain.offset ? annotated : plain;
}
