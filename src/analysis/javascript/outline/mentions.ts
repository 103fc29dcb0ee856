// The names that a piece of code refers to, in the forms that ../../outline.ts lists. Frozen: see there.

import { dottedName } from "../profile/scopes.js";
import { wordSet } from "../syntax/names.js";
import { bare, isFunction, textOf, variableName } from "../syntax/nodes.js";
import type { Node, Of, Pattern, Statement } from "../syntax/tree.js";

/** The name of what a CommonJS file exports as a whole. Code that calls a required module mentions it. */
export const WHOLE_EXPORT = "module.exports";

const LOADERS = wordSet("require import requireActual requireMock importActual importMock");
/** These reach declarations by a text or by a pattern. The last two are rewire's. */
const REACH_ANY = wordSet("eval import.meta.glob require.context .__get__ .__set__");
/** JSX compiles to calls of one of these. */
const JSX_FACTORIES = ["React", "Fragment", "h", "jsx", "createElement"];
const NODE_MODULE =
  /^(?:node:|(?:assert|buffer|child_process|crypto|events|fs|http2?|https|net|os|path|stream|url|util|zlib)(?:\/|$))/;

/** Whether a specifier may lead to the project's own code. An alias or a workspace's package looks like any package. */
export const mayBeOwn = (specifier: string | undefined): boolean => !NODE_MODULE.test(specifier ?? "");

/** Gives a specifier that is not a relative path, in one spelling. */
export const packageOf = (specifier = "."): string | undefined =>
  specifier.startsWith(".") ? undefined : specifier.replace(/^node:/, "");

/** The variables that hold a whole module, in any scope of a file. `spellings` are the file's words. */
export function moduleVariablesIn(statements: readonly Statement[], spellings: readonly string[]): Set<string> {
  const names = new Set(["exports"]);
  for (const node of statements) {
    if (node.type !== "ImportDeclaration") continue;
    for (const { imported, local } of node.specifiers)
      if (imported === "*" && mayBeOwn(node.source.value)) names.add(local.name);
  }
  for (let at = 0; at < spellings.length; at++) {
    if (spellings[at + 1] !== "(" || !LOADERS.has(spellings[at] as string)) continue;
    let before = at - (spellings[at - 1] === "." ? 3 : 1);
    if (spellings[before] === "await") before--;
    if (spellings[before] === "=" && mayBeOwn(spellings[at + 2]?.slice(1, -1)))
      names.add(spellings[before - 1] as string);
  }
  return names;
}

/** The name of a key or a property, unless it is computed at run time. */
export const nameOfKey = (key: Node): string | undefined =>
  key.type === "Name" ? key.name : key.type === "Literal" ? String(key.value) : textOf(key);

export function isModuleExports(node: Node): boolean {
  if (node.type !== "MemberExpression") return false;
  return variableName(bare(node.object)) === "module" && nameOfKey(node.property) === "exports";
}

/** Adds the variables that a pattern declares to a list. */
export function boundBy(pattern: Pattern | undefined, ids: Of<"Identifier">[] = []): Of<"Identifier">[] {
  if (pattern?.type === "Identifier") ids.push(pattern);
  else if (pattern?.type === "AssignmentPattern") boundBy(pattern.left, ids);
  else if (pattern?.type === "RestElement") boundBy(pattern.argument, ids);
  else if (pattern?.type === "ArrayPattern") for (const each of pattern.elements) boundBy(each, ids);
  else for (const each of pattern?.properties ?? []) boundBy(each.type === "RestElement" ? each : each.value, ids);
  return ids;
}

/** How a value is used: only a known part of it is read, it is called, or any of its members may be reached. */
type Use = "part" | "call" | "whole";

const takesKnownKeys = (target: Node): boolean =>
  target.type === "ObjectPattern" &&
  target.properties.every((each) => each.type === "PatternProperty" && nameOfKey(each.key) !== undefined);

/** Compilers write `Object.defineProperty(exports, "a", …)`, which reads nothing of `exports`. */
function definesKnownKey(
  { callee, arguments: [first, key] }: Of<"CallExpression" | "NewExpression">,
  target: Node,
): boolean {
  return first === target && key?.type === "Literal" && dottedName(callee) === "Object.defineProperty";
}

/** Whether a parent turns its child into text, which for a function is its source code. */
function prints(parent: Node | undefined): boolean {
  if (parent?.type === "MemberExpression") return nameOfKey(parent.property) === "toString";
  if (parent?.type === "CallExpression") return variableName(parent.callee) === "String";
  return parent?.type === "TemplateLiteral" || (parent?.type === "BinaryExpression" && parent.operator === "+");
}

/** `load` is given for a call that loads a module. A variable that it is put in is watched in its place. */
function useOf(node: Node, ancestors: readonly Node[], load?: "now" | "promised"): Use {
  let at = ancestors.length - 1;
  let child = node;
  let isPromise = load === "promised";
  for (let above = ancestors[at]; above?.type === "TypeWrapper" || above?.type === "AwaitExpression"; ) {
    isPromise &&= above.type === "TypeWrapper";
    child = above;
    above = ancestors[--at];
  }
  const parent = ancestors[at];
  if (isPromise && parent?.type !== "ExpressionStatement") return "whole";
  switch (parent?.type) {
    case "MemberExpression": {
      const outer = ancestors[at - 1];
      const isOnlyWritten = outer?.type === "AssignmentExpression" && outer.operator === "=" && outer.left === parent;
      return parent.object === child && !isOnlyWritten && nameOfKey(parent.property) === undefined ? "whole" : "part";
    }
    case "CallExpression":
    case "NewExpression":
      return parent.callee === child ? "call" : definesKnownKey(parent, child) ? "part" : "whole";
    case "TaggedTemplateExpression":
    case "ClassDeclaration":
    case "ClassExpression":
      return "call";
    case "JSXElement":
      return parent.name === child ? "call" : "whole";
    case "BinaryExpression":
      return parent.operator === "in" ? "whole" : "part";
    case "UnaryExpression":
    case "UpdateExpression":
    case "IfStatement":
    case "ExpressionStatement":
      return "part";
    case "VariableDeclarator":
      return takesKnownKeys(parent.id) || (load && parent.id.type === "Identifier") ? "part" : "whole";
    case "AssignmentExpression": {
      if (parent.left === child) return "part";
      const isKept = ancestors[at - 1]?.type === "ExpressionStatement" && parent.operator === "=";
      return isKept && load && (parent.left.type === "Identifier" || isModuleExports(parent.left)) ? "part" : "whole";
    }
    default:
      return "whole";
  }
}

function loadOf(node: Of<"CallExpression" | "ImportExpression">): "now" | "promised" | undefined {
  const callee = node.type === "CallExpression" ? bare(node.callee) : undefined;
  const name = !callee
    ? "import"
    : callee.type === "MemberExpression"
      ? nameOfKey(callee.property)
      : variableName(callee);
  if (!LOADERS.has(name ?? "") || !mayBeOwn(textOf(node.arguments[0]))) return undefined;
  return name?.startsWith("import") ? "promised" : "now";
}

/** Many blocks hold only such statements, and need no scope. */
const mayDeclare = ({ type }: Node): boolean => type !== "ExpressionStatement" && type !== "ReturnStatement";

interface Scope {
  owner: Node | undefined;
  holdsVar: boolean;
  declared: Set<string>;
  /** The variables that are used in it, and for each whether it is used whole. */
  used: Map<string, boolean>;
}

export interface FileNames {
  moduleVariables: ReadonlySet<string>;
  /** The top-level variables that the code turns into text. Each piece that is read adds to them. */
  printed: Set<string>;
}

export interface MentionCollector {
  enter(node: Node, ancestors: readonly Node[]): void;
  leave(node: Node): void;
  add(mention: string): void;
  mentions(): string[];
}

/**
 * Gives the two halves of a walk, so that one walk can serve for the text too. Top-level code has no locals, because
 * the functions in an IIFE see its variables. `wholeThis` is what code mentions if it indexes `this`.
 */
export function mentionCollector(
  { moduleVariables, printed }: FileNames,
  hasLocals = false,
  wholeThis?: string,
): MentionCollector {
  const found = new Set<string>();
  const outermost: Scope = { owner: undefined, holdsVar: true, declared: new Set(), used: new Map() };
  const scopes = [outermost];
  let scope = outermost;
  const declaring = new Set<Node>();
  const maybePrinted: string[] = [];

  function open(owner: Node, holdsVar: boolean): void {
    if (!hasLocals) return;
    scope = { owner, holdsVar, declared: new Set(), used: new Map() };
    scopes.push(scope);
  }

  function declare(pattern: Pattern | undefined, into = scope): void {
    for (const id of boundBy(pattern)) {
      declaring.add(id);
      into.declared.add(id.name);
    }
  }

  function useModule(use: Use): void {
    if (use !== "part") found.add(use === "call" ? WHOLE_EXPORT : "*");
  }

  function useProperty(name: string | undefined, isWhole: boolean): void {
    if (name === undefined) return;
    found.add(`.${name}`);
    if (isWhole) found.add(`${name}[]`);
  }

  function enter(node: Node, ancestors: readonly Node[]): void {
    switch (node.type) {
      case "Identifier": {
        if (declaring.has(node)) return;
        const use = useOf(node, ancestors);
        if (!scope.used.get(node.name)) scope.used.set(node.name, use === "whole");
        if (moduleVariables.has(node.name)) useModule(use);
        // A tag is handed the values themselves.
        if (prints(ancestors.at(-1)) && ancestors.at(-2)?.type !== "TaggedTemplateExpression")
          maybePrinted.push(node.name);
        return;
      }
      case "MemberExpression": {
        const [name, use] = [nameOfKey(node.property), useOf(node, ancestors)];
        useProperty(name, use === "whole");
        if (isModuleExports(node)) useModule(use);
        if (
          (name === "glob" || name === "context") &&
          "name" in node.object &&
          REACH_ANY.has(`${node.object.name}.${name}`)
        )
          found.add("*");
        return;
      }
      case "PatternProperty":
        useProperty(nameOfKey(node.key), true);
        return;
      case "AssignmentExpression":
        if (node.left.type === "ObjectExpression")
          for (const each of node.left.properties) if (each.type === "Property") useProperty(nameOfKey(each.key), true);
        return;
      case "CallExpression":
      case "ImportExpression": {
        const load = loadOf(node);
        if (load) useModule(useOf(node, ancestors, load));
        return;
      }
      case "ThisExpression":
        if (
          wholeThis &&
          useOf(node, ancestors) === "whole" &&
          (wholeThis === "*" || ancestors.at(-1)?.type === "MemberExpression")
        )
          found.add(wholeThis);
        return;
      case "JSXElement":
        for (const name of JSX_FACTORIES) if (!scope.used.has(name)) scope.used.set(name, false);
        return;
      case "FunctionDeclaration":
      case "ClassDeclaration":
      case "EnumDeclaration":
      case "NamespaceDeclaration":
      case "ImportAlias":
        declare(node.id);
        if (node.type === "FunctionDeclaration") open(node, false);
        return;
      case "FunctionExpression":
      case "ClassExpression":
        open(node, false);
        declare(node.id);
        return;
      case "CatchClause":
        open(node, false);
        declare(node.param);
        return;
      case "ArrowFunctionExpression":
        if (node.params.length > 0) open(node, false);
        return;
      case "ForStatement":
      case "ForInStatement":
      case "ForOfStatement":
        open(node, false);
        return;
      // The value that is switched on lies outside the scope of the cases.
      case "SwitchCase":
        open(node, false);
        return;
      case "BlockStatement":
      case "StaticBlock":
        if (node.body.some(mayDeclare)) open(node, node.type === "StaticBlock" || isFunction(ancestors.at(-1)));
        return;
      case "Parameter":
        declare(node.pattern);
        return;
      case "VariableDeclarator": {
        const parent = ancestors.at(-1);
        const isVar = parent?.type === "VariableDeclaration" && parent.kind === "var";
        declare(node.id, isVar ? scopes.findLast(({ holdsVar }) => holdsVar) : scope);
        return;
      }
      default:
    }
  }

  function leave(node: Node): void {
    if (scope.owner !== node) return;
    const { used, declared } = scopes.pop() as Scope;
    scope = scopes.at(-1) as Scope;
    for (const [name, isWhole] of used) if (!declared.has(name) && !scope.used.get(name)) scope.used.set(name, isWhole);
  }

  function mentions(): string[] {
    for (const [name, isWhole] of outermost.used) {
      found.add(name);
      if (isWhole) found.add(`${name}[]`);
    }
    for (const name of maybePrinted) if (outermost.used.has(name)) printed.add(name);
    for (const name of REACH_ANY) if (found.has(name)) found.add("*");
    return [...found];
  }

  return { enter, leave, add: (mention) => found.add(mention), mentions };
}
