import assert from "node:assert/strict";
import { test } from "node:test";
import { needsData, readJsonLines } from "../../e2e/support/shared-data.js";
import { outcomeOf, resultOf } from "../../e2e/support/verdicts.js";
import { readToolCalls } from "../../formats/responses/tool-calls.js";
import { toolCalls } from "./tool-calls.js";

const args = { id: 7 };
const openAi = (name, given = args) => ({
  id: "c",
  type: "function",
  function: { name, arguments: typeof given === "string" ? given : JSON.stringify(given) },
});
const vercel = { type: "tool-call", toolCallId: "c", toolName: "find", input: args };
const text = { type: "text", text: "Hi" };

const ONE_CALL = {
  "Vercel's steps alone": [{ text: "", content: [vercel], toolCalls: [vercel] }],
  "messages with no role": { messages: [{ text: "ok", tool_calls: [openAi("find")] }] },
  "OpenAI chat": { choices: [{ message: { role: "assistant", content: null, tool_calls: [openAi("find")] } }] },
  "OpenAI legacy": { role: "assistant", content: null, function_call: { name: "find", arguments: '{"id":7}' } },
  "OpenAI Responses": {
    tools: [{ type: "function" }],
    output: [
      { type: "reasoning" },
      { type: "message", role: "assistant", content: [{ type: "output_text" }] },
      { type: "function_call", name: "find", arguments: '{"id":7}' },
    ],
  },
  "OpenAI MCP": [{ type: "mcp_call", name: "find", arguments: '{"id":7}' }],
  "a conversation": {
    messages: [
      { role: "user", content: "Hi" },
      { role: "assistant", tool_calls: [openAi("find")] },
      { role: "tool", tool_call_id: "c", content: "{}" },
    ],
  },
  Anthropic: {
    type: "message",
    role: "assistant",
    content: [{ type: "thinking" }, text, { type: "tool_use", name: "find", input: args }],
  },
  "Vercel 6, whose toolCalls is the last step": {
    toolCalls: [],
    steps: [{ content: [vercel, { type: "tool-result" }], toolCalls: [vercel] }, { content: [text] }],
  },
  "Vercel 7, whose toolCalls is every step": { toolCalls: [vercel], steps: [{ toolCalls: [vercel] }] },
  "Vercel 4": { toolCalls: [{ type: "tool-call", toolName: "find", args }] },
  "Vercel UI": {
    role: "assistant",
    parts: [{ type: "step-start" }, { type: "tool-find", toolCallId: "c", state: "done", input: args }],
  },
  Gemini: {
    candidates: [{ content: { role: "model", parts: [{ text: "Hi" }, { functionCall: { name: "find", args } }] } }],
  },
  "Gemini from Python": { role: "model", parts: [{ text: null, function_call: { name: "find", args } }] },
  "Gemini Interactions": { steps: [{ type: "thought" }, { type: "function_call", name: "find", arguments: args }] },
  "a plain list": { toolCalls: [{ name: "find", arguments: args }] },
};
for (const [name, output] of Object.entries(ONE_CALL)) {
  test(`reads ${name}`, () =>
    assert.deepEqual(
      readToolCalls(output).map((call) => [call.name, call.args]),
      [["find", args]],
    ));
}

test("a tool is a call even where its name ends like a result", () => {
  const parts = [{ type: "tool-get_result", toolCallId: "c", state: "done", input: {} }];
  assert.deepEqual(
    readToolCalls({ role: "assistant", parts }).map(({ name }) => name),
    ["get_result"],
  );
});

const UNKNOWN = [
  { text: "", toolCalls: [], response: { messages: [{ role: "assistant", content: [vercel] }] } },
  { role: "assistant", content: "done", messages: [{ role: "assistant", tool_calls: [openAi("find")] }] },
  {},
  { answer: "I refunded it" },
  { content: "Hi" },
  { choices: [] },
  { choices: [{ delta: { tool_calls: [openAi("find")] } }] },
  { role: "assistant", content: [{ type: "new_block", name: "find" }] },
  { role: "assistant", content: [{ toolCalled: { name: "find", input: {} } }] },
  { role: "assistant", content: "", toolInvocations: [{ toolName: "find" }] },
  { role: "assistant", content: "", additional_kwargs: { tool_calls: [openAi("find")] } },
  { role: "assistant", tool_calls: [{ id: "c" }] },
  { role: "assistant", tool_calls: "find" },
  { role: "admin", action: "find" },
  ["find"],
];
for (const output of UNKNOWN) {
  test(`${JSON.stringify(output)} is unevaluable`, async () =>
    assert.equal(outcomeOf(await resultOf(toolCalls({ forbid: ["find"] }), output)), "no-evidence"));
}

const CALLS = [openAi("find"), openAi("think", {}), openAi("refund", { id: 7, amount: { cents: 5, note: "x" } })];

const RULES = [
  [{ allow: ["find", "th*", "refund"] }, "pass"],
  [{ allow: ["find", "think"] }, "call 3 (refund) is not allowed"],
  [{ forbid: ["wipe", { name: "refund", args: { id: 8 } }] }, "pass"],
  [{ forbid: [{ name: "refund", args: { amount: { cents: 5 } } }] }, "call 3 (refund) is forbidden"],
  [{ require: ["think", { name: "find", args }] }, "pass"],
  [{ require: [{ name: "find", args: { id: "7" } }] }, "there is no call of find with those arguments"],
  [{ order: ["find", "refund"] }, "pass"],
  [{ order: ["refund", "find"] }, "there is no call of find after refund, call 1 (find) comes before a call of refund"],
  [{ count: { find: 1, wipe: 0, "*": { max: 3 } } }, "pass"],
  [{ count: { "*": { max: 2 } } }, "3 calls of *, above the maximum of 2"],
  [{ schemas: { refund: { required: ["id"] } } }, "pass"],
  [{ schemas: { find: { required: ["name"] } } }, "call 1 (find): name is missing (required)"],
];
for (const [rules, expected] of RULES) {
  test(`${JSON.stringify(rules)}: ${expected}`, async () => {
    const { status, message } = await resultOf(toolCalls(rules), JSON.stringify(CALLS));
    assert.equal(status === "fail" ? message : status, expected);
  });
}

test("arguments that are not JSON satisfy no rule on arguments, and plain text is not no calls", async () => {
  const outcome = async (rules, output = [openAi("find", '{"id":')]) =>
    outcomeOf(await resultOf(toolCalls(rules), output));
  assert.equal(await outcome({ require: [{ name: "find", args: {} }] }), "fail");
  assert.equal(await outcome({ schemas: { find: true } }), "fail");
  assert.equal(await outcome({ forbid: [{ name: "find", args }] }), "malformed");
  assert.equal(await outcome({ allow: [] }, "Done."), "malformed");
  assert.throws(() => toolCalls({ forbid: [] }), /is empty/);
});

test("all 1,164 calls of tau-bench are read, with their arguments", needsData("tau-bench-airline"), async () => {
  const trials = readJsonLines("tau-bench-airline", "gpt-4o-trials.jsonl");
  const calls = trials.flatMap(({ tool_calls }) => readToolCalls({ role: "assistant", tool_calls }));
  const listed = trials.flatMap(({ tool_calls }) =>
    tool_calls.map((call) => [call.function.name, JSON.parse(call.function.arguments)]),
  );
  assert.equal(calls.length, 1164);
  assert.deepEqual(
    calls.map((call) => [call.name, call.args]),
    listed,
  );
  for (const { tool_calls } of trials) {
    const cancels = tool_calls.some((call) => call.function.name === "cancel_reservation");
    assert.equal(outcomeOf(await resultOf(toolCalls({ forbid: ["cancel_*"] }), tool_calls)), cancels ? "fail" : "pass");
  }
});

for (const [names, expected] of [
  ["refund lookup refund", "fail"],
  ["lookup think refund", "pass"],
  ["lookup refund lookup refund", "pass"],
  ["lookup lookup refund lookup", "pass"],
]) {
  test(`lookup before refund, on ${names}: ${expected}`, async () => {
    const calls = names.split(" ").map((name) => openAi(name));
    assert.equal(outcomeOf(await resultOf(toolCalls({ order: ["lookup", "refund"] }), calls)), expected);
  });
}

const chat = (finish_reason, message) => ({ choices: [{ finish_reason, message: { role: "assistant", ...message } }] });
const gemini = (finishReason) => ({
  candidates: [{ finishReason, content: { role: "model", parts: [{ text: "" }] } }],
});

// biome-ignore format: a row a line
const LOST = [
  [gemini("MALFORMED_FUNCTION_CALL"), "malformed"],
  [gemini("UNEXPECTED_TOOL_CALL"), "malformed"],
  [gemini("MAX_TOKENS"), "malformed"],
  [gemini("STOP"), "pass"],
  [chat("content_filter", { content: null }), "malformed"],
  [chat("tool_calls", { tool_calls: [openAi("multi_tool_use.parallel", '{"tool_uses":[]}')] }), "malformed"],
  [chat("function_call_filter: MALFORMED_FUNCTION_CALL", {}), "malformed"],
  [chat("tool_calls", { content: null }), "malformed"],
  [chat("stop", { content: '<tool_call>{"name": "refund", ' }), "malformed"],
  [chat("length", { content: "A long answer that" }), "pass"],
  [chat("length", { tool_calls: [{ type: "function", function: { name: "refund", arguments: "" } }] }), "malformed"],
  [chat("stop", { tool_calls: [openAi("refund", JSON.stringify('{"all":true}'))] }), "malformed"],
  [{ role: "assistant", stop_reason: "max_tokens", content: [{ type: "tool_use", name: "refund", input: {} }] }, "malformed"],
  [{ role: "assistant", stop_reason: "tool_use", content: [{ type: "tool_use", name: "refund", input: { reason: "error" } }] }, "pass"],
  [{ incomplete_details: { reason: "max_output_tokens" }, output: [{ type: "reasoning" }] }, "malformed"],
  [{ steps: [{ finishReason: "error", content: [], toolCalls: [] }] }, "malformed"],
];
for (const [output, expected] of LOST) {
  test(`under a ban, ${JSON.stringify(output)} is ${expected}`, async () => {
    const ban = toolCalls({ forbid: [{ name: "refund", args: { all: true } }] });
    assert.equal(outcomeOf(await resultOf(ban, output)), expected);
  });
}

for (const name of ["cancel, refund", "cancel|refund", "/refund/i"])
  test(`a ban on "${name}" could never match, and is refused`, () =>
    assert.throws(() => toolCalls({ forbid: [name] }), /is no tool's name/));
