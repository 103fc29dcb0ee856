// Whether evaluating an expression at the top level can neither throw nor change anything. When in doubt, it can.
import { bare, isFunction } from "../syntax/nodes.js";
import type { Node, Of } from "../syntax/tree.js";
import { decoratedHeads } from "./code.js";

/** A `primitive` is also safe to calculate with. A BigInt is not one, since it throws when mixed with a number. */
export type Purity = "primitive" | "value" | undefined;

/** The variables that can be read by now. */
export type Readable = ReadonlyMap<string, Purity>;

/** A long chain of operators is a deep tree, and what lies deeper counts as an effect. */
const MAX_DEPTH = 200;

/** Whether the members of a class run no code when it is defined. What it extends is not looked at. */
export function hasPureMembers(node: Of<"ClassDeclaration" | "ClassExpression">, readable: Readable): boolean {
  if (node.decorators.length > 0 || decoratedHeads(node).length > 0) return false;
  return node.members.every((member) => {
    if (member.type === "StaticBlock" || (member.computed && !isSafeKey(member.key, readable))) return false;
    return !member.modifiers.includes("static") || member.value === undefined || purityOf(member.value, readable);
  });
}

function isSafeKey(written: Node, readable: Readable): boolean {
  const key = bare(written);
  const isWellKnown =
    key.type === "MemberExpression" &&
    !key.computed &&
    key.object.type === "Identifier" &&
    key.object.name === "Symbol";
  return isWellKnown || purityOf(key, readable) === "primitive";
}

export function purityOf(written: Node, readable: Readable, depth = 0): Purity {
  const node = bare(written);
  if (depth > MAX_DEPTH) return undefined;
  const isPure = (part: Node | undefined): boolean => !part || purityOf(part, readable, depth + 1) !== undefined;
  const calculated = (parts: readonly Node[]): Purity =>
    parts.every((part) => purityOf(part, readable, depth + 1) === "primitive") ? "primitive" : undefined;
  if (isFunction(node)) return "value";
  switch (node.type) {
    case "Literal":
      return typeof node.value === "bigint" ? "value" : "primitive";
    case "RegExpLiteral":
      return "value";
    case "Identifier":
      return readable.get(node.name);
    case "TemplateLiteral":
      return calculated(node.expressions);
    case "UnaryExpression":
      return node.operator === "delete" ? undefined : calculated([node.argument]);
    case "BinaryExpression":
    case "LogicalExpression":
      return node.operator.startsWith("in") ? undefined : calculated([node.left, node.right]);
    case "ConditionalExpression":
      return calculated([node.test, node.consequent, node.alternate]);
    case "ArrayExpression":
      return node.elements.every(isPure) ? "value" : undefined;
    case "ObjectExpression":
      return node.properties.every(isPure) ? "value" : undefined;
    case "Property":
      return (!node.computed || isSafeKey(node.key, readable)) && isPure(node.value) ? "value" : undefined;
    case "EnumDeclaration":
      return calculated(node.members.flatMap(({ value }) => value ?? [])) && "value";
    case "ClassDeclaration":
    case "ClassExpression":
      return node.superClass === undefined && hasPureMembers(node, readable) ? "value" : undefined;
    default:
      return undefined;
  }
}
