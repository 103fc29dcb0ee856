import assert from "node:assert/strict";
import { test } from "node:test";
import { scoreExecution } from "./parts.js";

const one = (name, more = {}) => ({
  name,
  outcome: "passed",
  checks: "equal",
  edges: "",
  calls: "0",
  reached: "0",
  ...more,
});
const scoreOf = (tests, failing = []) =>
  scoreExecution({
    points: "2 3 5 5",
    tests,
    bugs: [
      { id: "a", failing },
      { id: "b", failing: [] },
    ],
  });
const partsOf = ({ parts }) => Object.values(parts).map(({ score }) => score);

test("the score is the weighted sum of five parts, scaled by the bugs that are caught", () => {
  const tests = [
    one("a", { edges: "null zero", reached: "0 1" }),
    one("b", { checks: "raises", calls: "1 2", reached: "2" }),
    one("c", { outcome: "failed", error: "KeyError", edges: "large", reached: "3" }),
  ];
  const scored = scoreOf(tests, ["a"]);
  assert.deepEqual(partsOf(scored), [1, 0.666667, 0.75, 0.5, 0.633333]);
  assert.deepEqual([scored.partsScore, scored.score, scoreOf(tests).score], [0.705, 0.405375, 0.10575]);
  assert.deepEqual([scored.bugs, scoreOf(tests).partsScore], [{ caught: ["a"], missed: ["b"] }, 0.705]);
  assert.deepEqual(scored.reasons, ["1 test failed on the correct code: c (KeyError)"]);
  assert.equal(scored.parts.coverage.message, "3 of 4 statements and branches; not at line 5");
});

for (const flaw of [{ checks: "" }, { passesHollow: true }, { repeats: true }, { outcome: "skipped" }]) {
  test(`a test with ${JSON.stringify(flaw)} earns nothing`, () => {
    const idle = one("idle", { edges: "null", reached: "0 1 2 3", ...flaw });
    assert.deepEqual(partsOf(scoreOf([idle])), [1, 0, 0, 0, 0]);
    const others = [one("a"), one("b", { outcome: "failed" })];
    assert.deepEqual(partsOf(scoreOf([...others, idle])).slice(0, 4), [1, 0.5, 0.25, 0]);
  });
}

test("a test that catches a bug counts, though it passes on hollow code", () => {
  assert.equal(scoreOf([one("a", { passesHollow: true })], ["a"]).parts.execution.score, 1);
});
