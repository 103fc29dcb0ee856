// What in a test can make it fail on purpose: assertions, helpers that assert, and checks written by hand.
import type { Node } from "../syntax/tree.js";
import { calledNames, chainOf, isCall, lastName, type Step } from "./chain.js";
import type { Followed, Helper, Target } from "./follow.js";
import { type Reading, readAssertion, readByMethod } from "./matchers.js";
import { around, originsOf, type Site } from "./module.js";
import { constantOf, numberOf, optionOf, wordsOf } from "./syntax.js";

export interface Check extends Reading {
  site: Site;
  /** For a call of a helper, the checks in it. */
  inner?: Check[];
}

export const isReal = ({ form }: Check): boolean => form !== "hollow" && form !== "delegated";

/** What the reading of one site needs to know of the rest. */
export interface Surroundings {
  followed: Followed;
  /** Whether the chain starts at what a test's function is given. */
  isContext: boolean;
  /** Whether a node is the callback that ends the test. */
  isDone(node: Node): boolean;
  helperBehind(node: Node): Helper | undefined;
  checksIn(helper: Helper): Check[];
}

const ASSERT_PACKAGE = /^(?:(?:node:)?assert(?:\/strict)?|power-assert|uvu\/assert|@std\/assert)$/;
/** Their default export is the function that they are named for. */
const NAMED_PACKAGE = /^(?:expect|should)(?:\.js)?$/;
const THROWING_QUERY = /^(?:get|find)(?:All)?By(?:Role|Text|TestId|Title|AltText|DisplayValue|\w+Text)$/;
const ASSERTING_NAME = /^(?:assert|expect)[A-Z_]|^assert$/;
const TYPE_CHECK = /^(?:assertType|expect(?:Not)?(?:Type|TypeOf|Assignable))$/;
const CHECKING_NAME = /^(?:verify|check|validate|should|ensure)(?:[A-Z_]|$)/;
const LISTENS = /^(?:on|once|addListener|addEventListener|subscribe)$/;
const COMPLAINT = /should|must|expected|never|unreachable|not be|fail|wrong|mismatch/i;

const checked = (matcher: string, async = false): Reading => ({ form: "value", matcher, async });

function spellings({ root, steps }: Site, target: Target, isContext: boolean, isHelper: boolean): Step[][] {
  const asWritten = root.type === "Identifier" ? [root.name, ...steps] : ["", ...steps];
  if (target.kind === "package") {
    if (ASSERT_PACKAGE.test(target.specifier)) return [["assert", ...target.steps]];
    if (NAMED_PACKAGE.test(target.specifier) && target.steps[0] !== "expect")
      return [[target.specifier.replace(".js", ""), ...target.steps]];
  }
  if (target.kind === "global" || isContext) return [target.steps, ...(isContext ? [asWritten] : [])];
  if (target.kind === "package") return [target.steps, asWritten];
  return isHelper && steps.length < 2 ? [] : [asWritten];
}

function byLibrary(site: Site, { followed, isContext, isDone }: Surroundings): Reading | undefined {
  const { target, called } = followed;
  const canBeCallback = (node: Node): boolean =>
    isDone(node) || (node.type === "Identifier" && /^(?:done|cb|callback|next|fn|resolve)/.test(node.name));
  const isTap = target.kind === "package" && target.specifier === "tap";
  for (const [index, steps] of spellings(site, target, isContext, called.length > 0).entries()) {
    const reading = readAssertion({ steps, isContext: (isContext || isTap) && index === 0, canBeCallback });

    if (reading?.matcher !== "response") {
      if (reading) return reading;
      // `response.text.trim()` checks nothing, though `response` came from a chain that did.
    } else if (site.steps.includes("expect") || called.length > 0) {
      // A request that is kept in a variable can be sent later.
      return site.steps[0] === "expect" ? checked("response") : reading;
    }
  }
  return undefined;
}

/** A `throw` that is a check, and not the failure of a stub. */
function byThrow(site: Site, thrown: Node): Reading | undefined {
  const way = around(site, site.scope.owner.node);
  if (way.some(({ outer }) => /^(?:IfStatement|SwitchCase)$/.test(outer.node.type))) return checked("by hand");
  const isRethrow = way.some(({ outer }) => outer.node.type === "CatchClause");
  const isAfterWork = way.some(({ outer: { node }, from }) => node.type === "BlockStatement" && node.body[0] !== from);
  const complains = thrown.type !== "Identifier" && COMPLAINT.test(wordsOf(thrown));
  const isGuard = isAfterWork && way.some(({ outer }) => outer.node.type === "TryStatement");
  if (isRethrow ? !complains : !complains && !isGuard) return undefined;
  return { form: "fail", matcher: "by hand" };
}

/** A stub may throw under a condition too. It is not the test's own function, and does not complain. */
export function isStubFailure({ site: { node, scope } }: Check, own: Node | undefined): boolean {
  if (node.type !== "ThrowStatement" || scope.owner.node === own || node.argument.type === "Identifier") return false;
  const holder = scope.owner.parent?.node;
  const goesOn = holder?.type === "CallExpression" && /^(?:then|catch|forEach|end)$/.test(lastName(chainOf(holder)));
  return !goesOn && !COMPLAINT.test(wordsOf(node.argument));
}

function isInListener(site: Site): boolean {
  const holder = site.scope.owner.parent?.node;
  if (holder?.type === "AssignmentExpression") return /\bon[a-z]+$/.test(wordsOf(holder.left));
  const callee = holder?.type === "CallExpression" ? holder.callee : undefined;
  return callee?.type === "MemberExpression" && callee.property.type === "Name" && LISTENS.test(callee.property.name);
}

/** `done(error)`, `save(done)`, and a `done()` that only an event can reach. */
function byCallback(site: Site, { isDone }: Surroundings): Reading | undefined {
  const { root, steps } = site;
  const [first] = steps;
  if (isDone(root)) {
    if (first === "fail") return { form: "fail", matcher: "done" };
    if (!isCall(first)) return undefined;
    const [error] = first.args;
    if (error?.type === "NewExpression") return { form: "fail", matcher: "done" };
    return (error && !constantOf(error)) || isInListener(site) ? checked("done") : undefined;
  }
  const holdsDone = (node: Node): boolean =>
    node.type === "ObjectExpression"
      ? node.properties.some((each) => each.type === "Property" && isDone(each.value))
      : isDone(node);
  const isHandedOn = steps.some((step) => isCall(step) && step.args.some(holdsDone));
  return isHandedOn && !/^(?:set(?:Timeout|Immediate)|nextTick|finally)$/.test(lastName(site))
    ? checked("done")
    : undefined;
}

/** Whether a parameter of a function that is no callback is called. */
function isDelegated(target: Target): boolean {
  if (target.kind !== "parameter" || target.steps.filter((step) => step !== "call").length !== 1) return false;
  return !/^(?:Call|New)Expression$/.test(target.of.parent?.node.type ?? "");
}

function byName(site: Site, { target, called }: Followed): Reading | undefined {
  const { root, steps } = site;
  const names = calledNames(root, steps);
  const query = names.find((name) => THROWING_QUERY.test(name) || name === "waitForElementToBeRemoved");
  if (query) return checked("query", !query.startsWith("get") && query === lastName(site));
  if (called.length > 0) return undefined;
  if (target.kind === "global" && target.steps[0] === "fail") return { form: "fail", matcher: "fail" };
  const imported = target.kind === "package" || target.kind === "own" ? target.steps[0] : undefined;
  if (imported === "assertOutput" || names.includes("assertOutput")) return checked("assertOutput", true);
  if (names.some((name) => TYPE_CHECK.test(name))) return checked("type");
  if (names.some((name) => ASSERTING_NAME.test(name))) return checked("named");
  if (target.kind === "package") {
    const isMock = /^(?:sinon|testdouble|ts-mockito|nock)$/.test(target.specifier);
    return isMock && names.some((name) => /^(?:verify\w*|expects|done)$/.test(name)) ? checked("mock") : undefined;
  }
  const isOpaque = target.kind === "parameter" || target.kind === "unknown";
  return isOpaque && steps.length === 1 && CHECKING_NAME.test(names[0] ?? "") ? checked("named") : undefined;
}

/** A library that is not known by name, such as one that wraps the test's context and counts its assertions. */
function byStranger(site: Site, { target, called }: Followed): Reading | undefined {
  const { steps, parent } = site;
  const call = steps.at(-1);
  if (!isCall(call) || called.length > 0 || target.kind === "own" || steps.length > 2) return undefined;
  const plan = target.kind === "package" && call.args[0]?.type === "Identifier" && optionOf(call.args, "plan");
  if (plan && numberOf(plan) !== 0) return { form: "plan", matcher: "plan" };
  const name = lastName(site);
  const isComplaint = name === "reject" && steps.length === 1 && call.args.some((it) => COMPLAINT.test(wordsOf(it)));
  if (isComplaint) return { form: "fail", matcher: "done" };
  return parent?.node.type === "ExpressionStatement" && target.kind !== "global" ? readByMethod(name, call) : undefined;
}

function byHelper(site: Site, { followed, helperBehind, checksIn }: Surroundings): Check | undefined {
  const helpers = [...followed.called];
  for (const step of site.steps) {
    for (const argument of isCall(step) ? step.args : []) {
      const handed = helperBehind(argument);
      if (handed) helpers.push(handed);
    }
  }
  if (helpers.length === 0) return undefined;
  const inner = helpers.flatMap(checksIn).filter(isReal);
  if (inner.length === 0) return undefined;
  const [only] = followed.called;
  const async = !!only?.node.async && site.steps.filter(isCall).length === 1;
  return { site, form: "value", matcher: "helper", async, inner };
}

/** Whether a site lies in a function that has a name which nothing uses. */
export function isNeverCalled(site: Site, limit: Node): boolean {
  const { mentions } = site.scope.module;
  for (let { owner } = site.scope; owner.parent && owner.node.start > limit.start; owner = owner.parent.scope.owner) {
    const holder = owner.node.type === "FunctionDeclaration" ? owner.node : owner.parent.node;
    const id = holder.type === "FunctionDeclaration" || holder.type === "VariableDeclarator" ? holder.id : undefined;
    if (id?.type === "Identifier" && mentions.get(id.name) === 1 && originsOf(id.name, owner.scope)) return true;
  }
  return false;
}

export function checkAt(site: Site, surroundings: Surroundings): Check | undefined {
  const { node, scope } = site;
  let reading: Reading | undefined;
  if (node.type === "ThrowStatement") reading = byThrow(site, node.argument);
  else if (node.type === "TypeWrapper") {
    reading = site.parent?.node.type === "ExpressionStatement" ? checked("type") : undefined;
  } else if (node.type === "TypeDeclaration") {
    const isCheck = /\b(?:Expect|Assert|Equal|IsExact)\w*</.test(scope.module.text.slice(node.start, node.end));
    reading = isCheck ? checked("type") : undefined;
  } else {
    reading = byLibrary(site, surroundings);
    const helper = reading && reading.form !== "hollow" ? undefined : byHelper(site, surroundings);
    if (helper) return helper;
    reading ??=
      byName(site, surroundings.followed) ?? byCallback(site, surroundings) ?? byStranger(site, surroundings.followed);
    if (!reading && isDelegated(surroundings.followed.target)) reading = { form: "delegated", matcher: "" };
  }
  if (!reading) return undefined;
  // One shape for all, which the rules read much faster.
  const { form, matcher, negated = false, subject, expected, async = false, reported = false } = reading;
  return { site, form, matcher, negated, subject, expected, async, reported };
}
