import assert from "node:assert/strict";
import { test } from "node:test";
import { redactor } from "../../e2e/support/small-plans.js";
import { excuseFinder } from "./excuses.js";

for (const [id, assertion, kind, expected] of [
  ["src/a", "judge(x)", "semantic", { waived: "a [x]" }],
  ["other", "judge(x)", "semantic", { advisory: true }],
  ["src/a", "max-cost", "rule", { advisory: true }],
  ["src/a", "equals", "exact", undefined],
]) {
  test(`${assertion} of ${id} has the excuse ${JSON.stringify(expected)}`, () => {
    const waive = [{ case: "src*", assertion: "judge*", reason: "a secret" }];
    assert.deepEqual(excuseFinder({ advisory: ["semantic", "max-*"], waive, redactor })(id, assertion, kind), expected);
  });
}

test("one advisory beside one waiver still excuses", () => {
  const waive = [{ case: "c", assertion: "b", reason: "why" }];
  assert.deepEqual(excuseFinder({ advisory: ["a"], waive, redactor })("c", "a", "exact"), { advisory: true });
});

test("a suite with no excuses excuses nothing", () =>
  assert.equal(excuseFinder({ advisory: [], waive: [], redactor })("c", "a", "exact"), undefined));
