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
  ["withResponse()", { data: 1, response: new Response(""), request_id: "r" }, { data: 1, request_id: null }],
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

const ECHO = '{"object":"response","instructions":"Be brief","output":[],"id":9007199254740993,"cost":1.50}';
const KEPT = '{"object":"response","output":[],"id":9007199254740993,"cost":1.50}';
const printed = (value) => `${JSON.stringify(value, null, 2)}\n`;
const DEEP = "[".repeat(100_000) + "]".repeat(100_000);

for (const [name, returned, stored] of [
  ["as JSON text, whose numbers keep their digits", ECHO, KEPT],
  ["on a line among others", `Loading\r\n${ECHO}\r\n[done]`, `Loading\r\n${KEPT}\r\n[done]`],
  ["as text in a field", { body: ECHO }, { body: KEPT }],
  ["from boto3", printed({ text: "a 1", ResponseMetadata: { HTTPHeaders: headers } }), printed({ text: "a 1" })],
  ["from Gemini in Python", printed({ text: "a", sdk_http_response: { headers } }), printed({ text: "a" })],
  ["and other JSON text stays as it is written", '{ "request": "\\u00e9" }', '{ "request": "\\u00e9" }'],
  ["and so does text that is too deep to walk", DEEP, DEEP],
]) {
  test(`a result is trimmed ${name}`, () => assert.deepEqual(storableOutput(returned), stored));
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
