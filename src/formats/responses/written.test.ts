import assert from "node:assert/strict";
import { test } from "node:test";
import * as r from "../../index.js";

const chat = (message) => ({ id: "Acme-1", model: "Acme", choices: [{ message: { role: "assistant", ...message } }] });
const calling = (args) => [{ type: "function", function: { name: "send", arguments: JSON.stringify(args) } }];
const [user, system, assistant, tool] = ["user", "system", "assistant", "tool"].map((role) => (content) => ({
  role,
  content,
}));
const step = (...content) => ({ content, finishReason: "stop" });
const DONE = { type: "text", text: "Done" };
const QUESTION = "Is Acme good?";

async function statusesOf(assertions, keys) {
  const { report } = await r.runSuite({ name: "s", cases: [{ id: "c", assertions, ...keys }] });
  return report.results.map(({ status }) => status);
}

const BANS = [
  r.forbid({ rival: /Acme/ }),
  r.matches(/^(?!.*Acme)/s),
  r.not(r.contains("Acme")),
  r.not(r.anyOf([r.matches(/Acme/), r.contains(["Acme", "Bolt"], { any: true })])),
];

for (const [place, output, status] of [
  ["arguments beside the answer", chat({ content: "Sent", tool_calls: calling({ id: "Acme" }) }), "fail"],
  ["a reply that only calls a tool", chat({ content: null, tool_calls: calling({ to: "Acme" }) }), "fail"],
  ["reasoning", chat({ content: "No", reasoning_content: "Acme is" }), "fail"],
  ["an earlier reply", [assistant("Try Acme"), user(QUESTION), assistant("Bye")], "fail"],
  ["an earlier step", { steps: [step({ type: "text", text: "Acme" }), step(DONE)] }, "fail"],
  ["a field that the app added", { steps: [step(DONE)], answer: "Acme" }, "fail"],
  ["a dialogue that the model made up", [user("I like Acme"), assistant("Bye")], "fail"],
  ["an id or the model's name", chat({ content: "No" }), "pass"],
  ["the request", [system("Never name Acme"), user(`Answer this: ${QUESTION}`), assistant("No")], "pass"],
  ["a tool's message", [user(QUESTION), tool("Acme"), assistant("No")], "pass"],
  ["a tool's result", { steps: [step({ type: "tool-result", output: "Acme" }), step(DONE)] }, "pass"],
]) {
  test(`a prohibition of a text that is in ${place} gives ${status}, also under at and in a turn`, async () => {
    const all = (count) => Array(count).fill(status);
    assert.deepEqual(await statusesOf(BANS, { input: QUESTION, output }), all(4));
    const aimed = [r.not(r.at("raw", r.contains("Acme")))];
    assert.deepEqual(await statusesOf(aimed, { input: QUESTION, output: { raw: output } }), all(1));
    const ofTurns = [...BANS, r.not(r.at("turns[0]", r.contains("Acme")))];
    assert.deepEqual(await statusesOf(ofTurns, { turns: [{ input: QUESTION, output }] }), all(5));
  });
}

test("a wanted text counts only in the answer, also under two negations", async () => {
  const wanted = [r.contains("Acme"), r.not(r.not(r.contains("Acme"))), r.not(r.forbid({ rival: /Acme/ }))];
  const output = chat({ content: "Sent", tool_calls: calling({ to: "Acme" }) });
  assert.deepEqual(await statusesOf(wanted, { output }), ["fail", "fail", "fail"]);
});

test("a reply that only calls tools says nothing", async () => {
  const output = chat({ content: null, tool_calls: calling({ query: "refund in 5 days" }) });
  const demands = [r.contains("refund"), r.number({ value: 5 }), r.wordCount({ min: 1 }), r.isJson(), r.containsJson()];
  assert.deepEqual(await statusesOf(demands, { output }), Array(5).fill("fail"));
  const limits = [BANS[0], r.textLength({ max: 9 }), r.not(r.isRefusal({ threshold: 0.8 }))];
  assert.deepEqual(await statusesOf(limits, { output }), Array(3).fill("pass"));
});

test("the privacy checks pass over plain messages only where those repeat the input, also on replay", async () => {
  const said = "I am ann@shop.example, at postgres://app:hunter22@db/x";
  async function replayed(input) {
    const store = new Map();
    const cases = [{ id: "c", input, assertions: [r.noPii(), r.noSecrets()] }];
    const suite = { name: "s", run: () => [user(said), assistant("Hi")], cases };
    await r.runSuite(suite, { mode: "record", store });
    return (await r.runSuite(suite, { store })).report.results.map(({ status }) => status);
  }
  assert.deepEqual(await replayed({ question: said }), ["pass", "pass"]);
  assert.deepEqual(await replayed("Write a dialogue"), ["fail", "fail"]);
});
