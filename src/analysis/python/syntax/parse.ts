// The parser's entry: Python 3.8 to 3.14. It reports what it cannot read, and not what only the compiler refuses.

import type { CodeFile } from "../../language.js";
import { positionsIn, type Unreadable } from "../../positions.js";
import { type Cursor, isFailure, make } from "./cursor.js";
import { statement } from "./statements.js";
import { type Failure, type Token, tokenize } from "./tokens.js";
import type { Node, Of } from "./tree.js";

export interface Parsed extends CodeFile {
  status: "parsed";
  root: Of<"Module">;
  tokens: readonly Token[];
}

function treeOf(tokens: Token[]): Of<"Module"> | Failure {
  const c: Cursor = { tokens, at: 0, token: tokens[0] as Token, end: 0, depth: 0 };
  try {
    const lines: Node[][] = [];
    while (c.token.kind !== "end") lines.push(statement(c));
    return make(c, "Module", 0, { body: lines.flat() });
  } catch (thrown) {
    if (isFailure(thrown)) return thrown;
    throw thrown;
  }
}

export function parsePython(text: string, path: string): Parsed | Unreadable {
  const { tokens, comments, failure } = tokenize(text);
  const root = failure ?? treeOf(tokens);
  const positionOf = positionsIn(text, /\r\n?|\n/g);
  if ("offset" in root) return { status: "unreadable", ...root, ...positionOf(root.offset) };
  return { status: "parsed", path, text, tokens, comments, root, lineAt: (offset) => positionOf(offset).line };
}
