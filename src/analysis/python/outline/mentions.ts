// The names that a piece of Python code refers to.
//
// Beside the forms that `../../outline.ts` lists, Python has two of its own:
//   total:handed   `total` is passed on and not only called, so someone may read its annotations or its docstring
//   cart:module    the same for a name that may be a module, any member of which may then be read
import { memoize } from "../../../core/basics/memo.js";
import { holds, type Span } from "../../positions.js";
import { around, is, isFunction, isIn, lastName, ownCode, rootOf, textOf } from "../syntax/nodes.js";
import type { Alias, Node, Of } from "../syntax/tree.js";

export const handed = (name: string): string => `${name}:handed`;
export const asModule = (name: string): string => `${name}:module`;

/** With these, code can get at a declaration without naming it. */
const BUILT_IN_REFLECTION = /^(?:globals|eval|exec|__import__)$/;
const REFLECTION =
  /^(?:import_module|importorskip|getmodule|resolve_name|doctest|DocTestSuite|DocFileSuite|testmod|testfile|__subclasses__|__globals__|f_globals)$/;
/** These use a class or a module without reading its signatures or its other members. */
const ONLY_COMPARES = /^(?:isinstance|issubclass|raises|warns|assertRaises\w*|assertIsInstance|super|cast)$/;
const TAKES_ONE_MEMBER = /^(?:[gs]etattr|hasattr|delattr|object)$/;
/** A string that may name a declaration, as in `patch("shop.clock.now")` or the annotation `"list[Item] | None"`. */
const NAMING = /^[\p{XID_Continue}.:]+$|^(?=.*[[|])[\p{XID_Continue}.[\]|, ]+$/u;
const IDENTIFIER = /[_\p{XID_Start}]\p{XID_Continue}*/gu;

const namesIn = (target: Node | undefined): string[] =>
  is(target, "Name") ? [target.id] : is(target, "Tuple", "List", "Starred") ? target.children.flatMap(namesIn) : [];

export const nameBoundBy = ({ name, as }: Alias): string => as ?? (name.split(".")[0] as string);

/** Lists the names that one node binds, other than by an import. */
export function namesBoundBy(node: Node): string[] {
  if (is(node, "FunctionDef", "ClassDef", "ExceptHandler")) return node.name ? [node.name] : [];
  if (is(node, "Assign", "Delete")) return node.targets.flatMap(namesIn);
  return is(node, "AugAssign", "AnnAssign", "For", "withitem", "NamedExpr") ? namesIn(node.target) : [];
}

/** Says whether the value of a name or an attribute goes to code that could look into it. */
function isHandedOn(node: Node): boolean {
  const { parent } = node;
  if (is(parent, "Attribute")) return /^__\w+__$/.test(parent.attr) && !/^__(?:name|init|version)__$/.test(parent.attr);
  if (is(parent, "Tuple")) return isHandedOn(parent);
  if (!is(parent, "Call")) return !is(parent, "ExceptHandler", "Raise");
  const callee = lastName(parent.func);
  const takesOneMember = TAKES_ONE_MEMBER.test(callee) && parent.args[0] === node && textOf(parent.args[1]);
  return parent.func !== node && !ONLY_COMPARES.test(callee) && !takesOneMember;
}

function mentionsOfString(value: string): string[] {
  const parts = NAMING.test(value) ? (value.match(IDENTIFIER) ?? []) : [];
  const last = parts.length > 1 ? parts.slice(-1) : [];
  return [...parts.map((part) => `.${part}`), ...last.flatMap((part) => [handed(part), asModule(part)])];
}

/** Makes the function that lists the mentions of some nodes of one file, less those in the `dropped` spans. */
export function mentionFinder(text: string) {
  const localsOf = memoize((scope: Of<"FunctionDef" | "Lambda">) => {
    const code = ownCode(scope);
    const globals = new Set(code.flatMap((node) => (is(node, "Global") ? node.names : [])));
    return { globals, names: new Set([...scope.params.map(({ name }) => name), ...code.flatMap(namesBoundBy)]) };
  });

  function isLocal(node: Node): boolean {
    if (!is(node, "Name")) return false;
    for (let scope = node.parent; scope; scope = scope.parent) {
      // Decorators and default values belong to the scope around a function.
      if (!isFunction(scope) || !isIn(scope.type === "Lambda" ? [scope.body] : scope.body, node)) continue;
      const { globals, names } = localsOf(scope);
      if (globals.has(node.id)) return false;
      if (names.has(node.id)) return true;
    }
    return false;
  }

  function ofReference(node: Of<"Name" | "Attribute">): string[] {
    if (isLocal(node)) return [];
    const name = lastName(node);
    const isName = node.type === "Name";
    const reflects = isName ? BUILT_IN_REFLECTION.test(name) : name === "modules";
    return [
      isName ? name : `.${name}`,
      ...(reflects || REFLECTION.test(name) ? ["*"] : []),
      ...(isHandedOn(node) ? [handed(name), ...(isLocal(rootOf(node)) ? [] : [asModule(name)])] : []),
      ...(name === "getdoc" ? [".__doc__"] : []),
    ];
  }

  const listsGlobals = (call: Of<"Call">): boolean =>
    /^(?:vars|dir|locals)$/.test(lastName(call.func)) && call.args.length === 0 && !around(call).some(isFunction);

  function ofNode(node: Node): string[] {
    if (is(node, "Name", "Attribute")) return ofReference(node);
    if (is(node, "Call")) return listsGlobals(node) ? ["*"] : [];
    if (is(node, "Constant")) return mentionsOfString(textOf(node) ?? "");
    if (is(node, "Import", "ImportFrom"))
      return node.aliases.flatMap(({ name, as }) => {
        const last = name.split(".").at(-1) as string;
        return name === "*" ? ["__all__"] : [`.${last}`, ...(as ? [handed(last), asModule(last)] : [])];
      });
    // The tree does not keep a pattern, which may name a class or a constant.
    if (is(node, "match_case")) return text.slice(node.start, node.children[0]?.start).match(IDENTIFIER) ?? [];
    return [];
  }

  return function mentionsIn(nodes: readonly Node[], dropped: readonly Span[] = []): string[] {
    const found = new Set<string>();
    function visit(node: Node): void {
      if (dropped.some((span) => holds(span, node))) return;
      for (const mention of ofNode(node)) found.add(mention);
      node.children.forEach(visit);
    }
    nodes.forEach(visit);
    return [...found].sort();
  };
}
