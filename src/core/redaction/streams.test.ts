import assert from "node:assert/strict";
import { test } from "node:test";
import { acrossChunks, applyEdits, withoutSpelling } from "./streams.js";

const editsFor = (joined) =>
  Array.from(joined.matchAll(/secret/g), ({ index }) => ({ start: index, end: index + 6, text: "#" }));
const stream = (chunk, pieces) => pieces.map((piece) => chunk.replace("$", JSON.stringify(piece))).join("\n");

for (const chunk of [
  'event: x\ndata: {"token":$}',
  'data:{"answer": $}',
  '{"delta":{"content":$}}',
  '{"delta": $}',
  '{"type":"text-delta","textDelta":$}',
  '{"candidates":[{"text":$}]}',
  '{"response":$,"done":false}',
  '{"response": $, "done": false}',
])
  test(`text is found across chunks such as ${JSON.stringify(chunk)}`, () =>
    assert.equal(
      acrossChunks(stream(chunk, ["a\n\u001b se", "", "cr", 'et "b" secret s', "ecret", " c"]), editsFor),
      stream(chunk, ["a\n\u001b #", "", "", ' "b" # #', "", " c"]),
    ));

test("each key has its own text, and a piece that does not change keeps its spelling", () => {
  const given = String.raw`{"delta":"se","text":"\u00e9"},{"text":"sec","delta":"cr"},{"text":"ret","delta":"et"}`;
  assert.equal(
    acrossChunks(given, editsFor),
    String.raw`{"delta":"#","text":"\u00e9"},{"text":"#","delta":""},{"text":"","delta":""}`,
  );
});

test("what is no stream, or no string of JSON, is left alone", () => {
  for (const text of [
    '[{"text":"sec"},{"text":"ret"}]',
    'my data: {"text":"sec"} {"text":"ret"}',
    '{"delta":1,"text":"sec"},{"text":"ret"}',
    '{"delta":"sec"},{"delta":"ret\\x"},{"delta":"ret\n"},{"delta":"ret\\u12"}',
  ])
    assert.equal(acrossChunks(text, editsFor), text);
});

test("edits keep the text around them", () => {
  const edits = [
    { start: 1, end: 2, text: "X" },
    { start: 3, end: 5, text: "" },
    { start: 6, end: 7, text: "YY" },
  ];
  assert.deepEqual([applyEdits("abcdefgh", edits), applyEdits("abc", [])], ["aXcfYYh", "abc"]);
});

test("log probabilities lose their tokens only where those spell something sensitive", () => {
  const entries = (...tokens) => tokens.map((token) => ({ token, logprob: -1, bytes: [1], top_logprobs: [{ token }] }));
  const left = (list) => withoutSpelling(list, (joined) => joined === "secret");
  assert.deepEqual(left(entries("sec", "ret")), Array(2).fill({ token: "", logprob: -1 }));
  for (const list of [entries("sec", "ond"), [...entries("secret"), null], [{ token: "secret" }]])
    assert.equal(left(list), list);
});
