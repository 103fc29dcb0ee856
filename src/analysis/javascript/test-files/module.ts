// One pass over a file: what each name stands for, what is exported, and the places where something is done.

import { once } from "../../../core/basics/memo.js";
import type { CodeFile } from "../../language.js";
import { firstWhere, positionsIn, type Span, type Unreadable } from "../../positions.js";
import { keyOf } from "../syntax/nodes.js";
import { parse } from "../syntax/parse.js";
import type { FunctionNode, Node, Of, Parameter, Pattern } from "../syntax/tree.js";
import { stackChildren } from "../syntax/walk.js";
import { type Chain, chainOf, isCall, linkBefore, type Step } from "./chain.js";
import { type DeadCode, deadCodeIn } from "./dead-code.js";

/** `steps` lead from the value to the name, as in `const { a } = b`. */
export type Origin = { steps: Step[] } & (
  | { kind: "value"; place: Place }
  | { kind: "import"; specifier: string }
  | { kind: "parameter"; of: Place; index: number }
);

export interface Scope {
  outer: Scope | undefined;
  module: Module;
  /** The nearest function, or the program. */
  owner: Place;
  /** A name has an origin for each value that it is given. */
  names: Map<string, Origin[]> | undefined;
  /** A function around it has a parameter that may be the callback which ends a test. */
  hasCallback: boolean;
  /** A function around it is declared, or kept in a variable. */
  isInNamed: boolean;
}

/** A node with its surroundings. A function's scope is its own. */
export interface Place {
  node: Node;
  parent: Place | undefined;
  scope: Scope;
}

/** A whole chain with a call in it or standing alone, a `throw`, or a piece of type-level code. */
export interface Site extends Place, Chain {
  /** In its module's list. */
  index: number;
}

export interface Module {
  status: "parsed";
  path: string;
  text: string;
  program: Of<"Program">;
  comments: Span[];
  /** The file as its findings refer to it. */
  file: CodeFile;
  /** In the order of the text. */
  sites: Site[];
  /** `*` holds `module.exports` and each `export *`. */
  exports: Map<string, Origin[]>;
  /** Methods and values assigned to properties, by the property's name alone. */
  members: Map<string, Origin[]>;
  returns: Map<Node, Place[]>;
  /** For a function, the end of its first `return` that is under no condition. */
  exits: Map<Node, number>;
  dead: DeadCode[];
  /** How often a variable's name is written, in any scope. */
  mentions(name: string): number;
}

function add<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const known = map.get(key);
  if (known) known.push(value);
  else map.set(key, [value]);
}

export function scopeOf(name: string, from: Scope): Scope | undefined {
  let scope: Scope | undefined = from;
  while (scope && !scope.names?.has(name)) scope = scope.outer;
  return scope;
}

export const originsOf = (name: string, from: Scope): Origin[] | undefined => scopeOf(name, from)?.names?.get(name);

/** The first origin of a node that is a variable. */
export const firstOrigin = (node: Node | undefined, from: Scope): Origin | undefined =>
  node?.type === "Identifier" ? originsOf(node.name, from)?.[0] : undefined;

/** The code that gives a variable its first value, unless that is an import or a parameter. */
export function firstValue(node: Node | undefined, from: Scope): Node | undefined {
  const origin = firstOrigin(node, from);
  return origin?.kind === "value" ? origin.place.node : undefined;
}

export const below = (parent: Place, node: Node): Place => ({ node, parent, scope: parent.scope });
const valueAt = (place: Place): Origin => ({ kind: "value", place, steps: [] });
const imported = (specifier: string, name: string): Origin => ({
  kind: "import",
  specifier,
  steps: name === "*" ? [] : [name],
});

const deeper = (origin: Origin | undefined, step: Step): Origin | undefined =>
  origin && { ...origin, steps: [...origin.steps, step] };

function declare(scope: Scope, pattern: Pattern | undefined, origin: Origin | undefined): void {
  if (pattern?.type === "Identifier") {
    scope.names ??= new Map();
    if (origin) add(scope.names, pattern.name, origin);
    else if (!scope.names.has(pattern.name)) scope.names.set(pattern.name, []);
  } else if (pattern?.type === "AssignmentPattern") declare(scope, pattern.left, origin);
  else if (pattern?.type === "RestElement") declare(scope, pattern.argument, deeper(origin, ""));
  else if (pattern?.type === "ArrayPattern")
    for (const each of pattern.elements) declare(scope, each, deeper(origin, ""));
  else if (pattern?.type === "ObjectPattern") {
    for (const each of pattern.properties) {
      if (each.type === "RestElement") declare(scope, each.argument, origin);
      else declare(scope, each.value, deeper(origin, keyOf(each) ?? ""));
    }
  }
}

function mayBeCallback({ pattern }: Parameter): boolean {
  const named = pattern.type === "AssignmentPattern" ? pattern.left : pattern;
  return named.type === "Identifier" && /^(?:done|\w+Done|cb|callback|next|end)$/.test(named.name);
}

function enterFunction(place: Place, node: FunctionNode): void {
  const { scope: outer } = place;
  const hasCallback = outer.hasCallback || node.params.some(mayBeCallback);
  const isInNamed =
    outer.isInNamed || node.type === "FunctionDeclaration" || place.parent?.node.type === "VariableDeclarator";
  place.scope = { outer, module: outer.module, owner: place, names: undefined, hasCallback, isInNamed };
  if (node.type !== "ArrowFunctionExpression")
    declare(node.type === "FunctionDeclaration" ? outer : place.scope, node.id, valueAt(place));
  for (let index = 0; index < node.params.length; index++)
    declare(place.scope, node.params[index]?.pattern, { kind: "parameter", of: place, index, steps: [] });
  if (node.body.type !== "BlockStatement") add(outer.module.returns, node, below(place, node.body));
}

function noteExports(place: Place, node: Of<"ExportNamedDeclaration">): void {
  const { exports } = place.scope.module;
  const named = (name: string): Origin => valueAt(below(place, { type: "Identifier", name, start: 0, end: 0 }));
  for (const { local, exported } of node.specifiers)
    add(exports, exported, node.source ? imported(node.source.value, local) : named(local));
  const { declaration } = node;
  const declared = declaration?.type === "VariableDeclaration" ? declaration.declarations : [declaration];
  for (const each of declared)
    if (each && "id" in each && each.id?.type === "Identifier") add(exports, each.id.name, named(each.id.name));
}

function noteAssignment(place: Place, { left, right }: Of<"AssignmentExpression">): void {
  const { exports, members } = place.scope.module;
  const { root, steps } = chainOf(left);
  const [name, value] = [steps.at(-1), valueAt(below(place, right))];
  if (root.type === "Identifier" && name === undefined) originsOf(root.name, place.scope)?.push(value);
  if (typeof name !== "string") return;
  const isExport = root.type === "Identifier" && (root.name === "exports" || steps[0] === "exports");
  if (isExport) add(exports, name === "exports" ? "*" : name, value);
  else add(members, name, value);
}

function addSite({ node, parent, scope }: Place, root: Node, steps: Step[]): void {
  const { sites } = scope.module;
  sites.push({ node, parent, scope, root, steps, index: sites.length });
}

function noteDeadCode({ dead }: Module, node: Node): void {
  const found = deadCodeIn(node);
  if (found) dead.push(found);
}

/** What the pass has yet to enter, last first, and the variables that it has met. */
interface Pass {
  pending: Place[];
  variables: string[];
}

function queue({ pending, variables }: Pass, parent: Place, node: Node): void {
  const { type } = node;
  if (type === "Identifier") variables.push(node.name);
  else if (type !== "Name" && type !== "Literal") pending.push(below(parent, node));
}

/** Most nodes are links of a chain, so it is taken in one go. Only a link that holds code gets a place. */
function enterChain(place: Place, pass: Pass): void {
  const { root, steps } = chainOf(place.node);
  if (steps.some(isCall) || steps.includes("should")) addSite(place, root, steps);
  const isOnList = root.type === "ArrayExpression";
  for (let link = place.node; link !== root; link = linkBefore(link) as Node) {
    if (link.type === "MemberExpression" && link.computed) queue(pass, below(place, link), link.property);
    else if (link.type === "TaggedTemplateExpression") queue(pass, below(place, link), link.quasi);
    else if (link.type === "CallExpression") {
      const call = link === place.node ? place : below(place, link);
      const args = link.arguments;
      for (let at = args.length - 1; at >= 0; at--) queue(pass, call, args[at] as Node);
      if (isOnList) noteDeadCode(place.scope.module, link);
    }
  }
  queue(pass, place, root);
}

function note(place: Place, assignments: Place[]): void {
  const { node, scope } = place;
  const { module } = scope;
  switch (node.type) {
    case "IfStatement":
    case "ConditionalExpression":
    case "LogicalExpression":
    case "WhileStatement":
      noteDeadCode(module, node);
      break;
    case "ThrowStatement":
    case "TypeDeclaration":
    case "TypeWrapper":
      if (node.type !== "TypeWrapper" || node.operator === "satisfies") addSite(place, node, []);
      break;
    case "ArrowFunctionExpression":
    case "FunctionDeclaration":
    case "FunctionExpression":
      enterFunction(place, node);
      break;
    case "BlockStatement":
    case "CatchClause":
    case "ForInStatement":
    case "ForOfStatement":
    case "ForStatement":
      place.scope = { ...scope, outer: scope, names: undefined };
      if (node.type === "CatchClause") declare(place.scope, node.param, undefined);
      else if (node.type === "ForOfStatement") noteDeadCode(module, node);
      break;
    case "VariableDeclaration":
      for (const { id, init } of node.declarations)
        declare(node.kind === "var" ? scope.owner.scope : scope, id, init && valueAt(below(place, init)));
      break;
    case "ClassDeclaration":
      declare(scope, node.id, valueAt(place));
      break;
    case "MethodDefinition":
    case "PropertyDefinition":
      if (node.value) add(module.members, keyOf(node) ?? "", valueAt(below(place, node.value)));
      break;
    case "AssignmentExpression":
      assignments.push(place);
      break;
    case "ReturnStatement":
      if (node.argument) add(module.returns, scope.owner.node, below(place, node.argument));
      if (place.parent?.parent === scope.owner && !module.exits.has(scope.owner.node))
        module.exits.set(scope.owner.node, node.end);
      break;
    case "ImportDeclaration":
      for (const each of node.specifiers) declare(scope, each.local, imported(node.source.value, each.imported));
      break;
    case "ExportNamedDeclaration":
      noteExports(place, node);
      break;
    case "ExportAllDeclaration":
      add(module.exports, node.exported ?? "*", imported(node.source.value, "*"));
      break;
    case "ExportDefaultDeclaration":
      add(module.exports, "default", valueAt(below(place, node.declaration)));
  }
}

/** Few files are ever asked, so the names are counted at the first question. */
function counterOf(names: readonly string[]): (name: string) => number {
  const counts = new Map<string, number>();
  return (name) => {
    if (counts.size === 0) for (const each of names) counts.set(each, (counts.get(each) ?? 0) + 1);
    return counts.get(name) ?? 0;
  };
}

/** This is a function of its own so that `lineAt` holds on to no syntax tree, since findings outlive their pair. */
function codeFile(path: string, text: string, comments: Span[]): CodeFile {
  const positions = once(() => positionsIn(text));
  return { path, text, comments, lineAt: (offset) => positions()(offset).line };
}

export function readModule(text: string, path: string): Module | Unreadable {
  const parsed = parse(text, path, { tokens: false });
  if (parsed.status !== "parsed") return parsed;
  const { status, program, comments } = parsed;
  const variables: string[] = [];
  const module: Module = {
    status,
    path,
    text,
    program,
    comments,
    file: codeFile(path, text, comments),
    sites: [],
    exports: new Map(),
    members: new Map(),
    returns: new Map(),
    exits: new Map(),
    dead: [],
    mentions: counterOf(variables),
  };
  const top = { node: program, parent: undefined, scope: {} } as Place;
  top.scope = { outer: undefined, module, owner: top, names: undefined, hasCallback: false, isInNamed: false };
  const assignments: Place[] = [];
  const pass: Pass = { pending: [top], variables };
  const children: Node[] = [];
  for (let place = pass.pending.pop(); place; place = pass.pending.pop()) {
    const { node } = place;
    const { type } = node;
    if (type === "CallExpression" || type === "MemberExpression" || type === "TaggedTemplateExpression")
      enterChain(place, pass);
    else if (type === "ExpressionStatement") queue(pass, place, node.expression);
    else {
      note(place, assignments);
      stackChildren(node, children);
      for (let at = 0; at < children.length; at++) queue(pass, place, children[at] as Node);
      children.length = 0;
    }
  }
  // Only now is every name declared.
  for (const place of assignments) noteAssignment(place, place.node as Of<"AssignmentExpression">);
  return module;
}

export function sitesIn({ sites }: Module, { start, end }: Span): Site[] {
  let first = firstWhere(sites.length, (index) => (sites[index] as Site).node.start >= start);
  const found: Site[] = [];
  for (let site = sites[first]; site && site.node.start < end; site = sites[++first])
    if (site.node.end <= end) found.push(site);
  return found;
}

/** The places around one, from the inside out, that lie within `limit`. Each comes with the node that leads up to it. */
export function around(place: Place, limit: Node): { outer: Place; from: Node }[] {
  const found = [];
  for (let inner = place; inner.parent && inner.node !== limit; inner = inner.parent)
    found.push({ outer: inner.parent, from: inner.node });
  return found;
}

/** Whether `around` would give a node of that type. It makes no list, so it can be asked of every check. */
export function isInside(place: Place, type: Node["type"], limit: Node): boolean {
  for (let inner = place; inner.parent && inner.node !== limit; inner = inner.parent)
    if (inner.parent.node.type === type) return true;
  return false;
}
