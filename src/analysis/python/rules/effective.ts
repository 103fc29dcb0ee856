// Structural rules on whether an assertion can fail its test.
import { MAY_BE_MEANT, ONLY_FINISHES } from "../../certainty.js";
import type { FindingMessage, StaticFinding } from "../../language.js";
import { CANNOT_FAIL, cannotFail, NOT_AWAITED } from "../../messages.js";
import { holds } from "../../positions.js";
import type { Check, Claim } from "../checks.js";
import type { Helpers } from "../helpers.js";
import { codeOf, dottedOf, localValueOf, ownerOf } from "../module.js";
import { around, awaited, below, blockOf, is, isFunction, isIn, lastName, numberOf, rootOf } from "../syntax/nodes.js";
import type { Call, Node, Of } from "../syntax/tree.js";
import { findingAt, type Reader, remarksOf, type Test, type TestFile } from "../test-file.js";
import { isEmptyTest } from "./gutted.js";

function truthOf(node: Node): boolean | undefined {
  if (node.type === "Constant") return node.value === undefined ? undefined : !!node.value;
  if (is(node, "Lambda", "GeneratorExp")) return true;
  if (node.type === "JoinedStr") return /^\w+["']+[^{"']/.test(codeOf(node)) || undefined;
  if (is(node, "Tuple", "List", "Set"))
    return node.elements.some(({ type }) => type === "Starred") ? undefined : node.elements.length > 0;
  return node.type === "BoolOp" && node.op === "or" && node.values.some(truthOf) ? true : undefined;
}

function isFixed({ op, left, right }: Claim): boolean {
  const value = localValueOf(left);
  // A flag that is only set in a branch is unbound, and fails the test, where that branch is not taken.
  const actual = value.type === "Constant" && value.parent?.parent?.type === "FunctionDef" ? value : left;
  if (op === "truthy" || op === "falsy") return truthOf(actual) === (op === "truthy");
  if (actual.type !== "Constant" || actual.value === undefined) return false;
  if (op === "some") return actual.value !== null;
  if (right?.type !== "Constant" || right.value === undefined) return false;
  return op === "!=" ? actual.value !== right.value : (op === "==" || op === "is") && actual.value === right.value;
}

/** A class may define `==`, and a test of that starts with the same object on both sides. */
const ABOUT_EQUALITY = /\b(?:eq|[gl]e|cmp|nan|itself)\b|equal|compar|hash|reflex/i;

function isSelfComparison({ op, left, right }: Claim, title: string, checks: readonly Check[]): boolean {
  if (left.type !== "Name" || right?.type !== "Name" || left.id !== right.id || !/^(?:==|is|[<>]=)$/.test(op))
    return false;
  const testsOperators = checks.some(
    ({ claim }) => claim && /^(?:!=|[<>]|falsy)$/.test(claim.op) && codeOf(claim.left).startsWith(left.id),
  );
  const value = awaited(localValueOf(left));
  const isInstance = value === left || (value.type === "Call" && /^[A-Z]/.test(lastName(value.func)));
  return op === "is" || !(testsOperators || isInstance || ABOUT_EQUALITY.test(title));
}

const isLength = (node: Node | undefined): boolean => node?.type === "Call" && dottedOf(node.func) === "len";
const isAnyLength = ({ op, left, right }: Claim): boolean =>
  (op === ">=" && isLength(left) && numberOf(right) === 0) || (op === "<=" && isLength(right) && numberOf(left) === 0);

function catches(caught: Node | undefined, { node }: Check): boolean {
  // The failures of pytest's own functions are no `Exception`.
  const isOutcome = node.type === "Call" && dottedOf(node.func).startsWith("pytest.");
  const names = (caught?.type === "Tuple" ? caught.elements : [caught]).map((each) =>
    each ? lastName(each) : "BaseException",
  );
  return names.some((name) => name === "BaseException" || (!isOutcome && /^(?:Exception|AssertionError)$/.test(name)));
}

const onlyLogs = (statement: Node): boolean =>
  statement.type === "Pass" ||
  (statement.type === "Expr" && /^(?:print\(|log(?:ger|ging)?\.|traceback\.|\.\.\.|["'])/i.test(codeOf(statement)));

const suppresses = (context: Node, check: Check): boolean =>
  context.type === "Call" &&
  dottedOf(context.func) === "contextlib.suppress" &&
  context.args.some((each) => catches(each, check));

function isSwallowed(check: Check, outer: Node): boolean {
  if (outer.type === "With") return outer.items.some(({ context }) => suppresses(context, check));
  if (outer.type !== "Try" || !isIn(outer.body, check.node)) return false;
  // With an `else`, or in a loop that tries again, the failure is looked for.
  if (outer.orelse.length > 0 || outer.body.some((each) => is(each, "Break", "Return"))) return false;
  return !!outer.handlers.find(({ caught }) => catches(caught, check))?.body.every(onlyLogs);
}

const AFTER_ERROR = cannotFail(
  "after-error",
  "the expected error leaves the block before it",
  'Move it below the "with" block',
);

/** The last statement under `with pytest.raises(...)`, though it cannot be what raises. */
function isAfterError({ node, form }: Check, outer: Of<"With">): boolean {
  // A variable named `raises` comes from a table, and in some of its rows expects no error.
  const item = outer.items.find(
    ({ context }) => context.type === "Call" && /^(?:raises|assertRaises\w*)$/.test(lastName(context.func)),
  );
  const last = outer.body.at(-1) as Node;
  if (!item || form !== "value" || outer.body.length < 2 || (node !== last && node.parent !== last)) return false;
  if (/Assertion|failureException|\((?:Base)?Exception\b|Failed/.test(codeOf(item))) return false;
  if (node.type === "Call" && /^assert_(?:called|not_called|any_call|has_calls|awaited)/.test(lastName(node.func)))
    return true;
  const parts = below(node).filter((each) => node.type !== "Call" || !holds(node.func, each));
  if (item.target && parts.some((each) => each.type === "Name" && each.id === lastName(item.target))) return true;
  return parts.every(
    (each) => is(each, "Name", "Constant") || (each.type === "Compare" && /^(?:==|is|is not)$/.test(each.ops.join())),
  );
}

function whyUnreached(check: Check): FindingMessage | undefined {
  const { node } = check;
  for (const outer of [node, ...around(node, ownerOf(node))]) {
    const isDecided = is(outer, "If", "While") && outer.test.type === "Constant";
    if (isDecided && isIn(truthOf(outer.test) ? outer.orelse : outer.body, node)) return CANNOT_FAIL.never;
    const isOverNothing = outer.type === "For" && is(outer.iter, "List", "Tuple") && truthOf(outer.iter) === false;
    if (isOverNothing && isIn(outer.body, node)) return CANNOT_FAIL.noRounds;
    if (outer.type === "With" && isAfterError(check, outer)) return AFTER_ERROR;
    if (isSwallowed(check, outer)) return CANNOT_FAIL.swallowed;
    if (check.form !== "fail" && blockOf(outer).some((each) => each.type === "Return" && each.end < outer.start))
      return CANNOT_FAIL.unreachable;
  }
  return undefined;
}

const TUPLE = cannotFail(
  "constant",
  "a tuple is always true",
  "Take away the parentheses around the condition and its message",
);

/** What a test hands to `raises`, or runs under it, may be an assertion that is itself under test. */
const isUnderTest = ({ node }: Check): boolean =>
  around(node)
    .flatMap((outer) => (outer.type === "With" ? outer.items.map(codeOf) : []))
    .some((item) => /AssertionError|failureException/.test(item) && !/suppress/.test(item));

function whyPowerless(check: Check, title: string, checks: readonly Check[]): FindingMessage | undefined {
  const { claim, message, node } = check;
  if (message) return message;
  if (claim && isFixed(claim)) {
    // `except ValueError: assert True` stands beside a way that fails.
    const marksProgress =
      node.parent?.type !== "FunctionDef" &&
      codeOf(claim.left) === "True" &&
      checks.some(({ form }) => form === "fail");
    return marksProgress ? undefined : claim.left.type === "Tuple" ? TUPLE : CANNOT_FAIL.constant;
  }
  if (claim && isSelfComparison(claim, title, checks)) return CANNOT_FAIL.self;
  return claim && isAnyLength(claim) ? CANNOT_FAIL.length : whyUnreached(check);
}

function isCertain(message: FindingMessage, { node }: Check, test: Test, file: TestFile): boolean {
  const checks = file.reader.checksIn(test.node);
  const onlyFinishes = ONLY_FINISHES.test(remarksOf(test).replace(/\s*\n#\s*/g, " "));
  // A bare comparison may be there for the error that it raises, or to show that it raises none.
  if (message.key === "comparison") return !onlyFinishes && !around(node).some((outer) => is(outer, "With", "Try"));
  if (message === CANNOT_FAIL.length || message === CANNOT_FAIL.self) return false;
  // Even a plain name can be what raises, through its `__bool__`.
  if (message === AFTER_ERROR) return false;
  if (message !== CANNOT_FAIL.constant) return !MAY_BE_MEANT.includes(message);
  // `assert True` is how many a test says that it only has to get this far.
  return checks.every((each) => each.claim && isFixed(each.claim)) && isEmptyTest(test, file);
}

export function powerlessAssertions(file: TestFile): StaticFinding[] {
  const { running, entries, reader, module } = file;
  const tests = new Map<Node, Test>(running.map((test) => [test.node, test]));
  const declared = new Set<Node>(entries.map(({ node }) => node));
  const functions = below(module.root, (node) => !isFunction(node)).filter(isFunction);
  return functions.flatMap((fn) => {
    const test = tests.get(fn);
    const checks = test || !declared.has(fn) ? reader.checksIn(fn) : [];
    return checks.flatMap((check): StaticFinding[] => {
      const { node } = check;
      // Outside a test's own code, a bare comparison may be there for the error that it raises.
      const isIdle = is(node, "Compare", "Tuple") && ownerOf(node) !== test?.node;
      const message = isIdle ? undefined : whyPowerless(check, test?.words ?? "", checks);
      if (!message || isUnderTest(check)) return [];
      const finding = { file: module, offset: node.start, test, ...message };
      return [{ ...finding, isCertain: test && isCertain(message, check, test, file) }];
    });
  });
}

const NEVER_RUN: FindingMessage = {
  key: "test",
  problem: "is a coroutine, which unittest.TestCase never awaits",
  fix: "Inherit from unittest.IsolatedAsyncioTestCase",
};

const COROUTINE: FindingMessage = {
  key: "coroutine",
  problem: "asserts on a coroutine, which is always true",
  fix: "Await the call",
};

function isNeverRun({ node, parent }: Test, { lineageOf }: Reader): boolean {
  if (!node.isAsync || !parent || node.decorators.length > 0) return false;
  const { classes, others } = lineageOf(parent.node);
  const isPlain = ({ decorators, keywords, body }: Of<"ClassDef">): boolean =>
    decorators.length + keywords.length === 0 &&
    !body.some((each) => each.type === "FunctionDef" && /^(?:run|__\w+|_callTestMethod)$/.test(each.name));
  const roots = classes.flatMap(({ bases }) => bases).filter((base) => dottedOf(base) === "unittest.TestCase");
  return roots.length > 0 && roots.length === others.length && classes.every(isPlain);
}

export function unawaitedAssertions({ running, reader, module }: TestFile, helpers: Helpers): StaticFinding[] {
  /** Production code is parsed only where its text shows that the function is asynchronous. */
  function definitionOf(func: Node): Node | undefined {
    const target = reader.targetOf(func);
    if ("node" in target) return target.node;
    const { locate, textAt, moduleAt } = reader.project;
    const found = target.kind === "own" && rootOf(func).type === "Name" && locate(dottedOf(func), module.path);
    if (!found) return undefined;
    const [name, other] = found.rest;
    if (other || !textAt(found.path)?.includes(`async def ${name}(`)) return undefined;
    const source = moduleAt(found.path);
    return source.status === "parsed" ? source.namesIn(source.root).get(`${name}`)?.at(-1)?.node : undefined;
  }
  function coroutineOf({ func }: Call): Node | undefined {
    const node = definitionOf(func);
    // A decorator may run it.
    return node?.type === "FunctionDef" && node.isAsync && node.decorators.length === 0 ? node : undefined;
  }
  const isOnCoroutine = ({ claim }: Check): boolean =>
    !!claim && /^(?:truthy|some)$/.test(claim.op) && claim.left.type === "Call" && !!coroutineOf(claim.left);
  const asserts = (fn: Node | undefined): boolean =>
    !!fn && (helpers.asserts(fn) || helpers.evidenceBehind(fn) === "seen");
  return running.flatMap((test) => {
    if (isNeverRun(test, reader)) return [{ ...findingAt(test, NEVER_RUN), isCertain: true }];
    const dropped = below(test.node).filter(
      (node) => node.type === "Call" && node.parent?.type === "Expr" && asserts(coroutineOf(node)),
    );
    const judged = reader.checksIn(test.node).filter(isOnCoroutine);
    return [
      ...dropped.map((node) => findingAt(test, NOT_AWAITED, node)),
      ...judged.map(({ node }) => findingAt(test, COROUTINE, node)),
    ].map((finding) => ({ ...finding, isCertain: true }));
  });
}
