// Puts a probe at each statement and branch inside the functions of a task's code.

import type { Node, Of } from "../../../analysis/javascript/syntax/tree.js";
import { walk } from "../../../analysis/javascript/syntax/walk.js";
import { positionsIn } from "../../../analysis/positions.js";
import { asScript, declaredIn, isFunction, rewriter } from "./rewrite.js";

function placeOf(node: Node, parent: Node): "in-block" | "alone" | "value" | undefined {
  if (parent.type === "ConditionalExpression") return node === parent.test ? undefined : "value";
  if (parent.type === "ArrowFunctionExpression")
    return node === parent.body && node.type !== "BlockStatement" ? "value" : undefined;
  const isDirective = node.type === "ExpressionStatement" && node.expression.type === "Literal";
  const isStatement = node.type === "VariableDeclaration" || /(?<!Block|Empty)Statement$/.test(node.type);
  if (!isStatement || isDirective || parent.type === "LabeledStatement") return undefined;
  if (parent.type === "BlockStatement" || parent.type === "SwitchCase") return "in-block";
  return node.type === "VariableDeclaration" ? undefined : "alone";
}

/** The body of a function of `$point`. It gives the lines of the points, and what the top level declares. */
export function instrumentCode(source: string, program: Of<"Program">): string {
  const edit = rewriter(source);
  const positionOf = positionsIn(source);
  const lines: number[] = [];
  const point = ({ start }: Node): string => `$point(${lines.push(positionOf(start).line) - 1})`;
  const placeIn = (node: Node, ancestors: readonly Node[]) =>
    ancestors.some(isFunction) ? placeOf(node, ancestors.at(-1) as Node) : undefined;
  walk(
    program,
    (node, ancestors) => {
      if (ancestors.length === 1 && asScript(node, edit)) return false;
      const place = placeIn(node, ancestors);
      if (place === "value") edit.insert(node.start, `(${point(node)}, `);
      else if (place) edit.insert(node.start, `${place === "alone" ? "{" : ";"}${point(node)};`);
      return true;
    },
    (node, ancestors) => {
      const place = placeIn(node, ancestors);
      if (place && node.type === "IfStatement" && !node.alternate) edit.insert(node.end, ` else ${point(node)};`);
      if (place && place !== "in-block") edit.insert(node.end, place === "value" ? ")" : "}");
    },
  );
  return `${edit.text()}\n;return [[${lines}], { ${declaredIn(program).map(({ name }) => name)} }];`;
}
