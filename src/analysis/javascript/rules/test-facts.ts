// The questions about a test and its assertions that several rules ask.

import { constantOf, isFunction } from "../syntax/nodes.js";
import type { Node } from "../syntax/tree.js";
import type { Check } from "../test-files/checks.js";
import { around, type Place } from "../test-files/module.js";
import type { Test, TestFile } from "../test-files/test-file.js";

export const runningTests = ({ tests }: TestFile): Test[] => tests.filter((t) => t.sort === "test" && !t.isOff);

/** A search of a test's text is much cheaper than one of its tree, and rules most tests out. */
export function mentions({ site: { node, scope } }: Test, words: RegExp): boolean {
  return words.test(scope.module.text.slice(node.start, node.end));
}

export function someCheck(checks: readonly Check[], holds: (check: Check) => boolean): boolean {
  if (checks.every(({ inner }) => !inner)) return checks.some(holds);
  const all = new Set(checks);
  for (const check of all) {
    if (holds(check)) return true;
    for (const inner of check.inner ?? []) all.add(inner);
  }
  return false;
}

export const isPlanned = (test: Test | undefined): boolean =>
  someCheck(test?.checks ?? [], ({ form }) => form === "plan");

const BRANCH = /^(?:IfStatement|ConditionalExpression|LogicalExpression|SwitchCase|TryStatement)$/;

export const isBranch = ({ type }: Node): boolean => BRANCH.test(type);

/** Whether a place is reached whenever its test runs to the end. */
export function isStraight(place: Place, { body }: Pick<Test, "body">): boolean {
  return place.scope.owner.node === body && !around(place, body).some(({ outer }) => isBranch(outer.node));
}

/** Whether a `return` under no condition leaves its function before it. */
export const isAfterReturn = ({ node, scope }: Place): boolean =>
  (scope.module.exits.get(scope.owner.node) ?? node.end) <= node.start;

export const EQUALS = /^(?:toBe|to(?:Strict)?Equal|is|eq|eql|equals?|same|(?:deep|strict|deepStrict)Equals?)$/;
export const TRUTHY = /^(?:ok|isOk|truthy|toBeTruthy)$/;

/** The result of a check whose subject is written out, where that can be told. */
export function fixedResult({ form, matcher, negated, subject, expected }: Check): boolean | undefined {
  if (form === "pass" || form === "fail") return form === "pass";
  const actual = constantOf(subject);
  const isObject = isFunction(subject) || subject?.type === "ObjectExpression" || subject?.type === "ArrayExpression";
  if (!actual && !isObject) return undefined;
  const wanted = constantOf(expected);
  let result: boolean | undefined;
  if (TRUTHY.test(matcher)) result = isObject || (actual && !!actual.value);
  else if (matcher === "toBeDefined") result = isObject || (actual && actual.value !== undefined);
  else if (actual && /^(?:notOk|falsy|toBeFalsy)$/.test(matcher)) result = !actual.value;
  else if (actual && /^(?:is|toBe)?(?:true|false)$/i.test(matcher)) result = actual.value === /true/i.test(matcher);
  else if (actual && wanted && EQUALS.test(matcher)) result = actual.value === wanted.value;
  return result === undefined ? undefined : result !== !!negated;
}
