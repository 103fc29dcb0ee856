import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryPorts } from "../../e2e/support/memory-ports.js";
import { createSelection } from "../selection.js";
import { prune, unusedRecordings } from "./prune.js";

const KEY = { suite: "s", case: "c" };
const PATH = "recordings/s/c.json";
const fileOf = (more) => JSON.stringify({ formatVersion: 1, ...KEY, slots: { a: {}, b: {} }, ...more });
const suiteWith = (...cases) => [{ plan: { name: "s", cases } }];
const baselineAt = (file, tags = {}) => new Map([["s", { file, tags: new Map(Object.entries(tags)) }]]);

function portsWith(text, path = PATH) {
  const ports = memoryPorts();
  ports.stored.set(path, text);
  return ports;
}

function unusedIn(ports, { path = "", filters = {}, ...more }) {
  const survey = { loaded: [], runs: [], baselines: new Map(), selection: createSelection(path, filters), ...more };
  return unusedRecordings(ports, survey);
}

const loaded = suiteWith({ id: "c" });
const UNUSED = [
  ["a slot that its case did not play", { loaded, runs: [{ ...KEY, slots: ["a"] }] }, "b"],
  ["a case with an unevaluable result", { loaded, runs: [KEY] }, ""],
  ["a case that was not played", { loaded }, ""],
  ["a recording that cases share", { loaded: [{ plan: { name: "s", cases: [], sharedRecordings: ["c"] } }] }, ""],
  ["a case that has moved", { loaded: suiteWith({ id: "new", recordedAs: "c" }) }, ""],
  ["a case that left a loaded suite", { loaded: suiteWith({ id: "other" }), path: "sub" }, "ab"],
  ["a suite that left the project", {}, "ab"],
  ["a filter on variants", { filters: { variant: ["*"] } }, ""],
  ["a filter on other cases", { filters: { case: ["other"] } }, ""],
  ["a suite whose place is unknown", { path: "sub" }, ""],
  ["a suite that was inside the path", { path: "sub", baselines: baselineAt("sub/s.json") }, "ab"],
  ["a suite that was outside the path", { path: "sub", baselines: baselineAt("s.json") }, ""],
  ["a case that had the tag", { filters: { tag: ["t"] }, baselines: baselineAt("s.json", { c: ["t"] }) }, "ab"],
  ["a case whose tags are unknown", { filters: { tag: ["t"] } }, ""],
];
for (const [title, survey, slots] of UNUSED) {
  test(`${title} leaves ${slots.length} unused`, () =>
    assert.deepEqual(
      unusedIn(portsWith(fileOf({ identity: "i", formerly: ["old"] })), survey),
      [...slots].map((slot) => ({ ...KEY, slot })),
    ));
}

test("what a program recorded stays, unless a loaded suite has its name", () => {
  const ports = portsWith(fileOf({ fromCode: true, slots: { a: {} } }));
  assert.deepEqual(unusedIn(ports, {}), []);
  assert.deepEqual(unusedIn(ports, { loaded: suiteWith() }), [{ ...KEY, fromCode: true, slot: "a" }]);
});

test("a damaged file and a copy under another name stay", () => {
  assert.deepEqual(unusedIn(portsWith("{"), {}), []);
  assert.deepEqual(unusedIn(portsWith(fileOf(), "recordings/s/copy.json"), {}), []);
});

test("pruning takes slots away, and the file with the last one", () => {
  const ports = portsWith(fileOf());
  prune(ports, [{ ...KEY, slot: "a" }]);
  assert.deepEqual(JSON.parse(ports.stored.get(PATH)), { formatVersion: 1, ...KEY, slots: { b: {} } });
  prune(ports, [{ ...KEY, slot: "b" }]);
  assert.deepEqual([...ports.stored], []);
});

test("pruning leaves a file that was damaged meanwhile", () => {
  const ports = portsWith("{");
  prune(ports, [{ ...KEY, slot: "a" }]);
  assert.equal(ports.stored.get(PATH), "{");
});
