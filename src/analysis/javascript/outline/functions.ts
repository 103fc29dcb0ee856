// Finds a file's outermost functions, and gives each a name.
import { dottedName } from "../profile/scopes.js";
import { wordSet } from "../syntax/names.js";
import { bare, isFunction, variableName } from "../syntax/nodes.js";
import type { FunctionNode, Node, Of } from "../syntax/tree.js";
import { walk } from "../syntax/walk.js";

import { boundBy, isModuleExports, nameOfKey } from "./mentions.js";

export interface FoundFunction {
  node: FunctionNode;
  /** The function with its name or key: a member, a declarator, a statement, or only the function. */
  whole: Node;
  name: string;
  /** What its code mentions if it indexes `this`. */
  wholeThis: string | undefined;
  /** For a function declaration in the body of an IIFE, the number of that IIFE in the file, from 1. */
  wrapper: number | undefined;
}

type Member = Of<"Property" | "MethodDefinition" | "PropertyDefinition">;

const EXPORT_WORDS = wordSet("module exports prototype");

const isPlainName = (text: string): boolean => /^[\p{ID_Start}$_#][\p{ID_Continue}$.]*$/u.test(text);

const isMember = (node: Node | undefined): node is Member =>
  node?.type === "Property" || node?.type === "MethodDefinition" || node?.type === "PropertyDefinition";

/** The function that a call runs on the spot, or turns into text. */
function invokedBy(node: Node | undefined): Node | undefined {
  if (node?.type !== "CallExpression") return undefined;
  const callee = bare(node.callee);
  const isIndirect =
    callee.type === "MemberExpression" && /^(?:call|apply|toString)$/.test(nameOfKey(callee.property) ?? "");
  const target = isIndirect ? bare(callee.object) : callee;
  return isFunction(target) ? target : undefined;
}

/** The name that `exports.name` or `module.exports.name` exports. */
export function exportedAs(target: Node): string | undefined {
  if (target.type !== "MemberExpression") return undefined;
  const object = bare(target.object);
  return variableName(object) === "exports" || isModuleExports(object) ? nameOfKey(target.property) : undefined;
}

/** `above` are the ancestors without casts, the nearest first. */
function wholeOf(node: FunctionNode, [parent, second, third]: readonly Node[]): Node {
  if (isMember(parent)) return parent;
  if (parent?.type === "VariableDeclarator" && parent.id.type === "Identifier") {
    const isAlone = second?.type === "VariableDeclaration" && second.declarations.length === 1;
    return isAlone ? second : parent;
  }
  const isAssigned = parent?.type === "AssignmentExpression" && parent.operator === "=" && bare(parent.right) === node;
  const isStatement = second?.type === "ExpressionStatement" && third?.type === "Program";
  return isAssigned && isStatement && exportedAs(parent.left) !== undefined ? second : node;
}

const partsOf = (node: Node): string[] => (dottedName(bare(node)) ?? "").split(".").filter(isPlainName);

function calleeParts(callee: Node): string[] {
  const parts = partsOf(callee);
  return parts.length === 0 && callee.type === "MemberExpression" ? [nameOfKey(callee.property) ?? ""] : parts;
}

/** Follows a function outwards, through the keys that lead to it, to the variable or export that holds them. */
function placeOf(node: FunctionNode, above: readonly Node[]): Pick<FoundFunction, "name" | "wholeThis"> {
  const path: string[] = [];
  let callee: string[] | undefined;
  let wholeThis: string | undefined;
  let isDefault = false;

  function heldBy(name: string): void {
    if (path.length > 0) wholeThis ??= `${name}.this[]`;
  }

  /** Gives true if the search ends at this node. */
  function visit(each: Node): boolean {
    if (isMember(each)) {
      const key = nameOfKey(each.key);
      const kind = "kind" in each ? each.kind : "init";
      if (key !== undefined && kind !== "constructor") heldBy(key);
      const label = key ?? partsOf(each.key).join(".");
      path.unshift(isPlainName(label) ? label : "member", ...(/^[gs]et$/.test(kind) ? [kind] : []));
    } else if (each.type === "CallExpression" || each.type === "NewExpression") {
      callee ??= calleeParts(each.callee);
    } else if (
      each.type === "VariableDeclarator" ||
      ((each.type === "ClassDeclaration" || each.type === "FunctionDeclaration") && each.id)
    ) {
      const names = boundBy(each.id).map(({ name }) => name);
      for (const name of names) heldBy(name);
      path.unshift(names[0] ?? "");
      return true;
    } else if (each.type === "AssignmentExpression") {
      const parts = partsOf(each.left);
      const isExport = isModuleExports(each.left) || exportedAs(each.left) !== undefined;
      const [last = "", ...owners] = parts.filter((part) => !EXPORT_WORDS.has(part)).reverse();
      if (isExport && path.length === (last === "" ? 1 : 0) && !above.some(({ type }) => type === "ClassExpression"))
        wholeThis = "*";
      isDefault = isModuleExports(each.left);
      heldBy(isDefault ? "default" : last);
      if (owners[0]) wholeThis ??= `${owners[0]}.this[]`;
      const className = above.find((outer) => outer.type === "ClassExpression")?.id?.name;
      path.unshift(...owners.reverse(), last || (className ?? ""));
      return true;
    } else if (each.type === "ExportDefaultDeclaration") {
      heldBy("default");
      path.unshift("default");
      return true;
    } else if (each.type.endsWith("Statement") || (each !== node && isFunction(each))) {
      if (callee?.[0]) heldBy(callee[0]);
      path.unshift(...(callee ?? []));
      return true;
    }
    return false;
  }

  [node, ...above].some(visit);
  const parts = path.filter(isPlainName);
  const name = parts.join(".") || ("id" in node && node.id?.name) || (isDefault ? "default" : "anonymous");
  return { name, wholeThis };
}

/** Whether a function is in the key or the decorators of a method, which are evaluated when the file loads. */
function isInHead(node: Node, member: Node): boolean {
  if (!isMember(member) || member.value === undefined) return false;
  return node.start < member.value.start && (isFunction(bare(member.value)) || node.end <= member.key.end);
}

export function functionsIn(program: Of<"Program">): FoundFunction[] {
  const found: FoundFunction[] = [];
  /** The IIFEs and the factories that are handed to them, whose bodies count as top-level code. */
  const wrappers = new Map<Node | undefined, number>();
  const counts = new Map<string, number>();
  walk(program, (node, ancestors) => {
    const invoked = invokedBy(node);
    if (invoked && node.type === "CallExpression")
      for (const each of [invoked, ...node.arguments])
        if (isFunction(bare(each))) wrappers.set(bare(each), wrappers.size + 1);
    if (!isFunction(node) || wrappers.has(node)) return true;
    const above = ancestors.filter(({ type }) => type !== "TypeWrapper").reverse();
    if (above.some((each) => isInHead(node, each))) return true;
    const whole = wholeOf(node, above);
    const { name, wholeThis } = placeOf(node, above);
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);

    // Only a declaration is hoisted. Where `const f` stands in the body matters, so it stays part of the effect.
    const wrapper = node.type === "FunctionDeclaration" ? wrappers.get(above[1]) : undefined;
    found.push({ node, whole, name: count > 1 ? `${name}#${count}` : name, wholeThis, wrapper });
    return false;
  });
  return found;
}
