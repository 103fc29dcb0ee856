import assert from "node:assert/strict";
import { test } from "node:test";
import { averagesOf } from "./figures.js";

const CRITERIA = [{ name: "a", target: "test file", weight: 1 }];
const pair = (covered, total, statuses = []) => ({
  judged: [{ score: 1, reason: "" }],
  coverage: { lines: { covered, total }, functions: { covered: 0, total: 0 } },
  mutation: { mutants: statuses.map((status) => ({ status })), findings: [] },
  combined: total === 0 ? 1 : covered / total,
  others: [],
});

test("only everything reads as 100", () => {
  for (const [covered, total, shown] of [
    [37, 51, 72.55],
    [99_999, 100_000, 99.99],
    [3, 3, 100],
    [0, 3, 0],
  ]) {
    const { coverageAverages, combinedOverallScore } = averagesOf([pair(covered, total)], CRITERIA);
    assert.deepEqual([coverageAverages.lines, combinedOverallScore], [shown, shown]);
  }
});

test("0 of 0 is neither 0 nor 100, and what a tool does not count is null", () => {
  const averages = averagesOf([pair(1, 2, ["detected", "uncovered", "invalid"]), pair(0, 0)], CRITERIA);
  assert.deepEqual(averages.coverageAverages, { lines: 50, functions: null, branches: null, statements: null });
  assert.deepEqual(Object.values(averages.mutationAverages), [50, 1, 0, 1, 2]);
  assert.equal(averagesOf([pair(0, 0)], CRITERIA).mutationAverages.mutationScore, null);
});

test("with one of two pairs not measured there is no overall score, neither the other's nor half of it", () => {
  const timedOut = { error: "it timed out" };
  const averages = averagesOf([pair(9, 10), { ...pair(3, 10), mutation: timedOut, combined: undefined }], CRITERIA);
  assert.deepEqual([averages.combinedOverallScore, averages.mutationAverages], [undefined, undefined]);
});
