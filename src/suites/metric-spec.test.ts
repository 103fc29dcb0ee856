import assert from "node:assert/strict";
import { test } from "node:test";
import { costSuite, metricsOf } from "../e2e/support/metric-suites.js";
import { contains, custom, diffReports, runSuite } from "../index.js";

const reportOf = async (suite, mode = "live") => (await runSuite(suite, { mode, store: new Map() })).report;
const valuesOf = async (suite, mode = undefined) =>
  metricsOf(await reportOf(suite, mode)).map(({ metric, cause }) => metric.value ?? cause);

const graded = custom("grade", (text) => ({ status: "pass", score: text.length / 10 }));
const suiteWith = (metrics, more = {}) => ({
  name: "shop",
  assertions: [contains("ok"), graded],
  cases: [
    { id: "a", output: "ok", usage: { inputTokens: 10, outputTokens: 1, latency: 30 } },
    { id: "b", output: "no good", usage: { inputTokens: 20, outputTokens: 2, latency: 10 } },
  ],
  metrics,
  ...more,
});

const own = (value) => ({ value, direction: "higher" });

for (const [index, [spec, expected]] of [
  [{ value: "pass-rate" }, 0.5],
  [{ value: "pass-rate", assertion: "grade" }, 1],
  [{ value: "score", assertion: "gr*" }, 0.45],
  [{ value: "score" }, 0.475],
  [{ value: "tokens", aggregate: "sum" }, 33],
  [{ value: "input-tokens", aggregate: "min" }, 10],
  [{ value: "output-tokens", aggregate: "max" }, 2],
  [{ value: "latency", aggregate: "median" }, 20],
  [{ value: "cost" }, "no-evidence"],
  [own(async (text, { usage }) => text.length + usage.outputTokens), 6],
  [own((_, { results }) => results.filter(({ status }) => status === "pass").length), 1.5],
  [own((text) => (text === "ok" ? 1 : undefined)), "no-evidence"],
  [own(() => Number.NaN), "malformed"],
  [own(() => "1"), "malformed"],
  [own(() => assert.fail("no")), "threw"],
  [{ ...own(() => Number.MAX_VALUE), aggregate: "sum" }, "malformed"],
].entries()) {
  test(`metric ${index}, ${JSON.stringify(spec)}, gives ${expected}`, async () => {
    assert.deepEqual(await valuesOf(suiteWith({ m: spec })), [expected]);
  });
}

test("a cost comes from the prices", async () => {
  const suite = suiteWith(
    { m: { value: "cost", aggregate: "sum" } },
    { prices: { "*": { input: 1000, output: 10000 } } },
  );
  assert.deepEqual(await valuesOf(suite), [0.06]);
});

test("p95 is the nearest rank", async () => {
  const costs = Array.from({ length: 40 }, (_, at) => 40 - at);
  assert.deepEqual(await valuesOf(costSuite(costs, { m: { value: "cost", aggregate: "p95" } })), [38]);
});

test("an unevaluable assertion takes the value from just those metrics that read it", async () => {
  const flaky = custom("flaky", (text) => text === "ok" || assert.fail("no"));
  const metrics = {
    all: { value: "pass-rate" },
    named: { value: "pass-rate", assertion: "contains*" },
    reads: own((_, { results }) => results.length),
    blind: own((text) => text.length),
  };
  const suite = suiteWith(metrics, { assertions: [contains("ok"), flaky] });
  assert.deepEqual(await valuesOf(suite), ["threw", 0.5, "threw", 4.5]);
});

test("each variant has its own value, more trials do not raise a sum, and a stored output counts in each", async () => {
  const suite = {
    name: "shop",
    run(_input, { trial, variant, report }) {
      report({ cost: variant.price * (trial + 1) });
      return trial === 0 ? "no" : "ok";
    },
    trials: 3,
    variants: [
      { name: "small", price: 1 },
      { name: "large", price: 10 },
    ],
    assertions: [contains("ok")],
    cases: [
      { id: "a", input: 1 },
      { id: "b", output: "ok", usage: { cost: 5 } },
    ],
    metrics: { spend: { value: "cost", aggregate: "sum" }, dearest: { value: "cost", aggregate: "max" } },
  };
  assert.deepEqual(await valuesOf(suite), [25, 30, 7, 5]);
  assert.deepEqual(await valuesOf(suite, "replay"), Array(4).fill("missing"));
  assert.deepEqual((await reportOf(suite)).trials, (await reportOf({ ...suite, metrics: undefined })).trials);
});

test("a metric can be advisory or waived", async () => {
  const suite = costSuite([2], { spend: { value: "cost", against: 1 } });
  const waive = [{ case: "(metrics)", assertion: "metric(spend)", reason: "for now" }];
  const codes = [{}, { advisory: ["metric(spend)"] }, { waive }].map((more) => reportOf({ ...suite, ...more }));
  assert.deepEqual(
    (await Promise.all(codes)).map(({ exitCode }) => exitCode),
    [1, 0, 0],
  );
});

test("an advisory kind is left out of a pass rate, which still blocks", async () => {
  const suite = suiteWith({ m: { value: "pass-rate", against: 0.9 } }, { advisory: ["custom"] });
  const [{ status, advisory }] = metricsOf(await reportOf(suite));
  assert.deepEqual([status, advisory], ["fail", undefined]);
});

test("diffReports holds a metric with no history to the earlier report", async () => {
  const at = (cost) => reportOf(costSuite([cost], { spend: { value: "cost", tolerance: 1 } }));
  const changes = async (from, to) => diffReports(await at(from), await at(to)).map(({ change }) => change);
  assert.deepEqual([await changes(1, 2), await changes(1, 3)], [[], ["regressed"]]);
});

for (const [metrics, problem] of [
  [{ m: { value: "passrate" } }, /metrics.m.value cannot be "passrate". Did you mean "pass-rate"/],
  [{ m: { value: "cost", tolerence: 1 } }, /unknown key "tolerence". Did you mean "tolerance"/],
  [{ m: { value: "cost", tolerance: -1 } }, /tolerance must be a number, 0 or more/],
  [{ m: { value: "score", tolerance: 5 } }, /nothing could fail/],
  [{ m: { value: "score", tolerance: "100%" } }, /nothing could fail/],
  [{ m: { value: "pass-rate", against: 90 } }, /goes from 0 to 1/],
  [{ m: { value: "cost", window: 3 } }, /window goes with against: "rolling-mean"/],
  [{ m: { value: "cost", assertion: "grade" } }, /assertion goes with the value/],
  [{ m: { value: "score", assertion: "grades" } }, /"grades" matches no assertion. Did you mean "grade"/],
  [{ m: { value: () => 1 } }, /direction is missing/],
  [{ "../m": { value: "cost" } }, /has the name "..\/m"/],
]) {
  test(`bad input: ${problem.source}`, () => assert.rejects(reportOf(suiteWith(metrics)), problem));
}
