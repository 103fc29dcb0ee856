// Which calls declare tests and groups of tests, in any framework.

import { constantOf, isFunction, optionOf, textOf, variableName, wordsOf } from "../syntax/nodes.js";
import type { Argument, Node } from "../syntax/tree.js";
import { type Call, isCall, namesOf, prefixed, type Step } from "./chain.js";
import { LISTENS } from "./checks-by-hand.js";
import type { Followed } from "./follow.js";
import type { Site } from "./module.js";

export interface Declaration {
  sort: "test" | "group";
  args: readonly Argument[];
  /** Such as `only`, `skip` and `each`, however they were given. */
  marks: string[];
  /** It is declared through an extension of a runner, such as `it.effect`, which revision 1 of the criteria missed. */
  isExtended?: boolean;
  /** Only the shape of the call suggests that it declares a test. */
  isGuessed?: boolean;
}

/** Whether its function is given a row of a table, in place of a context or a `done`. */
export const hasTable = ({ marks }: Declaration): boolean => marks.some((mark) => /^(?:each|for|prop)$/.test(mark));

/** The name of a test's parameter that is the callback which ends it. */
export const CALLBACK_NAME = /done|^(?:cb|callback|next|end)$/i;

const WORDS: ReadonlyMap<string, [Declaration["sort"], ...string[]]> = new Map([
  ["it", ["test"]],
  ["test", ["test"]],
  ["specify", ["test"]],
  ["fit", ["test", "only"]],
  ["xit", ["test", "skip"]],
  ["xtest", ["test", "skip"]],
  ["xspecify", ["test", "skip"]],
  ["describe", ["group"]],
  ["suite", ["group"]],
  ["context", ["group"]],
  ["fdescribe", ["group", "only"]],
  ["xdescribe", ["group", "skip"]],
  ["xcontext", ["group", "skip"]],
]);

const MARK = /^(?:only|skip|todo|fixme|concurrent|sequential|serial|parallel|shuffle|failing|fails|cb)$/;
/** These are called, and give the function that declares. */
const MAKER = /^(?:each|for|extend|skipIf|runIf|if|bind)$/;
/** Their default export is the test function. */
const RUNNER = /^(?:node:test|ava|tape|tape-\w+|tap|zora|brittle)$/;
const HOLDER = /^(?:QUnit|Deno|global(?:This)?|window|mocha|lab)$/;

function stepsFromWord(steps: Step[]): Step[] {
  const [first, second] = steps;
  if (typeof first !== "string" || typeof second !== "string" || !HOLDER.test(first)) return steps;
  const rest = steps.slice(2);
  if (first !== "QUnit") return steps.slice(1);
  return MARK.test(second) ? ["test", second, ...rest] : [second === "module" ? "describe" : second, ...rest];
}

const isText = (node: Node | undefined): boolean => textOf(node) !== undefined || node?.type === "TemplateLiteral";

/** Playwright's `test.skip(condition, reason)` declares nothing. */
function isCondition([first, reason]: readonly Argument[]): boolean {
  return !isText(first) && !constantOf(first) && (reason === undefined ? !isFunction(first) : isText(reason));
}

/** The marks that are given as options, as in `{ only: true }`. */
const marksAmong = (args: readonly Argument[]): string[] =>
  ["only", "skip", "todo"].filter((name) => constantOf(optionOf(args, name))?.value);

/** Whether a call such as `skipIf(true)` skips under a condition that is fixed. */
function alwaysSkips(maker: string, { args }: Call): boolean {
  const fixed = constantOf(args[0]);
  return !!fixed && maker === (fixed.value ? "skipIf" : "runIf");
}

function declarationIn(steps: Step[], written: readonly Step[]): Declaration | undefined {
  // `test.describe`, and `test.it` under node:test.
  const from = steps[0] === "test" && typeof steps[1] === "string" && WORDS.has(steps[1]) ? 1 : 0;
  const word = steps[from];
  const known = typeof word === "string" ? WORDS.get(word) : undefined;
  if (!known) return undefined;
  const sort = known[0];
  const marks = known.slice(1);
  for (let at = from + 1; at < steps.length; at++) {
    const step = steps[at] as Step;
    if (isCall(step)) {
      if (!written.includes(step) || step.args.length === 0) return undefined;
      if (marks.includes("skip") && isCondition(step.args)) return undefined;
      return { sort, args: step.args, marks: [...marks, ...marksAmong(step.args)] };
    }
    const next = steps[at + 1];
    if (MAKER.test(step)) {
      if (!isCall(next)) return undefined;
      if (alwaysSkips(step, next)) marks.push("skip");
      // QUnit gives the title, the table and the function in one call.
      if (at + 2 < steps.length || next.args.length < 3) at++;
    } else if (!MARK.test(step)) return undefined;
    marks.push(step === "fixme" ? "skip" : step);
  }
  return undefined;
}

/** Whether the arguments read `("title", ..., () => {})`. */
const looksDeclared = (args: readonly Argument[]): boolean => isText(args[0]) && isFunction(args.at(-1));

/** `isContext` says whether the chain starts at what a test's function is given, whose `test` makes a subtest. */
export function declarationAt(site: Site, { target, called }: Followed, isContext: boolean): Declaration | undefined {
  const { root, steps: written } = site;
  if (target.kind === "global") return declarationIn(stepsFromWord(target.steps), written);
  if (target.kind === "package") {
    const { specifier, steps } = target;
    const isNamed = typeof steps[0] === "string" && WORDS.has(steps[0]);
    if (RUNNER.test(specifier)) return declarationIn(isNamed ? steps : ["test", ...steps], written);
    if (specifier === "qunit") return declarationIn(stepsFromWord(["QUnit", ...steps]), written);
    if (isNamed && /test|jest|mocha|jasmine|uvu|bdd/.test(specifier)) return declarationIn(steps, written);
  }
  if (isContext) return target.steps[0] === "test" ? declarationIn(target.steps, written) : undefined;
  if (called.length > 0 || root.type !== "Identifier") return undefined;
  if (!WORDS.has(root.name) && !HOLDER.test(root.name)) return undefined;
  const byName = declarationIn(stepsFromWord(prefixed(root.name, written)), written);
  return byName && looksDeclared(byName.args) ? byName : undefined;
}

/** A call of a function that is not a framework's, taken as a declaration for its shape. */
export function declarationByShape({ steps }: Site, sort: Declaration["sort"]): Declaration | undefined {
  const last = steps.at(-1);
  if (!isCall(last) || !looksDeclared(last.args)) return undefined;
  return { sort, args: last.args, marks: namesOf(steps).filter((name) => MARK.test(name)) };
}

/** The title where it is fixed text, and in any case words that stand for it. */
export function titleOf({ args: [first] }: Declaration): { title: string | undefined; label: string } {
  const title = textOf(first);
  const named: Node | undefined = isFunction(first) ? ("id" in first ? first.id : undefined) : first;
  return { title, label: title ?? (named ? wordsOf(named) : "") };
}

// The rest finds tests that are declared through an extension of a runner, such as `it.effect.only`. The names of
// extensions cannot be listed, so these calls are known by where they start and by their shape.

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
  if (!isMarked || !looksDeclared(args)) return undefined;
  if (site.parent?.node.type !== "ExpressionStatement" || site.root.type !== "Identifier") return undefined;
  return { sort: "test", args, marks: marksOf(site.steps, args), isExtended: true };
}

/** `test.extend({}).effect` goes on to declare a test, and `test.extend("name", fixture)` does not. */
const isExtendedBy = (names: readonly string[], at: number): boolean => names[at] === "extend" && at < names.length - 1;
