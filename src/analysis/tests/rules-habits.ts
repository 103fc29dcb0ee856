// Heuristic rules that read the tests alone. Each keeps to the cases that leave little doubt.
import type { Node } from "../syntax/tree.js";
import { argumentsAfter, chainOf, isCall, lastName } from "./chain.js";
import { type Check, isReal } from "./checks.js";
import { EQUALS, type Fault, faultAt, fixedResult, isPlanned, runningTests, TRUTHY } from "./fault.js";
import { around, isInside, originsOf, type Place, type Site, scopeOf } from "./module.js";
import { repeats } from "./rules-declared.js";
import { awaited, constantOf, holds, isFunction, isLoop, numberOf, variablesIn, wordsOf } from "./syntax.js";
import type { Test, TestFile } from "./test-file.js";

const EXISTS = /^(?:toBeDefined|exists?|isDefined|isNotNull)$/;
const ABSENT = /^(?:toBeUndefined|toBeNull|undefined|null)$/;
/** That there is a result is all that these can say. */
const YES_OR_NO =
  /^(?:is|has|can|should|was|does|are|needs|supports|contains|includes|match|matches|test|exec|some|every|equals?|exists?|check|valid|validate|verify|find|query|get|closest|called|startsWith|endsWith|compare)(?:[A-Z_]|$)|^[a-z]+[^s]s[A-Z]|(?:Exists|Valid|Equal|Match|abled)/;
const ABOUT_PRESENCE =
  /defined|\bexists?\b|expos|export|import|truthy|\btrue\b|present\b|availab|\binstan[ct]|callable|smoke|unhandled|\bno \w*error|\b(?:allow|accept)s?\b|(?:without|not|n't) (?:cause )?(?:an? )?(?:throw|error|crash|fail)|\b(?:an?|as|returns?) (?:string|number|object|boolean|function)/i;

/** The call that a value came from: at once, through a variable, or as a property of its result. */
function callBehind(subject: Node, place: Place): { name: string; isWhole: boolean } | undefined {
  const chain = chainOf(awaited(subject));
  if (isCall(chain.steps.at(-1))) return { name: lastName(chain), isWhole: true };
  if (chain.steps.some(isCall)) return { name: lastName(chain), isWhole: false };
  const origins = chain.root.type === "Identifier" ? originsOf(chain.root.name, place.scope) : undefined;
  const [origin] = origins?.length === 1 ? origins : [];
  if (origin?.kind !== "value" || origin.place.scope.owner !== place.scope.owner) return undefined;
  const made = chainOf(awaited(origin.place.node));
  const isWhole = chain.steps.length + origin.steps.length === 0;
  return isCall(made.steps.at(-1)) ? { name: lastName(isWhole ? made : chain), isWhole } : undefined;
}

/** The functions that some check in the file takes for a yes or no. */
function predicatesIn({ checks }: TestFile): Set<string | undefined> {
  const isYesOrNo = ({ matcher, negated, expected }: Check): boolean =>
    /true$|false$|falsy$|notOk$/i.test(matcher) ||
    (!!negated && TRUTHY.test(matcher)) ||
    typeof constantOf(expected)?.value === "boolean";
  return new Set(
    checks.map((check) => {
      const { subject, site } = check;
      if (subject?.type === "UnaryExpression" && subject.operator === "!")
        return callBehind(subject.argument, site)?.name;
      return subject && isYesOrNo(check) ? callBehind(subject, site)?.name : undefined;
    }),
  );
}

function isWeak({ matcher, negated, subject, expected, site }: Check, file: TestFile, isAlone: boolean): boolean {
  if (!subject) return false;
  if (subject.type === "UnaryExpression" && subject.operator === "typeof")
    return (
      EQUALS.test(matcher) &&
      constantOf(expected)?.value !== "undefined" &&
      !!callBehind(subject.argument, site)?.isWhole
    );
  const call = callBehind(subject, site);
  // `run().then(() => null, (error) => error)` gives a value only where there was a rejection.
  if (!call || YES_OR_NO.test(call.name) || /^(?:then|catch)$/.test(call.name)) return false;
  // An `assert` whose second argument is no message belongs to a library that compares the two.
  const compares = expected !== undefined && expected.type !== "Literal" && expected.type !== "TemplateLiteral";
  if (TRUTHY.test(matcher)) return !negated && !compares && call.isWhole && !predicatesIn(file).has(call.name);
  // Several such checks describe a shape.
  if (!call.isWhole && !isAlone) return false;
  const isNothing = EQUALS.test(matcher)
    ? constantOf(expected)?.value === undefined && !!constantOf(expected)
    : ABSENT.test(matcher);
  return negated ? isNothing : EXISTS.test(matcher);
}

export function weakTests(file: TestFile): Fault[] {
  const problem = "only checks that there is a result, so a wrong one passes";
  return runningTests(file)
    .filter(({ checks, label, hasSubtests }) => {
      const made = checks.filter(({ form }) => form !== "plan" && form !== "hollow");
      return (
        made.length > 0 &&
        !hasSubtests &&
        made.every((check) => isWeak(check, file, made.length === 1)) &&
        !ABOUT_PRESENCE.test(label)
      );
    })
    .map((test) => faultAt(test.site, test, { key: "", problem, fix: "Compare it with the expected value" }));
}

/** The `try` statement or `.catch(...)` chain whose handler a check is in. */
export function handlerAround({ site }: Check, limit: Node): Node | undefined {
  for (let inner: Place = site; inner.parent && inner.node !== limit; inner = inner.parent) {
    const from = inner.node;
    const { node } = inner.parent;
    if (node.type === "TryStatement" && node.handler === from) return node;
    if (node.type === "CallExpression" && isFunction(from) && lastName(chainOf(node)) === "catch") return node;
  }
  return undefined;
}

/** Whether the test goes on to pass when nothing is thrown. */
function isUnguarded(attempt: Node, test: Test): boolean {
  const handler =
    attempt.type === "TryStatement" ? attempt.handler : (attempt as Node & { arguments: Node[] }).arguments[0];
  if (!handler) return false;
  const [inside, outside] = [true, false].map((is) =>
    test.checks.filter(({ site }) => holds(handler, site.node) === is),
  );
  const text = test.site.scope.module.text.slice(handler.start, handler.end);
  // A handler that ends the test or sets a flag is checked elsewhere, and one that fails expects no error.
  if (/\b(?:done|resolve|return|throw|end)\b|^\s*[\w.]+ = |\+\+/m.test(text)) return false;
  if (inside?.some((check) => fixedResult(check) === false || check.matcher === "done")) return false;
  if (outside?.some((check) => fixedResult(check) === false || holds(attempt, check.site.node))) return false;
  return !test.sites.some(({ node }) => node.type === "ThrowStatement" && holds(attempt, node));
}

/** The `if` without an `else` that a check is under, where its condition rests on what the test itself got. */
function conditionAround({ site }: Check, body: Node): Node | undefined {
  if (!isInside(site, "IfStatement", site.scope.owner.node)) return undefined;
  for (const { outer, from } of around(site, site.scope.owner.node)) {
    const { node, scope } = outer;
    if (node.type !== "IfStatement" || node.alternate || from !== node.consequent) continue;
    const isOwn = (name: string): boolean => {
      const origin = scopeOf(name, scope)?.owner.node === body ? originsOf(name, scope)?.[0] : undefined;
      return origin?.kind === "value" && chainOf(awaited(origin.place.node)).steps.some(isCall);
    };
    if (variablesIn(node.test).some(isOwn)) return node;
  }
  return undefined;
}

/** Ava and QUnit fail a test that made no assertion. */
function needsAnAssertion({ site }: Test, { followed }: TestFile): boolean {
  const { target } = followed(site);
  return target.kind === "package" ? /^(?:ava|qunit)$/.test(target.specifier) : target.steps[0] === "QUnit";
}

export function conditionalAssertions(file: TestFile): Fault[] {
  return runningTests(file).flatMap((test) => {
    const { body } = test;
    const checks = test.checks.filter(isReal);
    if (!body || checks.length === 0 || isPlanned(test)) return [];
    const isOptional = (check: Check): boolean =>
      check.form === "value" && !/^(?:by hand|done|type)$/.test(check.matcher) && !!conditionAround(check, body);
    if (needsAnAssertion(test, file) && checks.every((check) => isOptional(check) || handlerAround(check, body)))
      return [];
    const inHandler = checks.find((check) => {
      const attempt = /^(?:by hand|type)$/.test(check.matcher) ? undefined : handlerAround(check, body);
      return attempt && isUnguarded(attempt, test);
    });
    if (inHandler) {
      const problem = "asserts on an error in a handler, and passes too when there is no error";
      return [faultAt(inHandler.site, test, { key: "catch", problem, fix: "Assert that it throws or rejects" })];
    }
    if (!checks.every(isOptional)) return [];
    const problem = "asserts only under a condition, and passes too when that is false";
    return [faultAt((checks[0] as Check).site, test, { key: "if", problem, fix: "Assert the condition as well" })];
  });
}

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
  const isAlone = isFunction(executor) && (executor.body.type !== "BlockStatement" || executor.body.body.length === 1);
  return isPlain && isAlone && isAwaited(promise) ? numberOf(args[1]) : undefined;
}

/** A wait before it shows that something does not happen, for which there is no event. */
function isDenial({ negated, matcher, expected }: Check): boolean {
  const wanted = constantOf(expected);
  return !!negated || /false|falsy|null|undefined|^not/i.test(matcher) || (wanted !== undefined && !wanted.value);
}

const ABOUT_TIME = /time|expir|ttl|delay|debounc|throttl|slow|interval|\bhang/i;

const SETS_TIME = /(?<!set)timeout|expir|\bttl|max-?age|\bidle|interval|\bDate now/i;

export function sleeps(file: TestFile): Fault[] {
  const complaint = {
    key: "",
    problem: "waits for a fixed time",
    fix: "Wait for the event itself, or use fake timers",
  };
  return runningTests(file).flatMap((test) => {
    const { body, sites, label, checks } = test;
    const found = body && sites.find((site) => (sleepOf(site, body) ?? 0) >= LONG_WAIT);
    const next = found && checks.find(({ site, form }) => site.node.start > found.node.end && form !== "plan");
    if (!next || isDenial(next) || ABOUT_TIME.test(label)) return [];
    return SETS_TIME.test(wordsOf(body)) ? [] : [faultAt(found, test, complaint)];
  });
}

export function copiedTests(file: TestFile): Fault[] {
  const complaint = {
    key: "",
    problem: "has the code of an earlier test in its group",
    fix: "Give it inputs of its own, or delete it",
  };
  const codeOf = ({ args, body, checks, label, site }: Test): string | undefined => {
    const isAboutOrder = /again|twice|second|still|subsequent|after|next|reset|repeat/i.test(label);
    if (!body || checks.length === 0 || isAboutOrder) return undefined;
    const code = file.module.text.slice((args[1] ?? body).start, site.node.end);
    // Snapshots are looked up by the title.
    return /snapshot|\b(?:t|test|task)\.(?:title|name)\b|currentTestName/i.test(code) ? undefined : code;
  };
  return repeats(file, codeOf).map((test) => faultAt(test.site, test, complaint));
}
