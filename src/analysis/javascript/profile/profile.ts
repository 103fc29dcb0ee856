// The profile of a JavaScript or TypeScript source. docs/profile.md defines each of its facts.

import { once } from "../../../core/basics/memo.js";
import { positionsIn } from "../../positions.js";
import { type Archetype, basisPathsOf, type FunctionFacts, type Profile } from "../../profile.js";
import { nodesIn } from "../syntax/nodes.js";
import type { Parsed } from "../syntax/parse.js";
import type { Node, Of, Statement } from "../syntax/tree.js";
import { boundariesOf } from "./boundaries.js";
import { errorsOf } from "./errors.js";
import { exportedNodes, isCommonJsExport } from "./exports.js";
import { functionsOf } from "./functions.js";
import { loadedModule, scopesOf } from "./scopes.js";

function leavesCode(statement: Statement): boolean {
  if (statement.type === "TypeDeclaration" || statement.type === "EmptyStatement") return false;
  if (statement.type === "ImportDeclaration") return statement.specifiers.length === 0;
  if (statement.type === "ExpressionStatement") return statement.expression.type !== "Literal";
  if (statement.type === "ExportDefaultDeclaration") return statement.declaration.type !== "TypeDeclaration";
  if (statement.type === "ExportNamedDeclaration" && !statement.declaration)
    return statement.specifiers.some(({ typeOnly }) => !typeOnly);
  return !("typeOnly" in statement && statement.typeOnly);
}

/** Whether it only names what other files define. */
function onlyPassesOn(node: Node | undefined): boolean {
  while (node?.type === "MemberExpression") node = node.object;
  switch (node?.type) {
    case "ExportAllDeclaration":
    case "Identifier":
      return true;
    case "ExportNamedDeclaration":
    case "ExportDefaultDeclaration":
      return node.declaration === undefined || onlyPassesOn(node.declaration);
    case "VariableDeclaration":
      return node.declarations.every(({ init }) => onlyPassesOn(init));
    case "ExpressionStatement":
      return isCommonJsExport(node.expression) && onlyPassesOn(node.expression);
    case "AssignmentExpression":
      return onlyPassesOn(node.right);
    case "ObjectExpression":
      return node.properties.every((each) => onlyPassesOn(each.type === "Property" ? each.value : each.argument));
    default:
      return node !== undefined && loadedModule(node) !== undefined;
  }
}

const isDeclarative = (statement: Statement): boolean =>
  statement.type === "ExpressionStatement"
    ? isCommonJsExport(statement.expression)
    : /Declaration$/.test(statement.type);

function archetypeOf(program: Of<"Program">, functions: ReadonlyMap<Node, FunctionFacts>, isIo: boolean): Archetype {
  const code = program.body.filter(leavesCode);
  if (code.length === 0) return "types";
  if (!isIo && code.every(onlyPassesOn)) return "barrel";
  const nodes = nodesIn(program);
  const hasJsx = nodes.some(({ type }) => type === "JSXElement");
  const methods = nodes.filter((it) => it.type === "MethodDefinition" && functions.get(it.value)?.exported).length;
  const exported = [...functions.values()].filter((each) => each.exported).length;
  if (hasJsx && functions.size > 0) return "component";
  if (isIo) return "io";
  if (methods * 2 > exported) return "class";
  if (exported === 0 && !code.every(isDeclarative)) return "script";
  return functions.size === 0 ? "constants" : "pure-functions";
}

/** The facts of a source. Its errors and boundaries are found on demand, as the static criteria seldom need them. */
export function factsOf(program: Of<"Program">, lineAt: (offset: number) => number) {
  const lineOf = (node: Node): number => lineAt(node.start);
  const scopes = scopesOf(program);
  const { functions, decisions } = functionsOf(program, exportedNodes(program, scopes), lineOf);
  const errors = once(() => errorsOf(program, scopes.references, functions, lineOf));
  return { functions, decisions, errors, boundaries: () => boundariesOf(program, scopes.references, lineOf) };
}

/** `parsed` is the result of `parse(text, path)`. */
export function profileOf({ program }: Parsed, text: string, path: string): Profile {
  const positionOf = positionsIn(text);
  const facts = factsOf(program, (offset) => positionOf(offset).line);
  const [functions, boundaries] = [[...facts.functions.values()], facts.boundaries()];
  const archetype = archetypeOf(program, facts.functions, boundaries.length > 0);
  const basisPaths = basisPathsOf(functions, facts.decisions);
  return { path, archetype, basisPaths, functions, errors: facts.errors(), boundaries };
}
