// Small questions about single nodes.
import type { Argument, FunctionNode, Keyed, Node } from "./tree.js";
import { walk } from "./walk.js";

export function isFunction(node: Node | undefined): node is FunctionNode {
  const type = node?.type;
  return type === "ArrowFunctionExpression" || type === "FunctionExpression" || type === "FunctionDeclaration";
}

export const isLoop = ({ type }: Node): boolean => /^(?:For|While|DoWhile)/.test(type);

/** Without `as`, `!` and the like. */
export function bare(node: Node): Node {
  let inner = node;
  while (inner.type === "TypeWrapper") inner = inner.expression;
  return inner;
}

/** Without those and `await`. */
export function awaited(node: Node): Node {
  let inner = bare(node);
  while (inner.type === "AwaitExpression") inner = bare(inner.argument);
  return inner;
}

/** The value of a primitive that is written out, in a box, since `undefined` is one. */
export function constantOf(written: Node | undefined): { value: unknown } | undefined {
  const node = written && bare(written);
  if (node?.type === "Literal") return node;
  if (node?.type === "Identifier" && node.name === "undefined") return { value: undefined };
  if (node?.type === "TemplateLiteral" && node.expressions.length === 0) return { value: node.quasis[0] };
  if (node?.type !== "UnaryExpression" || node.argument.type !== "Literal") return undefined;
  const { value } = node.argument;
  if (node.operator === "-" && typeof value === "number") return { value: -value };
  return node.operator === "!" ? { value: !value } : undefined;
}

export function textOf(node: Node | undefined): string | undefined {
  const value = constantOf(node)?.value;
  return typeof value === "string" ? value : undefined;
}

export function numberOf(node: Node | undefined): number | undefined {
  const value = constantOf(node)?.value;
  return typeof value === "number" ? value : undefined;
}

export const keyOf = ({ key }: Pick<Keyed, "key">): string | undefined =>
  key.type === "Name" ? key.name : textOf(key);

/** The value of a key in any object among the arguments. */
export function optionOf(args: readonly Argument[], name: string): Node | undefined {
  for (const argument of args) {
    if (argument.type !== "ObjectExpression") continue;
    for (const each of argument.properties) if (each.type === "Property" && keyOf(each) === name) return each.value;
  }
  return undefined;
}

/** A node and all below it, in the order of the text. What is below a node that `enters` refuses is left out. */
export function nodesIn(root: Node, enters: (node: Node) => boolean = () => true): Node[] {
  const nodes: Node[] = [];
  walk(root, (node) => {
    nodes.push(node);
    return enters(node);
  });
  return nodes;
}

export const variablesIn = (root: Node): string[] => nodesIn(root).map(variableName).filter(Boolean);

/** The name of a variable. Any other node gives an empty text. */
export const variableName = (node: Node | undefined): string => (node?.type === "Identifier" ? node.name : "");

/** The statements of a function, or the expression that stands for them. */
export const statementsOf = ({ body }: FunctionNode): Node[] => (body.type === "BlockStatement" ? body.body : [body]);

/** The names and values in a piece of code, which no formatter changes. */
export function wordsOf(root: Node): string {
  const words: unknown[] = [];
  walk(root, (node) => {
    if (node.type === "Identifier" || node.type === "Name") words.push(node.name);
    else if (node.type === "Literal") words.push(node.value);
    else if (node.type === "TemplateLiteral") words.push(node.quasis.join(" "));
  });
  return words.join(" ");
}
