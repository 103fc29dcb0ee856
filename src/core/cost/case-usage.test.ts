import assert from "node:assert/strict";
import { test } from "node:test";
import { caseUsage } from "./case-usage.js";

const at = { suite: "s", case: "c" };
const redactor = { name: (name) => name };
const prices = { m: { input: 1e6, output: 2e6 } };
const tokens = { inputTokens: 1, outputTokens: 2 };
const bare = { evidence: {} };
const timed = { ...bare, usage: () => ({ latency: 7 }) };
const using = (model) => ({ ...bare, used: () => [{ model, ...tokens }] });
const asked = [{ model: "m", ...tokens }];

const USAGE = [
  ["a case that reports nothing has no entry", prices, [bare], [], undefined],
  ["recorded figures are summed over the trials", undefined, [timed, timed], [], { calls: 2, latency: 14 }],
  ["tokens are priced", prices, [{ ...timed, ...using("m") }], [], { calls: 1, ...tokens, latency: 7, cost: 5 }],
  ["a model with no price is named", prices, [using("x")], [], { calls: 1, ...tokens, unpriced: ["x"] }],
  ["a suite with no prices names no model and no judge", undefined, [using("x")], [asked], { calls: 1, ...tokens }],
  [
    "judges are counted apart",
    prices,
    [bare],
    [asked, asked],
    { calls: 1, judge: { calls: 2, inputTokens: 2, outputTokens: 4, cost: 10 } },
  ],
  [
    "judges are left out where a trial has no output",
    prices,
    [timed, { ...timed, evidence: { status: "unevaluable" } }],
    [asked],
    { calls: 2, latency: 14 },
  ],
];
for (const [title, table, trials, judged, expected] of USAGE) {
  test(title, () =>
    assert.deepEqual(
      caseUsage({ prices: table, redactor }, at, trials, judged),
      expected ? [{ ...at, ...expected }] : [],
    ),
  );
}
