// Turns the tree into JSON data by the YAML 1.2 core schema. Each alias gives its own copy.
import { isRecord, type Json, type JsonObject } from "../../core/basics/json.js";
import { isExactInteger, setMember } from "../jsonc.js";
import { type Cursor, checkDepth, stop } from "./cursor.js";
import { COMPLEX_KEY } from "./flow.js";
import type { MapNode, Node, ScalarNode } from "./node.js";

export type Path = readonly (string | number)[];

/** In the order in which an untagged plain scalar is tried. */
const TYPES = [
  ["null", /^(?:|~|null|Null|NULL)$/],
  ["bool", /^(?:true|True|TRUE|false|False|FALSE)$/],
  ["int", /^(?:[+-]?\d+|0o[0-7]+|0x[\da-fA-F]+)$/],
  ["float", /^(?:[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?|\.(?:inf|Inf|INF))|\.(?:nan|NaN|NAN))$/],
] as const;

const MERGE_KEY = "<<";

function wrongTag(cursor: Cursor, { tag, at }: Node): never {
  return stop(cursor, `the value does not fit its tag !!${tag}. Remove the tag, or correct the value.`, at);
}

function scalarValue(cursor: Cursor, node: ScalarNode): Json {
  const { text, tag, at } = node;
  if (tag === undefined ? !node.isPlain : tag === "str" || tag === "!") return text;
  const type = TYPES.find(([name, pattern]) => (tag ?? name) === name && pattern.test(text))?.[0];
  if (type === undefined) return tag === undefined ? text : wrongTag(cursor, node);
  if (type === "null") return null;
  if (type === "bool") return text.toLowerCase() === "true";
  if (!text.includes(".") && (type === "int" || !/e/i.test(text)) && !isExactInteger(text)) {
    stop(cursor, "an integer has too many digits to be kept exactly. Put it in quotes.", at);
  }
  if (Number.isFinite(Number(text))) return Number(text);
  const problem = /\d/.test(text) ? "a number is too large" : ".inf and .nan are not supported, as JSON has neither";
  return stop(cursor, `${problem}. Use a finite number, or put it in quotes.`, at);
}

/** Gives the text to take for a scalar, where that is not what the core schema makes of it. */
export type ScalarReader = (node: ScalarNode, path: Path) => string | undefined;

/** A scalar's text as it is written, unless it is empty or has a tag. */
export const asWritten = ({ tag, text }: ScalarNode): string | undefined => (tag === undefined && text) || undefined;

export function treeToJson(cursor: Cursor, root: Node, textOf: ScalarReader): Json {
  const path: (string | number)[] = [];

  function below(step: string | number, node: Node, depth: number): Json {
    path.push(step);
    const result = value(node, depth + 1);
    path.pop();
    return result;
  }

  /** A map's own keys win over merged ones wherever they stand, and an earlier merged map wins over a later one. */
  function merge(result: JsonObject, merged: Node, at: number, depth: number): void {
    for (const source of merged.kind === "list" ? merged.items : [merged]) {
      const members = value(source, depth + 1);
      if (!isRecord(members)) stop(cursor, '"<<" merges only maps. Give it an alias of a map, or a list of them.', at);
      for (const [key, member] of Object.entries(members)) {
        if (!Object.hasOwn(result, key)) setMember(result, key, member);
      }
    }
  }

  function object({ entries }: MapNode, depth: number): Json {
    const result: JsonObject = {};
    const written = new Set<string>();
    for (const { at, key, value: member } of entries) {
      if (key.kind !== "scalar") stop(cursor, COMPLEX_KEY, at);
      const isBare = key.isPlain && key.tag === undefined;
      if (isBare && key.text === "") stop(cursor, 'empty keys are not supported. Write a key before the ":".', at);
      if (key.tag !== undefined) scalarValue(cursor, key);
      if (written.has(key.text)) {
        const fix = key.text === MERGE_KEY ? "Write <<: [*first, *second]." : 'Remove one, or add a missing "- ".';
        stop(cursor, `the key "${key.text}" appears twice. ${fix}`, at);
      }
      written.add(key.text);
      if (isBare && key.text === MERGE_KEY) merge(result, member, at, depth);
      else setMember(result, key.text, below(key.text, member, depth));
    }
    return result;
  }

  function value(node: Node, depth: number): Json {
    checkDepth(cursor, depth, node.at);
    if (node.kind === "scalar") return textOf(node, path) ?? scalarValue(cursor, node);
    const ownTag = node.kind === "map" ? "map" : "seq";
    if (node.tag !== undefined && node.tag !== "!" && node.tag !== ownTag) wrongTag(cursor, node);
    return node.kind === "map" ? object(node, depth) : node.items.map((item, index) => below(index, item, depth));
  }

  return value(root, 0);
}
