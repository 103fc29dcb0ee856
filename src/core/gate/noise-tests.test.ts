import assert from "node:assert/strict";
import { test } from "node:test";
import { applyPairedTests, gatedTrialChanges, pairedTests } from "./noise-tests.js";

const KEY = { suite: "s", case: "c", assertion: "a" };
const pairing = (id, before, now, more = {}) => ({ ...KEY, case: id, before, now, isRedone: true, broken: 0, ...more });
const cases = (length, before, now = before, more = {}) =>
  Array.from({ length }, (_, index) => pairing(`${before}-${now}-${index}`, before, now, more));
/** Gives each case a second assertion. */
const withB = (some, before, now = before) => some.flatMap((each) => [each, { ...each, assertion: "b", before, now }]);

const ACCEPTED = { ...KEY, status: "pass", hash: "h", recorded: "old" };
const GATED = { ...KEY, status: "fail", hash: "h", recorded: "new", gate: "statistical" };

test("a result under the gate is paired with its entry", () =>
  assert.deepEqual(gatedTrialChanges([{ ...ACCEPTED, case: "other" }, ACCEPTED], [GATED]), [pairing("c", "P", "F")]));

for (const [name, more] of [
  ["is not under the gate", { gate: undefined }],
  ["is excused", { advisory: true }],
  ["is new", { case: "new" }],
  ["has other parameters", { hash: "i" }],
]) {
  test(`a result that ${name} is not paired`, () =>
    assert.deepEqual(gatedTrialChanges([ACCEPTED], [{ ...GATED, ...more }]), []));
}

const STEADY = { suite: "s", worse: 0, better: 0, unevaluable: 0, change: 0, p: 1, alpha: 0.045, collapsed: [] };
const TEN = "P".repeat(10);
const FLAKY = cases(40, "PPPPPPPFFF");

for (const [name, pairings, verdict, expected] of [
  [
    "five flips the same way",
    cases(5, "P", "F"),
    "regression",
    { cases: 5, worse: 5, change: -1, p: 0.03125, detectable: 1 },
  ],
  [
    "one steady case that collapses in three trials",
    [...cases(1, "PPP", "FFF"), ...cases(19, "PPP")],
    "regression",
    { cases: 20, worse: 1, change: -0.05, p: 0.05, alpha: 0.05, detectable: 0.05 },
  ],
  [
    "four steady cases of twenty that collapse",
    [...cases(4, "PPP", "FFF"), ...cases(16, "PPP")],
    "regression",
    { cases: 20, worse: 4, change: -0.2, p: 0.00000625, detectable: 0.2 },
  ],
  [
    "two collapses, which are named",
    [pairing("b", "PPPPP", "FFFFF"), pairing("a", "PPPPP", "FFFFF"), ...cases(2, "P")],
    "regression",
    { cases: 4, worse: 2, change: -0.5, p: 0.000015747, alpha: 0.03, detectable: 0.5, collapsed: ["a", "b"] },
  ],
  [
    "a collapse that the noise of other cases hides",
    [pairing("a", TEN, "F".repeat(10)), ...FLAKY],
    "regression",
    { cases: 41, worse: 1, change: -0.02439, p: 0.252311, alpha: 0.03, detectable: 0.0756098, collapsed: ["a"] },
  ],
  [
    "a collapse of one assertion while another is fixed",
    withB(cases(1, "PPPPP", "FFFFF"), "FFFFF", "PPPPP"),
    "regression",
    { cases: 1, alpha: 0.03, detectable: 1, collapsed: ["PPPPP-FFFFF-0"] },
  ],
  [
    "a collapse of assertions that agree, which is one test",
    withB(cases(1, "PPPP", "FFFF"), "PPPP", "FFFF"),
    "regression",
    { cases: 1, worse: 1, change: -1, p: 0.0142857, alpha: 0.03, detectable: 1, collapsed: ["PPPP-FFFF-0"] },
  ],
  [
    "two assertions that fall in every case while two are fixed",
    [
      ...withB(cases(12, "P", "F", { assertion: "z" }), "P", "F"),
      ...["x", "y"].flatMap((assertion) => cases(12, "P", "F", { assertion, before: "F", now: "P" })),
    ],
    "regression",
    { cases: 12, detectable: 0.416667, dropped: ["b", "z"] },
  ],
  [
    "collapses beside as many cases that were fixed",
    [...cases(6, "PPP", "FFF"), ...cases(6, "FFF", "PPP")],
    "regression",
    { cases: 12, worse: 6, better: 6, p: 0.585627, detectable: 0.25, masked: true },
  ],
  [
    "a score that falls in every trial of a known failure",
    [pairing("a", "FFF", "FFF", { scores: { before: [0.6, 0.6, 0.6], now: [0, 0, 0] } }), ...cases(9, "PPP")],
    "regression",
    { cases: 10, worse: 1, change: -0.1, p: 0.05, alpha: 0.05, detectable: 0.1 },
  ],
  [
    "four flips the same way",
    cases(4, "P", "F"),
    "undecided",
    { cases: 4, worse: 4, change: -1, p: 0.0625, trialsNeeded: 3 },
  ],
  [
    "a flip and a fix in a suite too small for any test",
    [...cases(1, "P", "F"), ...cases(1, "F", "P"), ...cases(2, "P")],
    "undecided",
    { cases: 4, worse: 1, better: 1, p: 0.75 },
  ],
  [
    "a drop of just 20 points",
    [...cases(2, "P", "F"), ...cases(8, "P")],
    "undecided",
    { cases: 10, worse: 2, change: -0.2, p: 0.25, detectable: 0.5, trialsNeeded: 5 },
  ],
  [
    "a large drop beside one gain",
    [...cases(5, "P", "F"), ...cases(1, "F", "P"), ...cases(4, "P")],
    "undecided",
    { cases: 10, worse: 5, better: 1, change: -0.4, p: 0.109375, detectable: 0.6, trialsNeeded: 3 },
  ],
  [
    "a small drop where too few cases pass for any test",
    [...cases(1, "P", "F"), ...cases(9, "F")],
    "undecided",
    { cases: 10, worse: 1, change: -0.1, p: 0.5, trialsNeeded: 50 },
  ],
  [
    "a collapse in two trials where no trial ever disagrees",
    [...cases(1, "PP", "FF"), ...cases(19, "PP")],
    "undecided",
    { cases: 20, worse: 1, change: -0.05, p: 0.166667, detectable: 0.1, trialsNeeded: 10 },
  ],
  [
    "one failed trial of a lone case, which more trials cannot settle",
    cases(1, "PPP", "PPF"),
    "undecided",
    { cases: 1, worse: 1, change: -0.333333, p: 0.5, detectable: 1 },
  ],
  [
    "a large drop of one assertion that another's gain hides",
    [...withB(cases(5, "P", "F"), "F", "P"), ...withB(cases(20, "P"), "P")],
    "undecided",
    { cases: 25, detectable: 0.2 },
  ],
  [
    "the same drop among more cases",
    [...withB(cases(5, "P", "F"), "F", "P"), ...withB(cases(21, "P"), "P")],
    "no-regression",
    { cases: 26, detectable: 0.192308 },
  ],
  [
    "a drop of one assertion that may well be chance",
    [...withB(cases(4, "P", "F"), "F", "P"), ...withB(cases(16, "P"), "P")],
    "no-regression",
    { cases: 20, detectable: 0.25 },
  ],
  [
    "a drop just below 20 points",
    [...cases(2, "P", "F"), ...cases(9, "P")],
    "too-few",
    { cases: 11, worse: 2, change: -0.181818, p: 0.25, detectable: 0.454545 },
  ],
  [
    "a large drop in a suite whose gains show its noise",
    [...cases(4, "P", "F"), ...cases(1, "F", "P"), ...cases(5, "P")],
    "too-few",
    { cases: 10, worse: 4, better: 1, change: -0.3, p: 0.1875, detectable: 0.6 },
  ],
  [
    "a collapse in two trials beside a flaky case",
    [...cases(1, "PP", "FF"), ...cases(1, "PF"), ...cases(18, "PP")],
    "no-regression",
    { cases: 20, worse: 1, change: -0.05, p: 0.25, detectable: 0.15 },
  ],
  [
    "a flip and a fix where too few cases pass for any test",
    [...cases(1, "P", "F"), ...cases(1, "F", "P"), ...cases(8, "F")],
    "too-few",
    { cases: 10, worse: 1, better: 1, p: 0.75 },
  ],
  [
    "a suite too small for any test, in which nothing got worse",
    [...cases(1, "F", "P"), ...cases(2, "P")],
    "too-few",
    { cases: 3, better: 1, change: 0.333333 },
  ],
  ["twenty steady cases", cases(20, "P"), "no-regression", { cases: 20, detectable: 0.25 }],
  [
    "a blind spot below 30 points",
    [...cases(4, "P", "F"), ...cases(4, "F", "P"), ...cases(22, "P")],
    "no-regression",
    { cases: 30, worse: 4, better: 4, p: 0.636719, detectable: 0.266667 },
  ],
  [
    "a blind spot of just 30 points",
    [...cases(1, "P", "F"), ...cases(1, "F", "P"), ...cases(18, "P")],
    "no-regression",
    { cases: 20, worse: 1, better: 1, p: 0.75, detectable: 0.3 },
  ],
  [
    "a larger blind spot",
    [...cases(4, "P", "F"), ...cases(4, "F", "P"), ...cases(18, "P")],
    "too-few",
    { cases: 26, worse: 4, better: 4, p: 0.636719, detectable: 0.307692 },
  ],
  [
    "steady cases, of which the best would fail first",
    [...cases(3, "PF"), ...cases(5, "PP")],
    "too-few",
    { cases: 8, p: 0.703704, detectable: 0.375 },
  ],
  [
    "a collapse on an old recording",
    [pairing("a", "FFFF", "FFFF", { isRedone: false, broken: 4 }), ...cases(1, "PPPP")],
    "too-few",
    { cases: 2, alpha: 0.03, detectable: 0.5 },
  ],
  [
    "unevaluable assertions, which are counted and left out",
    [pairing("a", "PP", "F?"), pairing("b", "P", "?"), pairing("b", "F", "P"), pairing("c", "P", "P")],
    "too-few",
    { cases: 2, better: 1, unevaluable: 2, change: 0.5 },
  ],
  ["nothing that could be evaluated", cases(1, "P", "?"), "too-few", { cases: 0, unevaluable: 1 }],
]) {
  test(`${name}: ${verdict}`, () => assert.deepEqual(pairedTests(pairings), [{ ...STEADY, verdict, ...expected }]));
}

test("the suites and variants with a new recording share the level, in order", () => {
  const pairings = [{ suite: "t" }, { suite: "old", isRedone: false }, { variant: "v" }].flatMap((group) =>
    cases(5, "P", "F", group),
  );
  const shared = {
    ...STEADY,
    verdict: "undecided",
    cases: 5,
    worse: 5,
    change: -1,
    p: 0.03125,
    alpha: 0.0225,
    trialsNeeded: 3,
  };
  assert.deepEqual(pairedTests(pairings), [
    { ...shared, variant: "v" },
    { ...shared, suite: "t" },
  ]);
});

const FLIP = { ...KEY, change: "flipped", message: "it flipped", minor: true };
const FAILED = { suite: "s", verdict: "regression", p: 0.5, alpha: 0.04, collapsed: [] };

for (const [name, outcome, why] of [
  ["a significant drop of the suite", { p: 0.01 }, "the suite's drop is more than noise"],
  ["a drop at just the level", { p: 0.04 }, "the suite's drop is more than noise"],
  ["its own collapse", { collapsed: ["c"] }, "this case's drop is more than noise"],
  ["its assertion's drop", { dropped: ["a"] }, "this assertion's drop across the cases is more than noise"],
  ["losses that gains hide", { masked: true }, "the cases that got worse fell by more than noise"],
]) {
  test(`a flip regresses by ${name}`, () =>
    assert.deepEqual(applyPairedTests([FLIP], [{ ...FAILED, ...outcome }]), [
      { ...KEY, change: "regressed", message: `it flipped; ${why}` },
    ]));
}

test("a flip that cannot be told from noise is marked, and is not minor", () =>
  assert.deepEqual(applyPairedTests([FLIP], [{ ...FAILED, verdict: "undecided" }]), [
    { ...KEY, change: "flipped", undecided: true, message: "it flipped; too few trials to tell this from noise" },
  ]));

for (const [name, entry, outcome] of [
  ["a flip beside another case's collapse", FLIP, { collapsed: ["other"] }],
  ["a flip beside another assertion's drop", FLIP, { dropped: ["other"] }],
  ["a flip beside another variant's drop", FLIP, { variant: "v", p: 0.01 }],
  ["a flip in a suite that did not regress", FLIP, { verdict: "no-regression" }],
  ["a change that is no flip", { ...FLIP, change: "known" }, { p: 0.01 }],
]) {
  test(`${name} stays as it is`, () =>
    assert.deepEqual(applyPairedTests([entry], [{ ...FAILED, ...outcome }]), [entry]));
}
