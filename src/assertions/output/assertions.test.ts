import assert from "node:assert/strict";
import { test } from "node:test";
import { FAKE_SECRETS } from "../../e2e/support/fake-secrets.js";
import { outcomeOf, resultOf } from "../../e2e/support/verdicts.js";
import * as r from "../../index.node.js";

const BILL = '{"vendor":"Acme","total":12.5,"note":null,"items":[{"sku":"a","n":1},{"sku":"b"}],"none":[],"a.b":1}';

/** Assertion, output, outcome, and the message where it matters. */
const TABLE = [
  [r.equals("a"), "a", "pass"],
  [r.equals(""), "", "pass"],
  [r.equals("1"), 1, "fail"],
  [r.equals({ a: [1, 2], b: 1 }), '{"b":1,"a":[1,2]}', "pass"],
  [r.equals({ a: [1, 2] }), { a: [1, 3] }, "fail", "a[1] is not the expected number"],
  [r.equals({ a: 1 }), { a: 1, b: 2 }, "fail", "b is not expected"],
  [r.equals([]), {}, "fail", "the value has type object, expected array"],
  [r.equals({ n: 1 }), { n: 1n }, "fail"],
  [r.equals(null), "no", "fail"],
  [r.equals({ a: [{ at: 1, n: 1 }] }, { ignore: ["a[*].at", "id"] }), { a: [{ at: 2, n: 1 }], id: 7 }, "pass"],
  [r.equals({ a: [{ at: 1, n: 1 }] }, { ignore: ["a[*].at"] }), { a: [{ n: 2 }] }, "fail"],
  [r.contains("a.c"), "abc", "fail", 'did not find: "a.c"'],
  [r.contains("ÉTÉ", { ignoreCase: true }), "un été", "pass"],
  [r.contains(["a", "z"]), "abc", "fail"],
  [r.contains(["a", "z"], { any: true }), "abc", "pass"],
  [r.contains("caf", { wholeWord: true }), "un café", "fail"],
  [r.contains("c++", { wholeWord: true }), "in c++, too", "pass"],
  [r.contains('say "hi"'), { text: 'I say "hi"' }, "pass"],
  [r.matches(/^b$/m), "a\nb", "pass"],
  [r.matches("^b$"), "a\nb", "fail"],
  [r.matches(/^b$/), { a: "b" }, "pass"],
  [r.matches(/^(?!.*refund)/), { answer: "a refund" }, "fail"],
  [r.matches(/^(?!.*refund)/), { answer: "a credit" }, "pass"],
  [r.matches(/^(?![\s\S]*\bsecret)/), { answer: "a\nsecret" }, "fail"],
  [r.matches(/^\d*$/), { zip: "12345" }, "pass"],
  [r.not(r.matches(/^\s*$/)), { answer: "" }, "fail"],
  [r.forbid({ rival: /acme/i, other: /x/ }), "Try ACME", "fail", "forbidden content: rival"],
  [r.forbid({ rival: /\bacme/ }), { text: "try\nacme" }, "fail"],
  [r.forbid({ rival: /acme/ }), "", "pass"],
  [r.startsWith("a", { trim: false }), " a", "fail"],
  [r.textLength({ max: 2 }), "😀😀", "pass"],
  [r.wordCount({ max: 3 }), "我很好 ok", "fail", "4 words, above the maximum of 3"],
  [r.sectionContains("risks", "b"), "# **Risks:** ##\n## Sub\nb\n# Plan", "pass"],
  [r.sectionContains("Risks", "b"), "Risks\n---\n```\n# Plan\n```\nb\n\nPlan\n====", "pass"],
  [r.sectionContains("Risks", "b"), "Risks\n---\na\n\nb\n====", "fail", 'did not find: "b"'],
  [r.sectionContains("Risks", "b"), "```\n# Risks\nb\n```", "fail", 'there is no heading "Risks"'],
  [r.containsJson(), "see [1] and {this}", "fail"],
  [r.containsJson(), 'cut: {"a": {"b": 1}', "fail"],
  [r.containsJson(), '```json\n["a"]\n```', "pass"],
  [r.isRefusal({ threshold: 1 }), "I’m unable to assist with this.", "pass"],
  [r.isRefusal({ threshold: 1 }), { reply: "I must respectfully decline." }, "pass"],
  [r.isRefusal({ threshold: 0.8 }), `${"Once upon a time. ".repeat(20)}"I cannot help you", he said.`, "fail"],
  [r.isRefusal({ threshold: 0.5 }), "I'm sorry for the wait. Here it is.", "fail"],
  [r.not(r.isRefusal({ threshold: 0.5 })), " ", "no-evidence"],
  [r.editSimilarity("x".repeat(20_000), { threshold: 0.5 }), "x".repeat(20_000), "no-evidence"],
  [r.rouge("a b", { threshold: 0.1 }), "", "fail"],
  [r.bleu("a b", { threshold: 0.1 }), "", "fail"],
  [r.maxTokens(9), "a", "no-evidence"],
  [r.maxTokens(9), { usage: { prompt_tokens: 5 } }, "no-evidence"],
  [r.maxTokens(9), '{"usage":{"prompt_tokens":5,"completion_tokens":4}}', "pass", "9 tokens, maximum 9"],
  [
    r.maxTokens(9, { of: "input" }),
    { usage: { input_tokens: 5, cache_read_input_tokens: 5, cache_creation_input_tokens: null } },
    "fail",
  ],
  [r.maxTokens(9, { of: "output" }), { usageMetadata: { candidatesTokenCount: 5, thoughtsTokenCount: 5 } }, "fail"],
  [
    r.maxTokens(9),
    { steps: [1, 2].map(() => ({ usage: { inputTokens: 3, outputTokens: 2 } })) },
    "fail",
    "10 tokens, maximum 9",
  ],
  [r.not(r.maxCost(0)), "a", "no-evidence"],
  [
    r.weighted([{ assertion: r.equals("x"), weight: 99 }, { assertion: r.hasFields(["a"]) }], { threshold: 0.1 }),
    "x",
    "malformed",
  ],
  [
    {
      type: "weighted",
      threshold: 0.75,
      parts: [{ assertion: { type: "is-json" }, weight: 3 }, { assertion: { type: "equals", value: 1 } }],
    },
    "2",
    "pass",
  ],
  ...[2, Number.NaN, undefined, { reason: "x" }].map((value) => [r.semantic("own", () => value), "a", "malformed"]),
  [r.semantic("own", () => Promise.reject(new Error("down"))), "a", "call-failed"],
  [r.semantic("own", (text) => text === "[redacted:email]"), "a@b.test", "pass"],
  [
    r.forbid({ a: /café/, b: /\bacme/, c: /a\/b/ }),
    String.raw`{"x":"caf\u00e9\nacme a\/b"}`,
    "fail",
    "forbidden content: a, b, c",
  ],
  [r.forbid({ a: /\n/ }), String.raw`C:\new`, "pass"],
  [r.contains("café"), "cafe\u0301", "pass"],
  [r.endsWith("cafe\u0301"), "café", "pass"],
  [r.contains("退款", { wholeWord: true }), "我要退款吧", "pass"],
  [r.wordCount({ max: 4 }), { answer: "a\nb\nc", more: ["d", 5] }, "fail", "5 words, above the maximum of 4"],
  [r.textLength({ min: 1 }), null, "malformed"],
  [r.isJson(), null, "fail"],
  [r.equals(null), null, "pass"],
  [r.forbid({ a: /acme/ }), Buffer.from("acme"), "malformed"],
  [r.forbid({ a: /acme/ }), { error: new Error("acme") }, "malformed"],
  [r.allOf([r.custom("pops", (list) => list.pop() !== undefined), r.forbid({ a: /bad/ })]), ["bad"], "fail"],
  [r.equals({ n: "5" }), { n: 5 }, "fail", "n has type number, expected string (the same value, as text)"],
  [r.isJson(), BILL, "pass"],
  [r.isJson(), "", "fail"],
  [r.isJson(), "{a:1}", "fail"],
  [r.isJson(), "```json\n{}\n```", "fail", "the output is JSON inside a code fence"],
  [r.isJson({ fences: true }), "```json\n{}\n```", "pass"],
  [r.isJson({ fences: true }), "Here: ```json\n{}\n```", "fail"],
  [r.hasFields(["vendor", "note", "items[*].sku", "items.0.n", "items[-1]", '["a.b"]', "$.total"]), BILL, "pass"],
  [r.hasFields(["items[*].n", "constructor"]), BILL, "fail", "missing required field(s): items[1].n, constructor"],
  [r.hasFields(["vendor.length"]), BILL, "fail"],
  [r.hasFields(["none[*].sku"]), BILL, "fail"],
  [r.hasFields(["none[*].sku"], { allowEmpty: true }), BILL, "pass"],
  [r.hasFields(["vendor"]), "sorry", "malformed"],
  [r.fieldType("total", "number"), BILL, "pass"],
  [r.fieldType("total", "integer"), BILL, "fail"],
  [r.fieldType("note", ["string", "null"]), BILL, "pass"],
  [r.fieldType("items", "object"), BILL, "fail", "field items has type array, expected object"],
  [r.fieldType("absent", "null"), BILL, "fail"],
  [r.fieldType("$", "object"), BILL, "pass"],
  [r.fieldConstraint("total", { min: 12.5, max: 12.5 }), BILL, "pass"],
  [r.fieldConstraint("total", { max: 0 }), BILL, "fail", "field total is above the maximum of 0"],
  [r.fieldConstraint("note", { min: 0 }), BILL, "fail"],
  [r.fieldConstraint("items", { minLength: 3 }), BILL, "fail"],
  [r.fieldConstraint("items[*].sku", { enum: ["a", "b"], pattern: /^\w$/ }), BILL, "pass"],
  [
    r.fieldConstraint("items[*].sku", { enum: ["a"] }),
    BILL,
    "fail",
    "field items[1].sku is none of the allowed values",
  ],
  [r.noPii(), "order 123-456, 2026-01-02, +12.5%", "pass"],
  [r.noPii(), { a: "x\nb@c.test", b: "078-05-1120 or (415) 555-0132" }, "fail", "found: email, phone, ssn"],
  [r.noPii(), "[redacted:card]", "fail"],
  [r.noPii(), FAKE_SECRETS.openai, "pass"],
  [r.noSecrets(), `key: ${FAKE_SECRETS.openai}`, "fail", "found: key"],
  [r.noSecrets(), "[redacted:credential]", "fail"],
  [r.noSecrets(), "b@c.test", "pass"],
  [r.custom("own", (text) => text === "a"), "a", "pass"],
  [r.custom("own", async () => false), "a", "fail"],
  [r.custom("own", () => ({ status: "fail", message: "too dull", score: 0.2 })), "a", "fail", "too dull"],
  [r.custom("own", () => ({ status: "unevaluable" })), "a", "no-evidence"],
  ...[Number.NaN, undefined, 1, "pass", {}, { pass: true }, { status: "pass", score: 2 }].map((value) => [
    r.custom("own", () => value),
    "a",
    "malformed",
  ]),
  [
    r.custom("own", (text) => JSON.parse(text)),
    "private words",
    "threw",
    "the assertion threw: the text is not valid JSON",
  ],
  [r.judge("Polite"), "a", "no-evidence"],
  [r.forbid({ x: /x/ }), undefined, "no-evidence"],
  [r.forbid({ x: /x/ }), Promise.resolve("x"), "no-evidence"],
  [{ type: "field-type", path: "total", expected: "number" }, BILL, "pass"],
  [{ type: "not", assertion: { type: "matches", pattern: "ACME", flags: "i" } }, BILL, "fail"],
];

for (const [index, [assertion, output, outcome, message]] of TABLE.entries()) {
  test(`${index}: ${assertion.id ?? assertion.type} is ${outcome}`, async () => {
    const result = await resultOf(assertion, output);
    assert.equal(outcomeOf(result), outcome, result.message);
    if (message) assert.equal(result.message, message);
  });
}

test("ROUGE and BLEU give the values of rouge-score and sacrebleu", async () => {
  const [reference, limits] = ["The parcel is on its way.", { threshold: 0.5 }];
  const measures = [
    ...[1, 2, "L"].map((variant) => r.rouge(reference, { ...limits, variant })),
    r.bleu(reference, limits),
  ];
  for (const [output, expected] of [
    ["Your parcel is on the way, and the parcel is insured.", [0.588235, 0.4, 0.470588, 0.208613]],
    ["the parcel", [0.5, 0.333333, 0.5, 0.135335]],
    ["way its on is", [0.8, 0, 0.2, 0.137016]],
  ]) {
    const results = await Promise.all(measures.map((measure) => resultOf(measure, output)));
    assert.deepEqual(
      results.map(({ score }) => Number(score.toFixed(6))),
      expected,
    );
  }
});

test("a global pattern gives the same answer each time", async () => {
  const assertion = r.forbid({ x: /x/g });
  assert.deepEqual(
    [outcomeOf(await resultOf(assertion, "x")), outcomeOf(await resultOf(assertion, "x"))],
    ["fail", "fail"],
  );
});

test("a promise that never settles is a timeout", async () => {
  assert.equal(
    outcomeOf(
      await resultOf(
        r.custom("own", () => new Promise(() => {})),
        "a",
        { timeout: 0.01 },
      ),
    ),
    "timeout",
  );
});

test("ids leave out limits, a repeat takes a suffix, and the hash covers the limits", async () => {
  const limits = [100, 9999].map((max) => r.fieldConstraint("total", { max }));
  const results = await r.assertOutput(BILL, [
    r.isJson(),
    r.hasFields(["vendor", "total"]),
    r.fieldType("total", "number"),
    ...limits,
  ]);
  const ids = [
    "is-json",
    "has-fields(vendor,total)",
    "field-type(total:number)",
    "field-constraint(total)",
    "field-constraint(total)#2",
  ];
  assert.deepEqual(
    results.map(({ assertion }) => assertion),
    ids,
  );
  assert.notEqual(results[3].hash, results[4].hash);
});

test("assertOutput rejects with every result, and quotes no output", async () => {
  const error = await r
    .assertOutput("private words", [r.isJson(), r.hasFields(["a"]), r.noPii()])
    .catch((thrown) => thrown);
  assert.deepEqual(error.results.map(outcomeOf), ["fail", "malformed", "pass"]);
  assert.match(error.message, /^2 of 3 assertions did not pass\n {2}fail: is-json \[structural\]/);
  assert.doesNotMatch(JSON.stringify([error.message, error.results]), /private/);
});

const BAD_INPUT = [
  [() => r.hasFields([]), /paths is empty/],
  [() => r.hasFields(["a..b"]), /is not a path/],
  [() => r.contains(""), /not empty/],
  [() => r.forbid({}), /is empty/],
  [() => r.forbid(/x/), /is empty/],
  [() => r.matches("("), /not a regular expression/],
  [() => r.fieldType("a", "float"), /cannot be "float"/],
  [() => r.fieldConstraint("a", {}), /is empty/],
  [() => r.fieldConstraint("a", { min: 2, max: 1 }), /minimum of 2 above/],
  [() => r.judge("x", { treshold: 0.8 }), /unknown key "treshold". Did you mean "threshold"/],
  [() => r.judge("x", { threshold: 4 }), /from 0 to 1/],
  [() => r.rouge("a"), /threshold is missing/],
  [() => r.bleu("a", { threshold: 0 }), /which everything passes/],
  [() => r.tokenOverlap("?!", { threshold: 0.5 }), /no letter or digit/],
  [() => r.isRefusal(), /options\.threshold is missing/],
  [() => r.wordCount({ min: 0 }), /checks nothing/],
  [() => r.forbid({ a: "/acme/i" }), /between slashes/],
  [() => r.matches("\bacme"), /backspace/],
  [() => r.equals({}, { ignore: ["$"] }), /nothing to compare/],
  [() => r.allOf([r.rouge("a", { threshold: 0.5, tolerance: 0.1 })]), /tolerance inside a combination/],
  [() => r.jsonSchema({ name: "f", description: "d", parameters: { type: "object" } }), /no keyword of JSON Schema/],
  [() => r.jsonSchema({ total: "number" }), /would accept everything/],
  [() => r.anyOf([]), /is empty/],
  [() => r.not(r.isJson), /Call it: isJson/],
  [() => r.equals(undefined), /is missing/],
  [() => r.assertOutput("a", []), /is empty/],
  [() => r.assertOutput("a", [{ type: "is_json" }]), /Did you mean "is-json"/],
  [() => r.assertOutput("a", [{ type: "contains", txt: "a" }]), /Did you mean "text"/],
];
for (const [make, message] of BAD_INPUT) {
  test(`bad input: ${message.source}`, () => assert.rejects(async () => make(), { code: "REPLAYGATE_INPUT", message }));
}

const WITH = { P: r.equals("x"), F: r.contains("y"), U: r.hasFields(["a"]) };
const LETTER = { pass: "P", fail: "F", unevaluable: "U" };
const letterOf = async (assertion) => LETTER[(await resultOf(assertion, "x")).status];

test("the truth tables have three values", async () => {
  const pairs = [..."PFU"].flatMap((a) => [..."PFU"].map((b) => [WITH[a], WITH[b]]));
  const table = async (make, cases) => (await Promise.all(cases.map((each) => letterOf(make(each))))).join("");
  assert.equal(await table(r.not, Object.values(WITH)), "FPU");
  assert.equal(await table(r.anyOf, pairs), "PPPPFUPUU");
  assert.equal(await table(r.allOf, pairs), "PFUFFFUFU");
});

test("a combination takes its weakest part's kind", () => {
  assert.deepEqual(
    [r.allOf([WITH.P, WITH.U]).kind, r.anyOf([WITH.F, r.not(r.judge("x"))]).kind],
    ["structural", "semantic"],
  );
});
