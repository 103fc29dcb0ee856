import assert from "node:assert/strict";
import { test } from "node:test";
import { simulate } from "../../bench/simulated-suites.js";

for (const setting of [
  { population: "coins", cases: 10, trials: 1 },
  { population: "coins", cases: 30, trials: 1 },
  { population: "coins", cases: 12, trials: 8 },
  { population: "steady", cases: 30, trials: 10, trialsBefore: 1 },
]) {
  test(`at most 5% of unchanged suites block, and 10% are not green: ${JSON.stringify(setting)}`, () => {
    const { blocked, nonZero } = simulate({ ...setting, drop: 0, suites: setting.cases > 10 ? 500 : 2000, seed: 1 });
    assert.ok(blocked <= 0.05 && nonZero <= 0.1, `${blocked} and ${nonZero}`);
  });
}

test("a drop of 20 points over 50 cases and 3 trials nearly always blocks", () => {
  assert.ok(simulate({ population: "steady", cases: 50, trials: 3, drop: 0.2, suites: 200, seed: 1 }).blocked > 0.9);
});
