// The profile of a Python source. docs/profile.md defines each of its facts.

import { type Archetype, basisPathsOf, type ErrorFacts, type FunctionFacts, type Profile } from "../profile.js";
import { boundariesOf } from "./boundaries.js";
import { codeOf, type Module, ownerOf, soleValueOf } from "./module.js";
import { around, calleeOf, is, isBareConstant, isFunction, isIn, lastName, ownCode, textOf } from "./syntax/nodes.js";
import type { Node, Of } from "./syntax/tree.js";

type Fn = Of<"FunctionDef" | "Lambda">;

export const isChoice = (node: Node): boolean =>
  is(node, "If", "IfExp") || (node.type === "match_case" && !node.isDefault);

function decisionsAt(node: Node): number {
  if (node.type === "BoolOp") return node.values.length - 1;
  if (node.type === "comprehension") return 1 + node.ifs.length;
  return isChoice(node) || is(node, "For", "While", "ExceptHandler") ? 1 : 0;
}

const decisionsIn = (nodes: readonly Node[]): number => nodes.reduce((sum, node) => sum + decisionsAt(node), 0);

export const complexityOf = (fn: Fn): number => 1 + decisionsIn(ownCode(fn));

export function raisedClass({ error }: Of<"Raise">): string | undefined {
  const name = error && lastName(calleeOf(soleValueOf(error)));
  return name && /^_*[A-Z]/.test(name) ? name : undefined;
}

/** By a handler of the same function that names its class, or takes any. */
export function isCaught(node: Of<"Raise">): boolean {
  const classes = ["Exception", "BaseException", raisedClass(node)];
  const takes = ({ caught }: Of<"ExceptHandler">): boolean =>
    !caught || [caught, ...caught.children].some((each) => classes.includes(lastName(each)));
  return around(node, ownerOf(node)).some(
    (outer) => outer.type === "Try" && isIn(outer.body, node) && outer.handlers.some(takes),
  );
}

function nameOf(node: Fn | Of<"ClassDef">): string | undefined {
  const { parent } = node;
  const own = node.type !== "Lambda" ? node.name : parent?.type === "Assign" ? lastName(parent.targets[0]) : "";
  const owner = ownerOf(node);
  return own && owner.type === "ClassDef" ? `${nameOf(owner)}.${own}` : own || undefined;
}

/** A signature with no code, as under `@overload` or in a protocol. */
const isStub = (node: Node): boolean =>
  node.type === "FunctionDef" && node.body.every(isBareConstant) && codeOf(node).endsWith("...");

function isExported(fn: Fn, { namesIn, root }: Module): boolean {
  const [first, ...members] = nameOf(fn)?.split(".") ?? [];
  if (first === undefined || around(fn).some(isFunction) || members.some((name) => /^_(?!_\w+__$)/.test(name)))
    return false;
  const [all, more] = namesIn(root).get("__all__") ?? [];
  return !more && is(all?.value, "List", "Tuple")
    ? all.value.elements.some((each) => textOf(each) === first)
    : !first.startsWith("_");
}

function archetypeOf({ root, nodes }: Module, functions: readonly FunctionFacts[], isIo: boolean): Archetype {
  const code = root.body.filter((each) => !isBareConstant(each));
  const passesOn = (each: Node): boolean => is(each, "Import", "ImportFrom") || codeOf(each).startsWith("__all__");
  const isType = (each: Node): boolean => is(each, "TypeAlias", "ClassDef") || isStub(each);
  if (isIo) return "io";
  if (code.length > 0 && code.every(passesOn)) return "barrel";
  const hasValues = nodes.some((each) => each.type === "Assign" && !passesOn(each));
  if (functions.length === 0 && !hasValues && code.every((each) => passesOn(each) || isType(each))) return "types";
  const exported = functions.filter((each) => each.exported);
  if (exported.filter(({ name }) => name?.includes(".")).length * 2 > exported.length) return "class";
  if (exported.length === 0 && code.some((each) => is(each, "Expr", "For", "While", "With", "If"))) return "script";
  return functions.length === 0 ? "constants" : "pure-functions";
}

export function pythonProfile(module: Module): Profile {
  const { path, nodes, lineAt } = module;
  const functions = nodes
    .filter((node): node is Fn => isFunction(node) && !isStub(node))
    .map((fn): FunctionFacts => {
      const isBound = ownerOf(fn).type === "ClassDef" && /^(?:self|cls)$/.test(fn.params[0]?.name ?? "");
      return {
        name: nameOf(fn),
        line: lineAt(fn.type === "Lambda" ? fn.start : fn.head),
        exported: isExported(fn, module),
        async: fn.type === "FunctionDef" && fn.isAsync,
        parameters: fn.params.length - Number(isBound),
        complexity: complexityOf(fn),
      };
    });
  const errors = nodes
    .filter((node) => node.type === "Raise")
    .map((node): ErrorFacts => {
      const names = around(node).filter(isFunction).map(nameOf);
      return {
        how: "throw",
        class: raisedClass(node),
        line: lineAt(node.start),
        function: names.find(Boolean),
        caught: isCaught(node),
      };
    });
  const boundaries = boundariesOf(module);
  return {
    path,
    archetype: archetypeOf(module, functions, boundaries.length > 0),
    basisPaths: basisPathsOf(functions, decisionsIn(nodes)),
    functions,
    errors,
    boundaries,
  };
}
