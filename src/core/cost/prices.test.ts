import assert from "node:assert/strict";
import { test } from "node:test";
import { billOf, money, priceOf, pricesValidator, whyNoCost } from "./prices.js";

test("a price table has an input and an output price for at least one model", () => {
  const table = { m: { input: 0, output: 1e12 } };
  assert.deepEqual(pricesValidator(table, "prices"), table);
  assert.throws(() => pricesValidator({}, "prices"), {
    message: 'prices is empty. Write it like { "MODEL": { "input": 2.5, "output": 10 } }, for a million tokens.',
  });
  assert.throws(() => pricesValidator({ m: { input: -1, output: 1 } }, "prices"), {
    message: "prices.m.input must be a number from 0 to 1000000000000.",
  });
});

for (const [names, model, expected] of [
  [["ab*", "ab", "*"], "ab", "ab"],
  [["*", "abc*", "a*", "xyzxyz*"], "abcd", "abc*"],
  [["a*", "*b"], "ab", "*b"],
  [["*b", "a*"], "ab", "*b"],
  [["?*", "*", "a"], undefined, "*"],
  [["a", "b*", "undefined"], "constructor", undefined],
]) {
  test(`among ${names.join(" ")} the model ${model} takes ${expected}`, () =>
    assert.equal(priceOf(Object.fromEntries(names.map((name) => [name, name])), model), expected));
}

test("no table gives no price", () => assert.equal(priceOf(undefined, "m"), undefined));

const prices = { m: { input: 2, output: 10 }, free: { input: 0, output: 0 } };
const redactor = { name: (name) => `<${name}>` };
const tokens = { inputTokens: 500_000, outputTokens: 200_000 };

for (const [title, used, expected] of [
  ["prices are for a million tokens", [{ model: "m", ...tokens }], { ...tokens, cost: 3 }],
  ["a reported cost stands", [{ model: "m", ...tokens, cost: 0 }], { ...tokens, cost: 0 }],
  ["several models add up", [{ model: "m", ...tokens }, { cost: 1 }], { cost: 4 }],
  ["a free model needs no count", [{ model: "free" }], { cost: 0 }],
  [
    "no tokens cost nothing",
    [{ model: "m", inputTokens: 0, outputTokens: 0 }],
    { inputTokens: 0, outputTokens: 0, cost: 0 },
  ],
  ["an absent count leaves no cost", [{ model: "m", inputTokens: 1 }], { inputTokens: 1 }],
  ["a negative count leaves no cost", [{ model: "m", ...tokens, inputTokens: -1 }], { ...tokens, inputTokens: -1 }],
  [
    "an endless count leaves no cost",
    [{ model: "m", ...tokens, inputTokens: Infinity }],
    { ...tokens, inputTokens: Infinity },
  ],
  ["a model with no price is named, redacted", [{ model: "x" }], { unpriced: ["<x>"] }],
  ["input tokens with no model are unnamed", [{ inputTokens: 1 }], { inputTokens: 1, unpriced: ["(unnamed)"] }],
  ["output tokens with no model are unnamed", [{ outputTokens: 1 }], { outputTokens: 1, unpriced: ["(unnamed)"] }],
  ["a latency alone asks for no price", [{ latency: 1 }], { latency: 1 }],
]) {
  test(title, () => assert.deepEqual(billOf(used, prices, redactor), expected));
}

for (const [unpriced, kind, expected] of [
  [["(unnamed)", "a"], "judge", 'no price for "a". Add it to prices'],
  [["a", "b"], undefined, 'no price for "a", "b". Add them to prices'],
  [undefined, "agent", "no tokens were counted. If the model is free, give it prices of 0"],
  [["(unnamed)"], undefined, 'the tokens name no model. Call report({ model }) in run(), or give prices an entry "*"'],
  [
    undefined,
    "output",
    "no tokens or cost were reported. Return the provider's whole response from run(), or call report({ cost })",
  ],
]) {
  test(`a bill with no cost says: ${expected}`, () => assert.equal(whyNoCost({ unpriced }, kind), expected));
}

for (const [cost, text] of [
  [0, "0"],
  [1, "1.00"],
  [1200.456, "1200.46"],
  [0.5, "0.50"],
  [0.1484, "0.148"],
  [0.105, "0.105"],
  [0.016, "0.016"],
  [0.01, "0.01"],
  [0.008284, "0.00828"],
  [0.0001, "0.0001"],
  [1.234e-12, "0.000000000001"],
]) {
  test(`${cost} reads as ${text}`, () => assert.equal(money(cost), text));
}
