import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryPorts } from "../../e2e/support/memory-ports.js";
import { testCall } from "../../e2e/support/test-call.js";
import { hashValue } from "../basics/hash.js";
import { unevaluable } from "../verdict.js";
import { caseRecordings } from "./case-recordings.js";
import { seal } from "./recording.js";

const KEY = { suite: "s", case: "c" };
const PATH = "recordings/s/c.json";
const hasher = memoryPorts();
const inputs = { a: "1" };
const callOf = (more) => testCall({ kind: "judge", slot: "x", inputs, ...more });
const sealed = (more) => seal(hasher, "x", { inputs, result: "r", ...more });
const [fresh, old] = [sealed(), sealed({ inputs: { a: "0" } })];
const edited = { ...fresh, result: "edited" };
const failure = { cause: "timeout", message: "late", inputs: hashValue(hasher, inputs) };
const fileOf = (x, more) => JSON.stringify({ formatVersion: 1, ...KEY, slots: { x }, ...more });
const conflict = (ours, theirs) =>
  `${"<".repeat(7)} a\n${fileOf(ours)}\n${"=".repeat(7)}\n${fileOf(theirs)}\n${">".repeat(7)} b\n`;

function open(text, more, fromCode) {
  const ports = memoryPorts();
  if (text !== undefined) ports.stored.set(PATH, text);
  return { ...caseRecordings(ports, { ...KEY, ...more }, fromCode), stored: ports.stored };
}

const MISSING = unevaluable("missing", "no judge recording");
const CORRUPT = unevaluable("corrupt", "the judge recording was edited or damaged");
const STALE = unevaluable("stale", "recording is stale (a changed)");
const FAILED = unevaluable("timeout", "the judge call failed: late");
const failedOn = (given) => ({ ...failure, inputs: hashValue(hasher, given) });
const likeness = { names: () => [], rehash: () => undefined, portable: ({ a }) => `p${a}` };
const movable = (portable) => fileOf({ recording: sealed({ inputs: { b: "1" }, portable, provenance: "v1" }) });
const MOVED = unevaluable("stale", "recording is stale (a, b changed)");

const FOUND = [
  ["no file", undefined, {}, MISSING],
  ["another slot", fileOf({ recording: fresh }), { slot: "constructor" }, MISSING],
  ["a damaged file", "{", {}, unevaluable("corrupt", `.m2aitestkit/${PATH} is damaged`)],
  ["a fresh recording", fileOf({ recording: fresh }), {}, fresh],
  ["an edited recording", fileOf({ recording: edited }), {}, CORRUPT],
  ["a result of the wrong shape", fileOf({ recording: fresh }), { isResult: () => false }, CORRUPT],
  ["a changed input", fileOf({ recording: old }), {}, STALE],
  [
    "files that only moved",
    movable("p1"),
    { likeness },
    sealed({ traced: undefined, alike: {}, portable: "p1", provenance: "v1" }),
  ],
  ["files that moved and changed", movable("p0"), { likeness }, MOVED],
  ["a move that the call cannot follow", movable("p1"), {}, MOVED],
  ["an outage beside a fresh recording", fileOf({ recording: fresh, failure }), {}, fresh],
  ["an outage beside an edited recording", fileOf({ recording: edited, failure }), {}, CORRUPT],
  ["an outage with no recording", fileOf({ failure }), {}, FAILED],
  ["an outage with today's inputs", fileOf({ recording: old, failure: failedOn(inputs) }), {}, FAILED],
  ["an outage with other inputs", fileOf({ recording: old, failure: failedOn({}) }), {}, STALE],
  [
    "a failure of the app",
    fileOf({ recording: fresh, failure: failedOn(inputs) }),
    { kind: "output" },
    unevaluable("timeout", "the output call failed: late"),
  ],
  [
    "a failure of the app with other inputs",
    fileOf({ recording: fresh, failure: failedOn({}) }),
    { kind: "output" },
    fresh,
  ],
  ["a rival that a merge left", fileOf({ recording: old, rival: { recording: fresh } }), {}, fresh],
  ["a conflict in which their side is fresh", conflict({ recording: old }, { recording: fresh }), {}, fresh],
  [
    "a conflict in which both are fresh",
    conflict({ recording: fresh }, { recording: sealed({ result: 2 }) }),
    {},
    fresh,
  ],
  ["a conflict in which neither is fresh", conflict({ recording: old }, { recording: edited }), {}, STALE],
];
for (const [title, text, more, expected] of FOUND) {
  test(`${title} gives ${expected.cause ?? "a recording"}`, () =>
    assert.deepEqual(open(text).find(callOf(more)), expected));
}

test("only a file with markers is conflicted", () =>
  assert.deepEqual(
    [conflict({}, {}), fileOf({})].map((text) => open(text).isConflicted()),
    [true, false],
  ));

test("a stale recording is intact, and an edited or absent one is not", () => {
  const texts = [fileOf({ recording: old }), fileOf({ recording: edited }), undefined];
  assert.deepEqual(
    texts.map((text) => open(text).intact(callOf())),
    [old, undefined, undefined],
  );
});

test("a moved case reads its former file until it has its own", () => {
  const foundWith = (text) => {
    const { stored, find } = open(text, { recordedAs: "former" });
    stored.set("recordings/s/former.json", fileOf({ recording: fresh }));
    return find(callOf());
  };
  assert.deepEqual([undefined, fileOf({ recording: old })].map(foundWith), [fresh, STALE]);
});

test("the file is read once", () => {
  const { find, store } = open(undefined);
  assert.deepEqual(find(callOf()), MISSING);
  store(callOf(), fresh);
  assert.deepEqual(find(callOf()), MISSING);
});

test("a new recording replaces its slot's failure, and marks the file", () => {
  const { store, stored } = open(fileOf({}, { slots: { x: { failure }, y: {} } }), { identity: () => "i" }, true);
  store(callOf(), fresh);
  const slots = { x: { recording: fresh }, y: {} };
  assert.deepEqual(JSON.parse(stored.get(PATH)), { formatVersion: 1, ...KEY, fromCode: true, identity: "i", slots });
});

test("a failure is stored with a hash of its inputs", () => {
  const { storeFailure, stored } = open(fileOf({ recording: old }));
  storeFailure(callOf(), { cause: "timeout", message: "late" });
  assert.deepEqual(JSON.parse(stored.get(PATH)).slots, { x: { recording: old, failure: failedOn(inputs) } });
});

const known = { identity: () => "i" };
for (const [title, text, more, isWritten] of [
  ["a file that holds it just so", fileOf({ recording: fresh }), {}, false],
  ["a file that has its identity", fileOf({ recording: fresh }, { identity: "i" }), known, false],
  ["a file that lacks its identity", fileOf({ recording: fresh }), known, true],
  ["a conflicted file", conflict({ recording: fresh }, { recording: old }), {}, true],
  ["a slot that has a rival", fileOf({ recording: fresh, rival: { recording: old } }), {}, true],
  ["a recording whose files have moved", movable("p1"), {}, true],
]) {
  test(`mending ${isWritten ? "rewrites" : "leaves"} ${title}`, () => {
    const { find, rewriteIfChanged, stored } = open(text, more);
    const call = callOf({ likeness });
    rewriteIfChanged(call, find(call));
    assert.equal(stored.get(PATH) !== text, isWritten);
    assert.equal(JSON.parse(stored.get(PATH)).slots.x.recording.digest, find(call).digest);
  });
}

test("mending fills a slot that the file lacks", () => {
  const { rewriteIfChanged, stored } = open(undefined);
  rewriteIfChanged(callOf(), fresh);
  assert.deepEqual(JSON.parse(stored.get(PATH)).slots, { x: { recording: fresh } });
});

test("the state covers each slot's digest and today's inputs, traced ones too", () => {
  const recording = sealed({ traced: { t: "before" } });
  const { state } = open(fileOf({ recording }));
  const { digest } = recording;
  assert.equal(
    state([callOf({ tracer: { rehash: (name) => `${name} now` } }), callOf({ slot: "y" })]),
    hashValue(hasher, { x: { digest, today: { a: "1", t: "t now" } }, y: { digest: null, today: inputs } }),
  );
  assert.equal(state([callOf()]), hashValue(hasher, { x: { digest, today: inputs } }));
});

test("there is no state where an input is an installed file", () => {
  const installed = callOf({ slot: "y", inputs: { a: "1", "file:node_modules/p/a.js": "2" } });
  assert.equal(open(undefined).state([callOf(), installed]), undefined);
});

for (const [title, recording, isStored] of [
  ["a fresh recording", fresh, true],
  ["no recording", undefined, true],
  ["a recording for other inputs", old, false],
]) {
  test(`a failure of the app is ${isStored ? "" : "not "}stored beside ${title}`, () => {
    const { storeFailure, stored } = open(fileOf({ recording }));
    storeFailure(callOf({ kind: "output" }), failure);
    assert.equal("failure" in JSON.parse(stored.get(PATH)).slots.x, isStored);
  });
}

test("storing one slot of a conflicted file keeps both sides of the others", () => {
  const { store, stored } = open(conflict({ recording: old }, { recording: fresh }));
  store(callOf({ slot: "y" }), edited);
  assert.deepEqual(JSON.parse(stored.get(PATH)).slots.x, { recording: old, rival: { recording: fresh } });
});

const skipping = { isSkipped: (path) => path !== "kept" };
for (const [title, files, recorded, today, cause] of [
  ["an ignored file that is no input today", skipping, { "file:a.log": "1" }, {}, undefined],
  ["an ignored file that is still an input", skipping, { "file:a.log": "1" }, { "file:a.log": "1" }, undefined],
  ["another file", skipping, { "file:kept": "1" }, {}, "stale"],
  ["an input that is no file", skipping, { "not-a-file:": "1" }, {}, "stale"],
  ["a file on a host that ignores none", {}, { "file:a.log": "1" }, {}, "stale"],
  ["a file on a host with no files", undefined, { "file:a.log": "1" }, {}, "stale"],
]) {
  test(`a recording that lists ${title} is ${cause ?? "fresh"}`, () => {
    const ports = memoryPorts({ files });
    ports.stored.set(PATH, fileOf({ recording: sealed({ inputs: { "file:b.log": "1", ...recorded } }) }));
    assert.equal(caseRecordings(ports, KEY).find(callOf({ inputs: today })).cause, cause);
  });
}

const tracing = (hash) => ({ trace: () => ({ "code:judge.js": hash }), rehash: () => hash });

test("a move does not excuse an edit to the judge's code", () => {
  const text = fileOf({ recording: sealed({ inputs: { b: "1" }, portable: "p1", traced: { "code:j": "1", t: "0" } }) });
  assert.deepEqual(
    [tracing("1"), tracing("2"), undefined].map((tracer) => open(text).find(callOf({ likeness, tracer })).cause),
    [undefined, "stale", "stale"],
  );
});

for (const [title, kind, before, after] of [
  ["gives a judge's recording the hash of its code", "judge", undefined, { "code:judge.js": "1" }],
  ["keeps the hashes that it has", "judge", { "code:other.js": "1" }, { "code:other.js": "1" }],
  ["does not trace a tool again", "mutation", undefined, undefined],
]) {
  test(`mending ${title}`, () => {
    const { find, rewriteIfChanged, stored } = open(fileOf({ recording: sealed({ traced: before }) }));
    const call = callOf({ kind, tracer: tracing("1") });
    rewriteIfChanged(call, find(call));
    assert.deepEqual(open(stored.get(PATH)).find(call).traced, after);
  });
}

test("earlier hashes are remembered in a recording that is intact", () => {
  const [sound, damaged] = [fresh, edited].map((recording) => open(fileOf({ recording }), {}, true));
  for (const { remember } of [sound, damaged]) remember(callOf(), { b: "a" });
  const { slots, fromCode } = JSON.parse(sound.stored.get(PATH));
  assert.deepEqual([slots.x.recording, fromCode], [sealed({ sameAs: { b: "a" } }), true]);
  assert.equal(damaged.stored.get(PATH), fileOf({ recording: edited }));
});

test("a failure's message is cleaned, and a file with nothing to clean is not written", () => {
  const { cleanFailure, stored } = open(fileOf({ recording: fresh, failure }));
  cleanFailure(callOf(), String);
  cleanFailure(callOf({ slot: "other" }), () => "[x]");
  assert.equal(stored.get(PATH), fileOf({ recording: fresh, failure }));
  cleanFailure(callOf(), () => "[x]");
  assert.deepEqual(JSON.parse(stored.get(PATH)).slots.x, { recording: fresh, failure: { ...failure, message: "[x]" } });
});

test("the store is asked when the case's file is free, if it has other writers", () => {
  const ports = memoryPorts();
  assert.equal(caseRecordings(ports, KEY).whenFree(), undefined);
  ports.storage.whenFree = (path) => `waits for ${path}`;
  assert.equal(caseRecordings(ports, KEY).whenFree(), `waits for ${PATH}`);
});

test("a recording that git shows to be older than its judge's code gets no hash of that code", () => {
  const text = fileOf({ recording: fresh });
  const { find, predatesCode, rewriteIfChanged, stored } = open(text);
  const call = callOf({ tracer: { ...tracing("1"), wasEditedSince: (path) => path === `.m2aitestkit/${PATH}` } });
  rewriteIfChanged(call, find(call));
  assert.deepEqual([predatesCode(call, fresh), stored.get(PATH)], [true, text]);
  assert.equal(predatesCode(call, sealed({ traced: { "code:j": "1" } })), false);
});
