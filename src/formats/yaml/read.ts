// One YAML 1.2 document as JSON data. What JSON cannot hold, or this reader does not read, is refused by name.
import type { Json } from "../../core/basics/json.js";
import { normalizeLineEnds } from "../../core/basics/text.js";
import { refuseCodeFence, withoutByteOrderMark } from "../decode.js";
import { asMeant } from "./as-meant.js";
import { blockNode, misplaced } from "./block.js";
import { atDocumentEnd, type Cursor, cursorOver, skipSpace, startsLine, stop } from "./cursor.js";
import type { Node } from "./node.js";
import { asWritten, type Path, treeToJson } from "./to-json.js";

export interface YamlOptions {
  /** Keys of a case whose values stay as they are written, so that `id: 007` is not the number 7. */
  textKeys?: readonly string[];
  /** Whether a key of a case holds what may be compared with text. With it, scalars that would mislead are refused. */
  isComparedKey?(key: string): boolean;
}

/** Where a case can be: in a list of cases, in a suite, or in a list of suites. `0` is any index. */
const CASE_PATHS: Path[] = [[0], ["cases", 0], [0, "cases", 0]];

function isMemberOfCase(path: Path): boolean {
  const fits = (step: string | number, index: number) =>
    step === 0 ? typeof path[index] === "number" : step === path[index];
  return CASE_PATHS.some((steps) => steps.length === path.length - 1 && steps.every(fits));
}

function passMarker(cursor: Cursor, marker: "---" | "..."): boolean {
  if (!atDocumentEnd(cursor) || !cursor.text.startsWith(marker, cursor.at)) return false;
  cursor.at += marker.length;
  skipSpace(cursor);
  return true;
}

/** Other versions are refused because they give `no` and `010` other meanings. */
function passDirective(cursor: Cursor): boolean {
  const { text, at } = cursor;
  if (text[at] !== "%" || at !== cursor.lineStart) return false;
  cursor.at = text.indexOf("\n", at);
  if (!/^%YAML[ \t]+1\.2(?:[ \t]*$|[ \t]+#)/.test(text.slice(at, cursor.at))) {
    stop(cursor, "directives other than %YAML 1.2 are not supported. Remove the line.");
  }
  skipSpace(cursor);
  return true;
}

function openDocument(cursor: Cursor): void {
  skipSpace(cursor);
  const hasDirective = passDirective(cursor);
  if (passMarker(cursor, "---")) return;
  if (hasDirective) stop(cursor, 'a directive must be followed by "---". Add that line, or remove the directive.');
  if (atDocumentEnd(cursor)) stop(cursor, "the file holds no document. Write its content, or delete the file.");
}

function closeDocument(cursor: Cursor): void {
  skipSpace(cursor);
  if (!atDocumentEnd(cursor)) misplaced(cursor);
  while (passMarker(cursor, "...")) {
    if (!startsLine(cursor)) stop(cursor, 'there is text after "...", which ends the document. Remove it.');
  }
  if (cursor.at < cursor.text.length) {
    stop(cursor, 'several documents in one file are not supported. Remove the "---" or "...", or use a list.');
  }
}

export function yamlTree(text: string): { cursor: Cursor; root: Node } {
  const lines = normalizeLineEnds(withoutByteOrderMark(text));
  refuseCodeFence(lines);
  const cursor = cursorOver(lines.endsWith("\n") ? lines : `${lines}\n`);
  const control = lines.search(/[^\t\n -\uffff]/);
  if (control >= 0) {
    stop(
      cursor,
      'there is a control character. Remove it, or write it as an escape in double quotes: "\\x1b".',
      control,
    );
  }
  openDocument(cursor);
  const root = blockNode(cursor, -1, "value", 0);
  closeDocument(cursor);
  return { cursor, root };
}

export function readYaml(text: string, { textKeys = [], isComparedKey }: YamlOptions = {}): Json {
  const { cursor, root } = yamlTree(text);
  return treeToJson(cursor, root, (node, path) => {
    const key = String(path.at(-1));
    if (textKeys.includes(key) && isMemberOfCase(path)) return asWritten(node);
    if (!isComparedKey) return undefined;
    const isEqualsValue = key === "value" && (path.at(-3) === "assertions" || path.at(-2) === "assertion");
    return asMeant(cursor, node, path, isEqualsValue || (isMemberOfCase(path) && isComparedKey(key)));
  });
}
