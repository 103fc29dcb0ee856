// What a chain leads to, through variables, imports, objects and what functions return.

import { isFunction, keyOf, textOf } from "../syntax/nodes.js";
import type { FunctionNode, Node } from "../syntax/tree.js";
import { chainOf, isCall, prefixed, type Step } from "./chain.js";
import { below, type Module, type Origin, originsOf, type Place } from "./module.js";

/**
 * Gives the test support file behind a specifier, or `"unread"` if it cannot be parsed. Production code is `"own"`,
 * and is never looked into.
 */
export type Loader = (specifier: string, from: Module) => Module | "own" | "unread" | undefined;

export interface Helper {
  node: FunctionNode;
  module: Module;
}

/** `steps` are those that are left. A global's start with its name. */
export type Target = { steps: Step[] } & (
  | { kind: "global" | "unknown" }
  | { kind: "package" | "own" | "unread"; specifier: string }
  | { kind: "parameter"; of: Place; index: number }
  | { kind: "function"; helper: Helper }
);

export interface Followed {
  target: Target;
  /** The functions that the chain itself calls. Those that only made its root are left out. */
  called: Helper[];
}

interface Search {
  load: Loader;
  written: readonly Step[];
  called: Helper[];
  /** Bounds cycles, and names with many values. */
  fuel: number;
}

const FUEL = 60;

const unknown = (steps: Step[]): Target => ({ kind: "unknown", steps });

function firstKnown<T>(options: readonly T[] | undefined, steps: Step[], attempt: (option: T) => Target): Target {
  for (const option of options ?? []) {
    const target = attempt(option);
    if (target.kind !== "unknown") return target;
  }
  return unknown(steps);
}

function fromOrigin(origin: Origin, rest: Step[], module: Module, search: Search): Target {
  const steps = origin.steps.length > 0 ? origin.steps.concat(rest) : rest;
  if (origin.kind === "parameter") return { kind: "parameter", of: origin.of, index: origin.index, steps };
  return origin.kind === "value"
    ? fromValue(origin.place, steps, search)
    : fromImport(origin.specifier, steps, module, search);
}

function fromOrigins(origins: readonly Origin[] | undefined, rest: Step[], module: Module, search: Search): Target {
  return firstKnown(origins, rest, (origin) => fromOrigin(origin, rest, module, search));
}

function fromImport(specifier: string, steps: Step[], from: Module, search: Search): Target {
  if (search.fuel-- <= 0) return unknown(steps);
  const module = search.load(specifier, from);
  const name = steps[0];
  if (typeof module !== "object")
    return { kind: module ?? "package", specifier, steps: name === "default" ? steps.slice(1) : steps };
  const rest = steps.slice(1);
  const { exports } = module;
  if (typeof name === "string" && exports.has(name)) return fromOrigins(exports.get(name), rest, module, search);
  if (name === "default") return fromImport(specifier, rest, from, search);
  // A package seems to have every name, so the project's own files are asked first.
  const isOwn = (origin: Origin): boolean => origin.kind !== "import" || !!search.load(origin.specifier, module);
  const all = (exports.get("*") ?? []).toSorted((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
  return fromOrigins(exports.has("*") ? all : exports.get("default"), steps, module, search);
}

function fromMember(steps: Step[], module: Module, search: Search): Target {
  const name = steps[0];
  const origins = typeof name === "string" && name ? module.members.get(name) : undefined;
  return firstKnown(origins, steps, (origin) => fromOrigin(origin, steps.slice(1), module, search));
}

function fromFunction(helper: Helper, steps: Step[], search: Search): Target {
  const step = steps[0];
  const rest = steps.slice(1);
  if (step === undefined || step === "bind") return { kind: "function", helper, steps };
  if (step === "call" || step === "apply") return fromFunction(helper, rest, search);
  if (!isCall(step)) return fromMember(steps, helper.module, search);
  if (search.written.includes(step)) search.called.push(helper);
  return firstKnown(helper.module.returns.get(helper.node), rest, (place) => fromValue(place, rest, search));
}

/** `isSlow ? it.skip : it` is a test that runs, so the plainer side comes first. */
function sidesOf(node: Node): Node[] {
  const sides = node.type === "ConditionalExpression" ? [node.consequent, node.alternate] : [];
  if (node.type === "LogicalExpression") sides.push(node.left, node.right);
  if (node.type === "AssignmentExpression") sides.push(node.right);
  if (node.type === "AwaitExpression") sides.push(node.argument);
  return sides.sort((a, b) => a.end - a.start - (b.end - b.start));
}

function fromRoot(root: Node, steps: Step[], place: Place, search: Search): Target {
  if (search.fuel-- <= 0) return unknown(steps);
  const { module } = place.scope;
  if (root.type === "Identifier") {
    const call = root.name === "require" ? steps[0] : undefined;
    const specifier = isCall(call) ? textOf(call.args[0]) : undefined;
    if (specifier !== undefined) return fromImport(specifier, steps.slice(1), module, search);
    const origins = originsOf(root.name, place.scope);
    return origins
      ? fromOrigins(origins, steps, module, search)
      : { kind: "global", steps: prefixed(root.name, steps) };
  }
  if (isFunction(root)) return fromFunction({ node: root, module }, steps, search);
  if (root.type === "ImportExpression") return fromImport(textOf(root.arguments[0]) ?? "", steps, module, search);
  if (root.type === "ThisExpression" || root.type === "ClassDeclaration") return fromMember(steps, module, search);
  if (root.type === "NewExpression") return fromValue(below(place, root.callee), steps, search);
  if (root.type === "ObjectExpression") {
    const found = root.properties.find((each) => each.type === "Property" && keyOf(each) === steps[0]);
    if (found?.type !== "Property") return fromMember(steps, module, search);
    return fromValue(below(place, found.value), steps.slice(1), search);
  }
  return firstKnown(sidesOf(root), steps, (side) => fromValue(below(place, side), steps, search));
}

function fromValue(place: Place, rest: Step[], search: Search): Target {
  const { root, steps } = chainOf(place.node);
  return fromRoot(root, steps.length > 0 ? steps.concat(rest) : rest, place, search);
}

export function follow(root: Node, steps: Step[], place: Place, load: Loader): Followed {
  const search: Search = { load, written: steps, called: [], fuel: FUEL };
  return { target: fromRoot(root, steps, place, search), called: search.called };
}

/** What an argument that is only named stands for, as in `rows.forEach(check)`. */
export function targetOf(node: Node, place: Place, load: Loader): Target | undefined {
  if (node.type !== "Identifier" && node.type !== "MemberExpression") return undefined;
  const { root, steps } = chainOf(node);
  return follow(root, steps, place, load).target;
}

export function helperBehind(node: Node, place: Place, load: Loader): Helper | undefined {
  const target = targetOf(node, place, load);
  return target?.kind === "function" ? target.helper : undefined;
}

/** The function that a file defines and exports under a name. */
export function exportedFunction(module: Module, name: string): FunctionNode | undefined {
  const load: Loader = (specifier) => (specifier === module.path ? module : undefined);
  const target = fromImport(module.path, [name], module, { load, written: [], called: [], fuel: FUEL });
  return target.kind === "function" ? target.helper.node : undefined;
}
