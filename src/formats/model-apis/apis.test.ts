import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { canonical } from "../../core/basics/json.js";
import { modelRequest } from "./apis.js";
import { joinBytes, utf8Bytes } from "./bytes.js";
import { keyOrder, readExact, withRawNumbers, writeInOrder } from "./exact-json.js";
import { requestParts } from "./parts.js";
import { isBroken, readReply } from "./reply.js";
import { canonicalBody, readRequestBody } from "./request-body.js";
import { FRAMINGS } from "./streams.js";

const ports = { sha256: (text) => createHash("sha256").update(text).digest("hex") };
const known = (path, body, method = "POST") => modelRequest({ method, url: new URL(path, "http://host.test") }, body);
const TALK = { model: "m", messages: [] };
const VERTEX = "/v1/projects/p/locations/l/publishers";

// biome-ignore format: a row a line
const KNOWN = [
  ["/v1/chat/completions", TALK, "chat", "/chat/completions", "m"],
  ["/gateway/acct/openai/chat/completions?key=abc", TALK, "chat", "/chat/completions", "m"],
  ["/openai/deployments/d/chat/completions?api-version=1", { messages: [] }, "chat", "/deployments/d/chat/completions api-version=1", "d"],
  ["/v1/completions", { model: "m", prompt: "" }, "completions", "/completions", "m"],
  ["/v1/responses", { model: "m", input: "" }, "responses", "/responses", "m"],
  ["/v1/embeddings", { model: "m", input: "" }, "embeddings", "/embeddings", "m"],
  ["/v1/moderations", { input: "" }, "moderations", "/moderations", undefined],
  ["/v2/rerank", { model: "m", query: "", documents: [] }, "rerank", "/rerank", "m"],
  ["/v1/audio/transcriptions", { model: "m", file: {} }, "transcription", "/audio/transcriptions", "m"],
  ["/v1/messages?beta=true", TALK, "messages", "/messages", "m"],
  ["/v1/messages/count_tokens", TALK, "count-tokens", "/messages/count_tokens", "m"],
  [`${VERTEX}/anthropic/models/c@1:streamRawPredict`, { anthropic_version: "v" }, "messages", "/models/c@1:streamRawPredict", "c@1"],
  ["/v1beta/models/g:streamGenerateContent?alt=sse&key=abc", { contents: [] }, "gemini", "/models/g:streamGenerateContent alt=sse", "g"],
  [`${VERTEX}/google/models/g:generateContent`, { contents: [] }, "gemini", "/models/g:generateContent", "g"],
  ["/v1beta/models/e:batchEmbedContents", { requests: [] }, "embeddings", "/models/e:batchEmbedContents", "e"],
  ["/model/a.b-v1%3A0/converse-stream", { messages: [] }, "converse", "/model/a.b-v1:0/converse-stream", "a.b-v1:0"],
  ["/model/c/invoke", { anthropic_version: "v", messages: [] }, "messages", "/model/c/invoke", "c"],
  ["/model/t/invoke", { inputText: "" }, "invoke", "/model/t/invoke", "t"],
  ["/api/chat", TALK, "ollama-chat", "/api/chat", "m"],
  ["/api/embed", { model: "m", input: "" }, "embeddings", "/api/embed", "m"],
];

for (const [path, body, ...expected] of KNOWN)
  test(`knows ${path}`, () => {
    const found = known(path, body);
    assert.deepEqual([found.api.name, found.path, found.model], expected);
  });

test("leaves alone what only has a model's path", () => {
  assert.equal(known("/channels/1/messages", { content: "hi" }), undefined);
  assert.equal(known("/surveys/1/responses", { input: "yes" }), undefined);
  assert.equal(known("/v1/chat/completions", TALK, "GET"), undefined);
  assert.equal(known("/v1/chat/completions", "text"), undefined);
});

const user = { role: "user", content: "hi" };
// biome-ignore format: a row a line
const LOOPS = [
  ["/chat/completions", { tools: [], messages: [{ role: "system" }, user, { role: "assistant", tool_calls: [{ id: "1", function: { name: "look" } }] }, { role: "tool", tool_call_id: "1" }] }],
  ["/responses", { tools: [], instructions: "s", input: [user, { type: "function_call", id: "f", call_id: "1", name: "look" }, { type: "function_call_output", call_id: "1" }] }],
  ["/messages", { tools: [], system: "s", messages: [user, { role: "assistant", content: [{ type: "tool_use", id: "1", name: "look" }] }, { role: "user", content: [{ type: "tool_result", tool_use_id: "1" }] }] }],
  ["/models/g:generateContent", { tools: [], systemInstruction: {}, contents: [user, { role: "model" }, { role: "user", parts: [{ functionResponse: { name: "look" } }] }] }],
  ["/model/b/converse", { toolConfig: {}, system: [], messages: [user, { role: "assistant", content: [{ toolUse: { toolUseId: "1", name: "look" } }] }, { role: "user", content: [{ toolResult: { toolUseId: "1" } }] }] }],
];

for (const [path, body] of LOOPS)
  test(`names the parts of ${path}`, () => {
    assert.equal(
      requestParts(known(path, { model: "m", ...body }))
        .map(([label]) => label)
        .join("; "),
      "the model; the system message; the tools; the settings; message 1 (from the user); message 2 (from the model); message 3 (the result of the tool look)",
    );
  });

const ARGS = { id: 7 };
const call = { type: "function_call", name: "look", arguments: '{"id":7}' };
const chatPiece = (piece) => ({ choices: [{ index: 0, delta: { tool_calls: [{ index: 0, ...piece }] } }] });
const chatUsage = { prompt_tokens: 10, completion_tokens: 5 };
const usage = { input_tokens: 10, output_tokens: 5 };
const converseUsage = { inputTokens: 10, outputTokens: 5 };
const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 5 };
const geminiCall = { candidates: [{ content: { parts: [{ functionCall: { name: "look", args: ARGS } }] } }] };
const ollamaCall = { message: { role: "assistant", tool_calls: [{ function: { name: "look", arguments: ARGS } }] } };
const ollamaEnd = { done: true, prompt_eval_count: 10, eval_count: 5 };

// biome-ignore format: a row a line
const REPLIES = [
  ["/chat/completions", { choices: [{ message: { role: "assistant", tool_calls: [{ type: "function", function: call }] } }], usage: chatUsage },
    [chatPiece({ id: "1", function: { name: "look", arguments: '{"id' } }), chatPiece({ function: { arguments: '":7}' } }), { choices: [{ index: 0, delta: {}, finish_reason: "tool_calls" }], usage: chatUsage }]],
  ["/responses", { output: [call], usage, error: null },
    [{ type: "response.output_item.done", output_index: 0, item: call }, { type: "response.completed", response: { output: [], usage } }]],
  ["/messages", { type: "message", content: [{ type: "tool_use", name: "look", input: ARGS }], usage },
    [{ type: "message_start", message: { content: [], usage: { input_tokens: 10, output_tokens: 1 } } }, { index: 0, content_block: { type: "tool_use", name: "look", input: {} } }, { index: 0, delta: { partial_json: '{"id"' } }, { index: 0, delta: { partial_json: ":7}" } }, { delta: { stop_reason: "tool_use" }, usage: { input_tokens: null, output_tokens: 5 } }, { type: "message_stop" }]],
  ["/models/m:generateContent", { ...geminiCall, usageMetadata }, [geminiCall, { candidates: [{ finishReason: "STOP" }], usageMetadata }]],
  ["/model/m/converse", { output: { message: { content: [{ toolUse: { name: "look", input: ARGS } }] } }, usage: converseUsage },
    [{ contentBlockStart: { contentBlockIndex: 0, start: { toolUse: { name: "look" } } } }, { contentBlockDelta: { contentBlockIndex: 0, delta: { toolUse: { input: '{"id":7}' } } } }, { metadata: { usage: converseUsage } }]],
  ["/api/chat", { ...ollamaCall, ...ollamaEnd }, [ollamaCall, ollamaEnd]],
];

const streamOf = (events) => ({
  framing: "sse",
  events: events.map((each) => ({ name: "", data: JSON.stringify(each) })),
});

for (const [path, whole, events] of REPLIES) {
  const request = known(path, { ...TALK, input: "", contents: [] });
  test(`reads the usage and the calls of ${path}, streamed or not`, () => {
    const used = [{ model: "m", inputTokens: 10, outputTokens: 5 }];
    for (const body of [{ text: JSON.stringify(whole) }, streamOf(events)]) {
      assert.deepEqual(readReply(request, body), {
        used,
        toolCalls: [{ name: "look", args: ARGS }],
        hasLostCall: false,
        isStep: true,
      });
      assert.equal(isBroken(request, body), false);
    }
  });
  test(`knows that a stream of ${path} without its last event is broken`, () => {
    assert.equal(isBroken(request, streamOf(events.slice(0, -1))), true);
  });
}

test("keeps apart the calls of a server that gives them all one index", () => {
  const events = ["a", "b"].map((name) => chatPiece({ id: name, function: { name, arguments: "{}" } }));
  const { toolCalls } = readReply(known("/chat/completions", TALK), streamOf(events));
  assert.deepEqual(
    toolCalls.map(({ name }) => name),
    ["a", "b"],
  );
});

test("does not take a reply that it cannot read for one with no calls", () => {
  const lost = (reply) => readReply(known("/chat/completions", TALK), { text: JSON.stringify(reply) }).hasLostCall;
  assert.equal(lost({ surprise: true }), true);
  assert.equal(lost({ choices: [{ finish_reason: "tool_calls", message: { role: "assistant", content: "" } }] }), true);
  assert.equal(lost({ choices: [{ finish_reason: "stop", message: { role: "assistant", content: "Hi" } }] }), false);
});

for (const [framing, { reader, write }] of Object.entries(FRAMINGS))
  test(`reads a stream of ${framing} that comes a byte at a time`, () => {
    const events = ["chunk", "other"].map((name) => ({ name: framing === "lines" ? "" : name, data: '{"t":"né😀"}' }));
    const read = reader();
    const found = [...joinBytes(events.map(write))].flatMap((byte) => read(Uint8Array.of(byte)));
    assert.deepEqual([...found, ...read(undefined)], events);
  });

test("gives JSON back with its order and its digits after the store has sorted it", () => {
  const many = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`k${40 - at}`, at]));
  const vector = `[${"1e-05,".repeat(20)}1]`;
  const text = `{"z":[{"b":1.0,"a":-0},{"a":12345678901234567890,"b":"1.0"}],"__proto__":${JSON.stringify(many)},"v":${vector}}`;
  const { value } = readExact(text);
  assert.equal(withRawNumbers(writeInOrder(JSON.parse(canonical(value)), keyOrder(value))), text);
});

const written = (text, type = "application/json") =>
  canonicalBody(readRequestBody({ headers: { "content-type": type }, body: utf8Bytes(text) }, ports));

// biome-ignore format: a row a line
const BODIES = [
  ["the order of settings", '{"a":1,"b":2}', '{ "b": 2.0, "a": 1 }', true],
  ["the order of a schema's properties", '{"properties":{"why":{},"score":{}}}', '{"properties":{"score":{},"why":{}}}', false],
  ["the order within a tool's result", '{"response":{"a":1,"b":2}}', '{"response":{"b":2,"a":1}}', false],
  ["the last digit of a long seed", '{"seed":12345678901234567890}', '{"seed":12345678901234567891}', false],
];

for (const [what, one, other, isSame] of BODIES)
  test(`${isSame ? "ignores" : "sees"} ${what}`, () => assert.equal(written(one) === written(other), isSame));

test("reads a multipart body by its parts, whatever its boundary", () => {
  const form = (boundary, content) =>
    written(
      `--${boundary}\r\nContent-Disposition: form-data; name="model"\r\n\r\nmé\r\n--${boundary}\r\nContent-Disposition: form-data; name="file"; filename="a.wav"\r\n\r\n${content}\r\n--${boundary}--\r\n`,
      `multipart/form-data; boundary=${boundary}`,
    );
  assert.equal(form("one", "\0sound"), form("two", "\0sound"));
  assert.notEqual(form("one", "\0sound"), form("one", "\0noise"));
  assert.equal(JSON.parse(form("one", "")).model, "mé");
});
