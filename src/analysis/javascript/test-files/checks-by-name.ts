// Checks whose code is out of sight, known by how they are called or by a suite's list of its assertions.

import { listedPattern } from "../../assertion-functions.js";
import { isFunction, keyOf, numberOf, optionOf, wordsOf } from "../syntax/nodes.js";
import type { Node } from "../syntax/tree.js";
import { calledNames, isCall, lastName, type Step } from "./chain.js";
import { FAILURE_WORDS, isInListener } from "./checks-by-hand.js";
import type { Followed } from "./follow.js";
import { checked, type Reading, readByMethod } from "./matchers.js";
import type { Site } from "./module.js";
import { isForeign } from "./out-of-sight.js";

const THROWING_QUERY = /^(?:get|find)(?:All)?By(?:Role|Text|TestId|Title|AltText|DisplayValue|\w+Text)$/;
const ASSERTING_NAME = /^(?:assert|expect)[A-Z_]|^assert$/;
const TYPE_CHECK = /^(?:assertType|expect(?:Not)?(?:Type|TypeOf|Assignable))$/;
const CHECKING_NAME = /^(?:verify|check|validate|should|ensure)(?:[A-Z_]|$)/;
/** The start of every name above. Most calls are ruled out by this one question. */
const TELLING = /^(?:(?:get|find)(?:All)?By|waitFor|assert|expect|verify|check|validate|should|ensure)/;
const isTellingName = (step: Step): boolean => typeof step === "string" && TELLING.test(step);

export function byName(site: Site, { target, called }: Followed): Reading | undefined {
  const { root, steps } = site;
  if (target.kind !== "package" && target.steps[0] !== "fail" && target.steps[0] !== "assertOutput") {
    const isTelling = (root.type === "Identifier" && isTellingName(root.name)) || steps.some(isTellingName);
    if (!isTelling) return undefined;
  }
  const names = calledNames(root, steps);
  const query = names.find((name) => THROWING_QUERY.test(name) || name === "waitForElementToBeRemoved");
  if (query) return checked("query", !query.startsWith("get") && query === lastName(site));
  if (called.length > 0) return undefined;
  // Jasmine's `fail` throws nothing, so no `catch` can swallow it.
  if (target.kind === "global" && target.steps[0] === "fail") return { form: "fail", matcher: "fail", reported: true };
  const imported = target.kind === "package" || target.kind === "own" ? target.steps[0] : undefined;
  if (imported === "assertOutput" || names.includes("assertOutput")) return checked("assertOutput", true);
  if (names.some((name) => TYPE_CHECK.test(name))) return checked("type");
  if (names.some((name) => ASSERTING_NAME.test(name))) return checked("named");
  if (target.kind === "package") {
    const isMock = /^(?:sinon|testdouble|ts-mockito|nock)$/.test(target.specifier);
    return isMock && names.some((name) => /^(?:verify\w*|expects|done)$/.test(name)) ? checked("mock") : undefined;
  }
  const isOpaque = target.kind === "parameter" || target.kind === "unknown";
  return isOpaque && steps.length === 1 && CHECKING_NAME.test(names[0] ?? "") ? checked("guessed") : undefined;
}

const COMPARES =
  /^(?:is|to|be|not|has|have|does|deep|eql?|equals?|true|false|truthy|falsy|ok|exists?|throws?|includes?|contains?|match(?:es)?|property|instance[oO]f|(?:is|to|has)[A-Z]\w*)$/;

/** `claim(a).is.above(1)` as a statement: a subject, and then words that compare, whose answer nothing reads. */
function isFluent({ steps, parent }: Site, { target, called }: Followed): boolean {
  const subject = steps[0];
  const word = steps[1];
  if (!isCall(subject) || subject.args.length === 0 || typeof word !== "string" || !isCall(steps.at(-1))) return false;
  return parent?.node.type === "ExpressionStatement" && called.length === 0 && isForeign(target) && COMPARES.test(word);
}

/** A library that is not known by name, such as one that wraps the test's context and counts its assertions. */
export function byStranger(site: Site, followed: Followed): Reading | undefined {
  const { target, called } = followed;
  const { steps, parent } = site;
  const call = steps.at(-1);
  if (target.kind === "unread" || isFluent(site, followed)) return checked("guessed");
  if (target.kind === "global") return undefined;
  // A mock that was told what to expect, and a `t.end()` that only an event can reach.
  if (steps.length === 2 && isCall(call) && call.args.length === 0) {
    const isEnd = steps[0] === "end" && wordsOf(site.root) === "t" && isInListener(site);
    if (isEnd || (steps[0] === "verify" && /mock|expectation/i.test(wordsOf(site.root)))) return checked("guessed");
  }
  // A package that is told what to expect, or a method that a project adds for its tests.
  const saysExpect = (node: Node): boolean =>
    node.type === "ObjectExpression" &&
    node.properties.some((each) => each.type === "Property" && /^expect/.test(keyOf(each) ?? ""));
  const isTold = (step: Step): boolean => isCall(step) && step.args.some(saysExpect);
  const isTester = (step: Step, at: number): boolean => {
    const next = steps[at + 1];
    return typeof step === "string" && /^test[A-Z]/.test(step) && isCall(next) && isFunction(next.args[0]);
  };
  if ((target.kind === "package" && steps.some(isTold)) || steps.some(isTester)) return checked("guessed");
  if (!isCall(call) || called.length > 0 || target.kind === "own" || steps.length > 2) return undefined;
  const plan = target.kind === "package" && call.args[0]?.type === "Identifier" && optionOf(call.args, "plan");
  if (plan && numberOf(plan) !== 0) return { form: "plan", matcher: "plan" };
  const name = lastName(site);
  const isComplaint =
    name === "reject" && steps.length === 1 && call.args.some((it) => FAILURE_WORDS.test(wordsOf(it)));
  if (isComplaint) return { form: "fail", matcher: "done" };
  return parent?.node.type === "ExpressionStatement" ? readByMethod(name, call) : undefined;
}

/** The dotted name up to each call, as `a.b` and `a.b.c` for `a.b().c()`. */
function calledPaths(start: string, steps: readonly Step[]): string[] {
  const paths: string[] = [];
  let path = start;
  for (const step of steps) {
    if (isCall(step)) paths.push(path);
    else path += `.${step}`;
  }
  return paths;
}

export type IsListed = (site: Site, followed: Followed) => boolean;

/** What is called counts as it is written, and as it is imported. */
export function listedIn(names: readonly string[]): IsListed {
  const pattern = listedPattern(names);
  if (!pattern) return () => false;
  return ({ root, steps }, { target }) => {
    const start = root.type === "Identifier" ? root.name : root.type === "ThisExpression" ? "this" : "";
    const imported = target.kind === "package" || target.kind === "own" ? target.steps : [];
    // What only made the root was called elsewhere.
    const own = imported.filter((step) => !isCall(step) || steps.includes(step));
    return [...calledPaths(start, steps), ...calledPaths("", own)].some((path) => pattern.test(path));
  };
}
