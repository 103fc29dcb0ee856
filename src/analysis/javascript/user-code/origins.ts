// Where a variable gets its value from: its declaration, another file's export, or the calls of its function.
//
// FROZEN: see closure.ts.
import { keyName } from "../profile/scopes.js";
import type { Node, Of } from "../syntax/tree.js";
import { functionName, type Module, type Place, type Sources, textOf } from "./module.js";
import { ownPlaces } from "./rows.js";

/** The code behind an export. Where that cannot be told, as in CommonJS, it is the whole file. */
export function exportOf(sources: Sources, module: Module, name: string, seen = new Set<Module>()): Place[] {
  const whole = [{ module, node: module.program }];
  if (seen.has(module)) return whole;
  seen.add(module);
  for (const statement of module.program.body) {
    if (statement.type === "ExportDefaultDeclaration" && name === "default")
      return [{ module, node: statement.declaration }];
    if (statement.type !== "ExportNamedDeclaration") continue;
    const local = statement.specifiers.find(({ exported }) => exported === name)?.local;
    if (local !== undefined && statement.source) {
      const path = sources.imported(statement.source.value, module.path);
      const other = path === undefined ? undefined : sources.moduleAt(path);
      return other ? exportOf(sources, other, local, seen) : whole;
    }
    const id = module.topLevel.get(local ?? name)?.id;
    if (id && (local !== undefined || (statement.start <= id.start && id.end <= statement.end)))
      return [{ module, node: id }];
  }
  return whole;
}

function nameOf({ module, node }: Place): string | undefined {
  if (node.type === "FunctionDeclaration") return node.id?.name;
  const parent = module.parents.get(node);
  if (parent?.type === "VariableDeclarator" && parent.id.type === "Identifier") return parent.id.name;
  if (parent?.type === "AssignmentExpression") return functionName(module, parent.left);
  return parent?.type === "Property" || parent?.type === "MethodDefinition" ? keyName(parent) : undefined;
}

export interface Callers {
  /** The files in which calls are looked for. */
  modules: readonly Module[];
  labels: readonly string[];
  /** The assertion's name. Where some calls pass it, the others make other assertions. */
  name: string | undefined;
}

const isFunction = ({ type }: Node): boolean => type.endsWith("FunctionExpression");

/** What a parameter may be given: an argument of a call, or the list that the function is mapped over. */
export function argumentsFor(place: Place, index: number, { modules, labels, name }: Callers): Place[] {
  const own = nameOf(place);
  const isIt = (module: Module, node: Node): boolean =>
    node === place.node || (own !== undefined && functionName(module, node) === own);
  const calls = [...new Set([place.module, ...modules])].flatMap((module) =>
    module.calls
      .filter((call) => [call.callee, ...call.arguments].some((each) => isIt(module, each)))
      .map((node): Place & { node: Of<"CallExpression"> } => ({ module, node })),
  );
  const named = calls.filter(({ node }) => name !== undefined && node.arguments.some((each) => textOf(each) === name));
  return ownPlaces(named.length > 0 ? named : calls, labels).flatMap(({ module, node: call }) => {
    const parameter = (place.node as Of<"FunctionExpression">).params[index];
    const isByPosition =
      parameter?.pattern.type !== "RestElement" && call.arguments.every(({ type }) => type !== "SpreadElement");
    const given = isByPosition ? call.arguments.slice(index, index + 1) : call.arguments;
    const nodes = isIt(module, call.callee)
      ? given
      : [call.callee, ...call.arguments.filter((each) => !isFunction(each))];
    return nodes.filter((node) => !isIt(module, node)).map((node) => ({ module, node }));
  });
}
