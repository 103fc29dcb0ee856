import assert from "node:assert/strict";
import { test } from "node:test";
import { goodTrials, shareChange, trialChange } from "./trial-changes.js";

const KEY = { suite: "s", case: "c", variant: "v", assertion: "a" };

/** `hashes` has a letter for each trial's recording. */
const side = (hashes, more) => ({ ...KEY, ...(hashes && { recorded: [...hashes].join(" ") }), ...more });

for (const [name, accepted, was, now, is, before, isRedone, broken] of [
  ["the same recording and outcomes", "PF", "ab", "PF", "ab", "PF", false, 0],
  ["flips on the same recording", "PPFP", "abcd", "FFFP", "abcd", "FFFP", false, 2],
  ["a trial that can no longer be evaluated", "PP", "ab", "P?", "ab", "P?", false, 1],
  ["a fix on the same recording", "FF", "ab", "PP", "ab", "PP", false, 0],
  ["a flip against a baseline with no hashes", "PP", "", "PF", "cd", "PF", false, 1],
  ["a flip in a result with no hashes", "PP", "ab", "PF", "", "PF", false, 1],
  ["a new recording with the same outcomes", "PF", "ab", "PF", "cd", "PF", true, 0],
  ["a drop on a new recording", "PPPF", "abcd", "FFFF", "efgh", "PPPF", true, 0],
  ["one flip on an old recording and one on a new", "PP", "ab", "FF", "ac", "FP", true, 1],
  ["added trials", "PP", "ab", "PPFPF", "abcde", "PP", true, 0],
  ["added trials against a baseline with no hashes", "PP", "", "PPFF", "abcd", "PP", false, 0],
  ["fewer trials", "PPPP", "abcd", "PF", "ef", "PPPP", true, 0],
  ["fewer trials with no hashes", "PPP", "", "PP", "", "PPP", false, 0],
]) {
  test(name, () =>
    assert.deepEqual(trialChange(side(was, { trials: accepted }), side(is, { trials: { outcomes: now } })), {
      ...KEY,
      before,
      now,
      isRedone,
      broken,
    }),
  );
}

test("a single trial takes its letter from the status", () => {
  const letters = (from, to) => {
    const { before, now } = trialChange(side("a", { status: from }), side("b", { status: to }));
    return before + now;
  };
  assert.deepEqual(
    [letters("pass", "fail"), letters("fail", "unevaluable"), letters("fail", "pass")],
    ["PF", "F?", "FP"],
  );
});

test("hashes are compared whole", () => {
  const pairing = trialChange(
    { ...KEY, trials: "PP", recorded: "aa bb" },
    { ...KEY, trials: { outcomes: "PF" }, recorded: "aa bc" },
  );
  assert.deepEqual([pairing.isRedone, pairing.broken], [true, 0]);
});

const TWO = { trials: "PP", recorded: "a b" };
const two = (scores) => ({ recorded: "c d", trials: { outcomes: "PP", scores } });

for (const [name, before, now, scores] of [
  ["a score that drops past its tolerance is kept", {}, { score: 0.5 }, { before: [0.75], now: [0.5] }],
  ["a score that rises past its tolerance is kept", {}, { score: 1 }, { before: [0.75], now: [1] }],
  ["a move of just the tolerance is left out", {}, { score: 0.625 }],
  ["a move within the rounding error is left out", { score: 0 }, { score: 1e-9, tolerance: 0 }],
  ["a score with no tolerance is left out", { score: 1 }, { score: 0, tolerance: undefined }],
  ["a score on the same recording is left out", {}, { score: 0.5, recorded: "a" }],
  ["a score from another tool is left out", { basis: "v1" }, { score: 0.5, basis: "v2" }],
  ["a first score is left out", { score: undefined }, { score: 0.5 }],
  ["a score that is gone is left out", {}, {}],
  [
    "each trial's score is kept, where two lie further apart than the tolerance",
    { ...TWO, scores: "1 0.5" },
    { score: 0.75, ...two("0.75 0.75") },
    { before: [1, 0.5], now: [0.75, 0.75] },
  ],
  ["one trial is set beside several", {}, { score: 0.5, ...two("0.6 0.4") }, { before: [0.75], now: [0.6, 0.4] }],
  [
    "the means stand in where the baseline has no score for each trial",
    TWO,
    { score: 0.5, ...two("0.6 0.4") },
    { before: [0.75], now: [0.5] },
  ],
  ["the means stand in where the result has none", {}, { score: 0.5, ...two() }, { before: [0.75], now: [0.5] }],
]) {
  test(name, () => {
    const accepted = side("a", { status: "pass", score: 0.75, ...before });
    assert.deepEqual(trialChange(accepted, side("b", { status: "pass", tolerance: 0.125, ...now })).scores, scores);
  });
}

const failing = (findings, more) => ({ status: "fail", findings, ...more });
const THREE = { trials: "FPF", recorded: "a b c" };

for (const [name, before, now, found] of [
  ["a second finding is counted", failing(["x"]), failing([{}, {}]), { before: [1], now: [2] }],
  ["a finding that is gone is counted", failing(["x", "y"]), failing(), { before: [2], now: [0] }],
  ["one finding on each side tells nothing", failing(["x"]), failing([{}])],
  ["findings are not counted against a baseline that lists none", failing(), failing([{}, {}])],
  ["findings are not counted against a pass", failing(["x"], { status: "pass" }), failing([{}, {}])],
  ["findings are not counted for a pass", failing(["x", "y"]), failing([], { status: "pass" })],
  [
    "a failed trial has one finding unless its number is given",
    failing(["x", "y"], THREE),
    failing([{}, {}], { recorded: "d e", trials: { outcomes: "FF", found: "2 1" } }),
    { before: [1, 0, 1], now: [2, 1] },
  ],
  [
    "the baseline's numbers of findings are read",
    failing(["x", "y"], { ...THREE, found: "2 0 1" }),
    failing([{}]),
    { before: [2, 0, 1], now: [1] },
  ],
]) {
  test(name, () => assert.deepEqual(trialChange(side("a", before), side("b", now)).found, found));
}

const pairing = (before, now, more) => ({ before, now, isRedone: true, ...more });
const scored = (before, now) => pairing("F".repeat(before.length), "F".repeat(now.length), { scores: { before, now } });

for (const [name, pairings, before, now] of [
  ["one assertion counts its passes", [pairing("PPF", "PFFF")], [2, 3], [1, 4]],
  ["a case that always passes is all good", [pairing("PP", "PPP")], [2, 2], [3, 3]],
  ["a case that never passes has nothing to lose", [pairing("FF", "FF")], [0, 2], [0, 2]],
  ["a known failure leaves a steady case good", [pairing("FF", "FF"), pairing("PP", "PP")], [2, 2], [2, 2]],
  ["a known failure hides no other drop", [pairing("FF", "FF"), pairing("PP", "FF")], [2, 2], [0, 2]],
  ["trials that were not recorded again are steady", [pairing("PF", "PF", { isRedone: false })], [2, 2], [2, 2]],
  ["several assertions are cut at the middle", [pairing("PPP", "PFF"), pairing("PPP", "PPF")], [3, 3], [1, 3]],
  ["the cut is at the middle from above too", [pairing("PPP", "FFF"), pairing("PFF", "FFF")], [3, 3], [0, 3]],
  ["only the trials that all assertions have count", [pairing("PPP", "FF"), pairing("P", "PP")], [1, 1], [0, 2]],
  ["scores rank the trials where passes do not", [scored([0.6, 0.4, 0.6], [0, 0.2, 0])], [3, 3], [0, 3]],
  ["scores that differ by a rounding error are equal", [scored([1e-9, 1e-9], [0, 1])], [0, 2], [1, 2]],
  ["findings rank the trials last", [pairing("FF", "FF", { found: { before: [1, 1], now: [2, 1] } })], [2, 2], [1, 2]],
  ["passes come before scores", [scored([0, 0], [1, 1]), pairing("PP", "PF")], [2, 2], [1, 2]],
]) {
  test(name, () => assert.deepEqual(goodTrials(pairings), { before, now }));
}

test("a shift is the change of the share of good trials", () =>
  assert.equal(shareChange({ before: [3, 4], now: [1, 2] }), -0.25));
