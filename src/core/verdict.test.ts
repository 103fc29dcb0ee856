import assert from "node:assert/strict";
import { test } from "node:test";
import {
  askToRecord,
  CAUSES,
  EPSILON,
  fail,
  gravest,
  isUnevaluable,
  KINDS,
  lacksRecording,
  pass,
  scored,
  scoreOf,
  unevaluable,
  weakestKind,
} from "./verdict.js";

test("the kinds and causes are those of the contract", () => {
  assert.deepEqual(KINDS, ["exact", "structural", "rule", "heuristic", "semantic", "custom"]);
  assert.equal(CAUSES.join(" "), "missing stale stale-import corrupt call-failed malformed threw timeout no-evidence");
});

test("a verdict is a pass, a failure or unevaluable", () => {
  const verdicts = [pass(), fail("no"), unevaluable("threw", "why")];
  assert.deepEqual(verdicts, [
    { status: "pass" },
    { status: "fail", message: "no" },
    { status: "unevaluable", cause: "threw", message: "why" },
  ]);
  assert.deepEqual(verdicts.map(isUnevaluable), [false, false, true]);
});

test("recording is the remedy for four causes", () => {
  const causes = [...CAUSES, undefined].filter((cause) => lacksRecording({ cause }));
  assert.deepEqual(causes, ["missing", "stale", "stale-import", "corrupt"]);
});

for (const [score, threshold, status] of [
  [0.8, 0.7, "pass"],
  [0.7, 0.7, "pass"],
  [0.3, 0.1 + 0.2, "pass"],
  [0, EPSILON, "pass"],
  [0.699999, 0.7, "fail"],
]) {
  test(`a score of ${score} against ${threshold} is a ${status}`, () =>
    assert.deepEqual(scored(score, threshold, "m"), { status, score, message: "m" }));
}

test("a combination takes its weakest part's kind", () =>
  assert.deepEqual([[], ["rule", "semantic", "structural"], ["custom", "exact"]].map(weakestKind), [
    "exact",
    "semantic",
    "custom",
  ]));

test("the first cause is reported, but stale-import only where there is no other", () => {
  const [first, second, stale, missing] = ["stale-import", "stale-import", "stale", "missing"].map((cause) => ({
    cause,
  }));
  assert.equal(gravest([first, stale, missing]), stale);
  assert.equal(gravest([first, second]), first);
  assert.equal(gravest([]), undefined);
});

test("a verdict with no score counts as 1 or 0", () =>
  assert.deepEqual([pass(), fail(""), { status: "pass", score: 0 }].map(scoreOf), [1, 0, 0]));

test("the advice to record is a sentence of its own, and a field", () => {
  const asked = { ...unevaluable("stale", "a.ts changed. Record it."), needsRecording: true };
  for (const message of ["a.ts changed", "a.ts changed."])
    assert.deepEqual(askToRecord(unevaluable("stale", message), "Record it."), asked);
});
