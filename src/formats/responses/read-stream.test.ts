// The real SDKs' streams are checked in e2e/app/sdks.slow.test.ts.
import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { test } from "node:test";
import { outcomeOf, resultOf } from "../../e2e/support/verdicts.js";
import * as r from "../../index.node.js";
import { readStreams } from "./read-stream.js";

async function* giving(...items) {
  for (const item of items) {
    if (item instanceof Error) throw item;
    yield item;
  }
}
const events = (...all) => all.map((each) => `data: ${typeof each === "string" ? each : JSON.stringify(each)}\n\n`);
const served = (text, type = "text/event-stream") => new Response(text, { headers: { "content-type": type } });
const sse = (...all) => served(events(...all).join(""));
const piece = (content, finish_reason = null) => ({ choices: [{ delta: { content }, finish_reason }] });
const bytes = [...Buffer.from("café")].map((byte) => Uint8Array.of(byte));
const state = (content) => ({ messages: [{ type: "ai", content, additional_kwargs: {} }] });

for (const [name, stream, held] of [
  ["an async iterator of text", () => giving("a", "b"), "ab"],
  ["a Node stream that splits a letter", () => Readable.from(bytes), "café"],
  ["a ReadableStream", () => new Blob(["a", "b"]).stream(), "ab"],
  ["a Response with text", () => new Response("data: 5 rows"), "data: 5 rows"],
  ["a Response with JSON", () => Response.json({ a: 1 }), { a: 1 }],
  ["server-sent text", () => sse("In ", "5", " days", "[DONE]"), "In 5 days"],
  ["server-sent JSON strings", () => giving(...events('"a\\n"', '"b"')), "a\nb"],
  ["lines of JSON that are the answer", () => giving('{"a":1}\n', '{"error":"b"}'), '{"a":1}\n{"error":"b"}'],
  ["events of the app's own", () => sse({ token: "a" }), { streamedEvents: [{ token: "a" }] }],
  [
    "a tool's error among them",
    () => giving({ type: "tool", error: new Error("No such order") }),
    { streamedEvents: [{ type: "tool", error: { name: "Error", message: "No such order" } }] },
  ],
  ["a stream in a field", () => ({ answer: giving("a", "b"), context: ["c"] }), { answer: "ab", context: ["c"] }],
]) {
  test(`${name} is read`, async () => assert.deepEqual(await readStreams(stream()), held));
}

for (const [name, stream] of [
  ["a chat's events", () => sse(piece("Y"), piece("es"), "[DONE]")],
  ["a chat's chunks", () => giving(piece("Y"), piece("es", "stop"))],
  ["LangGraph's states", () => giving(state("Hm"), state("Yes"))],
  ["LangGraph's updates", () => giving({ plan: state("Hm") }, { reply: state("Yes") })],
]) {
  test(`${name} add up to an answer`, async () => assert.equal((await readStreams(stream())).text, "Yes"));
}

for (const [name, stream, outcome, message] of [
  ["throws", () => giving("a", new Error("reset")), "call-failed", /broke off with an error: reset/],
  ["has no last event", () => giving(piece("a")), "call-failed", /broke off before its last event/],
  ["stops within an event", () => served('data: "a"\n\ndata: "b'), "call-failed", /in the middle of an event/],
  ["stops within a line", () => served('{"a":1}\n{"a', "application/x-ndjson"), "call-failed", /middle of a line/],
  ["has an error event", () => sse(piece("a"), { error: { message: "busy" } }, "[DONE]"), "call-failed", /error: busy/],
  ["names an event error", () => served("data: a\n\nevent: error\ndata: busy\n\n"), "call-failed", /error: busy/],
  ["is empty", () => giving(), "call-failed", /nothing in it/],
  ["has no event", () => sse("[DONE]"), "call-failed", /nothing in it/],
  ["has a bad status", () => new Response("Oops", { status: 500 }), "call-failed", /HTTP status 500/],
  ["is no text", () => giving(Uint8Array.of(255)), "malformed", /not text in UTF-8/],
  ["is too long", () => giving(..."ab".split("").map((each) => each.repeat(9e6))), "call-failed", /16 MiB/],
  ["may split a word between unknown events", () => giving({ t: "AC" }, { t: "ME" }), "malformed", /no known shape/],
  ["never ends", () => new ReadableStream(), "timeout", /the stream/],
]) {
  test(`a prohibition does not pass on a stream that ${name}`, async () => {
    const options = outcome === "timeout" ? { timeout: 0.01 } : {};
    const result = await resultOf(r.forbid({ rival: /ACME/ }), stream(), options);
    assert.equal(outcomeOf(result), outcome);
    assert.match(result.message, message);
  });
}

test("a suite records what a stream held, and keeps that recording when the next one breaks off", async () => {
  const store = new Map();
  const cases = [{ id: "c", input: 1, assertions: [r.equals("Yes")] }];
  const play = async (mode, run) => (await r.runSuite({ name: "s", run, cases }, { mode, store })).report.results[0];
  assert.equal((await play("record", () => giving("Y", "es"))).status, "pass");
  assert.match((await play("record", () => giving("Yes", new Error("reset")))).message, /broke off/);
  assert.match([...store.values()].join(), /"output": "Yes"/);
});

test("an address that is split between unknown events is not stored, and noPii does not pass on them", async () => {
  const store = new Map();
  const run = () => giving({ token: "Ask ann@sh" }, { token: "op.example" }, 5);
  const cases = [{ id: "c", input: 1, assertions: [r.noPii(), r.at("streamedEvents[2]", r.equals(5))] }];
  const { report } = await r.runSuite({ name: "s", run, cases }, { mode: "record", store });
  assert.deepEqual(report.results.map(outcomeOf).sort(), ["malformed", "pass"]);
  assert.doesNotMatch([...store.values()].join(), /ann@|op\.example/);
});
