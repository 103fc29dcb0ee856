// The shapes are those that ai 5 and 6, openai 6, axios 1, @google/genai 2 and the Bedrock client gave for a stand-in.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readToolCalls } from "./tool-calls.js";
import { storableOutput, withoutWrapper } from "./transport.js";
import { modelIn, usageIn } from "./usage.js";

const headers = { "set-cookie": "sid=1" };
const request = { body: { messages: [{ role: "system", content: "Never say so." }] } };
const usage = { inputTokens: 10, outputTokens: 5 };
const content = [{ type: "tool-call", toolCallId: "t", toolName: "lookup", input: { request: "kept" } }];
const kept = { id: "r", modelId: "m", timestamp: "2026-01-01T00:00:00.000Z" };
const response = { ...kept, timestamp: new Date(kept.timestamp), headers, body: { instructions: "Never say so." } };
const step = { content, finishReason: "stop", usage, request, response };
const keptStep = { content, finishReason: "stop", usage, response: kept };
const circular = {};
circular.self = circular;
const ok = { data: { usage }, status: 200, statusText: "OK" };

for (const [name, returned, stored] of [
  ["generateText", { steps: [step, step] }, { steps: [keptStep, keptStep] }],
  ["generateObject", { object: {}, request, response }, { object: {}, response: kept }],
  ["a result inside the user's own object", { raw: [{ steps: [step] }] }, { raw: [{ steps: [keptStep] }] }],
  ["embed", { value: "a", embedding: [1], usage, response: { headers } }, { embedding: [1], usage }],
  [
    "the Responses API",
    { object: "response", output: [], instructions: "No", tools: [] },
    { object: "response", output: [] },
  ],
  ["withResponse()", { data: 1, response: new Response(""), request_id: "r" }, { data: 1, request_id: "r" }],
  ["axios", { ...ok, headers, config: { data: request }, request: circular }, ok],
  ["Gemini", { candidates: [], sdkHttpResponse: { headers } }, { candidates: [] }],
  ["Bedrock", { output: {}, $metadata: { httpStatusCode: 200, requestId: "r" } }, { output: {} }],
  ["LangChain", { response_metadata: { headers, model: "m" } }, { response_metadata: { model: "m" } }],
]) {
  test(`the request and the headers of ${name} are left out`, () => assert.deepEqual(storableOutput(returned), stored));
}

for (const own of [
  { request: "a refund", response: { text: "Granted", headers: ["Name", "Price"] } },
  { status: 200, headers: { "content-type": "text/plain" }, body: "Hello" },
  { instructions: "Bake it", tools: ["oven"], output: ["cake"] },
  "text",
]) {
  test(`a user's own ${JSON.stringify(own)} stays whole`, () => assert.deepEqual(storableOutput(own), own));
}

test("tool calls, usage and the model are still read", () => {
  const stored = storableOutput({ steps: [step, step] });
  assert.deepEqual(
    readToolCalls(stored).map(({ name }) => name),
    ["lookup", "lookup"],
  );
  assert.deepEqual([usageIn(stored).inputTokens, modelIn(stored)], [20, "m"]);
});

test("the response is found inside a wrapper", () => {
  const wrappers = [ok, { data: { usage }, request_id: null }, { usage }];
  assert.deepEqual(wrappers.map(withoutWrapper), [{ usage }, { usage }, { usage }]);
});
