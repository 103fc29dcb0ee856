// Heuristic rules that read the tests alone. Each keeps to the cases that leave little doubt.

import { commentsIn } from "../../comments.js";
import type { StaticFinding } from "../../language.js";
import { COPIED, ONLY_IN_HANDLER, ONLY_UNDER_IF, WEAK } from "../../messages.js";
import { holds } from "../../positions.js";
import { isRerun, TOLERATES } from "../../titles.js";
import { awaited, constantOf, isFunction, textOf, variablesIn, wordsOf } from "../syntax/nodes.js";
import type { Node } from "../syntax/tree.js";
import { chainOf, isCall, lastName } from "../test-files/chain.js";
import { type Check, isReal } from "../test-files/checks.js";
import { around, firstValue, isInside, originsOf, type Place, scopeOf } from "../test-files/module.js";
import type { Test, TestFile } from "../test-files/test-file.js";
import { findingAt } from "../test-files/test-file.js";
import { repeatFinding, repeats } from "./declared.js";
import { EQUALS, fixedResult, isPlanned, mentions, runningTests, TRUTHY } from "./test-facts.js";

const EXISTS = /^(?:toBeDefined|exists?|isDefined|isNotNull)$/;
const ABSENT = /^(?:toBeUndefined|toBeNull|undefined|null)$/;
/** That there is a result is all that these can say. */
const YES_OR_NO =
  /^(?:is|has|can|should|was|does|are|needs|supports|contains|includes|match|matches|test|exec|some|every|equals?|exists?|check|valid|validate|verify|find|query|get|closest|called|returned|threw|startsWith|endsWith|compare)(?:[A-Z_]|$)|^[a-z]+[^s]s[A-Z]|(?:Exists|Valid|Equal|Match|abled)/;
const ABOUT_PRESENCE =
  /(?:\bis|\bare|\bbe|\ba) defined|not (?:be |return )?(?:undefined|null)|\bexists?\b|\b(?:expose|export|import)(?:s|e?d)?\b|truthy|\bpresent\b|\bavailable|instantia|(?:creat|construct|return|mak)\w* (?:an? |the )?(?:\w+ )?instance\b|\b(?:be|is|are) (?:allowed|accepted)|callable|smoke|unhandled|\bno \w*error|(?:without|not|n't) (?:(?:cause|trigger|rais)\w* )?(?:an? )?(?:throw|\w*error|exception|crash|fail)/i;
const ABOUT_YES = /\b(?:returns?|be|gives?) `?true\b|\b(?:allow|accept)s?\b/i;
const ABOUT_TYPE = /\b(?:an?|as|returns?) (?:string|number|object|boolean|function|array|promise)|\btype\b|\binstance/i;
/** No test can know these beforehand. */
const UNFORESEEN =
  /^_?(?:id|uuid|stack|token|port|pid|time\w*|date|now|random\w*|etag|hash)$|[a-z](?:Id|At|Time|Token)$/;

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

/** For `expect.anything()` and `expect.any(Number)`, the method's name. */
function wildcardIn(expected: Node | undefined): string | undefined {
  if (expected?.type !== "CallExpression") return undefined;
  return /^(?:expect|jasmine) (any|anything)$/.exec(wordsOf(expected.callee))?.[1];
}

function isWeak({ matcher, negated, subject, expected, site }: Check, file: TestFile, isAlone: boolean): boolean {
  if (!subject) return false;
  if (wildcardIn(expected) && /^to(?:Strict)?Equal$/.test(matcher))
    return !negated && !!callBehind(subject, site)?.isWhole;
  const isTruthy = TRUTHY.test(matcher);
  if (subject.type === "UnaryExpression" && subject.operator === "typeof")
    return (
      EQUALS.test(matcher) &&
      constantOf(expected)?.value !== "undefined" &&
      !!callBehind(subject.argument, site)?.isWhole
    );
  const isNothing = EQUALS.test(matcher)
    ? constantOf(expected)?.value === undefined && !!constantOf(expected)
    : ABSENT.test(matcher);
  if (!isTruthy && !(negated ? isNothing : EXISTS.test(matcher))) return false;
  const call = callBehind(subject, site);
  // `run().then(() => null, (error) => error)` gives a value only where there was a rejection.
  if (!call || YES_OR_NO.test(call.name) || /^(?:then|catch)$/.test(call.name)) return false;
  // An `assert` whose second argument is no message belongs to a library that compares the two.
  const compares = expected !== undefined && expected.type !== "Literal" && expected.type !== "TemplateLiteral";
  if (isTruthy) return !negated && !compares && call.isWhole && !predicatesIn(file).has(call.name);
  // Several such checks describe a shape.
  return call.isWhole || (isAlone && !UNFORESEEN.test(call.name));
}

/** Whether the title or the assertion's message says that no more was meant. */
function isThePoint({ matcher, subject, expected, site }: Check, label: string): boolean {
  if (ABOUT_PRESENCE.test(label) || ABOUT_PRESENCE.test(textOf(expected) ?? "")) return true;
  if (subject?.type === "UnaryExpression" || wildcardIn(expected) === "any") return ABOUT_TYPE.test(label);
  if (subject?.type === "Identifier" && UNFORESEEN.test(subject.name)) return true;
  if (TRUTHY.test(matcher)) return ABOUT_YES.test(label);
  const call = subject && callBehind(subject, site);
  return call?.isWhole === false && label.toLowerCase().includes(call.name.toLowerCase());
}

export function weakTests(file: TestFile): StaticFinding[] {
  return runningTests(file).flatMap((test) => {
    const made = test.checks.filter(({ form }) => form !== "plan" && form !== "hollow");
    if (made.length === 0 || test.hasSubtests || !made.every((it) => isWeak(it, file, made.length === 1))) return [];
    return made.some((check) => isThePoint(check, test.label)) ? [] : [findingAt(test.site, test, WEAK)];
  });
}

/** The `try` statement or `.catch(...)` chain whose handler a check is in. */
export function handlerAround({ site }: Check, limit: Node): Node | undefined {
  for (const { outer, from } of around(site, limit)) {
    const { node } = outer;
    if (node.type === "TryStatement" && node.handler === from) return node;
    if (node.type === "CallExpression" && isFunction(from) && lastName(chainOf(node)) === "catch") return node;
  }
  return undefined;
}

/** Whether a comment says that either outcome will do, or the promise is made as a rejected one. */
function isTolerated(attempt: Node, { site, sites }: Test): boolean {
  if (TOLERATES.test(commentsIn(site.scope.module, attempt))) return true;
  const { root, scope } = sites.find(({ node }) => holds(node, attempt) && node.start === attempt.start) ?? site;
  return wordsOf(firstValue(root, scope) ?? attempt).startsWith("Promise reject");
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
  if (isTolerated(attempt, test)) return false;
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

export function conditionalAssertions(file: TestFile): StaticFinding[] {
  const branching = runningTests(file).filter((test) => mentions(test, /\b(?:catch|if)\b/));
  return branching.flatMap((test) => {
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
    if (inHandler) return [findingAt(inHandler.site, test, ONLY_IN_HANDLER)];
    return checks.every(isOptional) ? [findingAt((checks[0] as Check).site, test, ONLY_UNDER_IF)] : [];
  });
}

/** These look something up by the title. */
const READS_TITLE = /[mM]atch\w*(?<!Inline)Snapshot\(|\bsnapshot\(|\b(?:t|test|task)\.(?:title|name)\b|currentTestName/;

export function copiedTests(file: TestFile): StaticFinding[] {
  // A row such as `test("a", macro, input)` is one of a grid, which is filled also where two cases coincide.
  // One with a computed title stands in a loop, which gives the same code other values.
  const codeOf = ({ args, body, checks, site, title }: Test): string | undefined =>
    body && title !== undefined && checks.length > 0 && !(args[1]?.type === "Identifier" && body !== args.at(-1))
      ? file.module.text.slice((args[1] ?? body).start, site.node.end)
      : undefined;
  return repeats(file, codeOf)
    .filter(({ test, earlier }) => !isRerun(test.label, earlier.label) && !READS_TITLE.test(codeOf(test) ?? ""))
    .map((repeat) => repeatFinding(repeat, COPIED));
}
