// Plain and quoted scalars. `parent` is the indentation of the enclosing block, which further lines must exceed.
import {
  afterBlanks,
  afterSpaces,
  atMark,
  beforeBlanks,
  type Cursor,
  endsDocument,
  isBlank,
  isFlowMark,
  isSpace,
  QUOTE_IT,
  stop,
  TAB_INDENT,
} from "./cursor.js";
import { type ScalarNode, scalarNode } from "./node.js";

const ESCAPES: Record<string, string> = {
  "0": "\0",
  a: "\x07",
  b: "\b",
  t: "\t",
  "\t": "\t",
  n: "\n",
  v: "\v",
  f: "\f",
  r: "\r",
  e: "\x1b",
  " ": " ",
  '"': '"',
  "/": "/",
  "\\": "\\",
  N: "\x85",
  _: "\xa0",
  L: "\u2028",
  P: "\u2029",
};
const HEX_DIGITS: Record<string, number> = { x: 2, u: 4, U: 8 };

/** The next line that is not empty, after the line end at `from`. */
function nextLine(text: string, from: number) {
  for (let start = from + 1, emptyLines = 0; ; emptyLines++) {
    const indented = afterSpaces(text, start);
    const content = afterBlanks(text, indented);
    if (text[content] !== "\n") return { start, indent: indented - start, content, emptyLines };
    start = content + 1;
  }
}

const folded = (emptyLines: number) => (emptyLines === 0 ? " " : "\n".repeat(emptyLines));

/** Where plain text that starts at `from` ends on its line, less trailing blanks. */
export function plainEnd(text: string, from: number, inFlow: boolean): number {
  let at = from;
  for (; text[at] !== "\n"; at++) {
    const character = text[at];
    if (character === ":" && (isSpace(text[at + 1]) || (inFlow && isFlowMark(text[at + 1])))) break;
    if (character === "#" && isSpace(text[at - 1])) break;
    if (inFlow && isFlowMark(character)) break;
  }
  return beforeBlanks(text, at, from);
}

function checkPlainStart(cursor: Cursor, inFlow: boolean): void {
  const first = cursor.text.charAt(cursor.at);
  if (",]}#|>%@`".includes(first) || ("-?:".includes(first) && atMark(cursor, first, inFlow))) {
    stop(cursor, `a value cannot start with "${first}". ${QUOTE_IT}`);
  }
}

export function plainScalar(cursor: Cursor, parent: number, inFlow: boolean): ScalarNode {
  checkPlainStart(cursor, inFlow);
  const { text, at: start } = cursor;
  cursor.at = plainEnd(text, start, inFlow);
  let value = text.slice(start, cursor.at);
  for (let rest = afterBlanks(text, cursor.at); text[rest] === "\n"; rest = afterBlanks(text, cursor.at)) {
    const line = nextLine(text, rest);
    if (line.indent <= parent || endsDocument(text, line.start)) break;
    const end = plainEnd(text, line.content, inFlow);
    if (end === line.content) break;
    value += folded(line.emptyLines) + text.slice(line.content, end);
    cursor.at = end;
  }
  return scalarNode(start, value, true);
}

/** The offset after the quote that closes the one at `from`, if that is on the same line. */
export function quotedEnd(text: string, from: number): number | undefined {
  const quote = text[from];
  for (let at = from + 1; text[at] !== "\n"; at++) {
    if (quote === '"' ? text[at] === "\\" && text[at + 1] !== "\n" : text.startsWith("''", at)) at++;
    else if (text[at] === quote) return at + 1;
  }
  return undefined;
}

function escaped(cursor: Cursor): string {
  const letter = cursor.text.charAt(cursor.at + 1);
  const length = HEX_DIGITS[letter] ?? 0;
  const digits = cursor.text.slice(cursor.at + 2, cursor.at + 2 + length);
  const code = /^[\da-f]+$/i.test(digits) ? Number.parseInt(digits, 16) : Number.NaN;
  const character = code <= 0x10ffff ? String.fromCodePoint(code) : ESCAPES[letter];
  if (character === undefined) {
    const written = /[!-~]/.test(letter) ? `\\${letter}` : "a backslash";
    stop(
      cursor,
      `${written} is not a valid escape in double quotes. Use single quotes, or write the backslash as \\\\.`,
    );
  }
  cursor.at += 2 + length;
  return character;
}

/** Moves from a line end inside quotes to the next text, and gives the number of empty lines between. */
function continueQuoted(cursor: Cursor, parent: number, opening: number): number {
  const line = nextLine(cursor.text, cursor.at);
  if (line.indent <= parent && isBlank(cursor.text[line.start + line.indent])) stop(cursor, TAB_INDENT, line.start);
  if (line.indent <= parent || endsDocument(cursor.text, line.start)) {
    stop(cursor, "a quote is not closed. Close it, or indent the lines that continue the text.", opening);
  }
  cursor.at = line.content;
  return line.emptyLines;
}

export function quotedScalar(cursor: Cursor, parent: number): ScalarNode {
  const { text, at: start } = cursor;
  const quote = text[start];
  const backslash = quote === '"' ? "\\" : quote;
  let value = "";
  cursor.at++;
  for (;;) {
    const from = cursor.at;
    let at = from;
    while (text[at] !== quote && text[at] !== backslash && text[at] !== "\n") at++;
    value += text.slice(from, text[at] === "\n" ? beforeBlanks(text, at, from) : at);
    cursor.at = at;
    if (text[at] === "\n") value += folded(continueQuoted(cursor, parent, start));
    else if (text.startsWith("\\\n", at)) {
      cursor.at++;
      value += "\n".repeat(continueQuoted(cursor, parent, start));
    } else if (text[at] === "\\") value += escaped(cursor);
    else if (text.startsWith("''", at)) {
      cursor.at += 2;
      value += "'";
    } else {
      cursor.at++;
      return scalarNode(start, value, false);
    }
  }
}
