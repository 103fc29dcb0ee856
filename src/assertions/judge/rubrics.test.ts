import assert from "node:assert/strict";
import { test } from "node:test";
import { isFaithful, isRelevant, matchesReference } from "../../api.js";
import { judged } from "../../e2e/support/judged.js";
import { outcomeOf } from "../../e2e/support/verdicts.js";

const suite = (assertion, each = {}, more = {}) => ({
  name: "s",
  judge: { provider: "openai", model: "m" },
  cases: [{ id: "c", output: "Five days", assertions: [assertion], ...each }],
  ...more,
});

/** How to build the case from a value, the id, and what the judge sees besides the output. */
const WAYS = [
  [(value) => suite(matchesReference(value)), "matches-reference", { reference: "VALUE" }],
  [
    (value) => suite(matchesReference(5, { question: value })),
    "matches-reference",
    { question: "VALUE", reference: "5" },
  ],
  [(value) => suite(isFaithful([value, "b"], { name: "docs" })), "is-faithful(docs)", { context: "VALUE\n\nb" }],
  [(value) => suite(isRelevant({ question: value }), { input: "unseen" }), "is-relevant", { question: "VALUE" }],
  [(value) => suite(isRelevant(), { input: { ask: value } }), "is-relevant", { question: '{"ask":"VALUE"}' }],
  [
    (value) => suite({ type: "matches-reference", reference: "{{expected}}" }, { expected: value }),
    "matches-reference(expected)",
    { reference: "VALUE" },
  ],
  [
    (value) => suite({ type: "is-faithful", context: "{{input.docs}}" }, { input: { docs: [value] } }),
    "is-faithful(input.docs)",
    { context: "VALUE" },
  ],
];
for (const [build, id, seen] of WAYS) {
  test(`${id} shows the judge ${JSON.stringify(seen)}, and goes stale with it`, async (t) => {
    const j = judged(t, () => 4);
    const results = await j.play("record", build("VALUE"));
    assert.deepEqual(
      results.map(({ assertion, status, score }) => [assertion, status, score]),
      [[id, "pass", 0.8]],
    );
    const material = Object.fromEntries(j.asked[0].material.map(({ label, text }) => [label, text]));
    assert.deepEqual(material, { ...seen, output: "Five days" });
    assert.ok(![...j.store.values()].join().includes("VALUE"));
    assert.deepEqual(await j.play("replay", build("VALUE")), results);
    assert.match(
      (await j.play("replay", build("other")))[0].message,
      new RegExp(`stale \\(${Object.keys(seen)[0]} changed`),
    );
  });
}

test("with no question, relevance is unevaluable and costs nothing", async (t) => {
  const j = judged(t, () => 5);
  assert.deepEqual([(await j.play("record", suite(isRelevant())))[0].cause, j.asked], ["no-evidence", []]);
});

test("two addresses that redaction makes alike do not pass for the same", async (t) => {
  const j = judged(t, () => 5);
  const outcome = async (assertion, more) =>
    outcomeOf((await j.play("live", suite(assertion, { output: "Write to ann@shop.example" }, more)))[0]);
  for (const rubric of [matchesReference, isFaithful])
    assert.equal(await outcome(rubric("bob@shop.example")), "no-evidence");
  assert.ok(!JSON.stringify(j.asked).includes("@shop"));
  assert.equal(await outcome(isFaithful("ann@shop.example"), { redact: { allow: ["ann@shop.example"] } }), "pass");
  j.answer = () => 0;
  assert.equal(await outcome(isFaithful("bob@shop.example")), "fail");
});

const BAD = [
  [() => matchesReference(), /reference is missing/],
  [() => matchesReference(" "), /reference is empty/],
  [() => isFaithful([]), /context is empty/],
  [() => isFaithful({ docs: [""] }), /context is empty/],
  [() => isFaithful("{{input.docs}}"), /is a placeholder/],
  [() => isRelevant("When?"), /options must be an object/],
  [() => isRelevant({ question: "" }), /question is empty/],
];
for (const [build, pattern] of BAD) test(`bad input: ${build}`, () => assert.throws(build, pattern));
