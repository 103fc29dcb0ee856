import assert from "node:assert/strict";
import { test } from "node:test";
import { at, hasCitations, precisionAtK, recallAtK, reciprocalRank } from "../../api.js";
import { outcomeOf, resultOf } from "../../e2e/support/verdicts.js";

const CONTEXT = "{{output.context}}";

// trec_eval gave the scores of the first two rows, and of the fourth with another document for the second "a".
for (const [context, relevant, k, scores] of [
  [["x", "a", "y", "b"], ["a", "b", "c"], 3, [1 / 3, 1 / 3, 1 / 2]],
  [["x", "a", "y", "b"], ["a", "b", "c"], 10, [2 / 3, 2 / 10, 1 / 2]],
  [["x", "y", "a"], "a", 2, [0, 0, 0]],
  [["a", "a", "b"], ["a", "b", "b"], 2, [1 / 2, 1 / 2, 1]],
  [[{ id: 7 }, { id: "8" }], ["7", 8], 2, [1, 1, 1]],
  [[], "a", 1, [0, 0, 0]],
]) {
  test(`recall, precision and reciprocal rank of ${JSON.stringify(context)} at ${k}`, async () => {
    for (const [index, measure] of [recallAtK, precisionAtK, reciprocalRank].entries()) {
      const { score, status } = await resultOf(measure(CONTEXT, relevant, { k }), { context });
      assert.deepEqual([score, status], [scores[index], scores[index] === 1 ? "pass" : "fail"], measure.name);
    }
  });
}

test("a placeholder reaches a field of each passage, JSON text and a plain list", async () => {
  const docs = [{ metadata: { source: "x" } }, { metadata: { source: "a" } }];
  for (const [context, output] of [
    ["{{output.docs[*].metadata.source}}", JSON.stringify({ docs })],
    ["{{ output }}", ["x", "a"]],
  ])
    assert.equal((await resultOf(reciprocalRank(context, "a"), output)).score, 0.5);
});

test("each relevant id that is lost is a finding of its own", async () => {
  const idsOn = async (context) =>
    (await resultOf(recallAtK(CONTEXT, ["a", "b"], { k: 2 }), { context })).findings.map(({ id }) => id);
  assert.deepEqual([...(await idsOn(["b"])), ...(await idsOn(["a"]))], await idsOn([]));
  assert.notDeepEqual(await idsOn(["a"]), await idsOn(["b"]));
});

for (const [output, message] of [
  [{ answer: "a" }, /nothing for \{\{output\.context\}\}/],
  ["prose", /nothing for \{\{output\.context\}\}/],
  [{ context: null }, /is not a list/],
  [{ context: [{ text: "a" }] }, /passage 1 has no id/],
]) {
  test(`${JSON.stringify(output)} has no ranking`, async () => {
    const result = await resultOf(recallAtK(CONTEXT, "a", { k: 1 }), output);
    assert.equal(result.cause, "malformed");
    assert.match(result.message, message);
  });
}

const PASSAGES = [
  { id: "faq", text: "See [faq]." },
  { id: "Returns, 2026", text: "30 days." },
];

for (const [answer, expected, context = PASSAGES, options = {}] of [
  ["Yes [faq].", "pass"],
  ["Yes [1][^2] 【1】 [1, 2] [1-2] [Source: faq] [doc2] [Returns, 2026].", "pass"],
  ["Yes [2](https://shop.example), `a[9]`, [x] [redacted:email] [our shop](https://shop.example).", "pass"],
  ["Yes.", "fail"],
  ["Yes [faq] [3].", "fail"],
  ["Yes [faq] [0].", "fail"],
  ["Yes [faq] [Shipping Policy].", "fail"],
  ["Yes [faq, other].", "fail"],
  ["Yes [1-3].", "fail"],
  ["Yes [1].", "fail", []],
  ["Yes [1].", "pass", ["A passage with no id."]],
  ["Yes [1].", "fail", [{ id: 17 }]],
  ["Yes [17].", "pass", [{ id: 17 }]],
  [["faq", { id: 2 }], "pass"],
  [["faq", "other"], "fail"],
  [[], "fail"],
  [[{ title: "faq" }], "malformed"],
  ["Yes [sic] (see faq).", "pass", PASSAGES, { pattern: /\(see (\w+)\)/ }],
  ["Yes (see faq) (see other).", "fail", PASSAGES, { pattern: /\(see (\w+)\)/ }],
]) {
  test(`the citations of ${JSON.stringify(answer)} in ${JSON.stringify(context).slice(0, 20)}: ${expected}`, async () => {
    assert.equal(
      outcomeOf(await resultOf(at("answer", hasCitations(CONTEXT, options)), { answer, context })),
      expected,
    );
  });
}

test("with no aim, a citation inside the context is not the answer's", async () => {
  const messageOn = async (answer) => (await resultOf(hasCitations(CONTEXT), { answer, context: PASSAGES })).message;
  assert.deepEqual([await messageOn("Yes."), await messageOn("Yes [2].")], ["there is no citation", undefined]);
});

for (const [build, message] of [
  [() => recallAtK("context", "a", { k: 1 }), /context must be a placeholder/],
  [() => hasCitations("See {{output.context}}"), /context must be a placeholder/],
  [() => recallAtK("{{output.a[}}", "a", { k: 1 }), /is not a path/],
  [() => recallAtK(CONTEXT, [], { k: 1 }), /relevant is empty/],
  [() => recallAtK(CONTEXT, "a"), /k is missing/],
  [() => reciprocalRank(CONTEXT, "a", { threshold: 0 }), /everything passes/],
])
  test(`bad input: ${build}`, () => assert.throws(build, message));
