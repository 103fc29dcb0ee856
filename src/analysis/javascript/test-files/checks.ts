// What in a test can make it fail on purpose: assertions, helpers that assert, and checks written by hand.

import { variableName } from "../syntax/nodes.js";
import type { Node } from "../syntax/tree.js";
import { isCall, prefixed, type Step } from "./chain.js";
import { byCallback, byThrow } from "./checks-by-hand.js";
import { byName, byStranger } from "./checks-by-name.js";
import type { Followed, Helper, Target } from "./follow.js";
import { checked, isEntry, type Reading, readAssertion } from "./matchers.js";
import { originsOf, type Site } from "./module.js";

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
  /** Whether the suite lists what is called as an assertion. */
  isListed: boolean;
  targetOf(node: Node): Target | undefined;
  checksIn(helper: Helper): Check[];
}

const ASSERT_PACKAGE = /^(?:(?:node:)?assert(?:\/strict)?|power-assert|uvu\/assert|@std\/assert)$/;
/** Their default export is the function that they are named for. */
const NAMED_PACKAGE = /^(?:expect|should)(?:\.js)?$/;
function spellings({ root, steps }: Site, target: Target, isContext: boolean, isHelper: boolean): Step[][] {
  const asWritten = prefixed(variableName(root), steps);
  if (target.kind === "package") {
    if (ASSERT_PACKAGE.test(target.specifier)) return [prefixed("assert", target.steps)];
    if (NAMED_PACKAGE.test(target.specifier) && target.steps[0] !== "expect")
      return [[target.specifier.replace(".js", ""), ...target.steps]];
  }
  if (target.kind === "global") return [target.steps];
  // `({ t }) => t.is(a, b)`
  if (isContext && asWritten[0] === "t" && target.steps[0] === "t") return [steps];
  if (target.kind === "package" || isContext) return [target.steps, asWritten];
  return isHelper && steps.length < 2 ? [] : [asWritten];
}

function byLibrary(site: Site, { followed, isContext, isDone }: Surroundings): Reading | undefined {
  const { target, called } = followed;
  const isNamed = site.steps.some(isEntry) || (site.root.type === "Identifier" && isEntry(site.root.name));
  if (!isNamed && !isContext && target.kind !== "package" && target.kind !== "global") return undefined;
  const canBeCallback = (node: Node): boolean =>
    isDone(node) ||
    (node.type === "CallExpression" && node.arguments.some(isDone)) ||
    (node.type === "Identifier" && /^(?:done|cb|callback|next|fn|resolve)/.test(node.name));
  // fast-check's `assert` runs a property, and says nothing about whether its argument is truthy.
  const isFastCheck =
    (target.kind === "package" && target.specifier.includes("fast-check")) ||
    (site.root.type === "Identifier" && /^(?:fc|FastCheck)$/.test(site.root.name));
  if (isFastCheck && [...target.steps, ...site.steps].includes("assert")) return checked("named");
  const isTap = target.kind === "package" && target.specifier === "tap";
  const all = spellings(site, target, isContext, called.length > 0);
  for (const steps of all) {
    const reading = readAssertion({ steps, isContext: (isContext || isTap) && steps === all[0], canBeCallback });

    if (!reading) continue;
    if (reading.matcher !== "response") return reading;
    // `response.text.trim()` checks nothing, though `response` came from a chain that did.
    if (!site.steps.includes("expect") && called.length === 0) continue;
    // A request that is kept in a variable can be sent later.
    return site.steps[0] === "expect" ? checked("response") : reading;
  }
  return undefined;
}

/** Whether a parameter of a function that is no callback is called. */
function isDelegated(target: Target): boolean {
  if (target.kind !== "parameter" || target.steps.filter((step) => step !== "call").length !== 1) return false;
  return !/^(?:Call|New)Expression$/.test(target.of.parent?.node.type ?? "");
}

/** As in `check(assert.equal, a)`, or `({ same }) => check(same, a)`. */
function isAssertFunction(target: Target): boolean {
  if (target.kind === "package") return ASSERT_PACKAGE.test(target.specifier) && !target.steps.some(isCall);
  return (
    target.kind === "parameter" && target.steps.length === 1 && /^(?:is|same|\w*[eE]qual)$/.test(`${target.steps[0]}`)
  );
}

const isGuard = ({ matcher, inner }: Check): boolean =>
  inner ? inner.every(isGuard) : matcher === "by hand" || matcher === "guessed";

function byHelper(site: Site, { followed, targetOf, checksIn }: Surroundings): Check | undefined {
  const helpers = followed.called.slice();
  for (const step of site.steps) {
    if (!isCall(step)) continue;
    for (const argument of step.args) {
      const handed = targetOf(argument);
      if (handed?.kind === "function") helpers.push(handed.helper);
      else if (handed?.kind === "unread") return { site, ...checked("guessed") };
      else if (followed.called.length > 0 && handed && isAssertFunction(handed)) return { site, ...checked("named") };
    }
  }
  if (helpers.length === 0) return undefined;
  const inner = helpers.flatMap(checksIn).filter(isReal);
  if (inner.length === 0) return undefined;
  // A helper that makes something for the test and only throws is more likely guarding its own work.
  const user = site.parent?.node.type === "AwaitExpression" ? site.parent.parent : site.parent;
  if (user?.node.type === "VariableDeclarator" && inner.every(isGuard)) return { site, ...checked("guessed") };
  const [only] = followed.called;
  const async = !!only?.node.async && site.steps.filter(isCall).length === 1;
  return { site, form: "value", matcher: "helper", async, inner };
}

/** Whether a site lies in a function that has a name which nothing uses. */
export function isNeverCalled(site: Site, limit: Node): boolean {
  if (!site.scope.isInNamed) return false;
  const { mentions } = site.scope.module;
  for (let { owner } = site.scope; owner.parent && owner.node.start > limit.start; owner = owner.parent.scope.owner) {
    const holder = owner.node.type === "FunctionDeclaration" ? owner.node : owner.parent.node;
    const id = holder.type === "FunctionDeclaration" || holder.type === "VariableDeclarator" ? holder.id : undefined;
    if (id?.type === "Identifier" && mentions(id.name) === 1 && originsOf(id.name, owner.scope)) return true;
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
    if (helper && !(surroundings.isListed && helper.inner?.some(({ matcher }) => matcher === "guessed"))) return helper;
    const named = reading ?? byName(site, surroundings.followed);
    const isListed = surroundings.isListed && (!named || named.matcher === "guessed");
    reading =
      (isListed ? checked("named") : named) ??
      (site.scope.hasCallback ? byCallback(site, surroundings.isDone) : undefined) ??
      byStranger(site, surroundings.followed);
    if (!reading && isDelegated(surroundings.followed.target)) reading = { form: "delegated", matcher: "" };
  }
  if (!reading) return undefined;
  // One shape for all, which the rules read much faster.
  const { form, matcher, negated = false, subject, expected, async = false, reported = false } = reading;
  return { site, form, matcher, negated, subject, expected, async, reported };
}
