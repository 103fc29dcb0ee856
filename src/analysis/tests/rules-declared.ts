// Structural rules on how tests are declared.
import { isTypeScript } from "../imports.js";
import type { Node } from "../syntax/tree.js";
import { isCall, namesOf } from "./chain.js";
import { isReal } from "./checks.js";
import { type Fault, faultAt, isStraight, runningTests } from "./fault.js";
import { around, originsOf, type Site } from "./module.js";
import { constantOf, holds, isFunction, optionOf } from "./syntax.js";
import type { Test, TestFile } from "./test-file.js";

function hasTypeCheck({ module }: TestFile, within: Node): boolean {
  const { parsed, text } = module;
  return parsed.comments.some((it) => holds(within, it) && text.slice(it.start, it.end).includes("@ts-expect-error"));
}

const TYPE_TITLE = /\btype[ -](?:errors?|check|safe|level)|\binfer(?:s|red|ence)?\b|\btypings?\b|typescript/i;
const TYPE_FILE = /(?:^|[/.-])(?:types?|typings)[.-](?:test|spec)s?\.|\.(?:test|spec)-d\.|\btests?\/types\//;

const hasCode = ({ body }: Test): boolean =>
  isFunction(body) && (body.body.type !== "BlockStatement" || body.body.body.length > 0);

/** Its check is that it compiles. */
function isTypeTest(test: Test, { module }: TestFile): boolean {
  if (!isTypeScript(module.path) || !hasCode(test)) return false;
  const declaresTypes = test.sites.some(({ node }) => node.type === "TypeDeclaration");
  if (declaresTypes && /\btype[sd]?\b|overload|compile/i.test(test.label)) return true;
  return TYPE_FILE.test(module.path) || TYPE_TITLE.test(test.label) || TYPE_TITLE.test(test.parent?.label ?? "");
}

const isEmpty = ({ args }: Test): boolean => args.length === 1 && constantOf(args[0]) !== undefined;

/** Its function comes from whoever calls the code around it, or from a package. */
function isGivenBody({ body, args, site }: Test, { followed }: TestFile, sites: readonly Site[]): boolean {
  const last = args.at(-1) as Node;
  if (body) return false;
  const made = sites.find(({ node }) => node === last);
  if (made)
    return followed(made).called.length === 0 && !made.steps.some((it) => isCall(it) && it.args.some(isFunction));
  return last.type !== "Identifier" || originsOf(last.name, site.scope)?.[0]?.kind !== "value";
}

/** `this.skip()`, `t.skip()` or `pending()`, under no condition. */
function skipCall(test: Test, file: TestFile): Site | undefined {
  return test.sites.find((site) => {
    const { root, steps } = site;
    const isPending = root.type === "Identifier" && root.name === "pending" && steps.length === 1;
    const isSkip = steps[0] === "skip" && steps.length === 2 && isCall(steps[1]);
    if (isPending ? file.followed(site).target.kind !== "global" : !isSkip) return false;
    const [reason] = isCall(steps[1]) ? steps[1].args : [];
    // Vitest takes a condition first.
    if (reason && reason.type !== "TemplateLiteral" && !constantOf(reason)?.value) return false;
    return (isPending || root.type === "ThisExpression" || file.isContext(site)) && isStraight(site, test);
  });
}

export function testsWithoutAssertion(file: TestFile): Fault[] {
  const { module, tests, checks } = file;
  if (!tests.some(({ sort }) => sort === "test")) {
    const { program } = module.parsed;
    const isTypeFile = isTypeScript(module.path) && TYPE_FILE.test(module.path) && program.body.length > 0;
    if (checks.some(isReal) || hasTypeCheck(file, program) || isTypeFile) return [];
    const fix = "Add a test, or take the file out of the pair";
    return [{ module, offset: 0, key: "no-test", problem: "has no test or assertion that could be recognised", fix }];
  }
  const asserts = (test: Test): boolean =>
    test.checks.some(({ form }) => form !== "hollow") || hasTypeCheck(file, test.site.node) || isTypeTest(test, file);
  return runningTests(file)
    .filter((test) => !test.hasSubtests && !asserts(test) && !isEmpty(test))
    .filter((test) => !isGivenBody(test, file, test.sites) && !skipCall(test, file))
    .map((test) =>
      faultAt(test.site, test, { key: "", problem: "asserts nothing", fix: "Assert on the result or the effect" }),
    );
}

export function focusedTests({ tests }: TestFile): Fault[] {
  const complaint = { key: "", problem: "is focused, which keeps other tests from running", fix: "Remove the focus" };
  return tests.filter(({ marks }) => marks.includes("only")).map((test) => faultAt(test.site, test, complaint));
}

const CHOICE = /^(?:IfStatement|ConditionalExpression|LogicalExpression|SwitchCase|CatchClause)$/;

/** The nearest branch that a test is declared in, within its group. */
function branchOf({ site, parent }: Test): Node | undefined {
  return around(site, parent?.site.node ?? site.scope.module.parsed.program).find(({ outer }) =>
    CHOICE.test(outer.node.type),
  )?.from;
}

export function skippedTests(file: TestFile): Fault[] {
  const complaint = { key: "", problem: "is skipped", fix: "Make it run, or delete it" };
  return file.tests.flatMap((test) => {
    const { marks, args, site, parent } = test;
    if (parent?.isOff) return [];
    // With no code, a to-do is a note and hides nothing.
    if (marks.includes("todo")) return hasCode(test) ? [faultAt(site, test, complaint)] : [];
    const isSkipped = marks.includes("skip") || (test.sort === "test" && isEmpty(test));
    if (!isSkipped) return optionOf(args, "skip") || !skipCall(test, file) ? [] : [faultAt(site, test, complaint)];
    return branchOf(test) ? [] : [faultAt(site, test, complaint)];
  });
}

/** Tests that run side by side in one group, in the order of the text. */
function siblingsIn({ tests }: TestFile): Test[][] {
  const groups = new Map<unknown, Test[]>();
  let flatGroup: Test | undefined;
  for (const test of tests) {
    // QUnit's `module("name")` holds the tests that follow it.
    if (test.sort === "group" && !test.body && namesOf(test.site.steps).includes("module")) flatGroup = test;
    if (test.sort === "group" || test.isOff) continue;
    const { owner } = test.site.scope;
    const key = branchOf(test) ?? (flatGroup?.site.scope.owner === owner ? flatGroup : owner);
    const group = groups.get(key);
    if (group) group.push(test);
    else groups.set(key, [test]);
  }
  return [...groups.values()];
}

const isAlwaysRun = ({ marks, args }: Test): boolean =>
  !marks.some((mark) => /^(?:skipIf|runIf|if|each|for)$/.test(mark)) && !optionOf(args, "skip");

/** The tests whose `keyOf` is that of an earlier sibling. */
export function repeats(file: TestFile, keyOf: (test: Test) => string | undefined): Test[] {
  return siblingsIn(file).flatMap((siblings) => {
    const seen = new Set<string>();
    return siblings.filter(isAlwaysRun).filter((test) => {
      const key = keyOf(test);
      return key !== undefined && seen.size === seen.add(key).size;
    });
  });
}

export function duplicateTitles(file: TestFile): Fault[] {
  const complaint = { key: "", problem: "has the title of an earlier test in its group", fix: "Say how it differs" };
  return repeats(file, ({ title }) => title || undefined).map((test) => faultAt(test.site, test, complaint));
}
