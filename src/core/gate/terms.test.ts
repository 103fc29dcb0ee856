import assert from "node:assert/strict";
import { test } from "node:test";
import { bearsOn, changedTerms, inNeedOfReason, mayBeBetter } from "./terms.js";

const term = (hash, counts) => ({ name: "it", hash, sort: "measure", counts });

for (const [before, after, counts, expected] of [
  ["1", "1", undefined, []],
  ["1", "2", undefined, ["it changed: 2"]],
  ["1", "2", "added", ["it changed: 2"]],
  ["1", "2", "removed", ["it changed: 2"]],
  [undefined, "2", undefined, ["it is new: 2"]],
  [undefined, "2", "added", ["it is new: 2"]],
  [undefined, "2", "removed", []],
  ["1", undefined, undefined, ["it is gone: gone"]],
  ["1", undefined, "removed", ["it is gone: gone"]],
  ["1", undefined, "added", []],
]) {
  test(`a term that counts when ${counts} and goes from ${before} to ${after} gives [${expected}]`, () => {
    const [was, is] = [before, after].map((hash) => (hash ? [term(hash, counts)] : []));
    assert.deepEqual(
      changedTerms(was, is).map(({ message, hash }) => `${message}: ${hash}`),
      expected,
    );
  });
}

test("a term bears on all results, unless it names assertions or a variant", () =>
  assert.deepEqual(
    [{}, { assertions: ["a"] }, { assertions: ["b"] }, { variant: "v" }, { variant: "w" }].map((each) =>
      bearsOn(each, { assertion: "a", variant: "v" }),
    ),
    [true, true, false, true, false],
  ));

const fail = (more) => ({ status: "fail", ...more });
for (const [title, before, now, expected] of [
  ["an unknown result", undefined, fail(), true],
  ["a pass", { status: "pass", score: 0.8 }, { status: "pass", score: 1 }, false],
  ["a failure that passes", fail(), { status: "pass" }, true],
  ["a failure with no verdict today", fail(), undefined, true],
  ["the same failure", fail({ score: 0.2, findings: ["x"] }), fail({ score: 0.2, findings: ["x", "y"] }), false],
  ["a bare failure", fail(), fail(), false],
  ["a higher score", fail({ score: 0.2 }), fail({ score: 0.3 }), true],
  ["a rounding error", fail({ score: 0 }), fail({ score: 1e-9 }), false],
  ["more passing trials", fail({ trials: "PFF" }), fail({ trials: "PF" }), true],
  ["as many passing trials", fail({ trials: "PF" }), fail({ trials: "FPFP" }), false],
  ["a first passing trial", fail(), fail({ trials: "FP" }), true],
  ["a finding less", fail({ findings: ["x", "y"] }), fail({ findings: ["x"] }), true],
  ["no finding left", fail({ findings: ["x"] }), fail(), true],
]) {
  test(`${title} ${expected ? "may be" : "is no"} better`, () => assert.equal(mayBeBetter(before, now), expected));
}

for (const [sorts, isSameApp, isBetter, expected] of [
  [["question", "question", "measure"], true, false, ["measure"]],
  [["setup", "measure"], true, false, ["measure"]],
  [["setup", "question"], true, false, ["setup", "question"]],
  [["question"], false, false, ["question"]],
  [["question"], true, true, ["question"]],
]) {
  test(`of ${sorts}, with the same app ${isSameApp} and a better result ${isBetter}, ${expected} needs a reason`, () => {
    const changes = sorts.map((sort) => ({ sort }));
    assert.deepEqual(
      inNeedOfReason(changes, { isSameApp, isBetter }).map(({ sort }) => sort),
      expected,
    );
  });
}
