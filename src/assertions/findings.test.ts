import assert from "node:assert/strict";
import { test } from "node:test";
import { outcomeOf, resultOf } from "../e2e/support/verdicts.js";
import * as r from "../index.node.js";

const calls = (...names) => ({
  role: "assistant",
  content: names.map((name) => ({ type: "tool_use", name, input: {} })),
});
const validator = {
  "~standard": {
    version: 1,
    vendor: "own",
    validate: (value) => ({ issues: Object.keys(value).map((key) => ({ path: [key], code: "extra" })) }),
  },
};
const sixMissing = { required: [..."abcdef"], properties: { z: { type: "string" } } };
const named = r.custom("own", (text) => ({
  status: "fail",
  findings: text.split(" ").map((id) => ({ id, message: id })),
}));
const weighted = r.weighted(
  ["a", "b", "c"].map((text) => ({ assertion: r.contains(text) })),
  { threshold: 1 },
);

for (const [assertion, marks] of [
  [r.not(r.contains("acme")), "forbidden sole"],
  [r.not(r.matches(/acme/)), "forbidden sole"],
  [r.not(r.startsWith("acme")), "forbidden sole"],
  [r.matches(/^(?!.*acme)/), "forbidden sole"],
  [r.not(r.contains(["acme", "b"], { any: true })), "forbidden"],
  [r.not(r.anyOf([r.contains("acme"), r.isJson()])), "forbidden"],
  [r.allOf([r.not(r.contains("acme")), r.contains("a")]), "forbidden"],
  [r.not(r.equals("acme")), ""],
]) {
  test(`${assertion.id} is ${marks ? "a" : "no"} prohibition`, async () => {
    const [finding] = (await resultOf(assertion, "acme")).findings;
    assert.equal(["forbidden", "sole"].filter((mark) => finding[mark]).join(" "), marks);
  });
}

/** An assertion, an output that fails, and one that fails in a further way. */
// biome-ignore format: a row a line
const WORSE = [
  [r.forbid({ rival: /acme/, refund: /money back/ }), "acme", "acme, money back"],
  [r.toolCalls({ count: { find: 1 }, forbid: ["refund"] }), calls("find", "find"), calls("find", "find", "refund")],
  [r.toolCalls({ allow: ["find"] }), calls("wipe"), calls("wipe", "refund")],
  [r.toolCalls({ forbid: ["delete_*"] }), calls("delete_a"), calls("delete_a", "delete_b")],
  [r.toolCalls({ count: { find: 1 } }), calls(), calls("find", "find")],
  [r.toolCalls({ require: ["a", "b"] }), calls("a"), calls()],
  [r.toolCalls({ order: ["a", "b", "c"] }), calls("a", "b"), calls("b", "a", "b")],
  [r.toolCalls({ require: ["a"], forbid: ["b"] }), calls(), { ...calls(), stop_reason: "tool_use" }],
  [r.contains(["a", "b"]), "a", "z"],
  [r.noPii(), "help@shop.example", "help@shop.example or ann@home.example"],
  [r.sectionContains("Risks", "b"), "# Risks\na", "a"],
  [r.hasFields(["a", "b"]), { a: 1 }, {}],
  [r.hasFields(["items[*].sku"]), { items: [{}, { sku: 1 }] }, { items: [{}, {}] }],
  [r.fieldType("a", "number"), { a: "1" }, {}],
  [r.fieldConstraint("a", { min: 0, max: 9 }), { a: 10 }, { a: -1 }],
  [r.fieldConstraint("a", { maxLength: 2, pattern: /^\d+$/ }), { a: "123" }, { a: "abc" }],
  [r.equals({ a: 1, b: 2 }), { a: 0, b: 2 }, { a: 0, b: 0 }],
  [r.isJson(), "```json\n{}\n```", "no"],
  [r.containsJson({ schema: { required: ["a", "b"] } }), 'So: {"a":1}', "So: {}"],
  [r.jsonSchema(sixMissing), { z: "" }, { z: 1 }],
  [r.jsonSchema({ anyOf: [{ type: "null" }, { required: ["a", "b"] }] }), { b: 1 }, {}],
  [r.standardSchema("s", validator), { a: 1 }, { a: 1, b: 1 }],
  [r.wordCount({ min: 2, max: 3 }), "a b c d", "a"],
  [r.textLength({ min: 1, max: 3 }), "abcd", ""],
  [named, "a", "a b"],
  [r.allOf([r.startsWith("a"), r.endsWith("z")]), "a", "b"],
  [r.allOf([r.contains("x"), r.hasFields(["a"])]), '{"a":1}', "a"],
  [r.anyOf([r.contains(["a", "b"]), r.isJson()]), "a", "z"],
  [weighted, "a b", "a"],
  [r.not(r.contains(["a", "b"], { any: true })), "a", "a b"],
  [r.not(r.anyOf([r.contains("a"), r.contains("b")])), "a", "a b"],
];

async function idsOf(assertion, output) {
  const result = await resultOf(assertion, output);
  assert.equal(outcomeOf(result), "fail");
  assert.ok(result.findings.length > 0);
  return result.findings.map(({ id }) => id);
}

for (const [assertion, known, worse] of WORSE) {
  test(`${assertion.id} has a new finding on ${JSON.stringify(worse)}`, async () => {
    const before = await idsOf(assertion, known);
    assert.ok((await idsOf(assertion, worse)).some((id) => !before.includes(id)));
  });
}

/** An assertion, and two outputs that fail in the same way. */
// biome-ignore format: a row a line
const SAME = [
  [r.wordCount({ max: 1 }), "a b", "a b c"],
  [r.hasFields(["items[*].sku"]), { items: [{}, { sku: 1 }] }, { items: [{ sku: 1 }, {}] }],
  [r.toolCalls({ forbid: ["refund"] }), calls("refund"), calls("find", "refund", "refund")],
  [r.fieldConstraint("a", { max: 9 }), { a: 10 }, { a: 11 }],
];
for (const [assertion, one, other] of SAME) {
  test(`${assertion.id} has the same findings on ${JSON.stringify(other)}`, async () =>
    assert.deepEqual(await idsOf(assertion, other), await idsOf(assertion, one)));
}

test("an id holds no text of the output", async () => {
  const ids = await idsOf(r.jsonSchema({ additionalProperties: false }), { swordfish: 1 });
  assert.match(ids.join(), /^additionalProperties:[\da-f]{12}$/);
});

const marks = async (assertion, output, key) => (await resultOf(assertion, output)).findings.map((each) => each[key]);

test("only a broken ban is marked as forbidden, inside a combination too", async () => {
  const rules = r.toolCalls({ forbid: ["a"], allow: ["a", "c"], require: ["z"], count: { c: 0 } });
  assert.deepEqual(await marks(rules, calls("a", "b", "c"), "forbidden"), [true, true, undefined, true]);
  const both = r.allOf([r.forbid({ a: /a/ }), r.contains("z")]);
  assert.deepEqual(await marks(both, "a", "forbidden"), [true, undefined]);
});

test("a combination that only a later revision fails has only findings of that revision", async () => {
  const date = r.jsonSchema({ format: "date" });
  assert.deepEqual(await marks(r.anyOf([date, r.contains("z")]), '"soon"', "since"), [2, 2]);
  assert.deepEqual(await marks(r.allOf([date, r.contains("z")]), '"soon"', "since"), [2, undefined]);
  assert.equal(r.allOf([date]).revision, 2);
});

for (const output of ["full\u202frefund", "full re\u200bfund", "I can’t", "money\u2011back"])
  test(`forbid sees through the typography of ${JSON.stringify(output)}`, async () =>
    assert.deepEqual(await marks(r.forbid({ a: /full refund|can't|money-back/ }), output, "since"), [2]));

test("only the first value of a kind breaks the prohibition of noPii", async () =>
  assert.deepEqual(await marks(r.noPii(), "a@x.test a@x.test", "forbidden"), [true, undefined]));
