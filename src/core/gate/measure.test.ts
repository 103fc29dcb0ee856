import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryPorts } from "../../e2e/support/memory-ports.js";
import { unevaluable } from "../verdict.js";
import { measureSuite } from "./measure.js";

const RULE = { name: "spend", measure: "m", direction: "lower", against: "last", tolerance: 0 };
const KEY = { suite: "shop", case: "(metrics)" };
const PARAMETERS = '{"against":"last","direction":"lower","measure":"m","name":"spend","tolerance":0}';
const SUBJECT = {
  ...KEY,
  assertion: "metric(spend)",
  kind: "exact",
  hash: memoryPorts().sha256(PARAMETERS).slice(0, 12),
};

const metric = (aggregate, rule = {}) => ({ rule: { ...RULE, ...rule }, kind: "exact", aggregate });
const planOf = (more = {}) => ({
  name: "shop",
  cases: [{}],
  advisory: [],
  waive: [],
  redactor: { text: (text) => text.replace("secret", "[redacted]") },
  metrics: [metric("sum")],
  ...more,
});
const sample = (trials, more = {}) => ({ metric: "spend", trials, ...more });
const runsOf = (...cases) => cases.map((trials, index) => ({ case: `c${index}`, samples: [sample(trials)] }));
const line = (value, variant) => JSON.stringify({ formatVersion: 1, measure: "m", metric: "spend", value, variant });

function portsWith(...lines) {
  const ports = memoryPorts();
  ports.stored.set("history/shop.jsonl", lines.join("\n"));
  return ports;
}

test("a suite with no metrics gives no case", () =>
  assert.deepEqual(measureSuite(memoryPorts(), planOf({ metrics: undefined }), runsOf([1])), []));

test("a metric is judged against its history, and its unit is no parameter", () => {
  const plan = planOf({ metrics: [metric("sum", { unit: "USD" })], advisory: ["metric(spend)"] });
  const result = {
    ...SUBJECT,
    status: "fail",
    message: "3 USD, last 2, maximum 2",
    metric: { ...RULE, unit: "USD", value: 3, reference: 2, limit: 2, history: [2] },
    advisory: true,
  };
  assert.deepEqual(measureSuite(portsWith(line(2)), plan, runsOf([1], [2])), [
    { ...KEY, results: [result], usage: [], slots: [], shown: [] },
  ]);
});

const downFrom = (length) => Array.from({ length }, (_, index) => length - index);

for (const [aggregate, cases, value] of [
  ["mean", [[1, 2, 6], [10]], 6.5],
  ["sum", [[1, 2, 6], [10]], 13],
  ["sum", [[0.1], [0.2]], 0.3],
  ["mean", [[undefined], [2, undefined], []], 2],
  ["min", [[10, 9], [30]], 9],
  ["max", [[10, 30], [9]], 30],
  ["median", [[100, 1], [9]], 9],
  ["median", [[100, 1, 2], [9]], 5.5],
  ["median", [[7]], 7],
  ["p95", [downFrom(20)], 19],
  ["p95", [downFrom(19)], 19],
]) {
  test(`the ${aggregate} of ${JSON.stringify(cases)} is ${value}`, () => {
    const [{ results }] = measureSuite(memoryPorts(), planOf({ metrics: [metric(aggregate)] }), runsOf(...cases));
    assert.equal(results[0].metric.value, value);
  });
}

test("each metric and variant has its own value and history, and a case with no variant counts in each", () => {
  const plan = planOf({
    cases: [{ variants: ["a", "b"] }, { variants: ["a"] }, {}],
    metrics: [metric("sum"), metric("sum", { name: "time" })],
  });
  const runs = [
    { case: "varied", samples: [sample([1], { variant: "a" }), sample([2], { variant: "b" })] },
    { case: "stored", samples: [sample([10]), sample([100], { metric: "time" })] },
    { case: "unsampled" },
  ];
  const [{ results }] = measureSuite(portsWith(line(7, "b")), plan, runs);
  assert.deepEqual(
    results.map(({ variant, assertion, metric }) => [variant, assertion, metric.value, metric.history]),
    [
      ["a", "metric(spend)", 11, []],
      ["a", "metric(time)", 100, []],
      ["b", "metric(spend)", 12, [7]],
      ["b", "metric(time)", 100, []],
    ],
  );
});

const OLD = unevaluable("stale-import", "old");

for (const [runs, how, cause, message] of [
  [runsOf([OLD]), {}, "stale-import", "0 of 1 case measured; case c0: old"],
  [
    runsOf([OLD], [1, OLD, unevaluable("threw", "a secret")], [2]),
    {},
    "threw",
    "1 of 3 cases measured; case c1: a [redacted]",
  ],
  [runsOf([undefined]), {}, "no-evidence", "no case has an assertion that counts for it"],
  [runsOf([1e308], [1e308]), {}, "malformed", "its total is too large for a number"],
  [runsOf([1]), { gap: "some were not played" }, "no-evidence", "some were not played"],
]) {
  test(`there is no value where ${message}`, () =>
    assert.deepEqual(measureSuite(portsWith(line(2)), planOf(), runs, how)[0].results, [
      { ...SUBJECT, ...unevaluable(cause, message), metric: { ...RULE, reference: 2, limit: 2, history: [2] } },
    ]));
}

test("only an update goes on past a conflict in the history", () => {
  const ports = portsWith("<<<<<<< ours", line(1), "=======", line(2), ">>>>>>> theirs");
  assert.throws(() => measureSuite(ports, planOf(), runsOf([1])), /shop.jsonl:1 has a merge conflict/);
  assert.deepEqual(measureSuite(ports, planOf(), runsOf([1]), { mayMerge: true })[0].results[0].metric.history, [1, 2]);
});

test("the allowance for noise is in no hash, and raises the revision", () => {
  const noisy = metric("sum", { tolerance: 100, relativeTolerance: 0.5, allowsNoise: true });
  const [{ hash, revision }] = measureSuite(memoryPorts(), planOf({ metrics: [noisy] }), runsOf([1]))[0].results;
  assert.deepEqual([hash, revision], [SUBJECT.hash, 2]);
});

test("a metric needs a recording if the case that it lacks does", () => {
  const needs = (gap) => measureSuite(memoryPorts(), planOf(), runsOf([gap]))[0].results[0].needsRecording;
  assert.deepEqual([{ ...OLD, needsRecording: true }, OLD].map(needs), [true, undefined]);
});
