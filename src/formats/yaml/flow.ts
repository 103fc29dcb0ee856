// Values that indentation does not shape: scalars, aliases, `[a, b]` and `{a: b}`.
import {
  atDocumentEnd,
  atMark,
  type Cursor,
  checkDepth,
  QUOTE_IT,
  skipSpace,
  startsLine,
  stop,
  TAB_INDENT,
} from "./cursor.js";
import { type Entry, emptyNode, listNode, mapNode, type Node } from "./node.js";
import { alias, complete, isPropertyMark, type Properties, property } from "./properties.js";
import { plainScalar, quotedScalar } from "./scalars.js";

export const COMPLEX_KEY = `a list or a map is used as a key, and complex keys are not supported. ${QUOTE_IT}`;
const PLACEHOLDER = 'an unquoted "{{" starts a map inside a map. Put the whole value in quotes: "{{name}}".';

interface Flow {
  /** The indentation of the enclosing block. */
  parent: number;
  depth: number;
  opening: number;
  close: "]" | "}";
}

/** Moves to the next token inside brackets, and gives its first character. */
function peek(cursor: Cursor, { parent, opening, close }: Flow): string {
  skipSpace(cursor);
  const next = cursor.text.charAt(cursor.at);
  // The specification wants a closing bracket indented too, but people put it under its key, as in JSON.
  const isOutside = startsLine(cursor) && cursor.indent < (next === close ? parent : parent + 1);
  if (isOutside && cursor.text[cursor.at - 1] === "\t") stop(cursor, TAB_INDENT);
  if (isOutside || atDocumentEnd(cursor)) {
    const fix = `Add "${close}", or indent the lines inside it.`;
    stop(cursor, `"${cursor.text[opening]}" is not closed. ${fix} ${QUOTE_IT}`, opening);
  }
  return next;
}

function member(cursor: Cursor, flow: Flow): Node {
  let properties: Properties | undefined;
  while (isPropertyMark(peek(cursor, flow))) properties = property(cursor, properties);
  const next = cursor.text[cursor.at];
  if (next === "," || next === flow.close || atMark(cursor, ":", true)) {
    return complete(cursor, emptyNode(cursor.at), properties);
  }
  return flowNode(cursor, flow.parent, flow.depth + 1, properties, true);
}

/** A key with its value, or in a list an item that may have no key. */
function entry(cursor: Cursor, flow: Flow): Entry | Node {
  const { text, at } = cursor;
  const isExplicit = atMark(cursor, "?");
  if (isExplicit) cursor.at++;
  const isKey = isExplicit || flow.close === "}";
  const key = member(cursor, flow);
  const next = peek(cursor, flow);
  // As in JSON, no space is needed after the colon of a quoted key.
  const hasValue = key.kind === "scalar" && key.isPlain ? atMark(cursor, ":", true) : next === ":";
  if (!hasValue) return isKey ? { at, key, value: complete(cursor, emptyNode(at)) } : key;
  if (key.kind !== "scalar") stop(cursor, COMPLEX_KEY, at);
  if (!isKey && text.slice(at, cursor.at).includes("\n")) {
    stop(cursor, 'a key inside [ ] is not on one line with its ":". Join the lines, or add a missing comma.');
  }
  cursor.at++;
  return { at, key, value: member(cursor, flow) };
}

function collection(cursor: Cursor, parent: number, depth: number): Node {
  const { text, at: opening } = cursor;
  if (text.startsWith("{{", opening)) stop(cursor, PLACEHOLDER);
  const flow: Flow = { parent, depth, opening, close: text[opening] === "[" ? "]" : "}" };
  const node = flow.close === "]" ? listNode(opening, []) : mapNode(opening, []);
  cursor.at++;
  while (peek(cursor, flow) !== flow.close) {
    if (text[cursor.at] === ",") stop(cursor, "a comma has no value before it. Remove it.");
    const read = entry(cursor, flow);
    if (node.kind === "map") node.entries.push(read as Entry);
    else node.items.push("kind" in read ? read : complete(cursor, mapNode(read.at, [read])));
    const next = peek(cursor, flow);
    if (next === ",") cursor.at++;
    else if (text.startsWith("{{", cursor.at)) stop(cursor, PLACEHOLDER);
    else if (next !== flow.close) {
      stop(cursor, `expected "," or "${flow.close}". Add it, or put text that has ": " or brackets in quotes.`);
    }
  }
  cursor.at++;
  return node;
}

export function flowNode(
  cursor: Cursor,
  parent: number,
  depth: number,
  properties: Properties | undefined,
  inFlow = false,
): Node {
  checkDepth(cursor, depth);
  const first = cursor.text[cursor.at];
  if (first === "*") return alias(cursor, properties);
  if (first === "[" || first === "{") return complete(cursor, collection(cursor, parent, depth), properties);
  const isQuoted = first === '"' || first === "'";
  return complete(cursor, isQuoted ? quotedScalar(cursor, parent) : plainScalar(cursor, parent, inFlow), properties);
}
