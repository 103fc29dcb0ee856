// Where a file throws or rejects.

import type { ErrorFacts, FunctionFacts } from "../../profile.js";
import { bare, isFunction } from "../syntax/nodes.js";
import type { Node, Of } from "../syntax/tree.js";
import { walk } from "../syntax/walk.js";
import { dottedName, type References } from "./scopes.js";

function classOf(thrown: Node | undefined, references: References): string | undefined {
  const binding = thrown && references.get(thrown);
  const value = binding?.keys.length === 0 ? binding.value : thrown;
  const made = value && bare(value);
  if (made?.type === "NewExpression") return dottedName(made.callee);
  const callee = made?.type === "CallExpression" ? dottedName(made.callee) : undefined;
  return callee !== undefined && /(?:^|\.)(?:[A-Z]\w*)?Error$/.test(callee) ? callee : undefined;
}

export function errorsOf(
  program: Of<"Program">,
  references: References,
  functions: ReadonlyMap<Node, FunctionFacts>,
  lineOf: (node: Node) => number,
): ErrorFacts[] {
  const errors: ErrorFacts[] = [];
  /** The second parameter of each `new Promise(...)`, whatever its name. */
  const rejecters = new Set<Node | undefined>();
  const around: { depth: number; async: boolean; name: string | undefined }[] = [];

  function add(node: Node, thrown: Node | undefined, ancestors: readonly Node[]): void {
    const inside = around.at(-1);
    const isThrow = node.type === "ThrowStatement";
    const isTried = (each: Node, at: number, all: Node[]): boolean =>
      each.type === "TryStatement" && each.handler !== undefined && each.block === all[at + 1];
    errors.push({
      how: isThrow && !inside?.async ? "throw" : "reject",
      class: classOf(thrown, references),
      line: lineOf(node),
      function: inside?.name,
      caught: isThrow && ancestors.slice(inside?.depth).some(isTried),
    });
  }

  walk(program, (node, ancestors) => {
    while ((around.at(-1)?.depth ?? -1) >= ancestors.length) around.pop();
    const facts = functions.get(node);
    if (facts) around.push({ depth: ancestors.length, async: facts.async, name: facts.name ?? around.at(-1)?.name });
    if (node.type === "ThrowStatement") add(node, node.argument, ancestors);
    else if (node.type === "NewExpression" && dottedName(node.callee) === "Promise") {
      const [executor] = node.arguments;
      if (isFunction(executor) && executor.params[1]) rejecters.add(executor.params[1]);
    } else if (node.type === "CallExpression") {
      if (dottedName(node.callee) === "Promise.reject" || rejecters.has(references.get(node.callee)?.value))
        add(node, node.arguments[0], ancestors);
    }
  });
  return errors;
}
