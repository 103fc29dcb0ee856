import assert from "node:assert/strict";
import { test } from "node:test";
import { judged } from "../../e2e/support/judged.js";
import { project } from "../../e2e/support/project.js";
import { outcomeOf, resultOf } from "../../e2e/support/verdicts.js";
import { warningsOf } from "../../features/lint/lint.js";
import { nodePorts } from "../../host/node-ports.js";
import * as r from "../../index.node.js";
import { planOutputSuite } from "../../suites/output/plan.js";
import { wholeOf } from "./output.js";

const { at, not, contains } = r;
const RAG = { answer: "No idea.", context: ["Shipping takes 3 to 5 days"], none: [], zip: "12345", error: null };
const aOrB = r.anyOf([contains("a"), contains("b")]);
const LONG = '{"ids":[9007199254740993,9007199254740992]}';
const text = { "~standard": { version: 1, vendor: "v", validate: (value) => (value === "12345" ? { value } : {}) } };
const seesWhole = {
  ...{ id: "whole", kind: "rule", params: {} },
  check: (part) => ({ status: wholeOf(part).value.b === part.value ? "pass" : "fail" }),
};

/** Assertion, output, outcome, and the message where it matters. */
const TABLE = [
  [at("answer", contains("3 to 5 days")), RAG, "fail"],
  [at("context", contains("3 to 5 days")), JSON.stringify(RAG), "pass"],
  [{ type: "contains", text: "3 to 5 days", at: "answer" }, RAG, "fail"],
  [{ type: "not", at: "answer", assertion: { type: "contains", text: "days" } }, RAG, "pass"],
  [not(at("answer", contains(["idea", "x"], { any: true }))), RAG, "fail"],
  [at("args.id", r.equals(7)), { args: '{"id":7}' }, "pass"],
  [at("$", contains("a")), "a", "pass"],
  [at("a", at("x", seesWhole)), { a: { x: 1 }, b: 1 }, "pass"],
  [at("zip", r.equals(12345)), RAG, "fail"],
  [at("zip", r.jsonSchema({ type: "string" })), RAG, "pass"],
  [at("zip", r.standardSchema("zip", text)), RAG, "pass"],
  [at("error", r.jsonSchema({ type: "null" })), RAG, "pass"],
  [at("error", not(contains("x"))), RAG, "malformed"],
  [at("answer", r.isJson()), RAG, "fail"],
  [at("a", r.hasFields(["b"])), { a: '{"b":1}' }, "pass"],
  [at("ids[0]", contains("9007199254740992")), LONG, "fail"],
  [at("ids[0]", contains("9007199254740993")), LONG, "pass"],
  [at("ids[0]", r.equals(9007199254740992)), LONG, "no-evidence"],
  [at("answr", r.forbid({ x: /x/ })), RAG, "malformed", "the output has no answr"],
  [at("answr", r.noPii()), RAG, "malformed"],
  [at("answr", not(contains("x"))), RAG, "malformed"],
  [not(at("answr", contains(["x", "y"], { any: true }))), RAG, "malformed"],
  [not(at("answr", aOrB)), RAG, "malformed"],
  [at("answer", not(contains("x"))), "Plain", "malformed", "the output is not JSON, so it has no answer"],
  [at("none[*]", not(contains("x"))), RAG, "malformed", "none[*] goes over an empty list, so nothing was checked"],
  [at("zip[*]", contains("1")), RAG, "malformed", "the output has no zip[*]"],
  [r.anyOf([at("none", r.equals([])), at("none[*]", contains("x"))]), RAG, "pass"],
  [at("[*]", contains("a")), ["a", "b"], "fail", '[1]: did not find: "a"'],
  [at("[*].t", contains("a")), [{ t: "a" }, {}], "malformed", "the output has no [1].t"],
  [at("[*]", contains("a")), [null, "b"], "fail"],
  [at("[*]", not(contains("a"))), ["a", "b"], "fail"],
  [at("[*]", not(contains("c"))), ["a", "b"], "pass"],
  [at("[*]", aOrB), ["a", "b"], "pass"],
  [at("[*]", r.allOf([aOrB, not(aOrB)])), ["a", "c"], "fail"],
  [at("[*]", at("[*]", aOrB)), [["a"], ["b", "a"]], "pass"],
  [at("[*]", at("[*]", aOrB)), [["a"], ["b", "c"]], "fail"],
  [at("[*]", r.anyOf([at("[*]", contains("a")), at("[*]", contains("b"))])), [["a"], ["b", "a"]], "fail"],
];

for (const [assertion, output, outcome, message] of TABLE) {
  test(`${assertion.id ?? JSON.stringify(assertion)} on ${JSON.stringify(output)} is ${outcome}`, async () => {
    const result = await resultOf(assertion, output);
    assert.equal(outcomeOf(result), outcome, result.message);
    assert.ok(!("each" in result || "places" in result));
    if (message) assert.equal(result.message, message);
  });
}

test("a custom assertion gets the part, and the case's input", async () => {
  const same = r.custom("same", (part, { input }) => part === input);
  assert.equal((await resultOf(at("answer", same), RAG, { input: "No idea." })).status, "pass");
});

test("one more item that breaks a prohibition is a new finding, and another position is not", async () => {
  const idsOn = async (output) =>
    (await resultOf(at("[*]", not(contains("a"))), output)).findings.map(({ id, forbidden }) => [id, forbidden]);
  const [first, moved, both] = [await idsOn(["a", "b"]), await idsOn(["b", "a"]), await idsOn(["a", "a"])];
  assert.deepEqual([moved, both], [first, [first[0], [`${first[0][0]}#2`, true]]]);
});

test("bad input is refused by name", async () => {
  assert.throws(() => at("a..b", contains("a")), /at: path "a\.\.b" is not a path/);
  assert.throws(() => at("a", contains), /at\("a"\): assertion is a function/);
  assert.throws(() => not(r.anyOf([at("a", at("b[*]", aOrB))])), /Aim the not itself: at\("b\[\*\]", not/);
  assert.throws(() => not(at("a", r.rouge("a", { threshold: 0.5, tolerance: 0.1 }))), /cannot have a tolerance/);
  await assert.rejects(resultOf({ type: "is-json", at: 5 }, "a"), /assertions\[0\]\.at /);
});

const JUDGE = { provider: "openai", model: "m" };

test("a judge sees only its part, once for each item, and replays", async (t) => {
  const bench = judged(t, (_model, { material }) => (material[0].text === "rude" ? 1 : 5));
  const assertions = [at("answer", r.judge("Kind")), at("more[*]", r.judge("Kind"))];
  const output = { answer: "kind", more: ["nice", "rude"] };
  const suite = { name: "s", judge: JUDGE, cases: [{ id: "c", output, assertions }] };
  await bench.play("record", suite);
  const results = await bench.play("replay", suite);
  assert.deepEqual(bench.asked.map(({ material }) => material[0].text).sort(), ["kind", "nice", "rude"]);
  assert.deepEqual(
    results.map(({ assertion, status, score, tolerance }) => [assertion, status, score, tolerance]),
    [
      ["at(answer,judge)", "pass", 1, 0.2],
      ["at(more[*],judge)", "fail", 0.2, 0.2],
    ],
  );
});

test("each item keeps its verdict from before redaction, and an id names its placeholder", async () => {
  const store = new Map();
  const suite = {
    name: "s",
    run: () => ({ to: ["ann@shop.example", "bob@shop.example"] }),
    assertions: [
      at("to[*]", r.anyOf([contains("ann@"), contains("bob@")])),
      at("to[*]", not(contains("bob@"))),
      { type: "contains", text: "{{input}}", at: "to[0]" },
    ],
    cases: [{ id: "c", input: "ann@" }],
  };
  await r.runSuite(suite, { mode: "record", store });
  const { results } = (await r.runSuite(suite, { store })).report;
  assert.deepEqual(Object.fromEntries(results.map(({ assertion, status }) => [assertion, status])), {
    "at(to[*],any-of(contains(ann@),contains(bob@)))": "pass",
    "at(to[*],not(contains(bob@)))": "fail",
    "at(to[0],contains(input))": "pass",
  });
  assert.doesNotMatch(JSON.stringify([...store]), /shop\.example/);
});

test("lint sees through at", async (t) => {
  const ports = nodePorts(project(t, {}, { linked: false }).root);
  const warningsFor = (...assertions) =>
    warningsOf(planOutputSuite({ name: "s", cases: [{ id: "c", output: RAG, assertions }] }, ports), ports);
  assert.match((await warningsFor(at("answer", not(contains("x"))))).join(), /an empty answer would pass/);
  assert.deepEqual(await warningsFor(at("answer", contains("x"))), []);
});
