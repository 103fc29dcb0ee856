import assert from "node:assert/strict";
import { test } from "node:test";
import {
  AGGREGATES,
  acceptedMetric,
  amountText,
  DIRECTIONS,
  durationNoise,
  isLooser,
  isMetric,
  isWorse,
  judgeMetric,
  limitFrom,
  metricId,
  movementText,
  REFERENCES,
  valueText,
  withoutRoundingError,
  withReferenceAndLimit,
} from "./metric.js";

const RULE = { name: "spend", measure: "m", direction: "lower", against: "last", tolerance: 0 };
const ROLLING = { against: "rolling-mean", window: 2 };

test("the words that a suite may use are the documented ones", () => {
  assert.deepEqual(DIRECTIONS, ["higher", "lower", "neutral"]);
  assert.deepEqual(REFERENCES, ["last", "rolling-mean", "best"]);
  assert.deepEqual(AGGREGATES, ["mean", "sum", "min", "max", "median", "p95"]);
});

test("a metric is the assertion metric(NAME) of the case (metrics)", () => {
  assert.equal(metricId("spend"), "metric(spend)");
  assert.deepEqual([{ case: "(metrics)" }, { case: "metrics" }].map(isMetric), [true, false]);
});

test("a value keeps twelve digits, and zero has no sign", () =>
  assert.deepEqual([0.1 + 0.2, 1 / 3, -0].map(withoutRoundingError), [0.3, 0.333333333333, 0]));

for (const [value, than, direction, expected] of [
  [1, 2, "higher", true],
  [2, 1, "higher", false],
  [2, 1, "lower", true],
  [1, 2, "lower", false],
  [1, 2, "neutral", false],
  [2, 1, "neutral", false],
  [0, 0, "lower", false],
  [2e-12, 1e-12, "lower", true],
  [1e12 + 1, 1e12, "lower", false],
  [-1e12 - 1, -1e12, "higher", false],
  [1e9, 1e9 - 1, "lower", false],
  [1e9, 1e9 - 2, "lower", true],
]) {
  test(`where ${direction} is better, ${value} is ${expected ? "" : "not "}worse than ${than}`, () =>
    assert.equal(isWorse(value, than, direction), expected));
}

for (const [reference, rule, limit] of [
  [0.7, { tolerance: 0.1 }, 0.8],
  [20, { tolerance: 3, direction: "higher" }, 17],
  [20, { tolerance: 3, relativeTolerance: 0.1 }, 23],
  [20, { tolerance: 1, relativeTolerance: 0.1 }, 22],
  [-20, { relativeTolerance: 0.1 }, -18],
]) {
  test(`${reference} with ${JSON.stringify(rule)} has the limit ${limit}`, () =>
    assert.equal(limitFrom(reference, { ...RULE, ...rule }), limit));
}

test("a limit is looser if it is worse or gone, and never where there was none", () => {
  const against = (before) => [4, 5, 6, undefined].map((limit) => isLooser(limit, before));
  assert.deepEqual(against({ direction: "lower", limit: 5 }), [false, false, true, true]);
  assert.deepEqual(against({ direction: "higher", limit: 5 }), [true, false, false, true]);
  assert.deepEqual(against({ direction: "lower" }), [false, false, false, false]);
});

for (const [given, text] of [
  [[1.23456789], "1.23457"],
  [[1.23456789, "USD"], "1.23457 USD"],
  [[99999.44], "99999.4"],
  [[1234567.8], "1234568"],
  [[-1234567.8], "-1234568"],
  [[1.23456789, undefined, 2], "1.23457"],
  [[1.23456789, undefined, 1.234567], "1.23456789"],
]) {
  test(`${JSON.stringify(given)} reads ${text}`, () => assert.equal(amountText(...given), text));
}

test("a movement shows enough digits to tell its ends apart", () =>
  assert.deepEqual(
    [movementText(1 / 3, 2), movementText(2.0000001, 2.0000002)],
    ["0.333333 → 2", "2.0000001 → 2.0000002"],
  ));

test("an absent value reads as not measured", () => assert.equal(valueText({ unit: "USD" }), "not measured"));

for (const [spec, history, value, status, message, standard] of [
  [{}, [], 4, "pass", "4, no history yet", {}],
  [{ against: "best" }, [], 4, "pass", "4, no history yet", {}],
  [{}, [1, 9, 2], 2, "pass", "2, last 2, maximum 2", { reference: 2, limit: 2 }],
  [{}, [2], 2.0000001, "fail", "2.0000001, last 2, maximum 2", { reference: 2, limit: 2 }],
  [{ tolerance: 2, unit: "EUR" }, [20], 21, "pass", "21 EUR, last 20, maximum 22", { reference: 20, limit: 22 }],
  [{ direction: "higher" }, [2], 1, "fail", "1, last 2, minimum 2", { reference: 2, limit: 2 }],
  [{ direction: "neutral" }, [2], 900, "pass", "900, last 2", { reference: 2 }],
  [{ against: 3 }, [], 4, "fail", "4, pinned 3, maximum 3", { reference: 3, limit: 3 }],
  [{ against: "best" }, [3, 1, 5], 5, "fail", "5, best 1, maximum 1", { reference: 1, limit: 1 }],
  [{ against: "best", direction: "higher" }, [3, 5, 1], 5, "pass", "5, best 5, minimum 5", { reference: 5, limit: 5 }],
  [ROLLING, [100, 100, 100, 6, 2], 5, "fail", "5, rolling mean 4, maximum 4", { reference: 4, limit: 4 }],
  [ROLLING, [2, 2, 6], 6, "pass", "6, rolling mean 4, maximum 6", { reference: 4, limit: 6 }],
]) {
  test(`${JSON.stringify(spec)} after [${history}] gives ${message}`, () => {
    const rule = { ...RULE, ...spec };
    assert.deepEqual(withReferenceAndLimit(rule, history), { ...rule, ...standard, history });
    assert.deepEqual(judgeMetric(rule, value, history), {
      status,
      message,
      metric: { ...rule, ...standard, history, value },
    });
  });
}

test("the baseline keeps the value, the direction and any limit", () => {
  const measured = { ...RULE, value: 2, reference: 3, history: [3] };
  assert.deepEqual(acceptedMetric(measured), { value: 2, direction: "lower" });
  assert.deepEqual(acceptedMetric({ ...measured, limit: 0 }), { value: 2, direction: "lower", limit: 0 });
});

test("a duration may grow by half, or by a tenth of a second", () =>
  assert.deepEqual(durationNoise(1000), { tolerance: 100, relativeTolerance: 0.5, allowsNoise: true }));
