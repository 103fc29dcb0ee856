// A place in the text, and the moves over white space that every part of the reader shares.
import { MAX_DEPTH } from "../../core/basics/json.js";
import { lineAt, stopAt } from "../decode.js";
import type { Anchor, Size } from "./node.js";

export interface Cursor {
  /** Has only `\n` line ends, and ends in one, so a scan within a line needs no check for the end. */
  readonly text: string;
  at: number;
  /** The last line that `skipSpace` entered: its offset, its leading spaces, and the offset of its first token. */
  lineStart: number;
  indent: number;
  firstToken: number;
  readonly anchors: Map<string, Anchor>;
  /** How many nodes are written out so far. */
  nodes: number;
  /** What the aliases so far stand for. */
  readonly aliased: Size;
}

export const QUOTE_IT = "If it is text, put the whole value in quotes.";
export const TAB_INDENT = "a tab is used for indentation. Indent with spaces.";

export function stop(cursor: Cursor, problem: string, at = cursor.at): never {
  return stopAt(lineAt(cursor.text, Math.min(at, cursor.text.length - 1)), problem);
}

export function checkDepth(cursor: Cursor, depth: number, at = cursor.at): void {
  if (depth > MAX_DEPTH) stop(cursor, `values are nested more than ${MAX_DEPTH} levels deep. Flatten them.`, at);
}

type Character = string | undefined;

export const isBlank = (character: Character): boolean => character === " " || character === "\t";
export const isSpace = (character: Character): boolean =>
  character === " " || character === "\n" || character === "\t" || character === undefined;
export const isFlowMark = (character: Character): boolean =>
  character === "," || character === "]" || character === "}" || character === "[" || character === "{";

export function afterSpaces(text: string, from: number): number {
  let at = from;
  while (text[at] === " ") at++;
  return at;
}

export function afterBlanks(text: string, from: number): number {
  let at = from;
  while (isBlank(text[at])) at++;
  return at;
}

export function beforeBlanks(text: string, from: number, least: number): number {
  let at = from;
  while (at > least && isBlank(text[at - 1])) at--;
  return at;
}

/** Whether the line that starts at an offset is `---` or `...`, or lies past the text. */
export function endsDocument(text: string, lineStart: number): boolean {
  if (lineStart >= text.length) return true;
  return (text.startsWith("---", lineStart) || text.startsWith("...", lineStart)) && isSpace(text[lineStart + 3]);
}

function enterLine(cursor: Cursor, start: number): void {
  const indented = afterSpaces(cursor.text, start);
  cursor.lineStart = start;
  cursor.indent = indented - start;
  cursor.firstToken = afterBlanks(cursor.text, indented);
  cursor.at = cursor.firstToken;
}

export function cursorOver(text: string): Cursor {
  const aliased = { values: 0, characters: 0 };
  const cursor = { text, at: 0, lineStart: 0, indent: 0, firstToken: 0, anchors: new Map(), nodes: 0, aliased };
  enterLine(cursor, 0);
  return cursor;
}

/** Moves to the next token, past blanks, comments and line ends. */
export function skipSpace(cursor: Cursor): void {
  const { text } = cursor;
  cursor.at = afterBlanks(text, cursor.at);
  for (;;) {
    if (text[cursor.at] === "#" && isSpace(text[cursor.at - 1])) cursor.at = text.indexOf("\n", cursor.at);
    if (text[cursor.at] !== "\n") return;
    enterLine(cursor, cursor.at + 1);
  }
}

export const startsLine = (cursor: Cursor): boolean => cursor.at === cursor.firstToken;

export const atDocumentEnd = (cursor: Cursor): boolean =>
  cursor.at === cursor.lineStart && endsDocument(cursor.text, cursor.at);

/** `-`, `?` and `:` give structure only before a space. Otherwise they are text. */
export function atMark(cursor: Cursor, mark: string, inFlow = false): boolean {
  const next = cursor.text[cursor.at + 1];
  return cursor.text[cursor.at] === mark && (isSpace(next) || (inFlow && isFlowMark(next)));
}
