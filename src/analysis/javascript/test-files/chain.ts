// `expect(a).not.toBe(b)` as a root and its steps: expect, then a call, "not", "toBe" and a call.

import { keyOf, variableName } from "../syntax/nodes.js";
import type { Argument, Node } from "../syntax/tree.js";

export interface Call {
  args: readonly Argument[];
  hasTypeArguments: boolean;
}

/** A property's name, or a call. A computed name is empty. */
export type Step = string | Call;

export interface Chain {
  root: Node;
  steps: Step[];
}

export const isCall = (step: Step | undefined): step is Call => typeof step === "object";

/** The node that a link of a chain is applied to. */
export function linkBefore(node: Node): Node | undefined {
  if (node.type === "MemberExpression") return node.object;
  if (node.type === "CallExpression") return node.callee;
  if (node.type === "TaggedTemplateExpression") return node.tag;
  return node.type === "TypeWrapper" ? node.expression : undefined;
}

export function chainOf(node: Node): Chain {
  const steps: Step[] = [];
  let root: Node = node;
  for (let before = linkBefore(root); before; before = linkBefore(root)) {
    if (root.type === "MemberExpression") steps.push(keyOf({ key: root.property }) ?? "");
    else if (root.type === "CallExpression")
      steps.push({ args: root.arguments, hasTypeArguments: root.hasTypeArguments });
    else if (root.type === "TaggedTemplateExpression") steps.push({ args: [root.quasi], hasTypeArguments: false });
    root = before;
  }
  return { root, steps: steps.toReversed() };
}

export const prefixed = (name: string, steps: readonly Step[]): Step[] => steps.toSpliced(0, 0, name);

export const namesOf = (steps: readonly Step[]): string[] => steps.filter((step) => typeof step === "string");

/** The name of what is called last, or of the last property. */
export function lastName({ root, steps }: Chain): string {
  return steps.findLast((step) => typeof step === "string") ?? variableName(root);
}

/** The names that a call follows. */
export function calledNames(root: Node, steps: readonly Step[]): string[] {
  const names: string[] = [];
  let before: Step = variableName(root);
  for (const step of steps) {
    if (isCall(step) && !isCall(before)) names.push(before);
    before = step;
  }
  return names;
}

/** The arguments of the call that follows a name. */
export function argumentsAfter(steps: readonly Step[], name: string): readonly Argument[] | undefined {
  const at = steps.lastIndexOf(name);
  const next = at < 0 ? undefined : steps[at + 1];
  return isCall(next) ? next.args : undefined;
}
