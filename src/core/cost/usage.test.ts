import assert from "node:assert/strict";
import { test } from "node:test";
import { totalBill, totalUsage } from "./usage.js";

const TOTALS = [
  ["no usage has no totals", [], {}],
  [
    "each figure is summed, free of rounding errors",
    [
      { inputTokens: 1, outputTokens: 2, cost: 0.1, latency: 4, model: "m" },
      { inputTokens: 10, outputTokens: 20, cost: 0.2, latency: 40 },
    ],
    { inputTokens: 11, outputTokens: 22, cost: 0.3, latency: 44 },
  ],
  ["a figure that one lacks has no total", [{ cost: 1, latency: 2 }, { latency: 3 }], { latency: 5 }],
  ["zero is a figure", [{ cost: 0 }], { cost: 0 }],
];
for (const [title, usages, expected] of TOTALS) {
  test(title, () => {
    assert.deepEqual(totalUsage(usages), expected);
    assert.deepEqual(totalBill(usages), expected);
  });
}

test("a total names each unpriced model once, sorted", () => {
  const bills = [{ latency: 1, unpriced: ["b", "c"] }, { latency: 1 }, { latency: 1, unpriced: ["b", "a"] }];
  assert.deepEqual(totalBill(bills), { latency: 3, unpriced: ["a", "b", "c"] });
});
