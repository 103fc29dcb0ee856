import assert from "node:assert/strict";
import { test } from "node:test";
import { caseLetters, trialSummaries } from "./trial-summary.js";

const tried = (id, outcomes, more = {}) => ({ suite: "s", case: id, trials: { outcomes }, ...more });
const once = (status, more = {}) => ({ suite: "s", case: "c", status, ...more });
const noK = () => undefined;

for (const [name, results, outcomes] of [
  ["no results have no trials", [], ""],
  ["a single pass", [once("pass")], "P"],
  ["a single failure", [once("pass"), once("fail")], "F"],
  ["a single unevaluable result", [once("unevaluable")], "?"],
  ["each trial takes its gravest letter", [tried("c", "PPFF?"), tried("c", "PFP?P")], "PFF??"],
  ["excused assertions do not count", [tried("c", "F?", { advisory: true }), tried("c", "PP")], "PP"],
  [
    "they count where there are no others",
    [tried("c", "FP", { advisory: true }), tried("c", "P?", { waived: "" })],
    "F?",
  ],
]) {
  test(name, () => assert.equal(caseLetters(results), outcomes));
}

test("rates average each case first, up to the fewest trials", () => {
  const results = [tried("steady", "PPPP"), tried("flaky", "PPP"), tried("flaky", "PFF"), tried("broken", "FFF")];
  assert.deepEqual(trialSummaries([...results, tried("other", "PPF")], noK), [
    {
      suite: "s",
      cases: 4,
      unmeasured: 0,
      passRate: 0.5,
      interval: [0.150039, 0.849961],
      passAtK: { 1: 0.5, 2: 0.666667, 3: 0.75 },
      passHatK: { 1: 0.5, 2: 0.333333, 3: 0.25 },
      flaky: ["flaky", "other"],
    },
  ]);
});

for (const [k, reported] of [
  [undefined, ["1", "2", "3", "4", "5", "7"]],
  [
    [2, 7, 8],
    ["2", "7"],
  ],
]) {
  test(`seven trials with k of ${k} report ${reported}`, () => {
    const [{ passAtK, passHatK }] = trialSummaries([tried("c", "PPPPPPF")], (suite) => ({ s: k })[suite]);
    assert.deepEqual([Object.keys(passAtK), Object.keys(passHatK)], [reported, reported]);
  });
}

test("an unevaluable trial leaves the suite without rates", () => {
  assert.deepEqual(trialSummaries([tried("a", "PP"), tried("b", "P?"), tried("c", "FP")], noK), [
    { suite: "s", cases: 3, unmeasured: 1, flaky: ["c"] },
  ]);
});

test("a suite with neither trials nor variants has no summary", () =>
  assert.deepEqual(trialSummaries([once("pass")], noK), []));

test("each suite and variant is summed up apart, in order, with its single trials", () => {
  const results = [
    once("unevaluable", { suite: "t", variant: "b" }),
    once("pass", { suite: "plain" }),
    once("unevaluable", { suite: "t", variant: "a" }),
    once("pass"),
    tried("d", "??"),
  ];
  assert.deepEqual(trialSummaries(results, noK), [
    { suite: "s", cases: 2, unmeasured: 1, flaky: [] },
    { suite: "t", variant: "a", cases: 1, unmeasured: 1, flaky: [] },
    { suite: "t", variant: "b", cases: 1, unmeasured: 1, flaky: [] },
  ]);
});
