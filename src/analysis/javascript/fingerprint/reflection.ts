// Code that plainly reads its own text or line numbers. What another file does with it cannot be seen from here.
// Frozen: see fingerprint.ts.
import type { Parsed } from "../syntax/parse.js";
import type { Node } from "../syntax/tree.js";
import { walk } from "../syntax/walk.js";

const hasText = (node: Node | undefined): boolean => node !== undefined && ("params" in node || "superClass" in node);
const isEmptyString = (node: Node): boolean => node.type === "Literal" && node.value === "";

export function seesOwnLayout({ program }: Parsed): boolean {
  // By name and not by scope: a namesake costs only a new recording.
  const functions = new Set<string>();
  const printed: Node[] = [];
  let readsStack = false;
  walk(program, (node) => {
    switch (node.type) {
      case "FunctionDeclaration":
      case "FunctionExpression":
      case "ClassDeclaration":
        if (node.id) functions.add(node.id.name);
        break;
      case "VariableDeclarator":
        if (node.id.type === "Identifier" && hasText(node.init)) functions.add(node.id.name);
        break;
      case "TemplateLiteral":
        for (const each of node.expressions) if (each.type === "Identifier") printed.push(each);
        break;
      case "BinaryExpression":
        if (isEmptyString(node.left) || isEmptyString(node.right)) printed.push(node.left, node.right);
        break;
      case "CallExpression":
        if (node.callee.type === "Identifier" && node.callee.name === "String" && node.arguments[0])
          printed.push(node.arguments[0]);
        break;
      case "MemberExpression": {
        const name = node.property.type === "Name" ? node.property.name : "";
        if (name === "toString") printed.push(node.object);
        readsStack ||= name === "prepareStackTrace" || (name === "stack" && /^(?:New|Call)/.test(node.object.type));
      }
    }
  });
  return readsStack || printed.some((node) => (node.type === "Identifier" ? functions.has(node.name) : hasText(node)));
}
