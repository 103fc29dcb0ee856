// Which declaration each variable refers to, and through it which module or global a value comes from.
import type { Expression, Keyed, Node, Of, Pattern } from "../syntax/tree.js";
import { walk } from "../syntax/walk.js";

export interface Binding {
  /** The name where it is declared. */
  id: Node;
  /** What gives it its first value: an initialiser, a function, a class, an import, a parameter or a catch clause. */
  value: Node | undefined;
  /** The keys that lead from there to it, as in `const { a: { b } } = value`. */
  keys: readonly string[];
}

/** Has every variable that is read or written, and no declaring name. A global maps to `undefined`. */
export type References = ReadonlyMap<Node, Binding | undefined>;

export interface Scopes {
  references: References;
  topLevel: ReadonlyMap<string, Binding>;
}

interface Scope {
  owner: Node;
  outer: Scope | undefined;
  holdsVar: boolean;
  names: Map<string, Binding>;
}

const UNKNOWN_KEY = "*";
const HOLDS_VAR = /Function|^StaticBlock|^NamespaceDeclaration/;
const OPENS_SCOPE = /^(?:BlockStatement|For(?:In|Of)?Statement|SwitchStatement|CatchClause|ClassExpression)$/;

export function keyName({ key, computed }: Keyed): string {
  if (key.type === "Literal") return String(key.value);
  return key.type === "Name" && !computed ? key.name : UNKNOWN_KEY;
}

const propertyName = ({ property, computed }: Of<"MemberExpression">): string => keyName({ key: property, computed });

export function scopesOf(program: Of<"Program">): Scopes {
  const top: Scope = { owner: program, outer: undefined, holdsVar: true, names: new Map() };
  const declaring = new Set<Node>();
  const uses: [Of<"Identifier">, Scope][] = [];
  let scope = top;

  function declare(into: Scope, pattern: Pattern | undefined, value: Node | undefined, keys: string[] = []): void {
    if (pattern?.type === "Identifier") {
      declaring.add(pattern);
      into.names.set(pattern.name, { id: pattern, value, keys });
    } else if (pattern?.type === "AssignmentPattern") declare(into, pattern.left, value, keys);
    else if (pattern?.type === "RestElement") declare(into, pattern.argument, undefined);
    else if (pattern?.type === "ArrayPattern") for (const each of pattern.elements) declare(into, each, undefined);
    else {
      for (const each of pattern?.properties ?? []) {
        if (each.type === "RestElement") declare(into, each, undefined);
        else declare(into, each.value, value, [...keys, keyName(each)]);
      }
    }
  }

  function enter(node: Node): void {
    if (node.type === "Identifier" && !declaring.has(node)) uses.push([node, scope]);
    const namesItself = node.type === "FunctionExpression" || node.type === "ClassExpression";
    if ("id" in node && !namesItself && node.type !== "VariableDeclarator") declare(scope, node.id, node);
    const holdsVar = HOLDS_VAR.test(node.type);
    if (holdsVar || OPENS_SCOPE.test(node.type)) scope = { owner: node, outer: scope, holdsVar, names: new Map() };
    if (namesItself) declare(scope, node.id, node);
    else if (node.type === "Parameter") declare(scope, node.pattern, node);
    else if (node.type === "CatchClause") declare(scope, node.param, node);
    else if (node.type === "ImportDeclaration") {
      for (const { local, imported } of node.specifiers)
        declare(scope, local, node, imported === "*" ? [] : [imported]);
    } else if (node.type === "VariableDeclaration") {
      let into = scope;
      while (node.kind === "var" && !into.holdsVar && into.outer) into = into.outer;
      for (const { id, init } of node.declarations) declare(into, id, init);
    }
  }

  walk(program, enter, (node) => {
    if (scope.owner === node) scope = scope.outer ?? top;
  });
  const references = new Map<Node, Binding | undefined>();
  for (const [use, from] of uses) {
    let holder: Scope | undefined = from;
    while (holder && !holder.names.has(use.name)) holder = holder.outer;
    references.set(use, holder?.names.get(use.name));
  }
  return { references, topLevel: top.names };
}

/** The specifier of an import, of `import("a")` or of `require("a")`. */
export function loadedModule(node: Node): string | undefined {
  if (node.type === "ImportDeclaration") return node.source.value;
  const isRequire =
    node.type === "CallExpression" && node.callee.type === "Identifier" && node.callee.name === "require";
  const first = isRequire || node.type === "ImportExpression" ? node.arguments[0] : undefined;
  return first?.type === "Literal" && typeof first.value === "string" ? first.value : undefined;
}

export interface Origin {
  isModule: boolean;
  /** A module's specifier or a global's name, and then the members, as in `["node:fs", "promises", "rm"]`. */
  path: string[];
}

/** Ends `var a = b, b = a`, and keeps the time linear. */
const MAX_STEPS = 24;

/** Follows members and aliases back to a module or a global. */
export function originOf(start: Expression, references: References): Origin | undefined {
  let path: string[] = [];
  let node: Node | undefined = start;
  for (let step = 0; node && step < MAX_STEPS; step++) {
    const module = loadedModule(node);
    if (module !== undefined) return { isModule: true, path: [module, ...path.filter((key) => key !== "default")] };
    if (node.type === "MetaProperty") return { isModule: false, path: [node.name, ...path] };
    if (node.type === "Identifier") {
      const binding = references.get(node);
      if (!binding) return { isModule: false, path: [node.name, ...path] };
      path = [...binding.keys, ...path];
      node = binding.value;
    } else if (node.type === "MemberExpression") {
      path.unshift(propertyName(node));
      node = node.object;
    } else if (node.type === "TypeWrapper") node = node.expression;
    else node = node.type === "AwaitExpression" ? node.argument : undefined;
  }
  return undefined;
}

/** `a.b.c` as written, or `undefined` for what is not such a chain. */
export function dottedName(start: Node): string | undefined {
  const members: string[] = [];
  let node = start;
  while (node.type === "MemberExpression" && members.length < MAX_STEPS) {
    members.unshift(propertyName(node));
    node = node.object;
  }
  if (node.type === "ThisExpression") return ["this", ...members].join(".");
  return node.type === "Identifier" ? [node.name, ...members].join(".") : undefined;
}
