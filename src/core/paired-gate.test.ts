import assert from "node:assert/strict";
import { test } from "node:test";
import { pairedTests, pairingsOf, withVerdicts } from "./paired-gate.js";
import { passesIn } from "./trials.js";

const KEY = { suite: "s", case: "c", assertion: "a" };
const rate = (outcomes) => passesIn(outcomes) / outcomes.length;
const pairing = (id, before, now, more = {}) => ({
  ...KEY,
  case: id,
  before,
  now,
  isRedone: true,
  broken: 0,
  shift: rate(now) - rate(before),
  ...more,
});
const cases = (length, before, now = before, more = {}) =>
  Array.from({ length }, (_, index) => pairing(`${before}-${now}-${index}`, before, now, more));

const ACCEPTED = { ...KEY, status: "pass", hash: "h", recorded: "old" };
const GATED = { ...KEY, status: "fail", hash: "h", recorded: "new", gate: "statistical" };

test("a result under the gate is paired with its entry", () =>
  assert.deepEqual(pairingsOf([{ ...ACCEPTED, case: "other" }, ACCEPTED], [GATED]), [pairing("c", "P", "F")]));

for (const [name, more] of [
  ["is not under the gate", { gate: undefined }],
  ["is excused", { advisory: true }],
  ["is new", { case: "new" }],
  ["has other parameters", { hash: "i" }],
]) {
  test(`a result that ${name} is not paired`, () =>
    assert.deepEqual(pairingsOf([ACCEPTED], [{ ...GATED, ...more }]), []));
}

const STEADY = { suite: "s", worse: 0, better: 0, unevaluable: 0, change: 0, p: 1, alpha: 0.04, collapsed: [] };

for (const [name, pairings, verdict, expected] of [
  [
    "five flips the same way",
    cases(5, "P", "F"),
    "regression",
    { cases: 5, worse: 5, change: -1, p: 0.03125, detectable: 1 },
  ],
  ["four flips the same way", cases(4, "P", "F"), "too-few", { cases: 4, worse: 4, change: -1, p: 0.0625 }],
  ["twenty steady cases", cases(20, "P"), "no-regression", { cases: 20, detectable: 0.25 }],
  ["a blind spot of just 30 points", cases(20, "PPPP"), "no-regression", { cases: 20, alpha: 0.025, detectable: 0.3 }],
  ["a larger blind spot", cases(19, "PPPP"), "too-few", { cases: 19, alpha: 0.025, detectable: 0.315789 }],
  ["cases that never pass, and so cannot drop", cases(8, "F"), "too-few", { cases: 8 }],
  [
    "steady cases, of which the best would fail first",
    [...cases(3, "PF"), ...cases(5, "PP")],
    "too-few",
    { cases: 8, detectable: 0.625 },
  ],
  [
    "steady cases that half pass",
    [...cases(9, "PF"), ...cases(1, "PP")],
    "no-regression",
    { cases: 10, detectable: 0.3 },
  ],
  [
    "noise of two sizes, of which the larger counts as a gain",
    [pairing("a", "PP", "PF"), pairing("b", "FF", "PP"), ...cases(20, "PP")],
    "no-regression",
    { cases: 22, worse: 1, better: 1, change: 0.022727, p: 0.75, detectable: 0.25 },
  ],
  [
    "noisy cases that must turn once the steady ones are used up",
    [...cases(6, "F", "P"), ...cases(2, "P")],
    "too-few",
    { cases: 8, better: 6, change: 0.75, detectable: 0.75 },
  ],
  [
    "shifts no larger than a rounding error",
    [...cases(3, "P", "P", { shift: -1e-9 }), ...cases(2, "PP", "PP", { shift: 1e-9 })],
    "too-few",
    { cases: 5, detectable: 1 },
  ],
  [
    "a case whose assertions are averaged",
    [pairing("a", "P", "F"), pairing("a", "P", "P", { isRedone: false })],
    "too-few",
    { cases: 1, worse: 1, change: -0.5, p: 0.5 },
  ],
  [
    "unevaluable assertions, which are counted and left out",
    [pairing("a", "PP", "F?"), pairing("b", "P", "?"), pairing("b", "F", "P"), pairing("c", "P", "P")],
    "too-few",
    { cases: 2, better: 1, unevaluable: 2, change: 0.5 },
  ],
  ["nothing that could be evaluated", cases(1, "P", "?"), "too-few", { cases: 0, unevaluable: 1 }],
  ["three trials that all flip", cases(1, "PPP", "FFF"), "too-few", { cases: 1, worse: 1, change: -1, p: 0.5 }],
  [
    "two collapses",
    [pairing("b", "PPPPP", "FFFFF"), pairing("a", "PPPPP", "FFFFF"), ...cases(2, "P")],
    "regression",
    { cases: 4, worse: 2, change: -0.5, p: 0.25, alpha: 0.025, collapsed: ["a", "b"] },
  ],
  [
    "a collapse of one assertion of a case",
    [pairing("a", "PPPP", "PPPP"), pairing("a", "PPPP", "FFFF")],
    "regression",
    { cases: 1, worse: 1, change: -0.5, p: 0.5, alpha: 0.025, collapsed: ["a"] },
  ],
  [
    "a collapse of assertions that agree, of which one has a new recording",
    [pairing("a", "PPPP", "FFFF", { isRedone: false }), pairing("a", "PPPP", "FFFF")],
    "regression",
    { cases: 1, worse: 1, change: -1, p: 0.5, alpha: 0.025, collapsed: ["a"] },
  ],
  [
    "a collapse on an old recording",
    [pairing("a", "PPPP", "FFFF", { isRedone: false, shift: 0 }), pairing("b", "P", "P")],
    "too-few",
    { cases: 2, alpha: 0.025 },
  ],
]) {
  test(`${name}: ${verdict}`, () => assert.deepEqual(pairedTests(pairings), [{ ...STEADY, verdict, ...expected }]));
}

test("the suites and variants with a new recording share the level, in order", () => {
  const pairings = [{ suite: "t" }, { suite: "old", isRedone: false }, { variant: "v" }].flatMap((group) =>
    cases(5, "P", "F", group),
  );
  const shared = { ...STEADY, verdict: "too-few", cases: 5, worse: 5, change: -1, p: 0.03125, alpha: 0.02 };
  assert.deepEqual(pairedTests(pairings), [
    { ...shared, variant: "v" },
    { ...shared, suite: "t" },
  ]);
});

const FLIP = { ...KEY, change: "flipped", message: "it flipped", minor: true };
const FAILED = { suite: "s", verdict: "regression", p: 0.01, alpha: 0.04, collapsed: [] };

for (const [name, outcome, whose] of [
  ["a significant drop of the suite", {}, "the suite's"],
  ["a drop at just the level", { p: 0.04 }, "the suite's"],
  ["its own collapse", { p: 0.5, collapsed: ["c"] }, "this case's"],
]) {
  test(`a flip regresses by ${name}`, () =>
    assert.deepEqual(withVerdicts([FLIP], [{ ...FAILED, ...outcome }]), [
      { ...KEY, change: "regressed", message: `it flipped; ${whose} drop is more than noise` },
    ]));
}

for (const [name, entry, outcome] of [
  ["a flip beside another case's collapse", FLIP, { p: 0.05, collapsed: ["other"] }],
  ["a flip beside another variant's drop", FLIP, { variant: "v" }],
  ["a flip in a suite that did not regress", FLIP, { verdict: "no-regression" }],
  ["a change that is no flip", { ...FLIP, change: "known" }, {}],
]) {
  test(`${name} stays as it is`, () => assert.deepEqual(withVerdicts([entry], [{ ...FAILED, ...outcome }]), [entry]));
}
