// What keeps a test, a class or a whole file from running, under no condition.

import type { FindingMessage } from "../language.js";
import { EMPTY_TABLE, SKIPPED } from "../messages.js";
import { dottedOf, moduleOf, soleValueOf } from "./module.js";
import { argumentOf, calleeOf, is, lastName, ownCode } from "./syntax/nodes.js";
import type { Class, Def, Node, Of } from "./syntax/tree.js";

const isFixed = (node: Node | undefined, truth: boolean): boolean =>
  node?.type === "Constant" && typeof node.value !== "string" && !!node.value === truth;

/** A mark may be kept in a variable, but one that is chosen by a condition is given twice. */
function ofMark(written: Node): FindingMessage | undefined {
  const mark = soleValueOf(written);
  const name = dottedOf(calleeOf(mark));
  if (name === "pytest.mark.skip" || name === "unittest.skip") return SKIPPED;
  if (mark.type !== "Call") return undefined;
  const condition = argumentOf(mark, 0, "condition");
  if (name === "pytest.mark.skipif" || name === "unittest.skipIf")
    return isFixed(condition, true) ? SKIPPED : undefined;
  if (name === "unittest.skipUnless") return isFixed(condition, false) ? SKIPPED : undefined;
  if (name === "pytest.mark.xfail")
    return !condition && isFixed(argumentOf(mark, 9, "run"), false) ? SKIPPED : undefined;
  const table = name === "pytest.mark.parametrize" ? argumentOf(mark, 1, "argvalues") : undefined;
  return is(table, "List", "Tuple") && table.elements.length === 0 ? EMPTY_TABLE : undefined;
}

function isSkipping(statement: Node): boolean {
  if (statement.type === "Raise") return !!statement.error && lastName(calleeOf(statement.error)) === "SkipTest";
  const func = statement.type === "Expr" && statement.value.type === "Call" ? statement.value.func : undefined;
  return lastName(func) === "skipTest" || /^pytest\.(?:skip|xfail)$/.test(dottedOf(func));
}

export function skipOf(scope: Def | Class | Of<"Module">): { at: Node; message: FindingMessage } | undefined {
  const [given, other] = scope.type === "FunctionDef" ? [] : (moduleOf(scope).namesIn(scope).get("pytestmark") ?? []);
  const value = !other && given?.node.parent?.parent === scope ? given.value : undefined;
  const marks = [
    ...(scope.type === "Module" ? [] : scope.decorators),
    ...(is(value, "List", "Tuple") ? value.elements : value ? [value] : []),
  ];
  const marked = marks.find(ofMark);
  if (marked) return { at: marked, message: ofMark(marked) as FindingMessage };
  const skip = scope.body.find(isSkipping);
  // What returns or asserts before it has run.
  const hasRun = skip && ownCode(scope).some((node) => is(node, "Return", "Assert") && node.start < skip.start);
  return skip && !hasRun ? { at: skip, message: SKIPPED } : undefined;
}
