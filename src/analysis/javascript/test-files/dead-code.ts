// Code that never runs, as far as constants show it.

import { bare, constantOf, wordsOf } from "../syntax/nodes.js";
import type { Node } from "../syntax/tree.js";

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

export interface DeadCode {
  node: Node;
  why: "condition" | "loop";
}

function idlePartOf(node: Node): Node | undefined {
  switch (node.type) {
    case "IfStatement":
    case "ConditionalExpression": {
      const truth = truthOf(node.test);
      return truth === undefined ? undefined : truth ? node.alternate : node.consequent;
    }
    case "WhileStatement":
      return truthOf(node.test) === false ? node.body : undefined;
    case "LogicalExpression": {
      const left = node.operator === "??" ? undefined : constantOf(node.left);
      return left && !!left.value === (node.operator === "||") ? node.right : undefined;
    }
    case "ForOfStatement":
      return isEmptyList(node.right) ? node.body : undefined;
    case "CallExpression": {
      const { callee } = node;
      if (callee.type !== "MemberExpression" || !isEmptyList(callee.object)) return undefined;
      return /^(?:forEach|map)$/.test(wordsOf(callee)) ? node.arguments[0] : undefined;
    }
    default:
      return undefined;
  }
}

/** The child that a node keeps from running. */
export function deadCodeIn(node: Node): DeadCode | undefined {
  const idle = idlePartOf(node);
  const isLoop = node.type === "ForOfStatement" || node.type === "CallExpression";
  return idle && { node: idle, why: isLoop ? "loop" : "condition" };
}
