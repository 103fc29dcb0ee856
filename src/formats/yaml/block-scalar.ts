// Text under `|` (kept as it is) or `>` (lines joined by spaces).
import { afterSpaces, type Cursor, endsDocument, isBlank, QUOTE_IT, stop, TAB_INDENT } from "./cursor.js";
import { type ScalarNode, scalarNode } from "./node.js";

const HEADER = /^[|>]([1-9][+-]?|[+-][1-9]?|)(?:[ \t]*$|[ \t]+#)/;

/** The indentation of the first line with text, or one that no line has where the block is empty. */
function detectIndent(cursor: Cursor, from: number, parent: number): number {
  const { text } = cursor;
  let widestEmpty = 0;
  for (let start = from; !endsDocument(text, start); ) {
    const content = afterSpaces(text, start);
    const indent = content - start;
    if (text[content] !== "\n") {
      if (indent <= parent) break;
      if (indent >= widestEmpty) return indent;
      stop(cursor, "an empty line above has more spaces than this first line of text. Remove its spaces.", start);
    }
    widestEmpty = Math.max(widestEmpty, indent);
    start = content + 1;
  }
  return Number.POSITIVE_INFINITY;
}

/** Leaves the cursor on the line end of the last line taken. */
function takeLines(cursor: Cursor, indent: number): string[] {
  const { text } = cursor;
  const lines: string[] = [];
  for (let start = cursor.at + 1; !endsDocument(text, start); start = cursor.at + 1) {
    const content = afterSpaces(text, start);
    if (content - start < indent && text[content] !== "\n") {
      if (text[content] === "\t") stop(cursor, TAB_INDENT, start);
      break;
    }
    cursor.at = text.indexOf("\n", content);
    lines.push(text.slice(Math.min(start + indent, cursor.at), cursor.at));
  }
  return lines;
}

/** A break between two lines of prose is a space, or gives way to the empty lines there. Indented lines keep theirs. */
function fold(lines: string[]): string {
  let value = "";
  let previous: string | undefined;
  let emptyLines = 0;
  for (const line of lines) {
    if (line === "") {
      emptyLines++;
      continue;
    }
    if (previous !== undefined && (isBlank(previous[0]) || isBlank(line[0]))) value += "\n";
    else if (previous !== undefined && emptyLines === 0) value += " ";
    value += "\n".repeat(emptyLines) + line;
    previous = line;
    emptyLines = 0;
  }
  return value;
}

export function blockScalar(cursor: Cursor, parent: number): ScalarNode {
  const { text, at: start } = cursor;
  const style = text[start];
  cursor.at = text.indexOf("\n", start);
  const flags =
    HEADER.exec(text.slice(start, cursor.at))?.[1] ??
    stop(cursor, `"${style}" starts a block whose text belongs on the next line, indented. ${QUOTE_IT}`);
  const stated = Number(flags.replace(/[+-]/, ""));
  const lines = takeLines(cursor, stated > 0 ? parent + stated : detectIndent(cursor, cursor.at + 1, parent));
  const body = lines.slice(0, lines.findLastIndex((line) => line !== "") + 1);
  const lastBreak = body.length > 0 && !flags.includes("-") ? 1 : 0;
  const keptBreaks = flags.includes("+") ? lines.length - body.length : 0;
  return scalarNode(start, (style === "|" ? body.join("\n") : fold(body)) + "\n".repeat(lastBreak + keptBreaks), false);
}
