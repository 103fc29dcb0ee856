import assert from "node:assert/strict";
import { test } from "node:test";
import { buildReport, notesOf, resultsOf, usageOf } from "./report.js";

const key = (id) => ({ suite: "s", case: id, assertion: "a" });
const result = (id, status, more = {}) => ({ ...key(id), status, ...more });
const PARTS = { results: [], diff: [], notes: [], policy: {} };
const EMPTY = { formatVersion: 1, exitCode: 0, summary: { pass: 0, fail: 0, unevaluable: 0 }, ...PARTS };

test("the results and usage of all runs are gathered in the order of cases", () => {
  const runs = ["b", "a"].map((id) => ({ results: [result(id, "pass")], usage: [{ ...key(id), calls: 1 }] }));
  assert.deepEqual(resultsOf(runs), [result("a", "pass"), result("b", "pass")]);
  assert.deepEqual(usageOf(runs), [
    { ...key("a"), calls: 1 },
    { ...key("b"), calls: 1 },
  ]);
});

test("notes name their suite, and a report sorts them by suite and message", () => {
  const notes = notesOf([
    { name: "t", notes: ["a"] },
    { name: "s", notes: ["c", "b"] },
  ]);
  const [a, b, c] = [
    { suite: "t", message: "a" },
    { suite: "s", message: "b" },
    { suite: "s", message: "c" },
  ];
  assert.deepEqual(buildReport({ ...PARTS, notes }).notes, [b, c, a]);
  assert.deepEqual(notes, [a, c, b]);
});

test("a report leaves out what is absent or empty", () =>
  assert.deepEqual([buildReport(PARTS), buildReport({ ...PARTS, usage: [], statistics: [] })], [EMPTY, EMPTY]));

test("a report counts the statuses, and keeps what it was given", () => {
  const parts = {
    ...PARTS,
    results: [result("a", "pass"), result("b", "pass"), result("c", "fail"), result("d", "unevaluable")],
    suites: [{ name: "s" }],
    statistics: [{ suite: "s", verdict: "too-few" }],
    usage: [{ suite: "s", case: "a", calls: 1 }],
    attachments: { outputs: [] },
  };
  assert.deepEqual(buildReport(parts), {
    ...EMPTY,
    ...parts,
    exitCode: 3,
    summary: { pass: 2, fail: 1, unevaluable: 1 },
  });
});

const OTHER = { name: "other", k: [1] };

for (const [name, suites, passHatK] of [
  ["its own k", [OTHER, { name: "s", k: [2] }], { 2: 0 }],
  ["the default k where it is not listed", [OTHER], { 1: 0.5, 2: 0 }],
  ["the default k where no suite is listed", undefined, { 1: 0.5, 2: 0 }],
]) {
  test(`a suite's trials are summed up without its metrics, for ${name}`, () => {
    const results = [result("a", "fail", { trials: { outcomes: "PF" } }), result("(metrics)", "pass")];
    const { trials } = buildReport({ ...PARTS, results, suites });
    assert.deepEqual(
      trials.map((each) => [each.cases, each.passHatK]),
      [[1, passHatK]],
    );
  });
}

const DROPS = [..."abcde"].map((id) => ({ ...key(id), before: "P", now: "F", isRedone: true, broken: 0, shift: -1 }));
const FLIP = { ...key("a"), change: "flipped", message: "it flipped" };
const REGRESSED = { ...FLIP, change: "regressed", message: "it flipped; the suite's drop is more than noise" };
const FLIPPED = {
  ...PARTS,
  diff: [FLIP],
  policy: { forbidWeakening: true },
  base: { ref: "main", weakenings: [{ ...FLIP, minor: true }] },
};

test("a significant drop makes regressions of the run's flips", () => {
  const counts = { cases: 5, worse: 5, better: 0, unevaluable: 0, change: -1, detectable: 1, collapsed: [] };
  assert.deepEqual(buildReport(FLIPPED, { run: DROPS, base: [] }), {
    ...EMPTY,
    ...FLIPPED,
    exitCode: 1,
    diff: [REGRESSED],
    statistics: [{ suite: "s", verdict: "regression", p: 0.03125, alpha: 0.045, ...counts }],
  });
});

test("a significant drop since the base makes regressions of the accepted flips", () => {
  assert.deepEqual(buildReport(FLIPPED, { run: [], base: DROPS }), {
    ...EMPTY,
    ...FLIPPED,
    exitCode: 1,
    base: { ref: "main", weakenings: [REGRESSED] },
  });
});

const SHARD = { index: 1, count: 2, run: "r" };

test("a shard gives no statistical verdict, and hands on its pairings", () => {
  const pairings = { run: DROPS, base: DROPS };
  const expected = { ...EMPTY, ...FLIPPED, shard: { ...SHARD, pairings } };
  assert.deepEqual(buildReport({ ...FLIPPED, shard: SHARD }, pairings), expected);
  assert.deepEqual(buildReport({ ...FLIPPED, shard: { ...SHARD, pairings } }), expected);
});

test("a shard with no pairings hands on empty lists", () =>
  assert.deepEqual(buildReport({ ...PARTS, shard: SHARD }).shard, { ...SHARD, pairings: { run: [], base: [] } }));

test("a suite shows each note of its own cases once", () => {
  const runs = [
    { suite: "s", notes: ["a", "b"] },
    { suite: "s", notes: ["b"] },
    { suite: "s" },
    { suite: "t", notes: ["c"] },
  ];
  assert.deepEqual(
    notesOf([{ name: "s", notes: ["a"] }], runs).map(({ message }) => message),
    ["a", "b"],
  );
});
