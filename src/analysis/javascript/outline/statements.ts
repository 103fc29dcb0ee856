// Sorts the top-level code of a file into declarations and effects. Frozen: see ../../outline.ts.
import type { Code, Declaration } from "../../outline.js";
import { holds, type Span } from "../../positions.js";
import { bare, isFunction, textOf, variableName } from "../syntax/nodes.js";
import type { Node, Of, Statement } from "../syntax/tree.js";
import { walk } from "../syntax/walk.js";
import { codeOf, leavesNoCode, type Source, signatureOf } from "./code.js";
import { exportedAs, type FoundFunction } from "./functions.js";
import { aliasOf, namesBoundBy } from "./links.js";
import { isModuleExports, mayBeOwn, mentionCollector, nameOfKey, packageOf, WHOLE_EXPORT } from "./mentions.js";
import { hasPureMembers, type Purity, purityOf } from "./purity.js";

export interface TopCode {
  declarations: Declaration[];
  effects: Code[];
  /** The calls of `require`, in order. */
  wiring: string[];
  /** The statements that a tool can report on, and the parts of them on which none can. */
  reported: Node[];
  unreported: Node[];
}

/** Binding one of these changes what the rest of a file means, without a mention of it. */
const ALWAYS_IN_USE = /^(?:module|exports|require|__dirname|__filename|undefined|NaN|Infinity|Symbol)$/;

function pathRequiredBy(node: Node): Node | undefined {
  if (node.type !== "CallExpression" || variableName(node.callee) !== "require") return undefined;
  const [path] = node.arguments;
  return path?.type === "Literal" && node.arguments.length === 1 ? path : undefined;
}

/** The pairs of a variable and what it takes from a module, for `a = require()`, `a = require().b` and `{ a } = require()`. */
function requiredBy({ id, init }: Of<"VariableDeclarator">): { path: Node; names: [string, string][] } | undefined {
  const value = init && bare(init);
  const member = value?.type === "MemberExpression" ? value : undefined;
  const path = value && pathRequiredBy(member ? bare(member.object) : value);
  if (path === undefined) return undefined;
  const taken = member ? nameOfKey(member.property) : "*";
  if (id.type === "Identifier") return taken === undefined ? undefined : { path, names: [[id.name, taken]] };
  if (id.type !== "ObjectPattern" || member) return undefined;
  const names = id.properties.map((each): [string, string] =>
    each.type === "PatternProperty" ? [variableName(each.value), nameOfKey(each.key) ?? ""] : ["", ""],
  );
  return names.flat().includes("") ? undefined : { path, names };
}

function assignmentIn(node: Node): Of<"AssignmentExpression"> | undefined {
  const value = node.type === "ExpressionStatement" ? node.expression : undefined;
  return value?.type === "AssignmentExpression" && value.operator === "=" ? value : undefined;
}

/** Whether a statement puts something other than a new object in the place of `exports`. */
function replacesExports(node: Statement): boolean {
  const assignment = assignmentIn(node);
  if (assignment === undefined) return false;
  const { left, right } = assignment;
  return variableName(left) === "exports" || (isModuleExports(left) && bare(right).type !== "ObjectExpression");
}

/** Code in one of the `instances` runs for each instance of a component, so only its functions are declarations. */
export function topCodeOf(
  source: Source,
  statements: readonly Statement[],
  functions: readonly FoundFunction[],
  instances: readonly Span[],
): TopCode {
  const top: TopCode = { declarations: [], effects: [], wiring: [], reported: [], unreported: [] };
  const standIns = new Map<Node, string>(
    functions.map(({ node, wrapper }) => [node, wrapper ? "" : signatureOf(node)]),
  );
  const readable = new Map<string, Purity>(["undefined", "NaN", "Infinity"].map((name) => [name, "primitive"]));
  const bindings = new Map<string, number>();
  for (const statement of statements) {
    const node = ("declaration" in statement && statement.declaration) || statement;
    for (const name of namesBoundBy(node)) bindings.set(name, (bindings.get(name) ?? 0) + 1);
    if (node.type === "FunctionDeclaration" && node.id) readable.set(node.id.name, "value");
  }
  const hasPlainExports = !bindings.has("module") && !bindings.has("exports") && !statements.some(replacesExports);
  /** The declarations that are not hoisted, each with the number of effects and loads before it. */
  const placed: [Declaration, number][] = [];
  // After any other statement, "use strict" is only a string.
  const code = statements.filter((node) => !leavesNoCode(node));
  const firstOther = code.findIndex(
    (node) => node.type !== "ExpressionStatement" || node.expression.type !== "Literal",
  );
  const prologue = new Set<Node>(firstOther < 0 ? code : code.slice(0, firstOther));
  const exportCounts = new Map<string, number>();
  const read = (node: Node): Code => codeOf(source, node, { standIns, collector: mentionCollector(source) });
  const hasRequire = source.spellings.includes("require");
  const steps = (): number => top.effects.length + top.wiring.length;

  function addLoad(path: Node, names = ""): void {
    top.wiring.push(`require ${JSON.stringify(textOf(path))} ${names} after ${top.effects.length}`);
    standIns.set(path, "path");
    top.unreported.push(path);
  }

  function addEffect(node: Node, kind = "", names: readonly string[] = []): void {
    if (hasRequire)
      walk(node, (inner) => {
        const path = pathRequiredBy(inner);
        if (path) addLoad(path);
        return !standIns.has(inner);
      });
    const { text, mentions } = read(node);
    top.effects.push({ text: `${kind} ${text}`, mentions });
    // Through these, a mention of what an effect binds leads on to the functions that it was made from.
    for (const name of names) top.declarations.push({ name, text: "effect", mentions });
  }

  function declare(name: string, node: Node, kind = ""): void {
    const { text, mentions } = read(node);
    placed.push([{ name, text: `${kind} ${text}`, mentions }, steps()]);
  }

  /** Of two assignments to one export the later wins, so each has its number. */
  function declareExport(name: string, node: Node): void {
    exportCounts.set(name, (exportCounts.get(name) ?? 0) + 1);
    declare(name, node, `exports ${exportCounts.get(name)}`);
  }

  const isInstanceCode = (node: Node): boolean => instances.some((span) => holds(span, node));
  const isFree = (name: string): boolean => bindings.get(name) === 1 && !ALWAYS_IN_USE.test(name);

  function addVariable(node: Of<"VariableDeclarator">, kind: string): boolean {
    const names = namesBoundBy(node);
    const mayDeclare = names.every(isFree) && !kind.endsWith("using");
    const required = mayDeclare ? requiredBy(node) : undefined;
    const purity = node.id.type !== "Identifier" ? undefined : node.init ? purityOf(node.init, readable) : "value";
    if (required) {
      addLoad(
        required.path,
        required.names
          .map((pair) => pair.join(":"))
          .sort()
          .join(),
      );
      for (const [name, taken] of required.names) {
        const isOwnMember = taken !== "*" && mayBeOwn(textOf(required.path));
        const mentions = isOwnMember ? [`.${taken}`, ...(name === taken ? [] : [`${taken}[]`])] : [];
        top.declarations.push({
          name,
          text: `${kind} require ${taken}`,
          mentions,
          from: packageOf(textOf(required.path)),
        });
      }
    } else if (mayDeclare && purity && (!isInstanceCode(node) || isFunction(node.init && bare(node.init))))
      declare(names[0] as string, node, kind);
    else addEffect(node, kind, names);
    for (const name of names) readable.set(name, kind === "const" && purity ? purity : "value");
    return !required && !isFunction(node.init && bare(node.init));
  }

  function addClass(node: Of<"ClassDeclaration">): void {
    const name = node.id?.name ?? "default";
    if ((node.id && !isFree(name)) || isInstanceCode(node) || !hasPureMembers(node, readable))
      addEffect(node, "", [name]);
    else {
      // Only what it extends can throw, so a new method concerns only the code that mentions the class.
      if (node.superClass) addEffect(node.superClass, "extends");
      declare(name, node);
    }
    readable.set(name, "value");
    const isPlain =
      node.superClass === undefined &&
      node.decorators.length === 0 &&
      node.members.every(
        (member) =>
          member.type !== "StaticBlock" && (leavesNoCode(member) || !member.value || isFunction(bare(member.value))),
      );
    if (!isPlain) top.reported.push(node);
  }

  const isExportable = (name: string | undefined, value: Node): name is string =>
    name !== undefined && !name.startsWith("__") && purityOf(value, readable) !== undefined;

  /** Takes the members out of `module.exports = { … }`. After a spread or a computed key, their order would matter. */
  function splitExports({ properties }: Of<"ObjectExpression">): void {
    const members = properties.filter((each) => each.type === "Property");
    const names = members.map(({ key }) => nameOfKey(key));
    if (members.length < properties.length) return;
    for (const [at, member] of members.entries()) {
      const name = names[at];
      const isUnique =
        member.kind === "get" || member.kind === "set" || names.indexOf(name) === names.lastIndexOf(name);
      if (!isUnique || !isExportable(name, member.value)) continue;
      declareExport(name, member);
      standIns.set(member, "");
      if (bare(member.value).type === "Identifier") top.unreported.push(member);
    }
  }

  function addOther(node: Node): void {
    const assignment = assignmentIn(node);
    const value = assignment && bare(assignment.right);
    const name = assignment && exportedAs(assignment.left);
    if (value && hasPlainExports && isExportable(name, value)) {
      declareExport(name, node);
      if (value.type !== "Identifier" && !isFunction(value)) top.reported.push(node);
      return;
    }
    if (value && isModuleExports(assignment.left)) {
      if (value.type === "ObjectExpression" && hasPlainExports) splitExports(value);
      else
        top.declarations.push(
          { name: WHOLE_EXPORT, text: "effect", mentions: read(value).mentions },
          aliasOf("default", "export", WHOLE_EXPORT),
        );
    }
    addEffect(node, prologue.has(node) ? "directive" : "", namesBoundBy(node));
    top.reported.push(node);
  }

  function add(node: Node): void {
    if (node.type === "FunctionDeclaration") {
      if (node.id && !isFree(node.id.name)) addEffect(node);
      else top.declarations.push({ name: node.id?.name ?? "default", text: signatureOf(node), mentions: [] });
    } else if (node.type === "VariableDeclaration") {
      for (const each of node.declarations) if (addVariable(each, node.kind)) top.reported.push(each);
    } else if (node.type === "ClassDeclaration") addClass(node);
    else if (node.type === "EnumDeclaration" && isFree(node.id.name) && purityOf(node, readable)) {
      declare(node.id.name, node);
      top.reported.push(node);
    } else addOther(node);
  }

  for (const node of code) {
    if (node.type === "ImportDeclaration" || node.type === "ExportAllDeclaration") continue;
    if (node.type === "ExportNamedDeclaration") {
      if (node.declaration) add(node.declaration);
    } else if (node.type !== "ExportDefaultDeclaration") add(node);
    else if (node.declaration.type.endsWith("Declaration")) add(node.declaration);
    else {
      const value = node.declaration;
      if (purityOf(value, readable) && !isInstanceCode(node) && instances.length === 0) declare("default", value);
      else addEffect(value, "default", ["default"]);
      if (bare(value).type !== "Identifier" && !isFunction(bare(value))) top.reported.push(value);
    }
  }

  for (const { node, wrapper, name } of functions)
    if (wrapper && node.type === "FunctionDeclaration" && node.id)
      top.declarations.push({ name: node.id.name, text: `in ${wrapper} ${name} ${signatureOf(node)}`, mentions: [] });
  // An effect that runs before a constant is set cannot read it. Counting from the end spares a file's new imports.
  for (const [{ name, text, mentions }, before] of placed)
    top.declarations.push({ name, text: `${text}\nbefore ${steps() - before}`, mentions });
  // An ES module that imports a CommonJS file by default gets all of its exports.
  const names = [...exportCounts.keys()];
  if (names.length > 0)
    top.declarations.push({ name: "default", text: names.join(), mentions: names.map((name) => `${name}[]`) });
  return top;
}
