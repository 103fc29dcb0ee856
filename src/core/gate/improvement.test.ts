import assert from "node:assert/strict";
import { test } from "node:test";
import {
  bestAttempt,
  canRise,
  criterionLabel,
  criterionShift,
  findByKey,
  judgeAttempt,
  weakestCriterion,
} from "./improvement.js";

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
const doubts = (tests) => ({ doubted: tests });
const bare = (status, more) => result("tests-pass", status, more);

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
  ["a finding that is only in doubt now", weak("a"), { ...weak(), doubted: 1 }, "same"],
  ["a score from another tool", lines(0.5, { basis: "1" }), lines(0.9, { basis: "2" }), "unevaluable"],
  ["an unevaluable result", weak("a"), result("assertion-strength", "unevaluable"), "unevaluable"],
  ["no result", weak("a"), undefined, "unevaluable"],
  ["a higher score", lines(0.5), lines(0.6), "better"],
  ["a rise within rounding", lines(0), lines(1e-9), "same"],
  ["a failure that now passes", bare("fail"), bare("pass"), "better"],
  ["a pass that now fails", bare("pass"), bare("fail"), "worse"],
  ["a higher score under other parameters", lines(0.5), lines(0.9, { hash: "other" }), "worse"],
  ["a result that was unevaluable", bare("unevaluable"), bare("pass"), "unevaluable"],
  ["a first score from another tool", bare("fail", { basis: "1" }), bare("pass", { score: 1, basis: "2" }), "better"],
  ["no score from another tool", bare("fail", { score: 0, basis: "1" }), bare("pass", { basis: "2" }), "better"],
  ["a mended finding with as much doubt", { ...weak("a"), ...doubts(2) }, { ...weak(), ...doubts(2) }, "better"],
  ["a mended finding with less doubt", { ...weak("a"), ...doubts(10) }, { ...weak(), ...doubts(9) }, "better"],
  ["a mended finding with more doubt", { ...weak("a"), ...doubts(9) }, { ...weak(), ...doubts(10) }, "same"],
])
  test(`${name} is ${shift}`, () => assert.equal(criterionShift(before, now), shift));

test("the weakest criterion fails before it is low, and blocks before it fails", () => {
  const [low, failing, waived] = [mutation(0.7, "a", []), weak("a"), { ...lines(0), status: "fail", waived: "why" }];
  assert.equal(weakestCriterion([waived, low, failing]), failing);
  assert.equal(weakestCriterion([waived, lines(0.8), low]), low);
  assert.equal(weakestCriterion([lines(1), weak(), result("combined-score", "pass", { score: 0.5 })]), undefined);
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
  assert.equal(bestAttempt(attempts, original[0]), attempts[5]);
  assert.equal(bestAttempt(attempts.slice(0, 3), original[0]), undefined);
});

test("a criterion can rise if it fails, is short of 1, or has a finding and no score", () => {
  const open = [bare("fail"), lines(0.999), bare("pass", { findings: found("a") })];
  const full = [bare("pass"), lines(1), lines(1 - 1e-9), lines(1, { findings: found("a") })];
  assert.deepEqual([...open, ...full].filter(canRise), open);
});

test("of any two criteria, in either order, the weaker is chosen", () => {
  const weakestFirst = [
    weak("a", "b"),
    { ...lines(0.4), status: "fail" },
    weak("a"),
    lines(0.2),
    lines(0.3),
    { ...lines(0.1), status: "fail", advisory: true },
    lines(0, { advisory: true }),
  ];
  for (const [at, next] of weakestFirst.slice(1).entries()) {
    const weaker = weakestFirst[at];
    assert.deepEqual([weakestCriterion([weaker, next]), weakestCriterion([next, weaker])], [weaker, weaker]);
  }
});

test("a criterion is found by its suite, case and name", () => {
  const results = [lines(0.1, { case: "b.js" }), weak(), lines(0.2)];
  assert.deepEqual([findByKey(results, lines(1)), findByKey(results, bare("pass"))], [results[2], undefined]);
});

test("a criterion is named with its case only where that is another", () => {
  const others = [bare("pass"), bare("pass", { case: "b.js" }), bare("pass", { suite: "t" })];
  assert.deepEqual(
    others.map((other) => criterionLabel(lines(1), other)),
    ["tests-pass", "s › b.js: tests-pass", "t › a.js: tests-pass"],
  );
  assert.equal(criterionLabel(undefined, others[1]), "tests-pass");
});

const elsewhere = (status, more) => bare(status, { case: "b.js", ...more });

for (const [outcome, message, scored, shifts] of [
  ["better", "coverage(lines) is better, and nothing is worse", [lines(0.6), elsewhere("pass")], ["better", "same"]],
  ["same", "coverage(lines) is no better", [lines(0.5), elsewhere("pass")], ["same", "same"]],
  [
    "worse",
    "s › b.js: tests-pass is worse: 1 fails",
    [lines(0, { status: "unevaluable" }), elsewhere("fail", { message: "1 fails" })],
    ["unevaluable", "worse"],
  ],
  ["unproven", "coverage(lines) is unevaluable: it is no longer measured", [elsewhere("pass")], ["same"]],
]) {
  test(`an attempt is ${outcome} where ${message}`, () => {
    const results = scored.map((each, at) => ({ ...each, shift: shifts[at] }));
    const attempt = judgeAttempt([lines(0.5), elsewhere("pass")], [...scored, weak("new")], lines(0.5));
    assert.deepEqual(attempt, { outcome, message, results });
  });
}

test("an attempt is no better on a criterion that the original lacks", () => {
  assert.deepEqual(judgeAttempt([], [lines(1)], lines(1)), {
    outcome: "same",
    message: "coverage(lines) is no better",
    results: [],
  });
});

test("the criterion outweighs all the rest, and of equal attempts the first is best", () => {
  const attempt = (...results) => ({ outcome: "better", results });
  const [high, twin] = [attempt(lines(0.7), weak("a")), attempt(lines(0.7), weak("a"))];
  const broad = attempt(lines(0.6), weak());
  assert.equal(bestAttempt([broad, high, twin], lines(0)), high);
  assert.equal(bestAttempt([twin, high, broad], lines(0)), twin);
});
