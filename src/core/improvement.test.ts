import assert from "node:assert/strict";
import { test } from "node:test";
import { bestOf, judgeAttempt, shiftOf, weakest } from "./improvement.js";

const result = (assertion, status, more = {}) => ({
  suite: "s",
  case: "a.js",
  assertion,
  kind: "exact",
  hash: "h",
  status,
  ...more,
});
const found = (...ids) => ids.map((id) => ({ id, message: id }));
const mutation = (score, open, cleared, more) =>
  result("mutation-score", score < 0.6 ? "fail" : "pass", {
    score,
    tolerance: 0.02,
    findings: found(...open),
    cleared,
    ...more,
  });
const weak = (...ids) => result("assertion-strength", ids.length > 0 ? "fail" : "pass", { findings: found(...ids) });
const lines = (score, more) => result("coverage(lines)", "pass", { score, ...more });
const doubt = "no findings; 1 test given the benefit of the doubt (a.test.js:3)";

for (const [name, before, now, shift] of [
  ["a higher score that still fails", mutation(0.25, "abc", ["d"]), mutation(0.5, "ab", ["c", "d"]), "better"],
  [
    "a higher score that loses a mutant",
    mutation(0.5, "ab", ["c", "d"]),
    mutation(0.75, "c", ["a", "b", "d"]),
    "worse",
  ],
  ["a drop inside the tolerance", lines(0.9, { tolerance: 0.02 }), lines(0.89, { tolerance: 0.02 }), "worse"],
  ["an equal score", lines(0.9), lines(0.9), "same"],
  ["fewer findings", weak("a", "b"), weak("a"), "better"],
  ["fewer findings, one of them new", weak("a", "b"), weak("c"), "worse"],
  ["a finding that is only in doubt now", weak("a"), { ...weak(), message: doubt }, "same"],
  ["a score from another tool", lines(0.5, { basis: "1" }), lines(0.9, { basis: "2" }), "unevaluable"],
  ["an unevaluable result", weak("a"), result("assertion-strength", "unevaluable"), "unevaluable"],
  ["no result", weak("a"), undefined, "unevaluable"],
])
  test(`${name} is ${shift}`, () => assert.equal(shiftOf(before, now), shift));

test("the weakest criterion fails before it is low, and blocks before it fails", () => {
  const [low, failing, waived] = [mutation(0.7, "a", []), weak("a"), { ...lines(0), status: "fail", waived: "why" }];
  assert.equal(weakest([waived, low, failing]), failing);
  assert.equal(weakest([waived, lines(0.8), low]), low);
  assert.equal(weakest([lines(1), weak(), result("combined-score", "pass", { score: 0.5 })]), undefined);
});

test("the best attempt is the highest on the criterion among those that harm nothing", () => {
  const original = [lines(0.5), weak("a")];
  const attempts = [
    [lines(1), weak("a", "b")],
    [lines(1), result("assertion-strength", "unevaluable")],
    [lines(0.5), weak()],
    [lines(0.6), weak()],
    [lines(0.7), weak("a")],
    [lines(0.7), weak()],
  ].map((scored) => judgeAttempt(original, scored, original[0]));
  assert.deepEqual(
    attempts.map(({ outcome }) => outcome),
    ["worse", "unproven", "same", "better", "better", "better"],
  );
  assert.equal(bestOf(attempts, original[0]), attempts[5]);
  assert.equal(bestOf(attempts.slice(0, 3), original[0]), undefined);
});
