// The path that an expression spells out, as in `join(here, "refs", `${id}.txt`)`.
//
// FROZEN: see closure.ts.
import type { Node } from "../syntax/tree.js";
import { functionName, type Module, textOf } from "./module.js";

/** Longer chains of `+` build prose. */
const DEEPEST = 8;

function spelledOut(module: Module, node: Node, depth = 0): string {
  const inner = (part: Node): string => (depth < DEEPEST ? spelledOut(module, part, depth + 1) : "*");
  if (node.type === "TemplateLiteral") {
    const parts = node.expressions.map(inner);
    return node.quasis.map((text, index) => text + (parts[index] ?? "")).join("");
  }
  if (node.type === "BinaryExpression" && node.operator === "+") return inner(node.left) + inner(node.right);
  if (node.type === "CallExpression" && /^(?:join|resolve)$/.test(functionName(module, node.callee) ?? ""))
    return node.arguments.map(inner).join("/");
  const value = node.type === "Identifier" ? module.references.get(node)?.value : undefined;
  return textOf(node) ?? (value ? inner(value) : "*");
}

/** It has `*` for each part that is computed. A computed folder at its start is left out. */
export function pathIn(module: Module, node: Node): string | undefined {
  if (!/^(?:Literal|TemplateLiteral|BinaryExpression|CallExpression)$/.test(node.type)) return undefined;
  if (node.type === "Literal" && textOf(node)?.includes("*")) return undefined;
  return spelledOut(module, node)
    .replace(/\*+/g, "*")
    .replace(/^(?:\*\/)+/, "");
}
