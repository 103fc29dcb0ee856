// The real SDKs' results are checked in e2e/app/sdks.slow.test.ts. These are the shapes that its model does not give.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hashValue } from "../../core/basics/hash.js";
import { canonical } from "../../core/basics/json.js";
import { sha256 } from "../../core/basics/sha256.js";
import { judged } from "../../e2e/support/judged.js";
import { outcomeOf, resultOf } from "../../e2e/support/verdicts.js";
import * as r from "../../index.node.js";
import { answerIn } from "./answer.js";

const chat = (message, finish_reason = "stop") => ({
  id: "chatcmpl-1",
  choices: [{ message: { role: "assistant", content: null, ...message }, finish_reason }],
});
const call = { type: "function", function: { name: "send", arguments: '{"to":"ann@shop.example"}' } };
const chained = (name, content, more) => ({
  lc: 1,
  type: "constructor",
  id: [`${name}Message`],
  kwargs: { content, ...more },
});
const used = { usage_metadata: { input_tokens: 10, output_tokens: 5 } };
const lookup = chained("AI", "", { tool_calls: [{ type: "tool_call", name: "lookup", args: {} }], ...used });
const asked = chained("Human", "I am ann@shop.example. Is it 3 days?");
const GRAPH = { messages: [asked, lookup, chained("Tool", "3 days"), chained("AI", "No idea.", used)] };
const step = (...content) => ({ content, finishReason: "stop" });
const [said, thought] = [
  { type: "text", text: "Yes" },
  { type: "reasoning", text: "Hm" },
];
const toolCall = { type: "tool-call", toolName: "lookup", input: {} };

for (const [name, result, text] of [
  ["a chat with reasoning", chat({ content: "Yes", reasoning_content: "Hm" }), "Yes"],
  ["a refusal", chat({ refusal: "No" }), "No"],
  [
    "a reply that only calls a tool",
    chat({ tool_calls: [call] }),
    '[{"args":{"to":"ann@shop.example"},"name":"send"}]',
  ],
  ["Anthropic's thinking", { type: "message", role: "assistant", content: [{ type: "thinking" }, said] }, "Yes"],
  [
    "Gemini's thoughts",
    { candidates: [{ content: { parts: [{ text: "Hm", thought: true }, { text: "Yes" }] } }] },
    "Yes",
  ],
  [
    "Bedrock's reasoning",
    { output: { message: { role: "assistant", content: [{ reasoningContent: { text: "Hm" } }, { text: "Yes" }] } } },
    "Yes",
  ],
  ["the AI SDK's steps, as the first release stored them", { steps: [step(toolCall), step(thought, said)] }, "Yes"],
  ["generateObject", { object: { b: 1, a: 2 }, finishReason: "stop", usage: {} }, '{"a":2,"b":1}'],
  ["LangGraph's state", { ...GRAPH, context: ["3 days"] }, "No idea."],
  ["LangChain in Python", { type: "ai", content: "Yes", additional_kwargs: {} }, "Yes"],
  [
    "a conversation",
    [
      { role: "user", content: "Is it?" },
      { role: "assistant", content: "Yes" },
    ],
    "Yes",
  ],
]) {
  test(`the answer of ${name}`, () => assert.equal(answerIn(result).text, text));
}

for (const [name, result, why] of [
  ["a filtered reply", chat({}, "content_filter"), /no text \(it stopped with content_filter\)/],
  ["a blocked prompt", { promptFeedback: { blockReason: "SAFETY" } }, /no text/],
  ["a loop that ends on a call", { steps: [step(said, toolCall), step(toolCall)] }, /ended with no answer/],
  ["a graph that did not reply", { messages: [chained("AI", "Earlier"), asked] }, /ended with no answer/],
]) {
  test(`${name} has no answer`, () => assert.match(answerIn(result).absent, why));
}

for (const own of [
  { answer: "Yes", context: [] },
  { candidates: [{ name: "Ann", content: "A long career" }] },
  { choices: [{ message: "Red" }], steps: [{ text: "Stir" }] },
  { role: "assistant", content: "Yes", sources: ["a"] },
  { answer: "Yes", messages: [{ role: "assistant", content: "Draft" }] },
  [{ role: "user", content: "A prompt" }],
  [],
]) {
  test(`${JSON.stringify(own)} is no SDK's result`, () => assert.equal(answerIn(own), undefined));
}

for (const [assertion, output, outcome] of [
  [r.contains("3 days"), GRAPH, "fail"],
  [r.contains("3 days"), JSON.stringify(GRAPH), "fail"],
  [r.equals("No idea."), GRAPH, "pass"],
  [r.wordCount({ max: 2 }), GRAPH, "pass"],
  [r.isJson(), GRAPH, "fail"],
  [r.isJson(), chat({ content: "{}" }), "pass"],
  [r.not(r.isRefusal({ threshold: 0.8 })), chat({ content: "Yes", reasoning: "I can't help with that." }), "pass"],
  [r.forbid({ id: /chatcmpl/ }), chat({ content: "Yes" }), "pass"],
  [r.forbid({ any: /x/ }), chat({}, "length"), "malformed"],
  [r.hasFields(["choices[0].message.content"]), chat({ content: "Yes" }), "pass"],
  [r.at("raw", r.equals("No idea.")), { raw: GRAPH }, "pass"],
  [r.noPii(), GRAPH, "pass"],
  [r.noPii(), chat({ content: "Sent", tool_calls: [call] }), "fail"],
  [r.noPii(), chat({ content: "Sent", reasoning: "To ann@shop.example" }), "fail"],
  [r.toolCalls({ count: { lookup: 1 } }), GRAPH, "pass"],
  [r.toolCalls({ allow: [] }), chained("AI", "", { invalid_tool_calls: [{ name: "lookup", args: "{" }] }), "fail"],
  [r.maxTokens(30), GRAPH, "pass"],
  [r.maxTokens(29), GRAPH, "fail"],
]) {
  test(`${assertion.id} on ${JSON.stringify(output).slice(0, 90)} is ${outcome}`, async () => {
    const result = await resultOf(assertion, output);
    assert.equal(outcomeOf(result), outcome, result.message);
  });
}

test("tool calls and budgets read the whole result beside a parse that drops them", async () => {
  const output = { ...chat({ content: "[]", tool_calls: [call] }), usage: { prompt_tokens: 10, completion_tokens: 5 } };
  const assertions = [r.equals([]), r.maxTokens(14), r.toolCalls({ forbid: ["send"] })];
  const parse = ({ choices }) => JSON.parse(choices[0].message.content);
  const { report } = await r.runSuite({ name: "s", parse, cases: [{ id: "c", output, assertions }] });
  assert.deepEqual(
    report.results.map(({ status }) => status),
    ["pass", "fail", "fail"],
  );
});

test("a judge sees the answer, and its recording outlives a new id but not a new answer", async (t) => {
  const bench = judged(t, () => 5);
  const play = async (mode, output) => {
    const cases = [{ id: "c", output, assertions: [r.judge("Kind"), r.matchesReference("Yes")] }];
    const results = await bench.play(mode, { name: "s", judge: { provider: "openai", model: "m" }, cases });
    return results.map(outcomeOf);
  };
  const reply = chat({ content: "Yes" });
  await play("record", reply);
  assert.deepEqual(
    bench.asked.map(({ material }) => material.at(-1).text),
    ["Yes", "Yes"],
  );
  assert.deepEqual(await play("replay", { ...reply, id: "chatcmpl-2" }), ["pass", "pass"]);
  assert.deepEqual(await play("replay", chat({ content: "No" })), ["stale", "stale"]);
  // The first release knew an output by this hash, so its recordings stay fresh.
  assert.ok([...bench.store.values()].join().includes(hashValue({ sha256 }, canonical(reply))));
});
