import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryPorts } from "../../e2e/support/memory-ports.js";
import { moveRecordings, renameCases, withMovedEntries, withMovedRecordings } from "./moves.js";

const pathOf = (id) => `recordings/s/${id}.json`;
const contentOf = (id, more) => ({ formatVersion: 1, suite: "s", case: id, slots: { x: {} }, ...more });
const planOf = (...cases) => ({ name: "s", cases });
const known = (id, identity = "i/1", recordedAs = undefined) => ({ id, identity: () => identity, recordedAs });

/** Of the project's files, only `kept` still exists. */
function portsWith(files) {
  const ports = memoryPorts({ files: { hash: (path) => (path === "kept" ? "hash" : "absent") } });
  for (const [id, more] of Object.entries(files)) {
    ports.stored.set(pathOf(id), typeof more === "string" ? more : JSON.stringify(contentOf(id, more)));
  }
  return ports;
}

const MOVES = [
  ["a new case takes the recordings of a gone one with its identity", { a: "i/1" }, { x: "i/1" }, { x: "a" }],
  ["another identity is no move", { a: "i/1" }, { x: "j/1" }, {}],
  ["a copy is no move", { kept: "i/1" }, { x: "i/1" }, {}],
  ["a case that is still there keeps its recordings", { a: "i/1" }, { a: "i/1", x: "i/1" }, {}],
  ["a case with its own recordings takes no others", { a: "i/1", x: "i/1" }, { x: "i/1", y: "j/1" }, {}],
  ["recordings with no identity go to nobody", { a: undefined }, { x: "i/1", y: undefined }, {}],
  ["a case with no identity takes nothing", { a: "i/1" }, { x: undefined, y: "i/1" }, { y: "a" }],
  [
    "the rest tells apart cases that share the main part",
    { a: "i/1", b: "i/2" },
    { x: "i/2", y: "i/1" },
    { x: "b", y: "a" },
  ],
  [
    "a third part tells twins apart",
    { a: "i/1/p/q", b: "i/1/r/q" },
    { x: "i/1/r/s", y: "i/1/p/s" },
    { x: "b", y: "a" },
  ],
  ["so does a fourth", { a: "i/1/p/q", b: "i/1/p/r" }, { x: "i/1/p/r", y: "i/1/p/q" }, { x: "b", y: "a" }],
  ["twins are paired in order", { a: "i/1", b: "i/1", c: "i/1" }, { x: "i/1", y: "i/1" }, { x: "a", y: "b" }],
  ["the main part is enough for a single pair", { a: "i/1" }, { x: "i/2" }, { x: "a" }],
  [
    "the main part is enough for the pair that is left",
    { a: "i/1", b: "i/2" },
    { x: "i/3", y: "i/1" },
    { x: "b", y: "a" },
  ],
  ["among three that differ in the rest nothing is guessed", { a: "i/1", b: "i/2" }, { x: "i/3" }, {}],
];
for (const [title, before, now, expected] of MOVES) {
  test(title, () => {
    const ports = portsWith(Object.fromEntries(Object.entries(before).map(([id, identity]) => [id, { identity }])));
    const cases = Object.entries(now).map(([id, identity]) => (identity ? known(id, identity) : { id }));
    const moved = withMovedRecordings(ports, planOf(...cases));
    assert.deepEqual(
      moved.cases.map(({ id, recordedAs }) => [id, recordedAs]),
      Object.keys(now).map((id) => [id, expected[id]]),
    );
  });
}

test("a plan with no identities or no new cases stays as it is", () => {
  for (const plan of [planOf({ id: "x" }), planOf(known("a"))]) {
    assert.equal(withMovedRecordings(portsWith({ a: { identity: "i/1" } }), plan), plan);
  }
});

test("damaged and conflicted files are no candidates, and with none no identity is worked out", () => {
  const side = JSON.stringify(contentOf("b", { identity: "i/1" }));
  const ports = portsWith({ a: "{", b: `${"<".repeat(7)}\n${side}\n${"=".repeat(7)}\n${side}\n${">".repeat(7)}\n` });
  const planned = { id: "x", identity: () => assert.fail("no identity is needed") };
  assert.deepEqual(withMovedRecordings(ports, planOf(planned)), planOf({ ...planned, recordedAs: undefined }));
});

const storedIn = ({ stored }) => Object.fromEntries([...stored].map(([path, text]) => [path, JSON.parse(text)]));

test("moved recordings join those of the new id, which remembers its former ones", () => {
  const ports = portsWith({
    a: { identity: "i/1", formerly: ["x", "first"], slots: { one: { recording: 1 }, two: { recording: 1 } } },
    x: { slots: { two: { recording: 2 } } },
    b: { identity: "i/2" },
    other: {},
  });
  moveRecordings(ports, planOf({ id: "other" }, { id: "x", recordedAs: "a" }, { id: "y", recordedAs: "b" }));
  const slots = { one: { recording: 1 }, two: { recording: 2 } };
  assert.deepEqual(storedIn(ports), {
    [pathOf("x")]: contentOf("x", { identity: "i/1", formerly: ["a", "first"], slots }),
    [pathOf("y")]: contentOf("y", { identity: "i/2", formerly: ["b"] }),
    [pathOf("other")]: contentOf("other"),
  });
});

test("a move whose old file is gone writes nothing", () => {
  const ports = portsWith({});
  moveRecordings(ports, planOf({ id: "x", recordedAs: "a" }));
  assert.deepEqual(storedIn(ports), {});
});

const baselineOf = (...ids) => ({
  suite: "s",
  tags: new Map(ids.map((id) => [id, [`of ${id}`]])),
  entries: ids.map((id) => ({ case: id, status: "pass" })),
});

test("a renamed case takes its tags and entries along", () =>
  assert.deepEqual(renameCases(baselineOf("a", "b"), new Map([["a", "x"]])), {
    suite: "s",
    tags: new Map(Object.entries({ x: ["of a"], b: ["of b"] })),
    entries: [
      { case: "x", status: "pass", movedFrom: "a" },
      { case: "b", status: "pass" },
    ],
  }));

for (const [title, files, cases, expected] of [
  ["follow recordings that have yet to move", { a: {} }, [known("x", "i/1", "a")], ["x", "b"]],
  ["follow the latest former id that they have", { x: { formerly: ["other", "b", "a"] } }, [known("x")], ["a", "x"]],
  ["follow a second move", { other: { formerly: ["a"] } }, [known("x", "i/1", "other")], ["x", "b"]],
  ["go to only one case", { x: { formerly: ["a"] }, y: { formerly: ["a"] } }, [known("x"), known("y")], ["x", "b"]],
  ["stay with a case that is still there", { x: { formerly: ["a"] } }, [known("x"), known("a")], ["a", "b"]],
  ["do not go to a case that has its own", { b: { formerly: ["a"] } }, [known("b")], ["a", "b"]],
  ["do not go to a case with no identity", { x: { formerly: ["a"] } }, [{ id: "x" }], ["a", "b"]],
  ["do not go to a case with no recordings", {}, [known("x")], ["a", "b"]],
]) {
  test(`baseline entries ${title}`, () => {
    const { entries } = withMovedEntries(portsWith(files), planOf(...cases), baselineOf("a", "b"));
    assert.deepEqual(
      entries.map((entry) => entry.case),
      expected,
    );
  });
}

test("a baseline that lost no case stays as it is", () => {
  const baseline = baselineOf("a");
  assert.equal(withMovedEntries(portsWith({}), planOf(known("a"), known("x")), baseline), baseline);
});

test("recordings under a former id move to today's, which does not note that id", () => {
  const ports = memoryPorts();
  ports.stored.set(pathOf("old"), JSON.stringify({ formatVersion: 1, suite: "s", case: "old", slots: { x: {} } }));
  ports.stored.set(pathOf("bad"), "{");
  const cases = [
    { id: "new", recordedAs: "old" },
    { id: "a", recordedAs: "none" },
    { id: "b", recordedAs: "bad" },
  ];
  moveRecordings(ports, { name: "s", cases });
  assert.deepEqual([...ports.stored.keys()].sort(), [pathOf("bad"), pathOf("new")]);
  assert.deepEqual(JSON.parse(ports.stored.get(pathOf("new"))), {
    formatVersion: 1,
    suite: "s",
    case: "new",
    slots: { x: {} },
  });
});

test("recordings are also found by the identity that an earlier release stored, but only once", () => {
  const ports = portsWith({ a: { identity: "old/1" }, b: { identity: "new/1" }, c: { identity: "other/1" } });
  const formerly = (id, now, then) => ({ ...known(id, now), formerIdentity: () => then });
  const plan = planOf(formerly("x", "i/1", "old/1"), formerly("y", "new/1", "other/1"), formerly("z", "j/1", "new/1"));
  assert.deepEqual(
    withMovedRecordings(ports, plan).cases.map(({ recordedAs }) => recordedAs),
    ["a", "b", undefined],
  );
});
