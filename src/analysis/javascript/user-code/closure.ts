// A user's function as text to hash, with everything in the project that it refers to: constants, other functions,
// imports and the files that it names. It is read from the source, since `fn.toString()` differs with the loader and
// does not show what the function has captured. Layout, comments, quotes and types are left out.
//
// FROZEN: hashes of this text are stored in users' repositories, so the text that given code yields must never change.
// The golden test in closure.test.ts pins it. For another form, add a hash scheme and keep this one.
import { loadedModule } from "../profile/scopes.js";
import type { Node, Of } from "../syntax/tree.js";
import { stackChildren } from "../syntax/walk.js";
import { functionName, type Module, outwards, type Place, type Sources, textOf } from "./module.js";
import { argumentsFor, type Callers, exportOf } from "./origins.js";
import { ownRows } from "./rows.js";

export interface Closure {
  /** The code in the file where the function is handed over. */
  own: string[];
  /** The code and the data of other files. */
  other: string[];
  /** The files and packages that its own code refers to. */
  reached: Set<string>;
  /** Whether any of it reads a parameter. */
  readsParameter: boolean;
  /** Whether it took values from a table or from callers, and so may be another text for another case. */
  isByCase: boolean;
  /** Every file that any of it was read from. */
  files: Set<string>;
}

interface Task extends Place {
  /** It supplies a value to each case, so only the row of the case at hand counts. */
  isTable?: boolean | undefined;
  /** It names a file that the code writes, which is no input. */
  isTarget?: boolean | undefined;
}

const NOT_MEANT = new Set(["start", "end", "shorthand", "hasType", "hasTypeArguments"]);
const LEAVES_NO_CODE = /^(?:TypeDeclaration|EmptyStatement)$/;
const WRITES = /^(?:write|append|createWrite|rm|unlink)/;
const DECLARES = /^(?:VariableDeclarator|Parameter|ImportSpecifier|CatchClause|ImportAlias)$|Declaration$|Expression$/;

/** One node without its children, whose places show only as present or absent. */
function spelled(node: Node, parent: Node | undefined): string {
  if (parent && "key" in parent && parent.key === node && !parent.computed && node.type === "Literal")
    return spelled({ ...node, type: "Name", name: String(node.value), value: undefined } as Node, undefined);
  const fields = Object.entries(node).filter(([key, value]) => !NOT_MEANT.has(key) && value !== undefined);
  const shown = fields.map(([key, value]) => {
    const isPlain = typeof value !== "object" || key === "quasis" || key === "modifiers";
    return isPlain ? `${key}=${typeof value}:${JSON.stringify([value].flat().map(String))}` : key;
  });
  return shown.sort().join(" ").replaceAll("\\r\\n", "\\n");
}

export function closureOf(sources: Sources, roots: readonly Place[], callers: Callers): Closure {
  const closure: Closure = {
    own: [],
    other: [],
    reached: new Set(),
    readsParameter: false,
    isByCase: false,
    files: new Set(),
  };
  const homes = new Set(roots.map(({ module }) => module));
  const tasks: Task[] = [];
  const queued = new Map<Node, Set<string>>();
  const [named, written] = [new Map<string, boolean>(), new Set<string>()];

  function queue(task: Task): void {
    const modes = queued.get(task.node) ?? new Set();
    const mode = `${task.isTable === true} ${task.isTarget === true}`;
    if (!modes.has(mode)) tasks.push(task);
    queued.set(task.node, modes.add(mode));
  }

  function load(specifier: string, name: string, from: Task): void {
    const path = sources.imported(specifier, from.module.path);
    if (homes.has(from.module)) closure.reached.add(path ?? specifier);
    const module = path === undefined ? undefined : sources.moduleAt(path);
    if (module) for (const place of exportOf(sources, module, name)) queue({ ...from, ...place });
    else if (path !== undefined) named.set(path, false);
    else if (!specifier.startsWith(".")) closure.other.push(`package ${specifier.replace(/^node:/, "")} ${name}`);
  }

  /** `use` is a variable where it is read or declared, and `root` is the code that is being spelled. */
  function follow(use: Task & { node: Of<"Identifier"> }, root: Node): void {
    const { module, node } = use;
    const binding = module.references.has(node) ? module.references.get(node) : module.topLevel.get(node.name);
    if (!binding || (!module.references.has(node) && node !== root)) return;
    const around = outwards({ module, node: binding.id });
    const at = around.findIndex(({ type }) => DECLARES.test(type));
    const [declaration, holder, outer] = around.slice(at) as [Node, Node, Node | undefined];
    closure.readsParameter ||= declaration.type === "Parameter";
    if (declaration.type === "ImportSpecifier") {
      load((holder as Of<"ImportDeclaration">).source.value, declaration.imported, use);
    } else if (node === root || !around.includes(root)) {
      queue({ ...use, node: declaration });
      for (const statement of module.writes.get(binding) ?? []) queue({ ...use, node: statement });
      if (outer && "right" in outer && outer.left === holder) queue({ ...use, node: outer.right, isTable: true });
      if (declaration.type !== "Parameter") return;
      const index = (holder as Of<"FunctionExpression">).params.indexOf(declaration);
      for (const place of argumentsFor({ module, node: holder }, index, callers))
        queue({ ...use, ...place, isTable: true });
    }
  }

  /** Where a computed name fits a file that is named after the case, it is taken for that file alone. */
  function filesNamed({ module, node }: Place): string[] {
    const pattern = pathIn(module, node);
    if (pattern === undefined || !/\.\w+$/.test(pattern)) return [];
    if (!pattern.includes("*")) return sources.named(pattern, module.path);
    closure.isByCase = true;
    const paths = callers.labels.map((label) => pattern.replaceAll("*", () => label));
    const own = paths.flatMap((path) => sources.named(path, module.path));
    return own.length > 0 || !/\w\//.test(pattern) ? own : sources.named(pattern, module.path);
  }

  function noteFiles(task: Task): void {
    const { module, isTable = false, isTarget } = task;
    for (const path of filesNamed(task)) {
      if (isTarget) written.add(path);
      else named.set(path, isTable && named.get(path) !== false);
      if (homes.has(module) && !isTarget) closure.reached.add(path);
    }
  }

  function childrenOf(task: Task): Task[] {
    const { module, node } = task;
    const stacked: (Node | undefined)[] = [];
    closure.isByCase ||= task.isTable === true;
    const rows = task.isTable && ownRows(task, callers.labels);
    if (!rows) stackChildren(node, stacked);
    const isWrite = node.type === "CallExpression" && WRITES.test(functionName(module, node.callee) ?? "");
    const isLookUp = node.type === "MemberExpression" && node.computed && node.property.type !== "Literal";
    return (rows ? rows.toReversed() : (stacked as Node[])).map((child) => ({
      module,
      node: child,
      isTable: (task.isTable && !("params" in node) && !rows) || (isLookUp && child === node.object),
      isTarget: task.isTarget || (isWrite && child === node.arguments[0]),
    }));
  }

  function spell(root: Task): string {
    const parts: string[] = [];
    const pending: (Task | undefined)[] = [root];
    while (pending.length > 0) {
      const task = pending.pop();
      if (task === undefined) parts.push(")");
      if (task === undefined || LEAVES_NO_CODE.test(task.node.type)) continue;
      const { module, node } = task;
      const specifier = "source" in node ? node.source?.value : loadedModule(node);
      if (specifier !== undefined) {
        // The names that an import declares are followed where they are used.
        const isUsedByName = node.type === "ImportDeclaration" && (node.specifiers.length > 0 || node.typeOnly);
        if (!isUsedByName) load(specifier, "*", task);
        continue;
      }
      if (node.type === "Identifier") follow({ ...task, node }, root.node);
      else noteFiles(task);
      if (node.type !== "TypeWrapper") {
        parts.push(`(${spelled(node, module.parents.get(node))}`);
        pending.push(undefined);
      }
      for (const child of childrenOf(task)) pending.push(child);
    }
    return parts.join("\n");
  }

  function spellQueued(): void {
    for (const task of tasks) {
      closure.files.add(task.module.path);
      const text = spell(task);
      (homes.has(task.module) ? closure.own : closure.other).push(text);
    }
    tasks.length = 0;
  }

  for (const root of roots) queue(root);
  spellQueued();
  for (const [path, isTable] of named) {
    if (written.has(path)) continue;
    closure.files.add(path);
    const module = /\.(?:[cm]?[jt]sx?|jsonl?)$/i.test(path) ? sources.moduleAt(path) : undefined;
    if (module) queue({ module, node: module.program, isTable });
    else closure.other.push(`file ${sources.hash(path)}`);
    spellQueued();
  }
  return closure;
}

/** Longer chains of `+` build prose. */
const DEEPEST = 8;

function spelledOut(module: Module, node: Node, depth = 0): string {
  const inner = (part: Node): string => (depth < DEEPEST ? spelledOut(module, part, depth + 1) : "*");
  if (node.type === "TemplateLiteral") {
    const parts = node.expressions.map(inner);
    return node.quasis.map((text, index) => text + (parts[index] ?? "")).join("");
  }
  if (node.type === "BinaryExpression" && node.operator === "+") return inner(node.left) + inner(node.right);
  if (node.type === "CallExpression" && /^(?:join|resolve)$/.test(functionName(module, node.callee) ?? ""))
    return node.arguments.map(inner).join("/");
  const value = node.type === "Identifier" ? module.references.get(node)?.value : undefined;
  return textOf(node) ?? (value ? inner(value) : "*");
}

/** The path that an expression spells out, with `*` for each computed part. A computed first folder is left out. */
function pathIn(module: Module, node: Node): string | undefined {
  if (!/^(?:Literal|TemplateLiteral|BinaryExpression|CallExpression)$/.test(node.type)) return undefined;
  if (node.type === "Literal" && textOf(node)?.includes("*")) return undefined;
  return spelledOut(module, node)
    .replace(/\*+/g, "*")
    .replace(/^(?:\*\/)+/, "");
}
