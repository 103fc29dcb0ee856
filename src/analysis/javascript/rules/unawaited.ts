// The rule against asynchronous assertions that the test does not wait for.

import type { StaticFinding } from "../../language.js";
import { NOT_AWAITED } from "../../messages.js";
import { holds } from "../../positions.js";
import { isFunction, variableName } from "../syntax/nodes.js";
import type { Node, Of } from "../syntax/tree.js";
import { argumentsAfter, isCall, lastName } from "../test-files/chain.js";
import { type Check, isReal } from "../test-files/checks.js";
import { CALLBACK_NAME, hasTable } from "../test-files/declarations.js";
import type { Site } from "../test-files/module.js";
import type { Test, TestFile } from "../test-files/test-file.js";
import { certain, findingAt } from "../test-files/test-file.js";
import { fixedResult, isPlanned, mentions, runningTests } from "./test-facts.js";

export const standsAlone = ({ parent }: Site): boolean => parent?.node.type === "ExpressionStatement";

/** Whether the test ends on a signal of its own, and not when its function does. */
export function endsItself(test: Test): boolean {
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
    if (variableName(site.root) === "waitFor" && site.steps.length === 1 && isCall(first)) return assertsIn(first.args);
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
export function isUnderTest({ site }: Check, file: TestFile): boolean {
  const { kind } = file.followed(site).target;
  if (kind === "own" && variableName(site.root) === "assert") return true;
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

/** Whether nothing else can be waiting for it. A component or a listener may start what the test waits for later. */
function isLost({ site, matcher }: Check, test: Test | undefined): boolean {
  if (test?.sort !== "test" || site.scope.owner.node !== test.body) return false;
  if (matcher !== "helper") return true;
  // A helper that sets something up may hold a check too, and the test may need only its first steps.
  return /^(?:assert|expect|check|verify)/.test(lastName(site)) && !/\bawait\b/.test(textAfter(test, site.node));
}

const TIMER = /^(?:setTimeout|setImmediate|setInterval)$/;

/** The timers with an assertion in their callback that a test sets as its last step, and so never waits for. */
function lastTimers(test: Test): Site[] {
  const { body, sites, checks } = test;
  if (!isFunction(body) || body.body.type !== "BlockStatement" || endsItself(test)) return [];
  const last = body.body.body.at(-1);
  return sites.filter(
    (site) =>
      site.parent?.node === last &&
      standsAlone(site) &&
      TIMER.test(lastName(site)) &&
      checks.some((check) => isReal(check) && holds(site.node, check.site.node)),
  );
}

export function unawaitedAssertions(file: TestFile): StaticFinding[] {
  const direct = file.checks.flatMap((check) => {
    if (!check.async || !standsAlone(check.site)) return [];
    const test = file.testAt(check.site);
    if (test?.isOff || isUnderTest(check, file) || blocks(check, file)) return [];
    if (check.matcher === "helper" && (!test || endsItself(test) || waitsForEnd(test, file) || assertsAtOnce(check)))
      return [];
    return [certain(findingAt(check.site, test, NOT_AWAITED), isLost(check, test))];
  });
  const message = {
    key: "callback",
    problem: "can end before the assertions in a callback run",
    fix: "Await the promise",
  };
  const chains = runningTests(file)
    .filter((test) => mentions(test, /\b(?:then|forEach|waitFor)\b/) && !waitsForEnd(test, file))
    // This is advice, since a runner such as Cypress queues a chain and waits for it by itself.
    .flatMap((test) => droppedChains(test).map((it) => findingAt(it, test, message)));
  const inTimer = { ...message, key: "timer", fix: "Wait for the timer, or use fake timers" };
  const timers = runningTests(file)
    .filter((test) => mentions(test, /\bset(?:Timeout|Immediate|Interval)\b/) && !waitsForEnd(test, file))
    .flatMap((test) => lastTimers(test).map((it) => ({ ...findingAt(it, test, inTimer), since: 2 })));
  return [...direct, ...chains, ...timers];
}
