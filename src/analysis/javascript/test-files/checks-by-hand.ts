// Checks that use no library: a `throw`, or the callback that ends a test.

import { constantOf, wordsOf } from "../syntax/nodes.js";
import type { Node } from "../syntax/tree.js";
import { chainOf, isCall, lastName } from "./chain.js";
import { checked, type Reading } from "./matchers.js";
import { around, type Place, type Site } from "./module.js";

export const LISTENS = /^(?:on|once|addListener|addEventListener|subscribe)$/;
export const FAILURE_WORDS = /should|must|expected|never|unreachable|not be|fail|wrong|mismatch/i;

/** A `throw` that is a check, and not the failure of a stub. */
export function byThrow(site: Site, thrown: Node): Reading | undefined {
  const way = around(site, site.scope.owner.node);
  if (way.some(({ outer }) => /^(?:IfStatement|SwitchCase)$/.test(outer.node.type))) return checked("by hand");
  const isRethrow = way.some(({ outer }) => outer.node.type === "CatchClause");
  const isAfterWork = way.some(({ outer: { node }, from }) => node.type === "BlockStatement" && node.body[0] !== from);
  const saysItFailed = thrown.type !== "Identifier" && FAILURE_WORDS.test(wordsOf(thrown));
  const isGuard = isAfterWork && way.some(({ outer }) => outer.node.type === "TryStatement");
  if (isRethrow ? !saysItFailed : !saysItFailed && !isGuard) return undefined;
  return { form: "fail", matcher: "by hand" };
}

/** "Failed" is left out, as it is what the errors of stubs mostly say. */
const REPROACH = /should|must|expected|never|unreachable|not be|mismatch|missing/i;
const GOES_ON = /^(?:then|catch|forEach|end)$/;

/** Whether a function is the test's own, or a callback in which that goes on. */
function continues(fn: Place, own: Node | undefined): boolean {
  if (fn.node === own || !fn.parent) return true;
  const holder = fn.parent.node;
  const name = holder.type === "CallExpression" ? lastName(chainOf(holder)) : "";
  return (GOES_ON.test(name) || LISTENS.test(name)) && continues(fn.parent.scope.owner, own);
}

/** A stub may throw under a condition too. It is no part of the test's own course, and makes no reproach. */
export function isStubFailure({ node, scope }: Site, own: Node | undefined): boolean {
  if (node.type !== "ThrowStatement" || node.argument.type === "Identifier") return false;
  return !continues(scope.owner, own) && !REPROACH.test(wordsOf(node.argument));
}

export function isInListener(site: Site): boolean {
  const holder = site.scope.owner.parent?.node;
  if (holder?.type === "AssignmentExpression") return /\bon[a-z]+$/.test(wordsOf(holder.left));
  const callee = holder?.type === "CallExpression" ? holder.callee : undefined;
  return callee?.type === "MemberExpression" && callee.property.type === "Name" && LISTENS.test(callee.property.name);
}

/** `done(error)`, `save(done)`, and a `done()` that only an event can reach. */
export function byCallback(site: Site, isDone: (node: Node) => boolean): Reading | undefined {
  const { root, steps } = site;
  const first = steps[0];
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
