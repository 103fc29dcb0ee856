// The rule on sleeps. It keeps to those that stand in for an event which the test could wait for.

import { commentsIn } from "../../comments.js";
import type { StaticFinding } from "../../language.js";
import { SLEEPS } from "../../messages.js";
import { holds } from "../../positions.js";
import { ABOUT_TIME, DENIES, HOLDS_BACK } from "../../titles.js";
import { constantOf, isFunction, isLoop, numberOf, statementsOf, wordsOf } from "../syntax/nodes.js";
import type { Node } from "../syntax/tree.js";
import { argumentsAfter, isCall, lastName } from "../test-files/chain.js";
import type { Check } from "../test-files/checks.js";
import { around, type Place, type Site } from "../test-files/module.js";
import type { Test, TestFile } from "../test-files/test-file.js";
import { findingAt } from "../test-files/test-file.js";
import { mentions, runningTests } from "./test-facts.js";

/** Shorter waits mostly give way to the event loop. In milliseconds. */
const LONG_WAIT = 100;

function sleepOf(site: Site, body: Node): number | undefined {
  const { root, steps, parent, scope } = site;
  const name = lastName(site);
  if (!/^(?:sleep|delay|wait|pause|setTimeout|waitForTimeout)$/.test(name)) return undefined;
  const args =
    root.type === "Identifier" && steps.length === 1 && isCall(steps[0]) ? steps[0].args : argumentsAfter(steps, name);
  if (!args) return undefined;
  const isAwaited = (place: Place | undefined): boolean =>
    place?.parent?.node.type === "AwaitExpression" &&
    place.scope.owner.node === body &&
    !around(place, body).some(({ outer }) => isLoop(outer.node));
  if (parent?.node.type === "AwaitExpression" && args.length === 1)
    return isAwaited(site) ? numberOf(args[0]) : undefined;
  const promise = scope.owner.parent;
  const isPlain = args[0]?.type === "Identifier" && promise?.node.type === "NewExpression";
  const executor = scope.owner.node;
  const isAlone = isFunction(executor) && statementsOf(executor).length === 1;
  return isPlain && isAlone && isAwaited(promise) ? numberOf(args[1]) : undefined;
}

function isDenial({ negated, matcher, expected }: Check): boolean {
  const wanted = constantOf(expected);
  const isNone = expected?.type === "ArrayExpression" ? expected.elements.length === 0 : !!wanted && !wanted.value;
  return !!negated || isNone || /false|falsy|null|undefined|empty|^not/i.test(matcher);
}

const SETS_TIME = /(?<!set)timeout|expir|\bttl|max-?age|\bidle|interval|debounc|throttl|\b(?:Date|performance) now/i;

/** Whether the wait shows that something does not happen, for which there is no event. */
function showsAbsence(sleep: Site, next: Check, { label, checks, sites }: Test): boolean {
  if (isDenial(next) || DENIES.test(label) || HOLDS_BACK.test(label)) return true;
  const from = sites.findLast(({ node }) => node.end <= sleep.node.start && !holds(node, sleep.node))?.node.end ?? 0;
  const isExplained = DENIES.test(commentsIn(sleep.scope.module, { start: from, end: next.site.node.end }));
  const again = wordsOf(next.site.node);
  return isExplained || checks.some(({ site }) => site.node.end <= sleep.node.start && wordsOf(site.node) === again);
}

/** Whether the next statement looks at an outcome. A wait before a further step sets the scene, and is meant. */
function isBeforeLook(sleep: Site, { body, checks }: Test): boolean {
  const way = around(sleep, body as Node);
  const { outer, from } = way.find((it) => it.outer.node.type === "BlockStatement" && isAwait(it.from)) ?? {};
  const statements: readonly Node[] = outer?.node.type === "BlockStatement" ? outer.node.body : [];
  const next = from && statements[statements.indexOf(from) + 1];
  return !!next && (next.type === "VariableDeclaration" || checks.some(({ site }) => holds(next, site.node)));
}

const isAwait = (node: Node): boolean =>
  node.type === "ExpressionStatement" && node.expression.type === "AwaitExpression";

function isNeedless(sleep: Site, test: Test, { module }: TestFile): boolean {
  const { body, label, checks } = test;
  if (!isFunction(body)) return false;
  const next = checks.find(({ site, form }) => site.node.start > sleep.node.end && form !== "plan");
  const [opening] = statementsOf(body);
  if (opening && isAwait(opening) && holds(opening, sleep.node)) {
    // The test has started nothing yet, so only what a hook has started can be given its time.
    const isPrepared = module.sites.some(
      (site) => /^(?:before(?:Each|All)?|setup)$/.test(lastName(site)) && holds(site.scope.owner.node, body),
    );
    return !isPrepared || !(ABOUT_TIME.test(label) || (DENIES.test(label) && !!next && isDenial(next)));
  }
  if (!next || ABOUT_TIME.test(label) || SETS_TIME.test(wordsOf(body))) return false;
  return isBeforeLook(sleep, test) && !showsAbsence(sleep, next, test);
}

export function sleeps(file: TestFile): StaticFinding[] {
  const waiting = runningTests(file).filter((test) => mentions(test, /sleep|delay|\bwait\b|pause|Timeout/));
  return waiting.flatMap((test) => {
    const { body, sites } = test;
    const found = body && sites.find((site) => (sleepOf(site, body) ?? 0) >= LONG_WAIT && isNeedless(site, test, file));
    return found ? [findingAt(found, test, SLEEPS)] : [];
  });
}
