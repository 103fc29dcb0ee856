// A file's functions, and the decisions in them. The count is that of ESLint's `complexity` rule.

import type { FunctionFacts } from "../../profile.js";
import { isFunction } from "../syntax/nodes.js";
import type { Node, Of } from "../syntax/tree.js";
import { walk } from "../syntax/walk.js";
import { dottedName, keyName } from "./scopes.js";

const BRANCHING =
  /^(?:(?:If|For|ForIn|ForOf|While|DoWhile)Statement|(?:Conditional|Logical)Expression|CatchClause|AssignmentPattern)$/;

/** Whether `a = 1` is a default, as in `[a = 1] = b`. */
function isDefault(node: Node, ancestors: readonly Node[]): boolean {
  let child = node;
  for (let at = ancestors.length - 1; ; at--) {
    const parent = ancestors[at] as Node;
    if (!/^(?:ArrayExpression|ObjectExpression|Property|SpreadElement)$/.test(parent.type))
      return "left" in parent && parent.left === child && child !== node && /^(?:Assign|For)/.test(parent.type);
    child = parent;
  }
}

function isDecision(node: Node, ancestors: readonly Node[]): boolean {
  if (node.type === "SwitchCase") return node.test !== undefined;
  if (node.type === "AssignmentExpression") return /^[&|?]{2}=$/.test(node.operator) || isDefault(node, ancestors);
  return "optional" in node ? node.optional : BRANCHING.test(node.type);
}

/** How far above a function its name is looked for. */
const NAME_REACH = 12;

/** The name that the code gives a function, class or object. */
function nameOf(node: Node, ancestors: readonly Node[], isExported: boolean): string | undefined {
  if ("id" in node && node.id?.type === "Identifier") return node.id.name;
  const parent = ancestors.at(-1);
  switch (parent?.type) {
    case "VariableDeclarator":
      return dottedName(parent.id);
    case "AssignmentExpression":
    case "AssignmentPattern":
      return dottedName(parent.left)?.replace(/^(?:module\.)?exports\.|\bprototype\./, "");
    case "ExportDefaultDeclaration":
      return "default";
    case "Property":
    case "MethodDefinition":
    case "PropertyDefinition": {
      const owner = nameOf(ancestors.at(-2) ?? parent, ancestors.slice(0, -2), false);
      return owner === undefined || owner === "module.exports" ? keyName(parent) : `${owner}.${keyName(parent)}`;
    }
    case "TypeWrapper":
      return nameOf(parent, ancestors.slice(0, -1), isExported);
    case "CallExpression":
      return isExported ? nameOf(parent, ancestors.slice(0, -1), true) : undefined;
    default:
      return undefined;
  }
}

/** `decisions` are those of the whole file, in functions or not. */
export function functionsOf(
  program: Of<"Program">,
  exported: ReadonlySet<Node>,
  lineOf: (node: Node) => number,
): { functions: Map<Node, FunctionFacts>; decisions: number } {
  const functions = new Map<Node, FunctionFacts>();
  // A field's initialiser and a static block do not run as part of the function around their class.
  const units: { node: Node; facts?: FunctionFacts }[] = [];
  let decisions = 0;

  function enter(node: Node, ancestors: readonly Node[]): void {
    const parent = ancestors.at(-1);
    if (isFunction(node)) {
      const facts = {
        name: nameOf(node, ancestors.slice(-NAME_REACH), exported.has(node)),
        line: lineOf(parent && "key" in parent ? parent.key : node),
        exported: exported.has(node),
        async: node.async,
        parameters: node.params.length,
        complexity: 1,
      };
      functions.set(node, facts);
      units.push({ node, facts });
    } else if (node.type === "StaticBlock" || (parent?.type === "PropertyDefinition" && parent.value === node))
      units.push({ node });
    if (!isDecision(node, ancestors)) return;
    decisions++;
    const facts = units.at(-1)?.facts;
    if (facts) facts.complexity++;
  }

  walk(program, enter, (node) => {
    if (units.at(-1)?.node === node) units.pop();
  });
  return { functions, decisions };
}
