// Structural rules on whether an assertion can fail its test.
import { CANNOT_FAIL, cannotFail, NOT_AWAITED } from "../rules/complaints.js";
import type { Complaint } from "../rules/language.js";
import { holds } from "../syntax/positions.js";
import type { Node, Of } from "../syntax/tree.js";
import { argumentsAfter, chainOf, isCall, lastName } from "./chain.js";
import { type Check, isReal } from "./checks.js";
import { CALLBACK_NAME, hasTable } from "./declarations.js";
import {
  EQUALS,
  type Fault,
  faultAt,
  fixedResult,
  isAfterReturn,
  isBranch,
  isPlanned,
  isStraight,
  mentions,
  runningChecks,
  runningTests,
  TRUTHY,
} from "./fault.js";
import { around, isInside, type Origin, originsOf, type Place, type Scope, type Site } from "./module.js";
import { bare, constantOf, isFunction, isLoop, numberOf } from "./syntax.js";
import type { Test, TestFile } from "./test-file.js";

const standsAlone = ({ parent }: Site): boolean => parent?.node.type === "ExpressionStatement";

/** Whether the test ends on a signal of its own, and not when its function does. */
function endsItself(test: Test): boolean {
  const { body, sites } = test;
  if (isPlanned(test) || !isFunction(body)) return true;
  const isCallback = ({ pattern }: Of<"Parameter">): boolean =>
    pattern.type === "Identifier" && !hasTable(test) && CALLBACK_NAME.test(pattern.name);
  return body.params.some(isCallback) || sites.some(({ steps }) => /^(?:end|async)$/.test(`${steps[0]}`));
}

/** Tap and tape end a test that gives them no promise only on `t.end()`, wherever that is called. */
function waitsForEnd(test: Test, { followed }: TestFile): boolean {
  if (!isFunction(test.body) || test.body.async || test.site.scope.module.returns.has(test.body)) return false;
  let top = test;
  while (top.parent) top = top.parent;
  const { target } = followed(top.site);
  return target.kind === "package" && /^tape?$/.test(target.specifier);
}

/** An async function runs at once up to its first `await`. */
function assertsAtOnce({ inner = [] }: Check): boolean {
  return inner.every(({ async, site: { node, scope } }) => {
    const fn = scope.owner.node;
    return !async && isFunction(fn) && fn.async && !/\bawait\b/.test(scope.module.text.slice(fn.start, node.end));
  });
}

/** Chains whose promise is dropped, with an assertion in a callback. */
function droppedChains(test: Test): Site[] {
  const assertsIn = (callbacks: readonly Node[]): boolean =>
    callbacks.some((callback) =>
      test.checks.some(
        (check) =>
          holds(callback, check.site.node) && isReal(check) && check.matcher !== "type" && fixedResult(check) !== false,
      ),
    );
  const dropped = test.sites.filter((site) => {
    if (!standsAlone(site) || site.scope.owner.node !== test.body) return false;
    const first = site.steps[0];
    if (site.root.type === "Identifier" && site.root.name === "waitFor" && site.steps.length === 1 && isCall(first))
      return assertsIn(first.args);
    const looped = argumentsAfter(site.steps, "forEach")?.[0];
    return assertsIn(isFunction(looped) && looped.async ? [looped] : (argumentsAfter(site.steps, "then") ?? []));
  });
  if (dropped.length === 0 || endsItself(test)) return [];
  // A later `await` may well be what lets the callback run.
  const isLast = ({ node }: Site): boolean => !/\bawait\b|\breturn\b/.test(textAfter(test, node));
  return dropped.filter(isLast);
}

const textAfter = ({ site }: Test, { end }: Node): string => site.scope.module.text.slice(end, site.node.end);

/** As in `env.expect(a)` or `expect(() => expect(1).toBe(1)).not.toThrow()`, where assertions are what is tested. */
function isUnderTest({ site }: Check, file: TestFile): boolean {
  const { kind } = file.followed(site).target;
  const isMethod = site.steps[0] === "expect" || site.steps[0] === "expectAsync";
  if (isMethod && kind !== "package" && kind !== "global" && !file.isContext(site)) return true;
  const { node } = site.scope.owner;
  return file.checks.some(({ subject, matcher }) => subject === node && /throw/i.test(matcher));
}

/** Bun's matchers wait for a promise before they return. */
function blocks({ site }: Check, { followed }: TestFile): boolean {
  const { target } = followed(site);
  return target.kind === "package" && target.specifier === "bun:test";
}

export function unawaitedAssertions(file: TestFile): Fault[] {
  const direct = runningChecks(file, (check) => !!check.async && standsAlone(check.site))
    .filter(
      ({ check, test }) =>
        check.matcher !== "helper" || (test && !endsItself(test) && !waitsForEnd(test, file) && !assertsAtOnce(check)),
    )
    .filter(({ check }) => !isUnderTest(check, file) && !blocks(check, file))
    .map(({ check, test }) => faultAt(check.site, test, NOT_AWAITED));
  const complaint = {
    key: "callback",
    problem: "can end before the assertions in a callback run",
    fix: "Await the promise",
  };
  const chains = runningTests(file)
    .filter((test) => mentions(test, /\b(?:then|forEach|waitFor)\b/) && !waitsForEnd(test, file))
    .flatMap((test) => droppedChains(test).map((it) => faultAt(it, test, complaint)));
  return [...direct, ...chains];
}

/** What a name stands for, through one `const` that only gives another name to it. */
function variableBehind(written: Node | undefined, scope: Scope): Origin[] | string | undefined {
  const node = written && bare(written);
  if (node?.type !== "Identifier") return undefined;
  const value = givenTo(node, scope);
  if (value?.node.type === "Identifier" && givenTo(value.node, value.scope))
    return originsOf(value.node.name, value.scope);
  return originsOf(node.name, scope) ?? node.name;
}

function isSelfComparison({ matcher, negated, subject, expected, site }: Check): boolean {
  const wanted = negated ? undefined : variableBehind(expected, site.scope);
  return wanted !== undefined && wanted === variableBehind(subject, site.scope) && EQUALS.test(matcher);
}

function isLengthAtLeastZero({ matcher, negated, subject, expected }: Check): boolean {
  if (subject?.type !== "BinaryExpression" && subject?.type !== "MemberExpression") return false;
  const isCompared = TRUTHY.test(matcher) && subject?.type === "BinaryExpression" && subject.operator === ">=";
  if (negated || !(isCompared || /^(?:toBeGreaterThanOrEqual|least|isAtLeast|gte)$/.test(matcher))) return false;
  const [left, right] = isCompared ? [subject.left, subject.right] : [subject, expected];
  return left?.type === "MemberExpression" && lastName(chainOf(left)) === "length" && numberOf(right) === 0;
}

function onlyLogs({ body }: Of<"BlockStatement">): boolean {
  return body.every((statement) => {
    const root = statement.type === "ExpressionStatement" ? chainOf(statement.expression).root : undefined;
    return root?.type === "Identifier" && root.name === "console";
  });
}

/** Whether a check in a `catch` would also hold for the error of a failed assertion. */
function takesAnyError(check: Check, { param }: Of<"CatchClause">): boolean {
  const { matcher, negated, subject, expected } = check;
  const isNamed = (node: Node | undefined, name: string): boolean => node?.type === "Identifier" && node.name === name;
  const isAnyError =
    TRUTHY.test(matcher) ||
    /^(?:toBeDefined|exists?)$/.test(matcher) ||
    (/instanceof$/i.test(matcher) && isNamed(expected, "Error"));
  return (
    fixedResult(check) === true ||
    (isAnyError && !negated && param?.type === "Identifier" && isNamed(subject, param.name))
  );
}

function swallows(handler: Of<"CatchClause">, { checks }: Test): boolean {
  const isIdle = (statement: Node): boolean =>
    statement.type === "ExpressionStatement" &&
    checks.some((check) => check.site.node === statement.expression && takesAnyError(check, handler));
  return onlyLogs({ ...handler.body, body: handler.body.body.filter((statement) => !isIdle(statement)) });
}

/** As in `promise.then(check).catch(() => {})`. */
function isCaughtInChain({ site, reported }: Check, test: Test | undefined): boolean {
  if (reported || !test || site.scope.owner.node === test.body) return false;
  const isCaught = test.sites.some(({ steps }) => {
    const last = steps.at(-1);
    const handler = steps.at(-2) === "catch" && isCall(last) ? last.args[0] : undefined;
    const isSilent = isFunction(handler) && handler.body.type === "BlockStatement" && onlyLogs(handler.body);
    return isSilent && argumentsAfter(steps, "then")?.some((callback) => holds(callback, site.node));
  });
  return isCaught && !endsItself(test);
}

/** In a loop it is a retry. */
function isSwallowed({ site, reported, form, matcher }: Check, test: Test | undefined): boolean {
  if (reported || form === "plan" || !test || !isInside(site, "TryStatement", site.scope.owner.node)) return false;
  if (/^(?:query|done|helper|named|guessed)$/.test(matcher)) return false;
  const way = around(site, site.scope.owner.node);
  const attempt = way.find(({ outer: { node }, from }) => node.type === "TryStatement" && node.block === from);
  const handler = attempt?.outer.node.type === "TryStatement" ? attempt.outer.node.handler : undefined;
  if (!attempt || !handler || !swallows(handler, test) || way.some(({ outer }) => isLoop(outer.node))) return false;
  // The assertion in the handler is then one more than was planned.
  if (isPlanned(test) && test.checks.some((each) => holds(handler, each.site.node))) return false;
  // The test then never ends, which fails it.
  if (
    test.sites.some(
      (it) =>
        it.node.start > site.node.start && holds(attempt.from, it.node) && /^(?:done|end|resolve)$/.test(lastName(it)),
    )
  )
    return false;
  const isThrow = site.node.type === "ThrowStatement";
  return isThrow ? site.scope.owner.node === test.body : !isReportedLater(site, test);
}

/** Under QUnit, `assert` is the test's own parameter and throws nothing. */
function isReportedLater({ root }: Site, { body }: Test): boolean {
  const first = isFunction(body) ? body.params[0]?.pattern : undefined;
  return (
    root.type === "Identifier" && root.name === "assert" && first?.type === "Identifier" && first.name === "assert"
  );
}

/** `ok(true)` can mark that a place was reached, where assertions are counted or the other way fails. */
function marksProgress({ site, reported, form }: Check, test: Test | undefined): boolean {
  if (!test?.body) return true;
  const others = test.checks.filter((each) => isReal(each) && each.form !== "plan" && fixedResult(each) !== true);
  // Ava wants an assertion on every way through a test.
  if (form === "pass" && others.length > 0) return true;
  if (
    others.some(
      (each) => each.site.node.start < site.node.start && (each.matcher === "by hand" || fixedResult(each) === false),
    )
  )
    return true;
  if (isStraight(site, test)) return false;
  const isInBranch = around(site, test.body).some(({ outer }) => isBranch(outer.node));
  return !!reported || form === "pass" || isInBranch || isReportedLater(site, test) || isPlanned(test);
}

/** The value of a `const`. */
function givenTo(name: Node | undefined, from: Scope): Place | undefined {
  const origin = name?.type === "Identifier" ? originsOf(name.name, from)?.[0] : undefined;
  if (origin?.kind !== "value" || origin.steps.length > 0) return undefined;
  const declaration = origin.place.parent?.node;
  return declaration?.type === "VariableDeclaration" && declaration.kind === "const" ? origin.place : undefined;
}

/** The literal that a `const` stands for, or else the node itself. */
function behindConstant(node: Node | undefined, scope: Scope): Node | undefined {
  const value = givenTo(node, scope);
  return value && constantOf(value.node) ? value.node : node;
}

const isOrTrue = ({ matcher, negated, subject }: Check): boolean =>
  subject?.type === "LogicalExpression" &&
  TRUTHY.test(matcher) &&
  !negated &&
  subject.operator === "||" &&
  Boolean(constantOf(subject.right)?.value);

function whyPowerless(written: Check, test: Test | undefined, canCatch: boolean): Complaint | undefined {
  const subject = behindConstant(written.subject, written.site.scope);
  const expected = behindConstant(written.expected, written.site.scope);
  const check =
    subject === written.subject && expected === written.expected ? written : { ...written, subject, expected };
  if (check.form === "hollow") {
    if (!standsAlone(check.site)) return undefined;
    if (check.matcher === "console") return cannotFail("console", "it only logs", "Use an assertion library");
    return cannotFail("unfinished", "it calls no matcher", "End it with a call of a matcher");
  }
  if (isOrTrue(check) || (fixedResult(check) === true && !marksProgress(check, test))) return CANNOT_FAIL.constant;
  if (isSelfComparison(check) && fixedResult(check) === undefined) return CANNOT_FAIL.self;
  if (isLengthAtLeastZero(check)) return CANNOT_FAIL.length;
  if (canCatch && (isSwallowed(check, test) || isCaughtInChain(check, test))) return CANNOT_FAIL.swallowed;
  const { node, scope } = check.site;
  const dead = scope.module.dead.find((each) => holds(each.node, node))?.why;
  if (isAfterReturn(check.site)) return CANNOT_FAIL.unreachable;
  if (dead === "condition") return CANNOT_FAIL.never;
  if (dead === "loop") return CANNOT_FAIL.noRounds;
  return undefined;
}

export function powerlessAssertions(file: TestFile): Fault[] {
  const faults: Fault[] = [];
  const catching = new Set<Test | undefined>(file.tests.filter((test) => mentions(test, /\bcatch\b/)));
  for (const check of file.checks) {
    const test = file.testAt(check.site);
    const found =
      test?.isOff || check.form === "delegated" || check.matcher === "type"
        ? undefined
        : whyPowerless(check, test, catching.has(test));
    if (!found || isUnderTest(check, file)) continue;
    faults.push(faultAt(check.site, test, found));
  }
  return faults;
}
