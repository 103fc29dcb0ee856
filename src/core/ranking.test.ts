import assert from "node:assert/strict";
import { test } from "node:test";
import { resultOf } from "../e2e/sample-pages.js";
import { compareSides } from "./ranking.js";

const LETTERS = { P: { status: "pass" }, F: { status: "fail" }, "?": { status: "unevaluable", cause: "missing" } };

/** A letter for each case. */
const played = (letters, more = {}) =>
  Array.from(letters, (letter, at) => resultOf({ case: `c${at}`, ...LETTERS[letter], ...more }));
const resultsOf = (variants) => Object.entries(variants).flatMap(([variant, letters]) => played(letters, { variant }));
const entriesOf = (results, usage) => compareSides([{ results, usage }]).rankings[0].entries;
const passes = (passed, total) => "P".repeat(passed).padEnd(total, "F");

for (const [passed, total, interval] of [
  [0, 10, ["0.0000", "0.2775"]],
  [5, 5, ["0.5655", "1.0000"]],
  [241, 275, ["0.8322", "0.9102"]],
]) {
  test(`${passed} of ${total} has the interval that SciPy gives`, () => {
    const [entry] = entriesOf(resultsOf({ a: passes(passed, total), b: passes(0, total) }));
    assert.deepEqual(
      entry.interval.map((end) => end.toFixed(4)),
      interval,
    );
  });
}

for (const [name, variants, expected] of [
  ["five cases can show nothing", { a: "PPPPP", b: "FFFFF" }, ["1 a leader", "2 b too-few 0.0625"]],
  ["six can", { a: "FFFFFF", b: "PPPPPP" }, ["1 b leader", "2 a behind 0.03125"]],
  [
    "every pair counts in the correction",
    { a: passes(8, 8), b: passes(2, 8), c: passes(0, 8) },
    ["1 a leader", "2 b unclear 0.09375", "3 c behind 0.0234375"],
  ],
  [
    "equal scores share a rank",
    { a: "PPPPFFFF", b: "FFFFPPPP", c: "PPPFFFFF" },
    ["1 a leader", "1 b unclear 1", "3 c unclear 1"],
  ],
  ["an unevaluable case leaves no rank", { a: "PPPPP?", b: "PPPPPF" }, ["1 b leader", "a"]],
]) {
  test(name, () => {
    const lines = entriesOf(resultsOf(variants)).map(({ rank, variant, standing, againstLeader }) =>
      [rank, variant, standing, againstLeader?.p].filter(Boolean).join(" "),
    );
    assert.deepEqual(lines, expected);
  });
}

test("an entry with an unevaluable case has no figure from the rest, and the exit code is 3", () => {
  const { exitCode, rankings } = compareSides([{ results: resultsOf({ a: "P?", b: "PF" }) }]);
  assert.deepEqual(
    [exitCode, rankings[0].cases, rankings[0].entries[1]],
    [3, 2, { variant: "a", perCall: {}, unevaluable: [{ case: "c1", cause: "missing" }] }],
  );
});

test("a case weighs the same whatever its assertions and trials, and what cannot block does not count", () => {
  const results = ["a", "b"].flatMap((variant) => [
    resultOf({ variant, case: "x", score: 0.5 }),
    resultOf({ variant, case: "x", assertion: "plain" }),
    resultOf({ variant, case: "x", assertion: "soft", status: "unevaluable", advisory: true }),
    resultOf({ variant, case: "y", status: "fail", score: 0.25, trials: { passed: 1, total: 4, outcomes: "FPFF" } }),
    resultOf({ variant, case: "z", status: "fail", waived: "odd" }),
  ]);
  const [{ entries, leftOut }] = compareSides([{ results: [...results, resultOf({ case: "stored" })] }]).rankings;
  assert.deepEqual([entries.length, entries[0].score, entries[0].passRate], [2, 0.5, 0.625]);
  assert.deepEqual(leftOut, [
    { case: "stored", reason: "not-shared" },
    { case: "z", reason: "excused" },
  ]);
});

test("a score just short of 1 stays short of it", () => {
  const results = [resultOf({ variant: "a", score: 0.99999999 }), resultOf({ variant: "b" })];
  assert.deepEqual(
    entriesOf(results).map(({ score }) => score),
    [1, 0.999999],
  );
});

test("usage is the mean of a call, and absent if one case lacks it", () => {
  const usage = [
    { suite: "s", variant: "a", case: "c0", calls: 3, cost: 0, latency: 300, inputTokens: 9 },
    { suite: "s", variant: "a", case: "c1", calls: 1, cost: 0, latency: 500 },
    { suite: "s", variant: "b", case: "c0", calls: 1, cost: 2 },
  ];
  assert.deepEqual(
    entriesOf(resultsOf({ a: "PP", b: "PF" }), usage).map(({ perCall }) => perCall),
    [{ cost: 0, latency: 200 }, {}],
  );
});

for (const [reason, change] of [
  ["not-shared", undefined],
  ["changed", { hash: "other" }],
  ["incomparable", { basis: "another judge" }],
  ["excused", { advisory: true }],
]) {
  test(`between refs, an assertion is left out on both sides as ${reason}`, () => {
    const failing = resultOf({ assertion: "b", status: "fail", basis: "judge" });
    const [{ entries, leftOut }] = compareSides([
      { ref: "old", results: [resultOf({}), failing] },
      { ref: "new", results: [resultOf({}), ...(change ? [{ ...failing, ...change }] : [])] },
    ]).rankings;
    assert.deepEqual([entries.map(({ score }) => score), leftOut], [[1, 1], [{ case: "c", assertion: "b", reason }]]);
  });
}

test("the order of the results changes nothing", () => {
  const results = resultsOf({ b: "PFP?", a: "PPFF", c: "FFPP" });
  assert.deepEqual(compareSides([{ results: results.toReversed() }]), compareSides([{ results }]));
});

test("of 1,000 suites with six equal variants, at most 5% tell any apart", () => {
  let state = 7;
  const letter = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647 < 0.5 ? "P" : "F";
  };
  const suite = () => Object.fromEntries([..."abcdef"].map((name) => [name, Array.from({ length: 40 }, letter)]));
  const alarms = Array.from({ length: 1000 }, suite).filter((variants) =>
    entriesOf(resultsOf(variants)).some(({ standing }) => standing === "behind"),
  );
  assert.ok(alarms.length > 0 && alarms.length <= 50, `${alarms.length} did`);
});
