// Structural rules on how tests are declared.
import type { Node } from "../syntax/tree.js";
import { isCall, namesOf } from "./chain.js";
import { type Fault, faultAt, isStraight } from "./fault.js";
import { around, type Site } from "./module.js";
import { constantOf, isFunction, optionOf } from "./syntax.js";
import type { Test, TestFile } from "./test-file.js";

export const hasCode = ({ body }: Test): boolean =>
  isFunction(body) && (body.body.type !== "BlockStatement" || body.body.body.length > 0);

export const isEmpty = ({ args }: Test): boolean => args.length === 1 && constantOf(args[0]) !== undefined;

/** `this.skip()`, `t.skip()` or `pending()`, under no condition. */
export function skipCall(test: Test, file: TestFile): Site | undefined {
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

/** `itIf(isOld)("a", ...)` may never run beside `itIf(isNew)("a", ...)`. */
const isAlwaysRun = ({ marks, args, site }: Test): boolean =>
  !marks.some((mark) => /^(?:skipIf|runIf|if|each|for)$/.test(mark)) &&
  !optionOf(args, "skip") &&
  !(isCall(site.steps[0]) && isCall(site.steps[1]));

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
