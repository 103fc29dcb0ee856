// The assertions of pytest, unittest, mock, numpy and their like, and what only looks like one.

import { listedPattern } from "../assertion-functions.js";
import type { FindingMessage } from "../language.js";
import { cannotFail } from "../messages.js";
import { codeOf, dottedOf, localValueOf, moduleOf, ownerOf } from "./module.js";
import { around, calleeOf, is, isIn, lastName, textOf } from "./syntax/nodes.js";
import type { Call, Node } from "./syntax/tree.js";

/** What an assertion says. `op` is a comparison, or `truthy`, `falsy`, `some` (not None) or `isinstance`. */
export interface Claim {
  op: string;
  left: Node;
  right?: Node | undefined;
}

export interface Check {
  node: Node;
  /** `raises`: it expects an error or a warning. `fail`: it fails whenever it is reached. `hollow`: it checks nothing. */
  form: "value" | "raises" | "fail" | "hollow";
  claim?: Claim | undefined;
  /** Only the name of the function says that it is one. */
  isGuessed?: boolean;
  /** Why a hollow one cannot fail. */
  message?: FindingMessage;
}

export const isReal = ({ form }: Check): boolean => form !== "hollow";

const isNone = (node: Node | undefined): boolean => node?.type === "Constant" && node.value === null;

function related(op: string, left: Node, right: Node | undefined): Claim {
  if (op === "truthy") return claimOf(left);
  return isNone(right) && (op === "is not" || op === "!=") ? { op: "some", left } : { op, left, right };
}

function claimOf(node: Node): Claim {
  if (node.type === "UnaryOp" && node.op === "not") return { op: "falsy", left: node.operand };
  if (node.type === "Compare" && node.ops.length === 1)
    return related(node.ops[0] as string, node.left, node.comparators[0]);
  const [left, right] = node.type === "Call" && lastName(node.func) === "isinstance" ? node.args : [];
  return left ? { op: "isinstance", left, right } : { op: "truthy", left: node };
}

const RELATIONS: readonly [RegExp, string][] = [
  [/^assert(?:(?:Almost|Count|Dict|List|MultiLine|Sequence|Set|Tuple)?Equals?)$/, "=="],
  [/^(?:numpy|pandas)\.[\w.]*assert_(?:\w*equal|allclose)$/, "=="],
  [/^assertNotEquals?$/, "!="],
  [/^assert(?:True|_)$/, "truthy"],
  [/^assertFalse$/, "falsy"],
  [/^assertIs$/, "is"],
  [/^assertIsNot$/, "is not"],
  [/^assertIsNotNone$/, "some"],
  [/^assertIsInstance$/, "isinstance"],
  [/^assertGreater$/, ">"],
  [/^assertGreaterEqual$/, ">="],
  [/^assertLessEqual$/, "<="],
];

const ASSERTS =
  /^_*(?:[aA]ssert|[eE]xpect)(?:[A-Z_]|$)|[a-z]_assert(?:_|$)|^fail(?:If|Unless)|^(?:eq_|ok_|raises|warns)$|^(?:fnmatch|re_match)_lines/;
const RAISES =
  /^(?:pytest\.(?:raises|warns|deprecated_call|RaisesGroup)|(?:[\w.]+\.)?assert(?:Raises|Warns|_raises|_warns)\w*)$/;
/** A mock answers to any name, and these lack the `assert_` that would make them check. */
const MISSPELT =
  /^(?:called_(?:once|with|once_with)|not_called|has_calls|any_call|awaited_(?:once|with|once_with)|not_awaited)$/;

const HOLLOW = {
  mock: cannotFail("misspelt", "a mock answers to any name", 'Call the method that starts with "assert_"'),
  uncalled: cannotFail("unfinished", "it is never called", "Add the parentheses"),
  unentered: cannotFail("unentered", "nothing runs under it", 'Use it in a "with" statement'),
  comparison: cannotFail("comparison", 'it lacks its "assert"', 'Put "assert" before it'),
};

const hollow = (node: Node, message: FindingMessage): Check => ({ node, form: "hollow", message });
const standsAlone = ({ parent }: Node): boolean => parent?.type === "Expr";
const isMisspelt = (node: Node): boolean =>
  calleeOf(node).type === "Attribute" && MISSPELT.test(lastName(calleeOf(node)));

/** Whether an error or a warning of it is what the code around it waits for. */
function isAttempt(node: Node): boolean {
  return around(node, ownerOf(node)).some((outer) =>
    outer.type === "With"
      ? outer.items.some(({ context }) => /raises|warn|deprec|expect|suppress|assert/i.test(codeOf(calleeOf(context))))
      : outer.type === "Try" && outer.handlers.length > 0 && isIn(outer.body, node),
  );
}

function raised(node: Node & { type: "Raise" }): Check | undefined {
  const name = node.error && lastName(calleeOf(node.error));
  if (name === "AssertionError" || name === "failureException") return { node, form: "fail" };
  // Anything that the test itself raises under a condition fails it. In a function inside, it is mostly a stub's.
  const owner = ownerOf(node);
  const isChosen = around(node, owner).some(
    (outer) => outer.type === "If" || (is(outer, "Try", "For") && isIn(outer.orelse, node)),
  );
  const isOwn = owner.type === "FunctionDef" && owner.name.startsWith("test") && isChosen && !isAttempt(node);
  return isOwn && name && !/skip/i.test(name) ? { node, form: "fail" } : undefined;
}

function called(node: Call): Check | undefined {
  const func = localValueOf(node.func);
  const [name, dotted] = [lastName(func) || lastName(node.func), dottedOf(func)];
  if (isMisspelt(node) && standsAlone(node)) return hollow(node, HOLLOW.mock);
  if (RAISES.test(dotted || name)) {
    const isManager = /^(?:pytest\.(?:raises|warns)|assert(?:Raises|Warns))$/.test(dotted || name);
    const isGivenNoCode = node.args.length <= 1 && node.keywords.every((each) => each.name === "match");
    return isManager && isGivenNoCode && standsAlone(node) ? hollow(node, HOLLOW.unentered) : { node, form: "raises" };
  }
  const isOnTestCase = func.type === "Attribute" && /^(?:self|cls|test\w*)$/.test(lastName(func.value));
  if (dotted === "pytest.fail" || (name === "fail" && isOnTestCase)) return { node, form: "fail" };
  // Any warning then fails the test.
  if (/^(?:simplefilter|filterwarnings)$/.test(name) && /^error\b/.test(textOf(node.args[0]) ?? ""))
    return { node, form: "value" };
  if (!ASSERTS.test(name) && !ASSERTS.test(dotted.replace(/.*\./, ""))) return undefined;
  const op = RELATIONS.find(([pattern]) => pattern.test(dotted || name))?.[1];
  const [left, right] = node.args.some(({ type }) => type === "Starred") ? [] : node.args;
  const claim = op && left ? related(op, left, /^(?:some|falsy)$/.test(op) ? undefined : right) : undefined;
  return { node, form: "value", isGuessed: true, claim };
}

/** What is called counts as it is written, and as it is imported. */
export function listedIn(names: readonly string[]): (call: Call) => boolean {
  const pattern = listedPattern(names);
  if (!pattern) return () => false;
  const written = (node: Node): string =>
    node.type === "Attribute" ? `${written(calleeOf(node.value))}.${node.attr}` : lastName(node);
  return ({ func }) => pattern.test(written(func)) || pattern.test(dottedOf(func));
}

export function checkAt(node: Node, isListed: (call: Call) => boolean): Check | undefined {
  if (node.type === "Raise") return raised(node);
  if (node.type === "Call")
    return isListed(node) ? { node, form: "value", ...called(node), isGuessed: false } : called(node);
  if (node.type === "Assert") {
    if (node.test.type === "Constant" && !node.test.value) return { node, form: "fail" };
    return node.test.type === "Call" && isMisspelt(node.test)
      ? hollow(node, HOLLOW.mock)
      : { node, form: "value", claim: claimOf(node.test) };
  }
  if (!standsAlone(node) || isAttempt(node)) return undefined;
  if (node.type === "Attribute" && /^assert[A-Z_]/.test(node.attr)) return hollow(node, HOLLOW.uncalled);
  const first = node.type === "Tuple" ? node.elements[0] : node;
  // Where the file defines the operator, calling it may be the point.
  const isIdle =
    first?.type === "Compare" &&
    /^(?:==|is|is not)$/.test(first.ops[0] ?? "") &&
    !moduleOf(node).text.includes("__eq__");
  return isIdle ? hollow(node, HOLLOW.comparison) : undefined;
}
