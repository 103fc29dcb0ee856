import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryPorts } from "../../e2e/support/memory-ports.js";
import { casePath, parseCaseFile, suiteFolder, updateSlots, writeFailure } from "./case-file.js";

const KEY = { suite: "s", case: "c" };
const PATH = "recordings/s/c.json";
const failure = { cause: "timeout", message: "late", inputs: "h" };
const textOf = (more) => JSON.stringify({ formatVersion: 1, ...KEY, slots: {}, ...more });
const conflict = (ours, theirs) => `${"<".repeat(7)} a\n${ours}\n${"=".repeat(7)}\n${theirs}\n${">".repeat(7)} b\n`;

function portsWith(text) {
  const ports = memoryPorts();
  if (text !== undefined) ports.stored.set(PATH, text);
  return ports;
}
const storedIn = ({ stored }) => JSON.parse(stored.get(PATH));

test("a case's file lies in its suite's folder, under a safe name", () => {
  const ports = memoryPorts();
  assert.deepEqual([suiteFolder(ports, "s"), casePath(ports, KEY)], ["recordings/s", PATH]);
  assert.match(casePath(ports, { suite: "A", case: "../b" }), /^recordings\/a--\w{16}\/b--\w{16}\.json$/);
});

test("no text is an absent file", () =>
  assert.deepEqual(parseCaseFile(undefined, PATH), { state: "absent", slots: {} }));

test("a sound file gives its key and its slots", () => {
  const slots = { a: { recording: 1 }, b: { failure } };
  const marks = { fromCode: true, identity: "i" };
  assert.deepEqual(parseCaseFile(textOf({ ...marks, formerly: ["old", 2], slots }), PATH), {
    state: "sound",
    key: { ...KEY, ...marks, formerly: ["old", "2"] },
    slots,
  });
});

test("marks of the wrong type are left out of the key", () =>
  assert.deepEqual(parseCaseFile(textOf({ fromCode: 1, identity: 1, formerly: "old" }), PATH).key, KEY));

for (const [title, text] of [
  ["text that is cut off", "{"],
  ["no suite", textOf({ suite: 1 })],
  ["no case", textOf({ case: null })],
  ["a list of slots", textOf({ slots: [] })],
  ["a slot that is no object", textOf({ slots: { a: {}, b: 1 } })],
  ["a failure that is no object", textOf({ slots: { a: { failure: null } } })],
  ["a rival that is no slot", textOf({ slots: { a: { rival: 1 } } })],
  ["an unknown cause", textOf({ slots: { a: { failure: { ...failure, cause: "other" } } } })],
  ["a failure with no message", textOf({ slots: { a: { failure: { ...failure, message: undefined } } } })],
  ["a failure with no inputs", textOf({ slots: { a: { failure: { ...failure, inputs: undefined } } } })],
]) {
  test(`a file with ${title} is damaged`, () =>
    assert.deepEqual(parseCaseFile(text, PATH), { state: "damaged", slots: {} }));
}

test("a newer format is bad input", () =>
  assert.throws(
    () => parseCaseFile(textOf({ formatVersion: 2 }), PATH),
    /recordings\/s\/c\.json has format version 2/,
  ));

test("in a merge conflict our side comes first, and theirs is the rival", () => {
  const [same, ourOwn] = [{ recording: { x: 1 } }, { recording: 4 }];
  const theirs = textOf({ identity: "theirs", slots: { a: { recording: 2 }, b: { recording: 3 }, same } });
  assert.deepEqual(parseCaseFile(conflict(textOf({ slots: { a: { recording: 1 }, same, ourOwn } }), theirs), PATH), {
    state: "conflicted",
    key: KEY,
    slots: { a: { recording: 1, rival: { recording: 2 } }, b: { recording: 3 }, same, ourOwn },
  });
  assert.deepEqual(parseCaseFile(conflict("{", theirs), PATH).key, { ...KEY, identity: "theirs" });
});

test("an update keeps what the file knows of moves, unless the key says otherwise", () => {
  const ports = portsWith(textOf({ identity: "i", formerly: ["old"], slots: { a: {} } }));
  updateSlots(ports, KEY, ({ slots }) => ({ ...slots, b: {} }));
  const expected = { formatVersion: 1, ...KEY, identity: "i", formerly: ["old"], slots: { a: {}, b: {} } };
  assert.deepEqual(storedIn(ports), expected);
  updateSlots(ports, { ...KEY, identity: "j" }, ({ slots }) => slots);
  assert.deepEqual(storedIn(ports), { ...expected, identity: "j" });
});

test("a file that is left with no slots is removed", () => {
  const ports = portsWith(textOf({ slots: { a: {} } }));
  updateSlots(ports, KEY, () => ({}));
  assert.deepEqual([...ports.stored], []);
});

test("a failure stands beside the last good recording", () => {
  const ports = portsWith(textOf({ slots: { a: { recording: 1 }, b: { recording: 2 } } }));
  writeFailure(ports, KEY, "a", failure);
  assert.deepEqual(storedIn(ports).slots, { a: { recording: 1, failure }, b: { recording: 2 } });
});

test("a failure starts a file where there is none", () => {
  const ports = portsWith(undefined);
  writeFailure(ports, KEY, "a", failure);
  assert.deepEqual(storedIn(ports), { formatVersion: 1, ...KEY, slots: { a: { failure } } });
});

test("a failure does not write over a damaged or conflicted file", () => {
  for (const text of ["{", conflict(textOf(), textOf())]) {
    const ports = portsWith(text);
    writeFailure(ports, KEY, "a", failure);
    assert.equal(ports.stored.get(PATH), text);
  }
});
