import assert from "node:assert/strict";
import { test } from "node:test";
import {
  countPasses,
  foldTrials,
  gateFromSetting,
  intervalText,
  isStatistical,
  rounded,
  trialLetters,
  trialSlot,
} from "./trials.js";
import { fail, pass, unevaluable } from "./verdict.js";

for (const [trialKey, slot] of [
  [{ trial: 0 }, "output"],
  [{ trial: 1 }, "trial-2/output"],
  [{ variant: "large", trial: 0 }, "[large]/output"],
  [{ variant: "large", trial: 2 }, "[large]/trial-3/output"],
]) {
  test(`${JSON.stringify(trialKey)} is recorded in ${slot}`, () => assert.equal(trialSlot(trialKey, "output"), slot));
}

test("only P is a pass", () => assert.deepEqual(["", "F?", "PFP?P"].map(countPasses), [0, 0, 3]));

test("figures keep six digits", () => assert.deepEqual([2 / 3, 0.1 + 0.2].map(rounded), [0.666667, 0.3]));

test("an interval reads in percent", () => assert.equal(intervalText([0.293, 0.557]), "95% interval 29.3% to 55.7%"));

test("trials that all pass give their tally, and the first one's reason", () => {
  assert.deepEqual(foldTrials([{ ...pass(), message: "fine", reason: "first" }, pass()], 1), {
    status: "pass",
    score: 1,
    message: "2 of 2 trials passed (95% interval 34.2% to 100%), minimum 100%",
    reason: "first",
    trials: { passed: 2, total: 2, outcomes: "PP", interval: [0.34238, 1] },
  });
});

test("the first failure speaks for the trials", () => {
  const verdicts = [{ ...pass(), reason: "good" }, { ...fail("too long"), reason: "wordy" }, fail("too short")];
  assert.deepEqual(foldTrials(verdicts, 0.5), {
    status: "fail",
    score: 1 / 3,
    message: "1 of 3 trials passed (95% interval 6.1% to 79.2%), minimum 50%; trial 2: too long",
    reason: "wordy",
    trials: { passed: 1, total: 3, outcomes: "PFF", interval: [0.0614919, 0.79234] },
  });
});

const HALF = "1 of 2 trials passed (95% interval 9.4% to 90.5%), minimum 50%";

test("a failure with no message leaves the tally alone", () => {
  assert.deepEqual(foldTrials([{ status: "fail" }, pass()], 0.5), {
    status: "pass",
    score: 0.5,
    message: HALF,
    trials: { passed: 1, total: 2, outcomes: "FP", interval: [0.0945312, 0.905469] },
  });
});

test("scores are averaged, findings joined by id, and any caveat or basis is kept", () => {
  const [x, y] = ["x", "y"].map((id) => ({ id, message: id }));
  const verdicts = [
    { ...fail("low"), score: 0.25, findings: [x] },
    { ...pass(), score: 0.5, findings: [x, y], caveat: true, basis: "v1" },
  ];
  assert.deepEqual(foldTrials(verdicts, 0.5), {
    status: "pass",
    score: 0.375,
    message: `${HALF}; trial 1: low`,
    findings: [x, y],
    caveat: true,
    basis: "v1",
    trials: { passed: 1, total: 2, outcomes: "FP", interval: [0.0945312, 0.905469], scores: "0.25 0.5", found: "1 2" },
  });
});

test("the pass rate is met up to a rounding error", () => {
  const statuses = [0.49, 0.5, 0.5 + 1e-9, 0.500001].map((rate) => foldTrials([pass(), fail("no")], rate).status);
  assert.deepEqual(statuses, ["pass", "pass", "pass", "fail"]);
});

test("one unevaluable trial leaves no verdict", () => {
  assert.deepEqual(foldTrials([pass(), unevaluable("timeout", "too slow")], 0), {
    ...unevaluable("timeout", "1 of 2 trials evaluated; trial 2: too slow"),
    trials: { passed: 1, total: 2, outcomes: "P?" },
  });
});

test("of several unevaluable trials the gravest is named", () => {
  const verdicts = [unevaluable("stale-import", "old"), fail("no"), unevaluable("missing", "none")];
  assert.deepEqual(foldTrials(verdicts, 1), {
    ...unevaluable("missing", "1 of 3 trials evaluated; trial 3: none"),
    trials: { passed: 0, total: 3, outcomes: "?F?" },
  });
});

test("a result has a letter for each trial, also where it has only one", () =>
  assert.deepEqual([pass(), { status: "pass", trials: { outcomes: "PF" } }].map(trialLetters), ["P", "PF"]));

test("the trials' scores and numbers of findings are kept only where they tell something", () => {
  const failing = (count, score) => ({ status: "fail", score, findings: new Array(count).fill({ id: "x" }) });
  const figures = (...verdicts) => {
    const { scores, found } = foldTrials(verdicts, 1).trials;
    return [scores, found];
  };
  assert.deepEqual(figures(failing(1, 1 / 3), failing(2, 0)), ["0.333333 0", "1 2"]);
  assert.deepEqual(figures(failing(1, 0.5), { status: "pass" }), [undefined, undefined]);
  assert.deepEqual(figures(failing(2), { status: "pass" }), [undefined, "2 0"]);
});

for (const [key, hasTrials, withOne, withTwo] of [
  [undefined, false, false, false],
  [undefined, true, false, true],
  ["statistical", false, true, true],
  ["any-flip", true, false, false],
]) {
  test(`with the gate ${key} and ${hasTrials ? "some" : "no"} trials, which cases are under the statistical gate`, () =>
    assert.deepEqual(
      [1, 2].map((trials) => isStatistical(gateFromSetting(key, hasTrials), trials)),
      [withOne, withTwo],
    ));
}

test("the trials' verdicts by an earlier measure are folded too, where each has one", () => {
  const trial = (status) => ({ status: "fail", narrower: { status, score: 0.5 } });
  const { narrower } = foldTrials([trial("pass"), trial("fail")], 0.5);
  assert.deepEqual([narrower.status, narrower.score, narrower.trials.outcomes], ["pass", 0.5, "PF"]);
  assert.equal("narrower" in foldTrials([trial("pass"), { status: "pass" }], 1), false);
});
