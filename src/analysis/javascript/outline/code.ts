// The canonical text of a piece of code: its words, and then the shape of its tree, which stands for the parentheses,
// commas and semicolons. Frozen: see ../../outline.ts.
//
// A cast is no part of the text, although Stryker mutates nothing inside `as`. So adding or removing one needs no
// recording, and the mutants under it are next listed when their function changes.
import type { Code } from "../../outline.js";
import type { Span } from "../../positions.js";
import { bare, isFunction } from "../syntax/nodes.js";
import type { Token } from "../syntax/tokens.js";
import type { Node, Of } from "../syntax/tree.js";
import { walk } from "../syntax/walk.js";
import type { FileNames, MentionCollector } from "./mentions.js";
import { indexAt, isIndentation, spellingOf, type Words, within } from "./words.js";

/** What all pieces of one file are read from. */
export interface Source extends Words, FileNames {
  tokens: readonly Token[];
  marks: readonly string[];
}

export interface Reading {
  /** The nodes that are left out, each with the text that stands for it. */
  standIns?: ReadonlyMap<Node, string>;
  /** What reads the names that the code mentions. */
  collector?: MentionCollector;
}

export function leavesNoCode(node: Node): boolean {
  switch (node.type) {
    case "TypeDeclaration":
    case "EmptyStatement":
      return true;
    case "ExportNamedDeclaration":
      return node.typeOnly || (node.declaration !== undefined && leavesNoCode(node.declaration));
    case "ExportDefaultDeclaration":
      return leavesNoCode(node.declaration);
    case "ImportDeclaration":
    case "ExportAllDeclaration":
      return node.typeOnly;
    case "NamespaceDeclaration":
      return node.body.body.every(leavesNoCode);
    case "PropertyDefinition":
      return node.decorators.length === 0 && node.modifiers.some((word) => word === "declare" || word === "abstract");
    case "JSXText":
      return isIndentation(node.value);
    default:
      return false;
  }
}

/** Whether parentheses end an optional chain, as in `(a?.b).c`, which throws where `a?.b.c` does not. */
function endsOptionalChain(outer: Node, object: Node): boolean {
  let link = bare(object);
  if (link.start === outer.start) return false;
  while (link.type === "MemberExpression" || link.type === "CallExpression") {
    if (link.optional) return true;
    link = bare(link.type === "MemberExpression" ? link.object : link.callee);
  }
  return false;
}

/** A node's part of the shape: the first letter of its type, and what else its words do not show. */
function labelOf(node: Node): string {
  switch (node.type) {
    case "Identifier":
    case "Literal":
    case "Name":
      return ".";
    case "MemberExpression":
      return !node.optional && endsOptionalChain(node, node.object) ? "M!" : "M";
    case "CallExpression":
      return !node.optional && endsOptionalChain(node, node.callee) ? "C!" : "C";
    case "Parameter":
      return node.modifiers.length > 0 ? "P!" : "P";
    case "ArrayExpression":
    case "ArrayPattern":
      return node.elements.includes(undefined) ? `A${node.elements.map((each) => (each ? 1 : 0))}` : "A";
    // Stryker mutates no empty object, and the top level shows none of an object's functions.
    case "ObjectExpression":
      return node.properties.length === 0 ? "O!" : "O";
    case "BlockStatement":
      return "{";
    default:
      return node.type.charAt(0);
  }
}

const isDecorated = (node: Node): boolean => "decorators" in node && node.decorators.length > 0;

/** The heads of the members of a class whose types a compiler may emit for decorators. */
export function decoratedHeads(node: Of<"ClassDeclaration" | "ClassExpression">): Span[] {
  return node.members.flatMap((member) => {
    if (member.type === "StaticBlock") return [];
    const { start, end, value } = member;
    if (member.type === "PropertyDefinition") return isDecorated(member) ? [{ start, end: value?.start ?? end }] : [];
    const counts =
      isDecorated(member) ||
      member.value.params.some(isDecorated) ||
      (member.kind === "constructor" && isDecorated(node));
    return counts ? [{ start, end: member.value.body.start }] : [];
  });
}

/** Reads the code under `root`. `tokens` are the spans of its words. */
export function codeOf(source: Source, root: Node, { standIns, collector }: Reading): Code & { tokens: Span[] } {
  const { spans, spellings, marks } = source;
  const gaps: Span[] = [];

  let shape = "";

  function enter(node: Node, ancestors: readonly Node[]): boolean {
    const standIn = standIns?.get(node) ?? (leavesNoCode(node) ? "" : undefined);
    if (standIn !== undefined) {
      gaps.push(node);
      shape += standIn;
      return false;
    }
    collector?.enter(node, ancestors);
    if (node.type === "TypeWrapper") return true;
    const label = labelOf(node);
    shape += label;
    if (label === ".") return false;
    // A formatter adds and removes the quotes of a key.
    if ("key" in node && !node.computed && node.key.type === "Literal") {
      const key = String(node.key.value);
      spellings[indexAt(spans, node.key.start)] = /^[\w$]+$/.test(key) ? key : JSON.stringify(key);
    } else if (node.type === "ClassDeclaration" || node.type === "ClassExpression") {
      const heads = decoratedHeads(node).flatMap((head) => within(source.tokens, head));
      for (const token of heads) {
        if (token.kind === "terminator" || token.kind === "trailing-comma" || (token.erased && !token.inType)) continue;
        shape += ` ${spellingOf(token)} `;
        if (token.kind === "name") collector?.add(token.text);
      }
    }
    return true;
  }

  walk(root, enter, (node) => {
    collector?.leave(node);
    if (node.type !== "TypeWrapper") shape += ")";
  });

  const tokens: Span[] = [];
  const words: string[] = [];
  let at = indexAt(spans, root.start);
  gaps.push({ start: root.end, end: root.end });
  for (const gap of gaps) {
    for (let span = spans[at]; span && span.start < gap.start; span = spans[++at]) {
      tokens.push(span);
      words.push(at < marks.length ? `${marks[at] ?? ""}${spellings[at]}` : (spellings[at] as string));
    }
    at = Math.max(at, indexAt(spans, gap.end));
  }
  // `join` gives a flat string, where `+` would keep each small piece of the shape in memory.
  return { text: [words.join(" "), shape].join("\n"), tokens, mentions: collector?.mentions() ?? [] };
}

/** What code can learn of a function without calling it: its name, its kind and its `length`. */
export function signatureOf(node: Node): string {
  if (!isFunction(node)) return "";
  const optional = node.params.findIndex(({ pattern }) => /^(?:Assignment|Rest)/.test(pattern.type));
  const kind = "generator" in node ? `function${node.generator ? "*" : ""} ${node.id?.name ?? ""}` : "arrow";
  return `<${node.async ? "async " : ""}${kind} ${optional < 0 ? node.params.length : optional}>`;
}
