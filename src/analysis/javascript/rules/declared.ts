// Structural rules on how tests are declared.

import { memoize } from "../../../core/basics/memo.js";
import { isUnwantedSkip } from "../../certainty.js";
import { commentsBeside } from "../../comments.js";
import type { FindingMessage, StaticFinding } from "../../language.js";
import { EMPTY_TABLE, SKIPPED } from "../../messages.js";
import { holds } from "../../positions.js";
import { bare, constantOf, isFunction, isLoop, nodesIn, optionOf, statementsOf } from "../syntax/nodes.js";
import type { Node } from "../syntax/tree.js";
import { argumentsAfter, isCall, lastName } from "../test-files/chain.js";
import { around, originsOf, type Place, type Site } from "../test-files/module.js";
import type { Test, TestFile } from "../test-files/test-file.js";
import { certain, EXTENSIONS_REVISION, findingAt } from "../test-files/test-file.js";
import { isAfterReturn, isStraight, mentions, runningTests } from "./test-facts.js";

export const hasCode = ({ body }: Test): boolean => isFunction(body) && statementsOf(body).length > 0;

export const isEmpty = ({ args }: Test): boolean => args.length === 1 && constantOf(args[0]) !== undefined;

const BEFORE = /^before(?:Each|All)?$/;

/** Whether a place is reached whenever a function runs. */
function isCertain(place: Place, body: Node): boolean {
  const own = nodesIn(body, (node) => node === body || !isFunction(node));
  const mayReturn = own.some(({ type, end }) => type === "ReturnStatement" && end <= place.node.start);
  return !mayReturn && isStraight(place, { body }) && !around(place, body).some(({ outer }) => isLoop(outer.node));
}

function skips(site: Site, file: TestFile): boolean {
  const { target } = file.followed(site);
  const isPending = target.kind === "global" && target.steps[0] === "pending";
  // A context's steps are also those of `({ skip }) => skip()`.
  const [name, call, more] = isPending || file.isContext(site) ? target.steps : site.steps;
  if (!isCall(call) || more !== undefined) return false;
  if (isPending) return true;
  const [reason] = call.args;
  // Vitest takes a condition first.
  if (reason && reason.type !== "TemplateLiteral" && !constantOf(reason)?.value) return false;
  return name === "skip" && (site.root.type === "ThisExpression" || file.isContext(site));
}

/** `this.skip()`, `t.skip()` or `pending()` under no condition, in the test or in a hook before a group's tests. */
export function skipCall(test: Test, file: TestFile): Site | undefined {
  const { body, sites } = test;
  if (!body || !mentions(test, /\b(?:skip|pending)\b/)) return undefined;
  return sites.find((site) => {
    if (!skips(site, file)) return false;
    const { owner } = site.scope;
    const hook = sites.find((each) => each.node === owner.parent?.node && BEFORE.test(lastName(each)));
    return hook ? isCertain(hook, body) && isCertain(site, owner.node) : isCertain(site, body);
  });
}

export function focusedTests({ tests }: TestFile): StaticFinding[] {
  const message = { key: "", problem: "is focused, which keeps other tests from running", fix: "Remove the focus" };
  return tests
    .filter(({ marks }) => marks.includes("only"))
    .map((test) => certain(findingAt(test.site, test, message)));
}

const CHOICE = /^(?:IfStatement|ConditionalExpression|LogicalExpression|SwitchCase|CatchClause)$/;

/** The nearest branch that a test is declared in, within its group. */
const branchOf = ({ site, parent }: Test): Node | undefined =>
  around(site, parent?.site.node ?? site.scope.module.program).find(({ outer }) => CHOICE.test(outer.node.type))?.from;

/** A list with no items, also in a variable that nothing else names, or a template with a heading and no row. */
function hasEmptyTable({ site, marks }: Test): boolean {
  const maker = marks.find((mark) => mark === "each" || mark === "for");
  const [table, ...more] = (maker && argumentsAfter(site.steps, maker)) || [];
  if (!table || more.length > 0) return false;
  if (table.type === "TemplateLiteral") return table.expressions.length === 0;
  const isSole = table.type === "Identifier" && site.scope.module.mentions(table.name) === 2;
  const origin = isSole ? originsOf(table.name, site.scope)?.[0] : undefined;
  const list = bare(origin?.kind === "value" && origin.steps.length === 0 ? origin.place.node : table);
  return list.type === "ArrayExpression" && list.elements.length === 0;
}

/** The skip of a test with no code hides nothing, and one that is there by design is no mistake. */
function skipped(test: Test, { module }: TestFile, call?: Site): StaticFinding {
  const { site, args, label, body } = test;
  const given = call?.steps.findLast(isCall)?.args[0] ?? optionOf(args, "skip") ?? optionOf(args, "todo");
  const places = [
    site.node.start,
    call?.node.start ?? (isFunction(body) ? (statementsOf(body)[0] ?? body.body).start : site.node.start),
  ];
  const isExplained =
    test.marks.includes("todo") ||
    (given !== undefined && constantOf(given)?.value !== true) ||
    places.some((at) => commentsBeside(module, at));
  const hidesCode = body ? hasCode(test) : args.length > 1;
  // In a function of the project's own, or after a conditional `return`, the skip may be one branch of a choice.
  const { owner } = site.scope;
  const isChosen =
    site.scope.isInNamed || module.returns.get(owner.node)?.some(({ node }) => node.end < site.node.start);
  return certain(
    findingAt(site, test, SKIPPED),
    hidesCode && !isChosen && isUnwantedSkip({ path: module.path, title: label, isExplained }),
  );
}

export function skippedTests(file: TestFile): StaticFinding[] {
  return file.tests.flatMap((test) => {
    const { marks, args, site, parent } = test;
    if (parent?.isOff) return [];
    if (!test.isOff && hasEmptyTable(test)) return [certain(findingAt(site, test, EMPTY_TABLE))];
    // With no code, a to-do is a note and hides nothing.
    if (marks.includes("todo")) return hasCode(test) ? [skipped(test, file)] : [];
    const isSkipped = marks.includes("skip") || (test.sort === "test" && isEmpty(test)) || isAfterReturn(site);
    if (!isSkipped) {
      const call = optionOf(args, "skip") ? undefined : skipCall(test, file);
      return call ? [skipped(test, file, call)] : [];
    }
    // Beside tests that run in the same branch, the condition is theirs and not the skip's.
    const branch = branchOf(test);
    const isChosen =
      branch && !file.tests.some((each) => !each.isOff && !isEmpty(each) && holds(branch, each.site.node));
    return isChosen ? [] : [skipped(test, file)];
  });
}

/** What the tests that run side by side in one group have in common. */
function circleOf(test: Test, { tests }: TestFile): unknown {
  const { owner } = test.site.scope;
  // QUnit's `module("name")` holds the tests that follow it.
  const flatGroup = tests.findLast(
    ({ sort, body, site }) =>
      sort === "group" && !body && site.index < test.site.index && site.steps.includes("module"),
  );
  return branchOf(test) ?? (flatGroup?.site.scope.owner === owner ? flatGroup : owner);
}

/** The code that decides whether it runs. `itIf(isOld)("a", ...)` may never run beside `itIf(isNew)("a", ...)`. */
function conditionOf({ marks, args, site }: Test): string {
  const { text } = site.scope.module;
  const skip = optionOf(args, "skip");
  const isMade = marks.some((mark) => /^(?:skipIf|runIf|if|each|for|prop)$/.test(mark));
  // QUnit's condition follows the title.
  const end = site.steps.filter(isCall).length > 1 ? (args[0] as Node).start : site.node.end;
  const maker = isMade || (isCall(site.steps[0]) && isCall(site.steps[1])) ? text.slice(site.node.start, end) : "";
  return skip ? maker + text.slice(skip.start, skip.end) : maker;
}

/** Each test whose `keyOf` is that of an earlier sibling which runs whenever it does, with that sibling. */
export function repeats(file: TestFile, keyOf: (test: Test) => string | undefined): { test: Test; earlier: Test }[] {
  const found = [];
  const seen = new Map<string, Test[]>();
  const circles = memoize((test: Test) => circleOf(test, file));
  for (const test of runningTests(file)) {
    const key = keyOf(test);
    if (key === undefined) continue;
    const same = seen.get(key);
    const earlier = same?.find((each) => circles(each) === circles(test) && conditionOf(each) === conditionOf(test));
    if (earlier) found.push({ test, earlier });
    else if (same) same.push(test);
    else seen.set(key, [test]);
  }
  return found;
}

/** Reports the later of two tests that are alike. Older revisions missed it if either is declared by an extension. */
export const repeatFinding = (
  { test, earlier }: { test: Test; earlier: Test },
  message: FindingMessage,
): StaticFinding => ({
  ...findingAt(test.site, test, message),
  ...(earlier.isExtended && { since: EXTENSIONS_REVISION }),
});

export function duplicateTitles(file: TestFile): StaticFinding[] {
  const message = { key: "", problem: "has the title of an earlier test in its group", fix: "Say how it differs" };
  return repeats(file, ({ title }) => title || undefined).map((repeat) => repeatFinding(repeat, message));
}
