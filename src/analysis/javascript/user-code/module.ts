// A parsed file, with what it takes to follow a name to the code that gives it its value.
import { type Binding, keyName, type Scopes, scopesOf } from "../profile/scopes.js";
import { parse } from "../syntax/parse.js";
import type { Node, Of } from "../syntax/tree.js";
import { walk } from "../syntax/walk.js";

export interface Module extends Scopes {
  path: string;
  program: Of<"Program">;
  parents: ReadonlyMap<Node, Node | undefined>;
  calls: readonly Of<"CallExpression">[];
  properties: readonly Of<"Property">[];
  /** The statements that assign to a variable or call a method of it, and so may change its value. */
  writes: ReadonlyMap<Binding, Node[]>;
  /** The properties that are read by name anywhere in the file. */
  namedKeys: ReadonlySet<string>;
}

/** A node in its file. */
export interface Place {
  module: Module;
  node: Node;
}

/** The project's own files. Paths are from the root. */
export interface Sources {
  /** Nothing for a file that cannot be parsed. */
  moduleAt(path: string): Module | undefined;
  /** The file that an import leads to. Nothing for a package. */
  imported(specifier: string, from: string): string | undefined;
  /** The files that a path in the code names. It may have `*` in it. */
  named(path: string, from: string): string[];
  hash(path: string): string;
}

export const textOf = (node: Node | undefined): string | undefined =>
  node?.type === "Literal" && typeof node.value === "string" ? node.value : undefined;

/** The variable that `a.b.c()` or `a[0] = 1` starts with. */
function receiverOf(node: Node): Node {
  if (node.type === "MemberExpression") return receiverOf(node.object);
  if (node.type === "TypeWrapper") return receiverOf(node.expression);
  return node.type === "CallExpression" && node.callee.type === "MemberExpression" ? receiverOf(node.callee) : node;
}

function writtenBy({ expression }: Of<"ExpressionStatement">): Node {
  const done = expression.type === "AwaitExpression" ? expression.argument : expression;
  if (done.type === "AssignmentExpression") return receiverOf(done.left);
  return receiverOf(done.type === "UpdateExpression" ? done.argument : done);
}

export function readModule(path: string, text: string): Module | undefined {
  // A table of cases in JSON reads like one in code.
  const rows = /\.jsonl$/i.test(path) ? `[${text.trim().split(/\s*\n\s*/)}]` : text;
  const parsed = parse(/\.jsonl?$/i.test(path) ? `(${rows}\n)` : text, path, { tokens: false });
  if (parsed.status !== "parsed") return undefined;
  const { program } = parsed;
  const scopes = scopesOf(program);
  const parents = new Map<Node, Node | undefined>();
  const [calls, properties]: [Of<"CallExpression">[], Of<"Property">[]] = [[], []];
  const writes = new Map<Binding, Node[]>();
  const namedKeys = new Set<string>();
  walk(program, (node, ancestors) => {
    parents.set(node, ancestors.at(-1));
    if (node.type === "CallExpression") calls.push(node);
    else if (node.type === "Property") properties.push(node);
    else if (node.type === "PatternProperty") namedKeys.add(keyName(node));
    else if (node.type === "MemberExpression") namedKeys.add(keyName({ key: node.property, computed: node.computed }));
    const written = node.type === "ExpressionStatement" && scopes.references.get(writtenBy(node));
    if (written && !writes.get(written)?.push(node)) writes.set(written, [node]);
  });
  return { ...scopes, path, program, parents, calls, properties, writes, namedKeys };
}

/** A node, then each node around it. */
export function outwards({ module, node }: Place): Node[] {
  const nodes: Node[] = [];
  for (let each: Node | undefined = node; each; each = module.parents.get(each)) nodes.push(each);
  return nodes;
}

/** The name of the function that an expression stands for. One that was imported under another has its own. */
export function functionName(module: Module, node: Node): string | undefined {
  if (node.type === "MemberExpression") return keyName({ key: node.property, computed: node.computed });
  if (node.type !== "Identifier") return undefined;
  const original = module.references.get(node)?.keys.at(-1);
  return original === undefined || original === "default" ? node.name : original;
}
