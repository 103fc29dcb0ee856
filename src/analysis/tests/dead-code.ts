// Code that never runs, as far as constants show it.
import type { Node } from "../syntax/tree.js";
import type { Place } from "./module.js";
import { bare, constantOf } from "./syntax.js";

function truthOf(node: Node): boolean | undefined {
  if (node.type !== "LogicalExpression" || node.operator === "??") {
    const constant = constantOf(node);
    return constant && !!constant.value;
  }
  // Only the right side is asked in depth, as a long row of operators is deep on the left.
  const decides = node.operator === "||";
  const left = constantOf(node.left);
  return (left && !!left.value === decides) || truthOf(node.right) === decides ? decides : undefined;
}

function isEmptyList(written: Node): boolean {
  const node = bare(written);
  return node.type === "ArrayExpression" && node.elements.length === 0;
}

/** Why a node keeps its child `from` from running. */
function barrier(node: Node, from: Node): "condition" | "loop" | undefined {
  switch (node.type) {
    case "IfStatement":
    case "ConditionalExpression":
      return from !== node.test && truthOf(node.test) === (from === node.alternate) ? "condition" : undefined;
    case "WhileStatement":
      return from === node.body && truthOf(node.test) === false ? "condition" : undefined;
    case "LogicalExpression":
      if (from !== node.right || node.operator === "??") return undefined;
      return truthOf(node.left) === (node.operator === "||") ? "condition" : undefined;
    case "ForOfStatement":
      return from === node.body && isEmptyList(node.right) ? "loop" : undefined;
    case "CallExpression": {
      const { callee } = node;
      if (callee.type !== "MemberExpression" || !isEmptyList(callee.object)) return undefined;
      return callee.property.type === "Name" && /^(?:forEach|map)$/.test(callee.property.name) ? "loop" : undefined;
    }
    default:
      return undefined;
  }
}

export function whyDead(place: Place): "return" | "condition" | "loop" | undefined {
  const { owner, module } = place.scope;
  if ((module.exits.get(owner.node) ?? Number.POSITIVE_INFINITY) <= place.node.start) return "return";
  for (let inner = place; inner.parent; inner = inner.parent) {
    const found = barrier(inner.parent.node, inner.node);
    if (found) return found;
  }
  return undefined;
}
