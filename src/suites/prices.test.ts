import assert from "node:assert/strict";
import { test } from "node:test";
import { money } from "../core/cost/prices.js";
import * as r from "../index.js";

const PRICES = { small: { input: 1, output: 4 }, large: { input: 10, output: 40 } };
const tokens = { inputTokens: 1000, outputTokens: 500 };
const usage = { prompt_tokens: 1000, completion_tokens: 500 };

const suiteOf = (more) => ({
  name: "s",
  prices: PRICES,
  assertions: [r.maxCost(0.01)],
  cases: [{ id: "a", input: "a" }],
  ...more,
});

const reporting =
  (...reports) =>
  (_input, { report }) => {
    for (const each of reports) report(each);
    return "hi";
  };

const answering =
  (reported) =>
  (_input, { report }) => {
    report(reported);
    return { model: "large", usage };
  };

async function replayed(suite, store = new Map()) {
  await r.runSuite(suite, { mode: "record", store });
  return (await r.runSuite(suite, { store })).report;
}

test("tokens become cost by the price of the model that is named", async () => {
  const small = { variants: [{ model: "small" }] };
  for (const [name, suite, cost, unpriced] of [
    ["OpenAI", { run: () => ({ model: "small", usage }) }, 0.003],
    ["as text", { run: () => JSON.stringify({ model: "large", usage }) }, 0.03],
    ["Anthropic", { run: () => ({ model: "small", usage: { input_tokens: 1000, output_tokens: 500 } }) }, 0.003],
    [
      "Gemini",
      { run: () => ({ modelVersion: "small", usageMetadata: { promptTokenCount: 1000, candidatesTokenCount: 500 } }) },
      0.003,
    ],
    ["Vercel", { run: () => ({ response: { modelId: "large" }, usage: tokens }) }, 0.03],
    ["a report", { run: reporting({ model: "small", ...tokens }) }, 0.003],
    ["a report in two parts", { run: reporting({ model: "small" }, tokens) }, 0.003],
    ["two models", { run: reporting({ model: "small", ...tokens }, { model: "large", ...tokens }) }, 0.033],
    ["a fee beside a model", { run: reporting({ model: "small", ...tokens }, { cost: 0.5 }) }, 0.503],
    ["a search beside the response", { run: answering({ model: "search", cost: 0.005 }) }, 0.035],
    ["an embedding beside it", { run: answering({ model: "small", inputTokens: 1000, outputTokens: 0 }) }, 0.031],
    ["the response under another name", { run: answering({ model: "small", ...tokens }) }, 0.003],
    ["only a name for the response", { run: answering({ model: "small" }) }, 0.003],
    ["the cost of the response", { run: answering({ cost: 0.002 }) }, 0.002],
    ["the cost of its model", { run: answering({ model: "large", cost: 0.002 }) }, 0.002],
    ["the app's own cost", { run: reporting({ model: "large", ...tokens, cost: 0.001 }) }, 0.001],
    ["the variant", { run: reporting(tokens), ...small }, 0.003],
    ["metadata", { run: reporting(tokens), cases: [{ id: "a", metadata: { model: "large" } }] }, 0.03],
    ["a stored output", { cases: [{ id: "a", output: "hi", usage: { model: "small", ...tokens } }] }, 0.003],
    ["the response before the variant", { run: () => ({ model: "large", usage }), ...small }, 0.03],
    ["the dated name of what was asked", { run: () => ({ model: "small-2025-01-31", usage }), ...small }, 0.003],
    ["a car's model", { run: (_, { report }) => report(tokens) ?? { model: "large" }, ...small }, 0.003],
    [
      "the longest glob",
      { run: () => ({ model: "x-mini-1", usage }), prices: { "x-*": PRICES.large, "x-mini*": PRICES.small } },
      0.003,
    ],
    ["a star", { run: reporting(tokens), prices: { "*": PRICES.small } }, 0.003],
    ["free, with no count", { run: () => "hi", prices: { small: { input: 0, output: 0 } }, ...small }, 0],
    ["a longer name", { run: () => ({ model: "small-pro", usage }), ...small }, undefined, ["small-pro"]],
    ["an inherited name", { run: () => ({ model: "constructor", usage }) }, undefined, ["constructor"]],
    ["no name", { run: reporting(tokens) }, undefined, ["(unnamed)"]],
    [
      "one of two",
      { run: reporting({ model: "small", cost: 0.001 }, { model: "other", ...tokens }) },
      undefined,
      ["other"],
    ],
    ["half a count", { run: reporting({ model: "small", inputTokens: 5 }) }, undefined],
    ["a negative count", { run: () => ({ model: "small", usage: { ...usage, prompt_tokens: -9000 } }) }, undefined],
  ]) {
    const report = await replayed(suiteOf(suite));
    const status = cost === undefined ? "unevaluable" : cost <= 0.01 ? "pass" : "fail";
    const [entry] = report.usage;
    assert.deepEqual([entry.cost, entry.unpriced, report.results[0].status], [cost, unpriced, status], name);
  }
});

test("a model with no price is named, and a secret in its name is not", async () => {
  const key = `sk-proj-${"a1B2c3D4".repeat(6)}`;
  const store = new Map();
  const report = await replayed(suiteOf({ run: reporting({ model: `ft:${key}`, ...tokens }) }), store);
  assert.match(report.results[0].message, /no price for "ft:\[redacted/);
  assert.match(r.formatPretty(report), /s: no price for "ft:/);
  assert.ok(!JSON.stringify([report, ...store]).includes(key));
});

test("a new price needs no recording, and cannot pass for the noise of one", async () => {
  const store = new Map();
  const suite = suiteOf({ run: () => ({ model: "small", usage }), trials: 2 });
  const before = await replayed(suite, store);
  const stored = [...store];
  const { report: after } = await r.runSuite({ ...suite, prices: { small: PRICES.large } }, { store });
  assert.deepEqual([before.usage[0].cost, after.usage[0].cost, [...store]], [0.006, 0.06, stored]);
  assert.deepEqual(
    r.diffReports(before, after).map(({ change }) => change),
    ["regressed"],
  );
  const { report: unpriced } = await r.runSuite({ ...suite, prices: undefined }, { store });
  assert.equal(unpriced.results[0].recorded, before.results[0].recorded);
  assert.deepEqual(unpriced.usage, [{ suite: "s", case: "a", calls: 2, inputTokens: 2000, outputTokens: 1000 }]);
});

test("a bad table is refused", async () => {
  for (const [prices, message] of [
    [{}, /prices is empty/],
    [{ m: { input: 1 } }, /prices\.m\.output is missing/],
    [{ m: { input: -1, output: 1 } }, /prices\.m\.input must be a number/],
    [{ m: { input: "$1", output: 1 } }, /prices\.m\.input must be a number/],
    [{ m: { input: 1, ouput: 1 } }, /Did you mean "output"/],
  ]) {
    await assert.rejects(r.runSuite(suiteOf({ run: () => "hi", prices })), { message });
  }
});

test("a small cost does not read as nothing", () => {
  const shown = [0, 0.0000123456, 0.003, 0.5, 0.1234, 12.345678, 1500].map(money);
  assert.deepEqual(shown, ["0", "0.0000123", "0.003", "0.50", "0.123", "12.35", "1500.00"]);
});
