// Lists and maps that indentation shapes.
import { lineAt } from "../decode.js";
import { blockScalar } from "./block-scalar.js";
import {
  afterBlanks,
  atDocumentEnd,
  atMark,
  beforeBlanks,
  type Cursor,
  checkDepth,
  isSpace,
  QUOTE_IT,
  skipSpace,
  startsLine,
  stop,
  TAB_INDENT,
} from "./cursor.js";
import { COMPLEX_KEY, flowNode } from "./flow.js";
import { type Entry, emptyNode, listNode, mapNode, type Node } from "./node.js";
import { complete, isPropertyMark, nameEnd, type Properties, property } from "./properties.js";
import { plainEnd, quotedEnd } from "./scalars.js";

/** What a node follows: `-`, the `:` of a key (or the start of the document), or the `?` or `:` of an explicit key. */
type Place = "item" | "value" | "explicit";

const NOT_A_KEY = 'expected "key: value". Add the colon and a space after it, or indent a line that continues a value.';
const FALSE_SPACE = /(?:-|[\w-]+:)?[\xa0\u3000\ufeff]/y;

function refuseTab(cursor: Cursor): void {
  const { text, at } = cursor;
  if (text.slice(beforeBlanks(text, at, 0), at).includes("\t")) stop(cursor, TAB_INDENT);
}

/** Pasted from a web page, such a space would make indentation part of a key, or a whole entry one piece of text. */
function refuseFalseSpace(cursor: Cursor): void {
  FALSE_SPACE.lastIndex = cursor.at;
  if (!FALSE_SPACE.test(cursor.text)) return;
  stop(cursor, "there is a no-break space or another invisible character. Replace it with an ordinary space.");
}

/** For a line that belongs to no open list or map. */
export function misplaced(cursor: Cursor): never {
  refuseTab(cursor);
  refuseFalseSpace(cursor);
  return stop(cursor, 'this line does not line up with a key or a "-" of its own kind above. Check its indentation.');
}

/** Looks ahead on the line, since an anchor before a key is the key's, and one before a map is the map's. */
function atKey({ text, at: start }: Cursor): boolean {
  let at = start;
  for (let seen = 0; seen < 2 && isPropertyMark(text[at]); seen++) at = afterBlanks(text, nameEnd(text, at));
  const first = text.charAt(at);
  if ("[{|>&!".includes(first)) return false;
  const isQuoted = first === '"' || first === "'";
  const end = isQuoted ? quotedEnd(text, at) : first === "*" ? nameEnd(text, at) : plainEnd(text, at, false);
  if (end === undefined) return false;
  const colon = afterBlanks(text, end);
  return text[colon] === ":" && isSpace(text[colon + 1]);
}

/** Explains text that follows a complete value on its line. */
function trailingText(cursor: Cursor, start: number): never {
  const { text, at } = cursor;
  const first = text.charAt(start);
  const firstLine = lineAt(text, start);
  const spansLines = firstLine !== lineAt(text, at);
  if (text[at] === "#") stop(cursor, 'a comment needs a space before its "#". Add one.');
  if (first === "[" || first === "{") {
    stop(cursor, atMark(cursor, ":") ? COMPLEX_KEY : `there is text after a closing bracket. ${QUOTE_IT}`);
  }
  if (first === '"' || first === "'") {
    if (spansLines) stop(cursor, "a quote runs on to a later line and has text after it. Close it.", start);
    const inner = first === '"' ? '\\"' : "''";
    stop(cursor, `there is text after a closing quote. Quote the whole value, and write a quote inside as ${inner}.`);
  }
  if (first === "*") stop(cursor, `there is text after an alias. ${QUOTE_IT}`);
  if (!spansLines) stop(cursor, 'a value has an unquoted ": " or ends in ":". Put the whole value in quotes.');
  const fix = `Line it up with its neighbours, check line ${firstLine} for a missing ": ", or put the text in quotes.`;
  return stop(cursor, `this line has a ": " but continues the text of line ${firstLine}. ${fix}`);
}

/** Moves to the next line with content, and tells whether that has the given indentation. */
function continuesAt(cursor: Cursor, indent: number): boolean {
  skipSpace(cursor);
  if (atDocumentEnd(cursor) || cursor.indent < indent) return false;
  if (cursor.indent > indent) misplaced(cursor);
  refuseTab(cursor);
  return true;
}

function afterMark(cursor: Cursor, indent: number, place: Place, depth: number): Node {
  cursor.at++;
  return blockNode(cursor, indent, place, depth + 1);
}

function list(cursor: Cursor, indent: number, depth: number): Node {
  const node = listNode(cursor.at, []);
  do node.items.push(afterMark(cursor, indent, "item", depth));
  while (continuesAt(cursor, indent) && atMark(cursor, "-"));
  return node;
}

function implicitKey(cursor: Cursor, indent: number, depth: number): Node {
  let properties: Properties | undefined;
  while (isPropertyMark(cursor.text[cursor.at])) {
    properties = property(cursor, properties);
    cursor.at = afterBlanks(cursor.text, cursor.at);
  }
  if (atMark(cursor, ":")) return complete(cursor, emptyNode(cursor.at), properties);
  const key = flowNode(cursor, indent, depth + 1, properties);
  cursor.at = afterBlanks(cursor.text, cursor.at);
  return key;
}

function entry(cursor: Cursor, indent: number, depth: number): Entry {
  const { text, at } = cursor;
  if (atMark(cursor, "?")) {
    const key = afterMark(cursor, indent, "explicit", depth);
    const hasValue = continuesAt(cursor, indent) && atMark(cursor, ":");
    return { at, key, value: hasValue ? afterMark(cursor, indent, "explicit", depth) : emptyNode(at) };
  }
  if (atMark(cursor, "-")) misplaced(cursor);
  refuseFalseSpace(cursor);
  if (!atKey(cursor)) {
    const isComplex = /[[{]/.test(text.charAt(at)) && /[\]}] *:/.test(text.slice(at, text.indexOf("\n", at)));
    stop(cursor, isComplex ? COMPLEX_KEY : NOT_A_KEY);
  }
  const key = implicitKey(cursor, indent, depth);
  return { at, key, value: afterMark(cursor, indent, "value", depth) };
}

function map(cursor: Cursor, indent: number, depth: number): Node {
  const node = mapNode(cursor.at, []);
  do node.entries.push(entry(cursor, indent, depth));
  while (continuesAt(cursor, indent));
  return node;
}

function isOutside(cursor: Cursor, parent: number, place: Place): boolean {
  if (atDocumentEnd(cursor)) return true;
  if (!startsLine(cursor) || cursor.indent > parent) return false;
  // The list under a key need not be indented.
  return !(cursor.indent === parent && place !== "item" && atMark(cursor, "-"));
}

/** Reads a node within a block that is indented by `parent`, and leaves nothing else on its last line. */
export function blockNode(cursor: Cursor, parent: number, place: Place, depth: number): Node {
  checkDepth(cursor, depth);
  const { text, at: after } = cursor;
  let properties: Properties | undefined;
  for (;;) {
    skipSpace(cursor);
    if (isOutside(cursor, parent, place)) return complete(cursor, emptyNode(after), properties);
    const mayNest = startsLine(cursor) || (place !== "value" && !properties);
    const isList = atMark(cursor, "-");
    if (mayNest && (isList || atMark(cursor, "?") || atKey(cursor))) {
      refuseTab(cursor);
      return complete(cursor, (isList ? list : map)(cursor, cursor.at - cursor.lineStart, depth), properties);
    }
    if (mayNest) refuseFalseSpace(cursor);
    if (isList) stop(cursor, `a list cannot start here. Move the "-" to the next line. ${QUOTE_IT}`);
    if (!isPropertyMark(text[cursor.at])) break;
    properties = property(cursor, properties);
  }
  const start = cursor.at;
  if (text[start] === "|" || text[start] === ">") return complete(cursor, blockScalar(cursor, parent), properties);
  const node = flowNode(cursor, parent, depth, properties);
  skipSpace(cursor);
  return startsLine(cursor) ? node : trailingText(cursor, start);
}
