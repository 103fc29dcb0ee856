// The rule that every assertion can fail its test.

import { ABOUT_IDENTITY, MAY_BE_MEANT, ONLY_FINISHES } from "../../certainty.js";
import type { FindingMessage, StaticFinding } from "../../language.js";
import { CANNOT_FAIL, cannotFail } from "../../messages.js";
import { holds } from "../../positions.js";
import { awaited, bare, constantOf, isFunction, isLoop, numberOf, variableName } from "../syntax/nodes.js";
import type { Node, Of } from "../syntax/tree.js";
import { argumentsAfter, chainOf, isCall, lastName } from "../test-files/chain.js";
import { type Check, isReal } from "../test-files/checks.js";
import {
  around,
  firstOrigin,
  isInside,
  type Origin,
  originsOf,
  type Place,
  type Scope,
  type Site,
} from "../test-files/module.js";
import type { Test, TestFile } from "../test-files/test-file.js";
import { certain, findingAt } from "../test-files/test-file.js";
import { isGuttedTest, type SourceSight } from "./gutted.js";
import { EQUALS, fixedResult, isAfterReturn, isBranch, isPlanned, isStraight, mentions, TRUTHY } from "./test-facts.js";
import { endsItself, isUnderTest, standsAlone } from "./unawaited.js";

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
    return statement.type === "ExpressionStatement" && variableName(chainOf(statement.expression).root) === "console";
  });
}

/** Whether a check in a `catch` would also hold for the error of a failed assertion. */
function takesAnyError(check: Check, { param }: Of<"CatchClause">): boolean {
  const { matcher, negated, subject, expected } = check;
  const isAnyError =
    TRUTHY.test(matcher) ||
    /^(?:toBeDefined|exists?)$/.test(matcher) ||
    (/instanceof$/i.test(matcher) && variableName(expected) === "Error");
  return (
    fixedResult(check) === true ||
    (isAnyError && !negated && param?.type === "Identifier" && variableName(subject) === param.name)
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
  const later = test.sites.filter(({ node }) => node.start > site.node.start && holds(attempt.from, node));
  if (later.some((it) => /^(?:done|end|resolve)$/.test(lastName(it)))) return false;
  const isThrow = site.node.type === "ThrowStatement";
  return isThrow ? site.scope.owner.node === test.body : !isReportedLater(site, test);
}

/** Under QUnit, `assert` is the test's own parameter and throws nothing. */
const isReportedLater = ({ root }: Site, { body }: Test): boolean =>
  variableName(root) === "assert" && isFunction(body) && variableName(body.params[0]?.pattern) === "assert";

/** `ok(true)` can mark that a place was reached, where assertions are counted or the other way fails. */
function marksProgress({ site, reported, form }: Check, test: Test | undefined): boolean {
  if (!test?.body) return true;
  const others = test.checks.filter((each) => isReal(each) && each.form !== "plan" && fixedResult(each) !== true);
  // Ava wants an assertion on every way through a test.
  if (form === "pass" && others.length > 0) return true;
  const earlier = others.filter((each) => each.site.node.start < site.node.start);
  if (earlier.some((each) => each.matcher === "by hand" || fixedResult(each) === false)) return true;
  if (isStraight(site, test)) return false;
  const isInBranch = around(site, test.body).some(({ outer }) => isBranch(outer.node));
  return !!reported || form === "pass" || isInBranch || isReportedLater(site, test) || isPlanned(test);
}

/** The value of a `const`. */
function givenTo(name: Node | undefined, from: Scope): Place | undefined {
  const origin = firstOrigin(name, from);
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

function withConstants(check: Check): Check {
  const subject = behindConstant(check.subject, check.site.scope);
  const expected = behindConstant(check.expected, check.site.scope);
  return subject === check.subject && expected === check.expected ? check : { ...check, subject, expected };
}

function whyPowerless(written: Check, test: Test | undefined, canCatch: boolean): FindingMessage | undefined {
  const check = withConstants(written);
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

/** Whether the `expect` with no matcher is wrapped around a call that asserts, as in `expect(checkTotal(cart, 1))`. */
const wrapsCheck = ({ form, site }: Check, { checks }: TestFile): boolean =>
  form === "hollow" && checks.some((each) => each.site !== site && isReal(each) && holds(site.node, each.site.node));

const SOUNDS_LIKE_CHECK = /^(?:assert|expect|check|verify|validate|ensure)/;

/** An `expect` with no matcher can be a way to use a variable, or to run a function that throws. */
function awaitsMatcher({ site, matcher }: Check): boolean {
  const [subject] = site.steps.find(isCall)?.args ?? [];
  // `console.assert` may be meant only to log, as in code that a test runs in a browser.
  if (matcher === "console" || !subject) return false;
  // Libraries give `should` more than one meaning. Under Cypress, it takes the matcher as an argument.
  if (site.steps.includes("should")) return false;
  const node = awaited(subject);
  if (node.type === "CallExpression" && SOUNDS_LIKE_CHECK.test(lastName(chainOf(node)))) return false;
  return typeof site.steps.at(-1) === "string" || !/^(?:Identifier|Array|Object)/.test(node.type);
}

function isCertain(message: FindingMessage, check: Check, test: Test | undefined, isGutted: () => boolean): boolean {
  if (check.form === "hollow") return awaitsMatcher(check);
  if (test?.sort !== "test") return false;
  if (message === CANNOT_FAIL.self) return !ABOUT_IDENTITY.test(test.label);
  if (message === CANNOT_FAIL.length) return test.checks.length === 1 && !ONLY_FINISHES.test(test.label);
  if (message !== CANNOT_FAIL.constant) return !MAY_BE_MEANT.includes(message);
  // `ok(true)` is how many a test says that it only has to get this far.
  const isFixed = (each: Check): boolean => !isReal(each) || fixedResult(withConstants(each)) === true;
  return isOrTrue(check) || (test.checks.every(isFixed) && isGutted());
}

export function powerlessAssertions(file: TestFile, source: SourceSight): StaticFinding[] {
  const findings: StaticFinding[] = [];
  const catching = new Set<Test | undefined>(file.tests.filter((test) => mentions(test, /\bcatch\b/)));
  for (const check of file.checks) {
    const test = file.testAt(check.site);
    const found =
      test?.isOff || check.form === "delegated" || check.matcher === "type"
        ? undefined
        : whyPowerless(check, test, catching.has(test));
    if (!found || isUnderTest(check, file) || wrapsCheck(check, file)) continue;
    const isGutted = (): boolean => isGuttedTest(test as Test, file, source);
    findings.push(certain(findingAt(check.site, test, found), isCertain(found, check, test, isGutted)));
  }
  return findings;
}
