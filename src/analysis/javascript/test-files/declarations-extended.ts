// Tests that are declared through an extension of a runner, such as `it.effect.only` or `test.prop([...])`.
// The names of extensions cannot be listed, so these calls are known by where they start and by their shape.

import { constantOf, isFunction, variableName } from "../syntax/nodes.js";
import type { Argument } from "../syntax/tree.js";
import { isCall, namesOf, prefixed, type Step } from "./chain.js";
import { LISTENS } from "./checks-by-hand.js";
import { alwaysSkips, type Declaration, isText, MARK, marksAmong, WORDS } from "./declarations.js";
import type { Followed } from "./follow.js";
import type { Site } from "./module.js";

/** These members of a test function take a title and a function too, and declare no test. */
const NO_DECLARATION = /^(?:before|after|on[A-Z]|mock)|^(?:step|use|macro|extend|override|configure|call|apply|slow)$/;
/** These members of a test function declare a group. */
const GROUP = /^(?:describe|suite|layer)/;
/** `@effect/vitest` also exports the members of its `it` under their own names. */
const EFFECT_EXPORT = /^(?:effect|live|scoped|scopedLive|layer|prop)$/;

/** Other test words, such as `context` and `suite`, are too often the names of ordinary objects. */
const isTestWord = (step: Step | undefined): boolean => /^[fx]?(?:it|test|describe)$/.test(`${step}`);

/** Whether the arguments are a title and then code, which may be wrapped as in `Effect.fn(function* () {})`. */
const hasTitleAndCode = ([title, ...rest]: readonly Argument[]): boolean =>
  title !== undefined &&
  (isText(title) ? rest.some((each) => !constantOf(each)) : !isFunction(title) && rest.some(isFunction));

/** The chain from the test function on, under that function's usual name, if the chain starts at one. */
function stepsFromTestWord({ root, steps }: Site, { target }: Followed): Step[] | undefined {
  if (target.kind === "package" && target.specifier === "@effect/vitest" && EFFECT_EXPORT.test(`${target.steps[0]}`))
    return prefixed("it", target.steps);
  if ((target.kind === "global" || target.kind === "package") && isTestWord(target.steps[0])) return target.steps;
  // The code under test may export a `test` or a `describe` of its own, but hardly an `it`.
  const name = variableName(root);
  const isRunners = name === "it" || (isTestWord(name) && target.kind !== "own" && target.kind !== "package");
  return isRunners ? prefixed(name, steps) : undefined;
}

function marksOf(steps: readonly Step[], args: readonly Argument[]): string[] {
  const named = steps.flatMap((step, at) => {
    if (isCall(step)) return [];
    const next = steps[at + 1];
    return step === "fixme" || (isCall(next) && alwaysSkips(step, next)) ? ["skip"] : [step];
  });
  return [...named, ...marksAmong(args)];
}

/** A declaration that `declarationAt` does not know. */
export function extendedDeclarationAt(site: Site, followed: Followed): Declaration | undefined {
  const last = site.steps.at(-1);
  if (!isCall(last) || !hasTitleAndCode(last.args)) return undefined;
  const { args } = last;
  const [word, ...steps] = stepsFromTestWord(site, followed) ?? [];
  const [sort, ...marks] = WORDS.get(`${word}`) ?? [];
  if (sort && followed.called.length === 0) {
    const names = namesOf(steps);
    if (names.some((name, at) => LISTENS.test(name) || (NO_DECLARATION.test(name) && !isExtendedBy(names, at))))
      return undefined;
    const isGroup = names.some((name) => GROUP.test(name));
    return { sort: isGroup ? "group" : sort, args, marks: [...marks, ...marksOf(steps, args)], isExtended: true };
  }
  // Whatever `scenario` is, the statement `scenario.only("title", () => {})` focuses a test or a group.
  const own = namesOf(site.steps);
  const isMarked = own.some((name) => name === "only" || name === "skip") && MARK.test(own.at(-1) ?? "");
  if (!isMarked || !isText(args[0]) || !isFunction(args.at(-1))) return undefined;
  if (site.parent?.node.type !== "ExpressionStatement" || site.root.type !== "Identifier") return undefined;
  return { sort: "test", args, marks: marksOf(site.steps, args), isExtended: true };
}

/** `test.extend({}).effect` goes on to declare a test, and `test.extend("name", fixture)` does not. */
const isExtendedBy = (names: readonly string[], at: number): boolean => names[at] === "extend" && at < names.length - 1;
