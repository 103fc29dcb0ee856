import assert from "node:assert/strict";
import { test } from "node:test";
import { pairUp } from "./pairing.js";

const KEY = { suite: "s", case: "c", variant: "v", assertion: "a" };

/** `hashes` has a letter for each trial's recording. */
const side = (hashes, more) => ({ ...KEY, ...(hashes && { recorded: [...hashes].join(" ") }), ...more });

for (const [name, before, was, now, is, isRedone, broken, shift] of [
  ["the same recording and outcomes", "PF", "ab", "PF", "ab", false, 0, 0],
  ["flips on the same recording", "PPFP", "abcd", "FFFP", "abcd", false, 2, 0],
  ["a trial that can no longer be evaluated", "PP", "ab", "P?", "ab", false, 1, 0],
  ["a fix on the same recording", "FF", "ab", "PP", "ab", false, 0, 0],
  ["a flip against a baseline with no hashes", "PP", "", "PF", "cd", false, 1, 0],
  ["a flip in a result with no hashes", "PP", "ab", "PF", "", false, 1, 0],
  ["a new recording with the same outcomes", "PF", "ab", "PF", "cd", true, 0, 0],
  ["a drop on a new recording", "PPPF", "abcd", "FFFF", "efgh", true, 0, -0.75],
  ["a rise on a new recording", "FF", "ab", "PF", "cd", true, 0, 0.5],
  ["one flip on an old recording and one on a new", "PP", "ab", "FF", "ac", true, 1, -0.5],
  ["added trials stand in for the old ones, one for one", "PP", "ab", "PPFPF", "abcde", true, 0, -0.5],
  ["an added trial stands in only for one that is not new", "PP", "ab", "PPF", "cbd", true, 0, -0.5],
  ["added trials that have no rival", "PP", "ab", "PPFF", "cdef", true, 0, 0],
  ["added trials against a baseline with no hashes", "PP", "", "PPFF", "abcd", false, 0, 0],
  ["added trials with no hashes", "PP", "ab", "PPFF", "", false, 0, 0],
  ["fewer trials", "PPPP", "abcd", "PF", "ef", true, 0, -0.5],
]) {
  test(name, () =>
    assert.deepEqual(pairUp(side(was, { trials: before }), side(is, { trials: { outcomes: now } })), {
      ...KEY,
      before,
      now,
      isRedone,
      broken,
      shift,
    }),
  );
}

test("a single trial takes its letter from the status", () => {
  const letters = (from, to) => {
    const { before, now } = pairUp(side("", { status: from }), side("", { status: to }));
    return before + now;
  };
  assert.deepEqual(
    [letters("pass", "fail"), letters("fail", "unevaluable"), letters("fail", "pass")],
    ["PF", "F?", "FP"],
  );
});

test("hashes are compared whole", () => {
  const pairing = pairUp(
    { ...KEY, trials: "PP", recorded: "aa bb" },
    { ...KEY, trials: { outcomes: "PF" }, recorded: "aa bc" },
  );
  assert.deepEqual([pairing.isRedone, pairing.broken, pairing.shift], [true, 0, -0.5]);
});

for (const [name, before, now, shift] of [
  ["a score that drops past its tolerance shifts by that drop", {}, { score: 0.5 }, -0.25],
  ["a score that rises past its tolerance shifts by that rise", {}, { score: 1 }, 0.25],
  ["a move of just the tolerance is no shift", {}, { score: 0.625 }, 0],
  ["a move within the rounding error is no shift", { score: 0 }, { score: 1e-9, tolerance: 0 }, 0],
  ["a score with no tolerance never shifts", { score: 1 }, { score: 0, tolerance: undefined }, 0],
  ["a score on the same recording does not shift", {}, { score: 0.5, recorded: "a" }, 0],
  ["a score from another tool does not shift", { basis: "v1" }, { score: 0.5, basis: "v2" }, 0],
  ["a score over more trials does not shift", {}, { score: 0.5, trials: { outcomes: "PP" }, recorded: "b c" }, 0],
  ["a first score does not shift", { score: undefined }, { score: 0.5 }, 0],
  ["a score that is gone does not shift", {}, {}, 0],
  ["no scores do not shift", { score: undefined }, {}, 0],
  ["a flip counts in place of the score", {}, { score: 0.5, status: "fail" }, -1],
]) {
  test(name, () => {
    const accepted = side("a", { status: "pass", score: 0.75, ...before });
    assert.equal(pairUp(accepted, side("b", { status: "pass", tolerance: 0.125, ...now })).shift, shift);
  });
}
