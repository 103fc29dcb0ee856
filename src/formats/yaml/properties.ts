// Anchors, aliases and tags.
import { type Cursor, isFlowMark, isSpace, QUOTE_IT, stop } from "./cursor.js";
import type { Anchor, Node, Size } from "./node.js";

/** What all the aliases of a file may stand for. It is counted while reading, before anything is copied. */
const MAX_ALIASED: Readonly<Size> = { values: 5_000_000, characters: 250_000_000 };

const CORE_TAG = /^(?:!!(str|int|float|bool|null|map|seq)|!)$/;

export interface Properties {
  anchor?: Anchor;
  tag?: string;
}

export const isPropertyMark = (character: string | undefined): boolean => character === "&" || character === "!";

/** The end of the anchor, alias or tag that starts at `from`. */
export function nameEnd(text: string, from: number): number {
  let at = from + 1;
  while (!isSpace(text[at]) && !isFlowMark(text[at])) at++;
  return at;
}

function takeName(cursor: Cursor): string {
  const start = cursor.at;
  cursor.at = nameEnd(cursor.text, start);
  return cursor.text.slice(start, cursor.at);
}

const expandedSize = ({ nodes, at, aliased }: Cursor): Size => ({
  values: nodes + aliased.values,
  characters: at + aliased.characters,
});

/** Reads one anchor or tag, and adds it to those that the same node already has. */
export function property(cursor: Cursor, earlier: Properties | undefined): Properties {
  const name = takeName(cursor);
  const isTag = name.startsWith("!");
  if (isTag && !CORE_TAG.test(name)) {
    const tags = "!!str, !!int, !!float, !!bool, !!null, !!map and !!seq";
    stop(cursor, `"!" starts a tag, and tags other than ${tags} are not supported. Remove it. ${QUOTE_IT}`);
  }
  if (name === "&" || /[[{]/.test(cursor.text.charAt(cursor.at))) {
    stop(cursor, `"${name[0]}" starts ${isTag ? "a tag" : "an anchor"}, which needs a name and a space. ${QUOTE_IT}`);
  }
  if (isTag ? earlier?.tag : earlier?.anchor) {
    stop(cursor, `a value has two ${isTag ? "tags" : "anchors"}. Remove one.`);
  }
  if (isTag) return { ...earlier, tag: name.replace("!!", "") };
  const anchor = { node: undefined, size: expandedSize(cursor) };
  cursor.anchors.set(name.slice(1), anchor);
  return { ...earlier, anchor };
}

/** Every node that is written out passes through here, once it has been read. */
export function complete(cursor: Cursor, node: Node, properties?: Properties): Node {
  cursor.nodes++;
  node.tag = properties?.tag;
  const anchor = properties?.anchor;
  if (anchor) {
    const { values, characters } = expandedSize(cursor);
    anchor.node = node;
    anchor.size = { values: values - anchor.size.values, characters: characters - anchor.size.characters };
  }
  return node;
}

export function alias(cursor: Cursor, properties: Properties | undefined): Node {
  if (properties) stop(cursor, "an alias cannot have an anchor or a tag of its own. Remove that.");
  const { node, size } =
    cursor.anchors.get(takeName(cursor).slice(1)) ??
    stop(cursor, `"*" starts an alias, but no anchor (&name) above has that name. Define it first. ${QUOTE_IT}`);
  if (!node) stop(cursor, "an alias is inside the value that it stands for, which JSON cannot hold. Remove it.");
  for (const unit of ["values", "characters"] as const) {
    cursor.aliased[unit] += size[unit];
    if (cursor.aliased[unit] > MAX_ALIASED[unit]) {
      stop(
        cursor,
        `aliases expand to more than ${MAX_ALIASED[unit] / 1e6} million ${unit}. Use fewer, or split the file.`,
      );
    }
  }
  return node;
}
