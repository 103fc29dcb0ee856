// The rule that every test asserts.

import { ONLY_FINISHES } from "../../certainty.js";
import { commentsIn } from "../../comments.js";
import type { StaticFinding } from "../../language.js";
import { assertsNothing, NO_TEST } from "../../messages.js";
import { isTypeScript } from "../imports.js";
import { isFunction } from "../syntax/nodes.js";
import type { Node } from "../syntax/tree.js";
import { isTestName } from "../test-code.js";
import { isCall } from "../test-files/chain.js";
import { type Check, isReal } from "../test-files/checks.js";
import { firstOrigin, firstValue } from "../test-files/module.js";
import { commandAt, hiddenAs, type Sight } from "../test-files/out-of-sight.js";
import type { Test, TestFile } from "../test-files/test-file.js";
import { findingAt } from "../test-files/test-file.js";
import { hasCode, isEmpty, skipCall } from "./declared.js";
import {
  awaitsSignal,
  callsChecker,
  endsInListener,
  endsOnEvent,
  habitsIn,
  handsOnContext,
  handsOnFailure,
  mayAssert,
  mayCheckTypes,
  mayDeclareTests,
  parsesWithSchema,
} from "./doubt.js";
import { assertingHooks, isCheckedByHook } from "./doubt-hooks.js";
import { isGuttedTest, type SourceSight } from "./gutted.js";
import { runningTests, someCheck } from "./test-facts.js";

function hasTypeCheck({ module }: TestFile, within: Node): boolean {
  const isChecked = isTypeScript(module.path) || module.text.includes("@ts-check");
  return isChecked && commentsIn(module, within).includes("@ts-expect-error");
}

const TYPE_TITLE = /\btype[ -](?:errors?|check|safe|level)|\binfer(?:s|red|ence)?\b|\btypings?\b|typescript/i;
const TYPE_FILE = /(?:^|[/.-])(?:types?|typings)[.-](?:test|spec)s?\.|\.(?:test|spec)-d\.|\btests?\/types\//;

/** Its check is that it compiles. */
function isTypeTest(test: Test, { module }: TestFile): boolean {
  if (!isTypeScript(module.path) || !hasCode(test)) return false;
  const declaresTypes = test.sites.some(({ node }) => node.type === "TypeDeclaration");
  if (declaresTypes && /\btype[sd]?\b|overload|compile/i.test(test.label)) return true;
  return TYPE_FILE.test(module.path) || TYPE_TITLE.test(test.label) || TYPE_TITLE.test(test.parent?.label ?? "");
}

/** Its function comes from whoever calls the code around it, or from a package. */
function isGivenBody({ body, args, site, sites }: Test, { followed }: TestFile): boolean {
  const last = args.at(-1) as Node;
  if (body) return false;
  // `test("a", macro, input)`
  if (isFunction(firstValue(args[1], site.scope))) return false;
  const made = sites.find(({ node }) => node === last);
  if (made)
    return followed(made).called.length === 0 && !made.steps.some((it) => isCall(it) && it.args.some(isFunction));
  return !firstValue(last, site.scope);
}

/** The function is a parameter of the code around the test, and is judged where it is written. */
const isPassedOn = ({ body, args, site }: Test): boolean =>
  !body && firstOrigin(args.at(-1), site.scope)?.kind === "parameter";

/** A property test may return `false` in place of asserting. */
const returnsVerdict = ({ marks, body, site }: Test): boolean =>
  marks.includes("prop") && !!body && site.scope.module.returns.has(body);

const isSeen = ({ form, matcher, inner }: Check): boolean => form !== "hollow" && matcher !== "guessed" && !inner;

function withoutTests(file: TestFile, sight: Sight): StaticFinding[] {
  const { module, checks } = file;
  const { program } = module;
  if (someCheck(checks.filter(isReal), isSeen) || hasTypeCheck(file, program)) return [];
  const isTypeFile = isTypeScript(module.path) && TYPE_FILE.test(module.path) && program.body.length > 0;
  const isInDoubt = isTypeFile || checks.some(isReal) || mayDeclareTests(file, sight);
  // A file with other code in it may be a helper, a benchmark or a script that only has to finish.
  const isEmptied =
    isTestName(module.path) &&
    program.body.every(({ type }) => type === "ImportDeclaration" || type === "ExpressionStatement") &&
    module.sites.every((site) => file.tests.some((group) => group.site === site && !group.isOff)) &&
    program.body.every((each) => each.type !== "ImportDeclaration" || each.specifiers.length > 0);
  return [{ file: module.file, offset: 0, ...NO_TEST, isInDoubt, isCertain: isEmptied }];
}

export function testsWithoutAssertion(file: TestFile, source: SourceSight): StaticFinding[] {
  const sight = { followed: file.followed, isInSource: source.isInSource };
  if (!file.tests.some(({ sort }) => sort === "test")) return withoutTests(file, sight);
  const bare = new Set(
    runningTests(file)
      .filter((test) => !test.hasSubtests && !someCheck(test.checks, isSeen) && !hasTypeCheck(file, test.site.node))
      .filter((test) => !isEmpty(test) && !isPassedOn(test) && !skipCall(test, file)),
  );
  if (bare.size === 0) return [];
  const habitsOf = habitsIn(file, bare);
  const hooks = assertingHooks(file);
  return [...bare].map((test) => {
    const habits = habitsOf(test);
    const isCertain = isGuttedTest(test, file, source);
    const isInDoubt =
      test.checks.some(isReal) ||
      (!isCertain && ONLY_FINISHES.test(test.label)) ||
      parsesWithSchema(test, file) ||
      returnsVerdict(test) ||
      isGivenBody(test, file) ||
      isTypeTest(test, file) ||
      mayCheckTypes(test, file) ||
      handsOnContext(test, file) ||
      handsOnFailure(test) ||
      endsOnEvent(test) ||
      endsInListener(test) ||
      awaitsSignal(test) ||
      callsChecker(test, sight) ||
      habits.some((habit) => mayAssert(habit, file, sight)) ||
      isCheckedByHook(test, hooks, file, bare);
    const last = test.sites.map(commandAt).findLast((command) => command);
    const isHabitLikely = habits.some(({ isUsual }) => isUsual) || (last && hiddenAs(last, sight) === "foreign");
    return { ...findingAt(test.site, test, assertsNothing(!!isHabitLikely)), isInDoubt, isCertain };
  });
}
