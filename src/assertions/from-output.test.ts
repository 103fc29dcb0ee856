import assert from "node:assert/strict";
import { test } from "node:test";
import { at, contextRecall, contextRelevance, isFaithful, judge, matchesReference } from "../api.js";
import { memoryStorage } from "../core/store/memory-storage.js";
import { judged } from "../e2e/support/judged.js";
import { outcomeOf } from "../e2e/support/verdicts.js";
import { nodePorts } from "../host/node-ports.js";
import { reportOn } from "../project/library/run-suite.js";
import { planOutputSuite } from "../suites/output/plan.js";

const CONTEXT = "{{output.context}}";
const JUDGE = { provider: "openai", model: "m" };

const suite = (assertion, context, each = {}) => ({
  name: "s",
  judge: JUDGE,
  cases: [{ id: "c", input: "When?", output: { answer: "Soon", context }, assertions: [assertion], ...each }],
});
const shownTo = ({ asked }) => Object.fromEntries(asked.at(-1).material.map(({ label, text }) => [label, text]));

for (const [assertion, shown, each] of [
  [at("answer", isFaithful(CONTEXT)), { context: "VALUE\n\nb", output: "Soon" }],
  [isFaithful(CONTEXT), { context: "VALUE\n\nb", output: '{"answer":"Soon"}' }],
  [
    { type: "is-faithful", at: "answer", context: ["{{input}} {{output.context[0]}}"] },
    { context: "When? VALUE", output: "Soon" },
  ],
  [at("answer", judge(`Keeps to ${CONTEXT}`, { input: false })), { [CONTEXT]: "VALUE\n\nb", output: "Soon" }],
  [contextRelevance(CONTEXT), { question: "When?", context: "VALUE\n\nb" }],
  [
    { type: "context-recall", context: CONTEXT, reference: "{{expected}}" },
    { reference: "Friday", context: "VALUE\n\nb" },
    { expected: "Friday" },
  ],
]) {
  const name = assertion.id ?? `${assertion.type} as data`;
  test(`${name} shows the judge what was retrieved, and goes stale with it`, async (t) => {
    const j = judged(t, () => 4);
    const results = await j.play("record", suite(assertion, ["VALUE", "b"], each));
    assert.deepEqual([results.map(outcomeOf), shownTo(j)], [["pass"], shown]);
    assert.ok(![...j.store.values()].join().includes("VALUE"));
    assert.deepEqual(await j.play("replay", suite(assertion, ["VALUE", "b"], each)), results);
    const [changed] = await j.play("replay", suite(assertion, ["other", "b"], each));
    assert.match(changed.message, /stale \((?:context|\{\{output\.context\}\}) changed/);
  });

  test(`${name} asks nobody about a context that is missing or empty`, async (t) => {
    const j = judged(t, () => 5);
    for (const context of [undefined, null, [], [" "], [{ id: "a", text: "" }]]) {
      const [{ status, message }] = await j.play("record", suite(assertion, context, each));
      assert.equal(status, "unevaluable");
      assert.match(message, /nothing for \{\{output\.context|\{\{output\.context.*\}\} is empty/);
    }
    assert.deepEqual(j.asked, []);
  });
}

test("a new answer leaves the recording of a context's judge fresh", async (t) => {
  const j = judged(t, () => 5);
  const assertion = contextRecall(CONTEXT, "Friday");
  await j.play("record", suite(assertion, ["a"]));
  const [result] = await j.play("replay", suite(assertion, [], { output: { answer: "Later", context: ["a"] } }));
  assert.equal(result.status, "pass");
});

for (const [reference, expected, text] of [
  ["{{expected}}", "{{output.answer}}", "{{output.answer}}"],
  ["Say {{expected}}", "\\{{output.answer}} {{output}}", "Say \\{{output.answer}} {{output}}"],
  ["Say {{expected}}", ["{{output.answer}}"], 'Say ["{{output.answer}}"]'],
  ["\\{{output.answer}} {{expected}}", "a", "{{output.answer}} a"],
]) {
  test(`${reference} stays plain text where expected is ${expected}`, async (t) => {
    const j = judged(t, () => 5);
    await j.play("record", suite({ type: "matches-reference", reference }, ["a"], { expected }));
    assert.equal(shownTo(j).reference, text);
  });
}

test("a rubric that speaks of {{output}} is asked as it is written", async (t) => {
  const j = judged(t, () => 5);
  await j.play("record", suite(judge("Is {{output}} kind?", { input: false }), ["a"]));
  assert.deepEqual([j.asked[0].criterion, Object.keys(shownTo(j))], ["Is {{output}} kind?", ["output"]]);
});

for (const [address, expected] of [
  ["ann@shop.example", "pass"],
  ["bob@shop.example", "no-evidence"],
]) {
  test(`an answer with ${address} is ${expected} on replay where ann@shop.example was retrieved`, async (t) => {
    const { p, store } = judged(t);
    const ports = { ...nodePorts(p.root), storage: memoryStorage(store) };
    ports.judge = async () => ({ reason: "fine", lines: [], score: 5 });
    const run = () => ({ answer: `Write to ${address}`, context: ["Support is ann@shop.example"] });
    const given = { ...suite(at("answer", isFaithful(CONTEXT)), [], { output: undefined }), run };
    for (const mode of ["record", "replay"])
      assert.equal(outcomeOf((await reportOn([planOutputSuite(given, ports)], ports, { mode })).results[0]), expected);
    assert.ok(![...store.values()].join().includes("@shop"));
  });
}

test("a placeholder for the output is refused where nothing would fill it in", async (t) => {
  const j = judged(t, () => 5);
  const ban = { type: "not", assertion: { type: "contains", text: "{{output.secret}}" } };
  await assert.rejects(
    j.play("record", suite(ban, ["a"])),
    /\{\{output\.secret\}\}, which can stand only in a context/,
  );
  await assert.rejects(j.play("record", suite({ type: "is-faithful", context: "{{ouput.a}}" })), /unknown placeholder/);
  assert.throws(() => matchesReference("{{output}}"), /held against itself/);
});
