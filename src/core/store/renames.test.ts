import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryPorts } from "../../e2e/support/memory-ports.js";
import { createRedactor } from "../redaction/redact.js";
import { casePath } from "./case-file.js";
import { caseRecordings } from "./case-recordings.js";
import { withTodaysNames } from "./former-names.js";
import { moveRecordings, withMovedEntries, withMovedRecordings } from "./moves.js";
import { seal } from "./recording.js";
import { contentHash } from "./renames.js";

const hasher = memoryPorts();
const pathOf = (id) => casePath(hasher, { suite: "s", case: id });
const planOf = (...cases) => ({ name: "s", redactor: createRedactor(() => []), cases });
const given = (id, content, more) => ({ id, assertions: [], content: content && (() => content), ...more });
const slotOf = (slot, inputs, result = { output: "text" }) => ({
  [slot]: { recording: seal(hasher, slot, { inputs, result }) },
});
const ofApp = (inputs) => ({ slots: slotOf("output", inputs) });
const textOf = (id, file) => JSON.stringify({ formatVersion: 1, suite: "s", case: id, ...file });

function portsWith(files) {
  const ports = memoryPorts();
  for (const [id, file] of Object.entries(files))
    ports.stored.set(pathOf(id), typeof file === "string" ? file : textOf(id, file));
  return ports;
}

const [I, J, M] = [{ input: "i" }, { input: "j" }, { input: "i", metadata: "m" }];
const judged = (output) => ({ identity: contentHash(hasher, { output }), slots: slotOf("judge", I, { score: 1 }) });
const edited = { slots: { output: { recording: { ...slotOf("output", J).output.recording, inputs: I } } } };
const conflict = ["<".repeat(7), textOf("a", ofApp(I)), "=".repeat(7), textOf("a", ofApp(I)), ">".repeat(7), ""];

for (const [title, files, cases, expected] of [
  ["the same input is a rename", { a: ofApp(I), b: ofApp(J) }, { x: J, y: I }, { x: "b", y: "a" }],
  ["the same input and metadata are a rename", { a: ofApp(M), b: ofApp(I) }, { x: M }, { x: "a" }],
  ["the suite's own inputs play no part", { a: ofApp({ ...I, env: "1" }) }, { x: { ...I, env: "2" } }, { x: "a" }],
  ["another input is no rename", { a: ofApp(I) }, { x: J }, {}],
  ["new metadata is no rename", { a: ofApp(I) }, { x: M }, {}],
  ["lost metadata is no rename", { a: ofApp(M) }, { x: I }, {}],
  ["the same stored output is a rename", { a: judged("o") }, { x: { output: "o" } }, { x: "a" }],
  ["another stored output is no rename", { a: judged("o") }, { x: { output: "p" } }, {}],
  ["a case that now stores its output is no rename", { a: ofApp(I) }, { x: { ...I, output: "o" } }, {}],
  ["a judge's inputs say nothing of the case", { a: { slots: slotOf("judge", I, { score: 1 }) } }, { x: I }, {}],
  ["a copy is no rename", { a: ofApp(I) }, { a: I, x: I }, {}],
  ["a case with recordings takes no others", { a: ofApp(I), x: ofApp(J) }, { x: I, y: M }, {}],
  ["two gone twins are not chosen between", { a: ofApp(I), b: ofApp(I) }, { x: I }, {}],
  ["two new twins are not chosen between", { a: ofApp(I) }, { x: I, y: I }, {}],
  ["twins on both sides are not chosen between", { a: ofApp(I), b: ofApp(I) }, { x: I, y: I }, {}],
  ["a twin that stays shows that ids matter", { a: ofApp(I), b: ofApp(I) }, { b: I, x: I }, {}],
  ["a case with no content takes nothing", { a: ofApp(I) }, { x: undefined, y: {}, z: J }, {}],
  ["trials that agree count", { a: { slots: { ...slotOf("1", I), ...slotOf("2", I) } } }, { x: I }, { x: "a" }],
  ["trials that disagree do not", { a: { slots: { ...slotOf("1", I), ...slotOf("2", J) } } }, { x: I }, {}],
  ["an edited recording is no candidate", { a: edited }, { x: I }, {}],
  ["a damaged or conflicted file is no candidate", { a: conflict.join("\n"), b: "{" }, { x: I }, {}],
  ["a file under another case's name is no candidate", { a: textOf("b", ofApp(I)) }, { x: I }, {}],
  ["an id that is redacted today is not carried on", { "ann@corp.io": ofApp(I) }, { x: I }, {}],
]) {
  test(title, () => {
    const plan = planOf(...Object.entries(cases).map(([id, content]) => given(id, content)));
    assert.deepEqual(
      withMovedRecordings(portsWith(files), plan).cases.map((each) => [each.id, each.recordedAs, each.wasRenamed]),
      Object.keys(cases).map((id) => [id, expected[id], id in expected || undefined]),
    );
  });
}

for (const [title, files, ids] of [
  ["no recordings", {}, ["x"]],
  ["no new case", { a: "{", b: "{" }, ["a"]],
  ["no case that is gone", { a: "{" }, ["a", "x"]],
]) {
  test(`with ${title}, no file is read and no content is hashed`, () => {
    const ports = portsWith(files);
    const plan = planOf(...ids.map((id) => ({ id, content: assert.fail })));
    assert.equal(withMovedRecordings({ ...ports, storage: { ...ports.storage, read: assert.fail } }, plan), plan);
  });
}

test("recordings under an id of the first revision stay with their case, which does not note that id", () => {
  const ports = portsWith({ a: judged("o"), b: ofApp(J) });
  const plan = withMovedRecordings(ports, planOf(given("n", J, { recordedAs: "a" }), given("x", { output: "o" })));
  assert.deepEqual(
    plan.cases.map(({ recordedAs }) => recordedAs),
    ["a", undefined],
  );
  moveRecordings(ports, plan);
  assert.equal(JSON.parse(ports.stored.get(pathOf("n"))).formerly, undefined);
});

test("the baseline follows a rename, before and after the recordings have moved", () => {
  const ports = portsWith({ a: ofApp(I) });
  const baseline = { suite: "s", tags: new Map([["a", []]]), entries: [{ case: "a", assertion: "r", status: "pass" }] };
  for (const _ of ["before", "after"]) {
    const plan = withMovedRecordings(ports, planOf(given("x", I)));
    assert.deepEqual(withMovedEntries(ports, plan, withTodaysNames(ports, plan, baseline)).entries, [
      { case: "x", assertion: "r", status: "pass", movedFrom: "a" },
    ]);
    moveRecordings(ports, plan);
    assert.deepEqual([...ports.stored.keys()], [pathOf("x")]);
  }
  assert.deepEqual(
    JSON.parse(ports.stored.get(pathOf("x"))),
    JSON.parse(textOf("x", { ...ofApp(I), formerly: ["a"] })),
  );
});

test("only the file of a case with a stored output gets an identity", () => {
  const identityFor = (content) => {
    const ports = memoryPorts();
    caseRecordings(ports, { suite: "s", case: "a", content: () => content }).store({ slot: "judge", stored: {} }, {});
    return JSON.parse(ports.stored.get(pathOf("a"))).identity;
  };
  assert.deepEqual([I, { output: "o" }].map(identityFor), [undefined, judged("o").identity]);
});
