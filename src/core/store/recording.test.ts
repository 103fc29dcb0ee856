import assert from "node:assert/strict";
import { test } from "node:test";
import { sha256 } from "../basics/sha256.js";
import { cleanRecording, currentHashes, isIntact, seal, staleness } from "./recording.js";

const ports = { sha256 };
const traced = { "import:src/b.js": "1", "file:test/a.js": "1" };
const recording = seal(ports, "slot", {
  inputs: { model: "1", "Note:x": "1" },
  traced,
  provenance: "v1",
  result: { n: 1 },
});

test("a sealed recording is intact in its own slot only", () => {
  assert.match(recording.digest, /^json-sha256:[0-9a-f]{64}$/);
  assert.equal(isIntact(ports, "slot", recording), true);
  assert.equal(isIntact(ports, "other", recording), false);
});

test("keys that JavaScript and a file order differently leave a recording intact", () => {
  const stored = JSON.parse(JSON.stringify(seal(ports, "slot", { inputs: {}, result: { 9: "a", 10: "b" } })));
  assert.equal(isIntact(ports, "slot", stored), true);
  assert.equal(isIntact(ports, "slot", { ...stored, result: { 9: "b", 10: "a" } }), false);
});

test("an edit to any part is noticed", () => {
  for (const edit of [
    { result: { n: 2 } },
    { inputs: {} },
    { traced: {} },
    { provenance: "v2" },
    { digest: "" },
    { alike: {} },
    { portable: "p" },
  ]) {
    assert.equal(isIntact(ports, "slot", { ...recording, ...edit }), false, JSON.stringify(edit));
  }
  assert.equal(isIntact(ports, "slot", null), false);
  assert.equal(isIntact(ports, "slot", seal(ports, "slot", { inputs: null, result: 1 })), false);
});

const TABLE = [
  [recording.inputs, {}, undefined],
  [{ ...recording.inputs, model: "2" }, {}, ["stale", "model"]],
  [{ ...recording.inputs, "file:new.txt": "1" }, {}, ["stale", "new.txt"]],
  [{ model: "1" }, {}, ["stale", "Note:x"]],
  [recording.inputs, { "import:src/b.js": "2" }, ["stale-import", "src/b.js"]],
  [
    { ...recording.inputs, model: "2" },
    { "import:src/b.js": "2", "file:test/a.js": "2" },
    ["stale", "model, src/b.js, test/a.js"],
  ],
  [{ ...recording.inputs, zone: "2" }, { "import:src/b.js": "2" }, ["stale", "src/b.js, zone"]],
];
for (const [inputs, edits, expected] of TABLE) {
  test(`staleness is ${expected?.join(" by ") ?? "none"}`, () => {
    const tracer = { rehash: (name) => edits[name] ?? traced[name], trace: () => assert.fail("replay must not trace") };
    const verdict = expected && {
      status: "unevaluable",
      cause: expected[0],
      message: `recording is stale (${expected[1]} changed)`,
    };
    assert.deepEqual(staleness(recording, { inputs, freshness: { tracer } }), verdict);
  });
}

test("traced inputs that cannot be checked are stale", () =>
  assert.equal(staleness(recording, { inputs: recording.inputs }).cause, "stale"));

test("a second hash forgives a change only to an input that has one, and still is one", () => {
  const before = {
    inputs: { "file:a": "1", "file:b": "1" },
    traced: { "import:c": "1" },
    alike: { "file:a": "x", "import:c": "x" },
  };
  const stale = (inputs, second) =>
    staleness(before, {
      inputs,
      freshness: { tracer: { rehash: () => "2" }, likeness: second && { rehash: () => second.hash } },
    })?.message;
  assert.equal(stale({ "file:a": "2", "file:b": "1" }, { hash: "x" }), undefined);
  assert.match(stale({ "file:a": "2", "file:b": "2" }, { hash: "x" }), /\(b changed/);
  assert.match(stale({ "file:a": "2", "file:b": "2" }, {}), /\(a, b, c changed/);
  assert.match(stale({ "file:a": "2", "file:b": "1" }), /\(a, c changed/);
  assert.match(stale({ "file:b": "1" }, { hash: "x" }), /\(a changed/);
});

test("a call's hashes", () => {
  const inputs = { a: "1" };
  assert.deepEqual(currentHashes({ inputs }), { inputs, traced: undefined, alike: undefined, portable: undefined });
  const likeness = { names: () => ["a", "b"], rehash: (name) => ({ a: "x" })[name], portable: () => "p" };
  assert.deepEqual(currentHashes({ inputs, freshness: { tracer: { trace: () => traced }, likeness } }), {
    inputs,
    traced,
    alike: { a: "x" },
    portable: "p",
  });
});

const hiding = (more) => ({ slot: "slot", stored: { redact: (result, { text }) => text(result), ...more } });
const REDACTOR = { text: (text) => text.replace("secret", "[x]") };

test("a recording with nothing to hide is not cleaned, and another keeps all but its result", async () => {
  const [plain, leaking] = ["a", "a secret"].map((result) =>
    seal(ports, "slot", { inputs: { a: "1" }, provenance: "v1", result }),
  );
  assert.equal(await cleanRecording(ports, hiding(), plain, REDACTOR), plain);
  assert.deepEqual(
    await cleanRecording(ports, hiding(), leaking, REDACTOR),
    seal(ports, "slot", { ...leaking, result: "a [x]" }),
  );
});

test("a cleaned recording leads from its hashes to the earliest ones, under its digest", async () => {
  const once = seal(ports, "slot", { inputs: {}, result: "secret", sameAs: { b: "a" } });
  const clean = async (result) => ({
    result: `${result}!`,
    pairs: [
      ["c", "b"],
      ["e", "d"],
    ],
  });
  const twice = await cleanRecording(ports, hiding({ clean }), once, REDACTOR);
  assert.deepEqual([twice.result, twice.sameAs], ["[x]!", { c: "a", e: "d" }]);
  assert.deepEqual(
    [twice, { ...twice, sameAs: {} }].map((each) => isIntact(ports, "slot", each)),
    [true, false],
  );
});
