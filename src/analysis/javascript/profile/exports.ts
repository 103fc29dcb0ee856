// Which functions another file can call by name.

import type { Node, Of } from "../syntax/tree.js";
import { walk } from "../syntax/walk.js";
import { type Binding, dottedName, keyName, type Scopes } from "./scopes.js";

const COMMON_JS = /^(?:module\.exports|exports)(?:\.|$)/;
/** A call such as `memo(f)` is taken to hand on its argument, and one such as `list.map(f)` is not. */
const WRAPPER = /^(?:[^.]+|React\.(?:memo|forwardRef)|Object\.(?:freeze|assign))$/;

export const isCommonJsExport = (node: Node): boolean =>
  node.type === "AssignmentExpression" && COMMON_JS.test(dottedName(node.left) ?? "");

function isPublic(member: Of<"MethodDefinition" | "PropertyDefinition">): boolean {
  return !keyName(member).startsWith("#") && !member.modifiers.some((word) => /^(?:private|protected)$/.test(word));
}

/** What can be reached from outside once `node` can. */
function exposedBy(node: Node): readonly (Node | undefined)[] {
  switch (node.type) {
    case "VariableDeclaration":
      return node.declarations.map(({ init }) => init);
    case "ClassDeclaration":
    case "ClassExpression":
      return [
        node.superClass,
        ...node.members.map((each) => ("key" in each && isPublic(each) ? each.value : undefined)),
      ];
    case "ObjectExpression":
      return node.properties.map((each) => (each.type === "Property" ? each.value : each.argument));
    case "TypeWrapper":
      return [node.expression];
    case "AssignmentExpression":
    case "LogicalExpression":
      return [node.left, node.right];
    case "ConditionalExpression":
      return [node.consequent, node.alternate];
    case "NewExpression":
      return [node.callee];
    case "CallExpression":
      return node.callee.type === "CallExpression" || WRAPPER.test(dottedName(node.callee) ?? "") ? node.arguments : [];
    default:
      return [];
  }
}

/** Among the nodes is every exported function. */
export function exportedNodes(program: Of<"Program">, { references, topLevel }: Scopes): ReadonlySet<Node> {
  const pending: (Node | undefined)[] = [];
  /** What is put on a variable later, as by `Queue.prototype.add = f`. */
  const attached = new Map<Binding, Node[]>();
  const reach = (binding: Binding | undefined): void => {
    if (!binding) return;
    for (const node of [binding.value, ...(attached.get(binding) ?? [])]) pending.push(node);
    attached.delete(binding);
  };
  const named: (Binding | undefined)[] = [];

  walk(program, (node) => {
    if (node.type === "ExportDefaultDeclaration") pending.push(node.declaration);
    else if (node.type === "ExportNamedDeclaration" && !node.source && !node.typeOnly) {
      pending.push(node.declaration);
      for (const { local, typeOnly } of node.specifiers) if (!typeOnly) named.push(topLevel.get(local));
    } else if (node.type === "AssignmentExpression") {
      let root = node.left;
      while (root.type === "MemberExpression") root = root.object;
      const binding = references.get(root);
      if (isCommonJsExport(node)) pending.push(node.right);
      else if (binding && attached.has(binding)) attached.get(binding)?.push(node.right);
      else if (binding) attached.set(binding, [node.right]);
    }
  });
  named.forEach(reach);

  const bindingOfValue = new Map(Array.from(topLevel.values(), (binding) => [binding.value, binding]));
  const exported = new Set<Node>();
  while (pending.length > 0) {
    const node = pending.pop();
    if (!node || exported.has(node)) continue;
    exported.add(node);
    reach(references.get(node) ?? bindingOfValue.get(node));
    for (const each of exposedBy(node)) pending.push(each);
  }
  return exported;
}
