// Small questions about nodes, and the walks below and around them.
import type { Call, Node, Of, Type } from "./tree.js";

export const is = <T extends Type>(node: Node | undefined, ...types: T[]): node is Node & Of<T> =>
  node !== undefined && (types as Type[]).includes(node.type);

export const isFunction = (node: Node | undefined): node is Of<"FunctionDef" | "Lambda"> =>
  node?.type === "FunctionDef" || node?.type === "Lambda";

export const isLoop = ({ type }: Node): boolean => /^(?:For|While|\w+Comp|GeneratorExp)$/.test(type);

/** Each node below `root`, in the order of the text. What is below a node that `enters` refuses is left out. */
export function below(root: Node, enters: (node: Node) => boolean = () => true): Node[] {
  const found: Node[] = [];
  function visit({ children }: Node): void {
    for (const child of children) {
      found.push(child);
      if (enters(child)) visit(child);
    }
  }
  visit(root);
  return found;
}

/** What is below a function, less what is in the functions and classes inside it. */
export const ownCode = (root: Node): Node[] => below(root, (node) => !isFunction(node) && node.type !== "ClassDef");

/** The nodes around one, the nearest first, up to `limit` and without it. */
export function around(node: Node, limit?: Node): Node[] {
  const found: Node[] = [];
  for (let outer = node.parent; outer && outer !== limit; outer = outer.parent) found.push(outer);
  return found;
}

/** Whether a node lies in one of a block's statements. */
export const isIn = (block: readonly Node[], node: Node): boolean =>
  block.length > 0 && (block[0] as Node).start <= node.start && node.end <= (block.at(-1) as Node).end;

/** The statements that a statement stands among. */
export function blockOf(statement: Node): readonly Node[] {
  const { body, orelse, finalbody } = statement.parent as Partial<Of<"Try">>;
  return [body, orelse, finalbody].find((block) => Array.isArray(block) && isIn(block, statement)) ?? [];
}

/** `b` of `a.b`, and `a` of `a`. */
export const lastName = (node: Node | undefined): string =>
  node?.type === "Name" ? node.id : node?.type === "Attribute" ? node.attr : "";

/** What a chain of attributes, calls and subscripts starts with. */
export function rootOf(node: Node): Node {
  if (node.type === "Call") return rootOf(node.func);
  return is(node, "Attribute", "Subscript", "Await") ? rootOf(node.value) : node;
}

export const awaited = (node: Node): Node => (node.type === "Await" ? node.value : node);

export const calleeOf = (node: Node): Node => (node.type === "Call" ? node.func : node);

export const argumentOf = ({ args, keywords }: Call, index: number, name: string): Node | undefined =>
  args[index] ?? keywords.find((each) => each.name === name)?.value;

export function numberOf(node: Node | undefined): number | undefined {
  if (node?.type === "Constant") return typeof node.value === "number" ? node.value : undefined;
  const negated = node?.type === "UnaryOp" && node.op === "-" ? numberOf(node.operand) : undefined;
  return negated === undefined ? undefined : -negated;
}

export const textOf = (node: Node | undefined): string | undefined =>
  node?.type === "Constant" && typeof node.value === "string" ? node.value : undefined;

export const isDocstring = (node: Node | undefined): boolean =>
  node?.type === "Expr" && textOf(node.value) !== undefined;

/** Whether a statement is only a constant, as a docstring and `...` are. */
export const isBareConstant = (node: Node): boolean => node.type === "Expr" && node.value.type === "Constant";
