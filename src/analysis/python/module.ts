// A parsed file with what each name in it stands for.
import { memoize } from "../../core/basics/memo.js";
import { holds, type Unreadable } from "../positions.js";
import { below, calleeOf, is, isFunction, isIn, lastName, ownCode, textOf } from "./syntax/nodes.js";
import { type Parsed, parsePython } from "./syntax/parse.js";
import type { Class, Def, Node, Of } from "./syntax/tree.js";

export interface Binding {
  /** A definition, a parameter, an import, or a name that is assigned to. */
  node: Node;
  /** Dotted, with the leading dots of a relative import. */
  imported?: string;
  /** What is assigned to the name alone, or entered by `with`. */
  value?: Node | undefined;
}

export interface Module extends Parsed {
  /** In the order of the text. */
  nodes: Node[];
  /** The modules of `from a import *`. */
  stars: string[];
  namesIn(scope: Node): Map<string, Binding[]>;
  /** What the methods of a class assign to attributes of `self`. */
  attributes(scope: Class): Map<string, Binding[]>;
  fixtures(scope: Node): Def[];
}

export const joinDotted = (module: string, name: string): string =>
  (module.endsWith(".") ? module : `${module}.`) + name;

function assigned(target: Node | undefined, value?: Node): [string, Binding][] {
  if (target?.type === "Name") return [[target.id, { node: target, value }]];
  return is(target, "Tuple", "List", "Starred") ? target.children.flatMap((child) => assigned(child)) : [];
}

function bound(node: Node): [string, Binding][] {
  switch (node.type) {
    case "Import":
      return node.aliases.map(({ name, as }) => {
        const imported = as ? name : (name.split(".")[0] as string);
        return [as ?? imported, { node, imported }];
      });
    case "ImportFrom":
      return node.aliases.map(({ name, as }) => [as ?? name, { node, imported: joinDotted(node.module, name) }]);
    case "FunctionDef":
    case "ClassDef":
    case "arg":
    case "ExceptHandler":
      return node.name ? [[node.name, { node }]] : [];
    case "Assign":
      return node.targets.flatMap((target) => assigned(target, node.value));
    case "AnnAssign":
    case "NamedExpr":
      return node.value ? assigned(node.target, node.value) : [];
    case "withitem":
      return assigned(node.target, node.context);
    case "AugAssign":
    case "For":
    case "comprehension":
      return assigned(node.target);
    default:
      return [];
  }
}

function add(names: Map<string, Binding[]>, name: string, binding: Binding): void {
  if (!names.get(name)?.push(binding)) names.set(name, [binding]);
}

function namesIn(scope: Node, declarations: readonly Of<"Global" | "Nonlocal">[]): Map<string, Binding[]> {
  const names = new Map<string, Binding[]>();
  const code = ownCode(scope);
  const outer = code.flatMap((node) => (is(node, "Global", "Nonlocal") ? node.names : []));
  for (const entry of code.flatMap(bound)) if (!outer.includes(entry[0])) add(names, ...entry);
  // A function inside may assign to one of its names, which then has no single value.
  for (const node of declarations)
    if (node.type === (scope.parent ? "Nonlocal" : "Global") && holds(scope, node))
      for (const name of node.names) if (!scope.parent || names.has(name)) add(names, name, { node });
  return names;
}

function attributes(scope: Class): Map<string, Binding[]> {
  const names = new Map<string, Binding[]>();
  for (const node of below(scope)) {
    if (!is(node, "Assign", "AnnAssign") || !node.value) continue;
    for (const target of node.type === "Assign" ? node.targets : [node.target])
      if (target.type === "Attribute" && /^(?:self|cls)$/.test(lastName(target.value)))
        add(names, target.attr, { node: target, value: node.value });
  }
  return names;
}

export const isFixture = (node: Node): boolean =>
  node.type === "FunctionDef" && node.decorators.some((each) => /fixture$/.test(lastName(calleeOf(each))));

export function readModule(text: string, path: string): Module | Unreadable {
  const parsed = parsePython(text, path);
  if (parsed.status !== "parsed") return parsed;
  const nodes = below(parsed.root);
  const stars = nodes.flatMap((node) =>
    node.type === "ImportFrom" && node.aliases[0]?.name === "*" ? [node.module] : [],
  );
  const fixtures = memoize((scope: Node) => ownCode(scope).filter((node): node is Def => isFixture(node)));
  const declarations = nodes.filter((node) => is(node, "Global", "Nonlocal"));
  const module = {
    ...parsed,
    nodes,
    stars,
    namesIn: memoize((scope: Node) => namesIn(scope, declarations)),
    attributes: memoize(attributes),
    fixtures,
  };
  Object.assign(parsed.root, { module });
  return module;
}

export function moduleOf(node: Node): Module {
  let root = node;
  while (root.parent) root = root.parent;
  return (root as Node & { module: Module }).module;
}

export const codeOf = (node: Node): string => moduleOf(node).text.slice(node.start, node.end);

/** The function, class or module whose code it is. A decorator or a default belongs to what is around its function. */
export function ownerOf(node: Node): Node {
  let outer = node.parent ?? node;
  for (; outer.parent; outer = outer.parent) {
    if (outer.type === "Lambda") return outer;
    if (is(outer, "FunctionDef", "ClassDef") && isIn(outer.body, node)) return outer;
  }
  return outer;
}

/** Empty for a built-in, and for what a star import brings. */
export function bindingsOf(name: string, at: Node): readonly Binding[] {
  const { namesIn } = moduleOf(at);
  const first = ownerOf(at);
  for (let scope = first; ; scope = ownerOf(scope)) {
    // Methods do not see the names of their class.
    const found = scope === first || scope.type !== "ClassDef" ? namesIn(scope).get(name) : undefined;
    if (found || !scope.parent) return found ?? [];
  }
}

/** What a variable holds, where it is given a value only once. Anything else is its own value. */
export function soleValueOf(node: Node): Node {
  const [only, other] = node.type === "Name" ? bindingsOf(node.id, node) : [];
  return (!other && only?.value) || node;
}

/** As `soleValueOf`, for the variables of the function that the node is in. */
export function localValueOf(node: Node): Node {
  const value = soleValueOf(node);
  return isFunction(ownerOf(node)) && ownerOf(value) === ownerOf(node) ? value : node;
}

/** The full name of what is imported or built in, as `os.path.join` for `join`. Empty for anything else. */
export function dottedOf(node: Node | undefined, aliases = 4): string {
  if (node?.type === "Attribute") {
    const outer = dottedOf(node.value, aliases);
    return outer && joinDotted(outer, node.attr);
  }
  if (node?.type === "Call")
    return dottedOf(node.func, aliases) === "pytest.importorskip" ? (textOf(node.args[0]) ?? "") : "";
  if (node?.type !== "Name") return "";
  const bindings = bindingsOf(node.id, node);
  if (bindings.length === 0) return node.id;
  const { imported, value } =
    bindings.find((each) => each.imported) ?? (bindings.length === 1 ? bindings[0] : undefined) ?? {};
  return imported ?? (aliases > 0 ? dottedOf(value, aliases - 1) : "");
}
