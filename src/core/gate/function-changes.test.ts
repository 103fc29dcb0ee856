import assert from "node:assert/strict";
import { test } from "node:test";
import { diffResults } from "./diff.js";
import { functionChanges, overdueMarker } from "./function-changes.js";

const KEY = { suite: "s", case: "a b.js", assertion: "mutation-score", kind: "exact" };
const side = (functions, more) => ({ ...KEY, hash: "h", status: "pass", threshold: 0.6, functions, ...more });
const lines = (functions, more) => side(functions, { assertion: "coverage(lines)", ...more });
const findingsIn = (name, ...ids) => ids.map((id) => ({ id, function: name }));
const idsOf = ({ findings }) => findings.map(({ id }) => id);
const LOST = "1 mutant that the baseline detected went undetected";
const OVERDUE = "the mutants of f are not measured yet, and the baseline does not leave that code for later";

test("the findings are the lost items, and those of the changed code only if it blocks", () => {
  const before = side({ e: "0 -z", f: "1 -a +b -c", g: "2 +d" });
  const findings = [...findingsIn("e", "z"), ...findingsIn("f", "a", "b"), ...findingsIn("g", "x", "y")];
  const changes = (g) => functionChanges(before, side({ e: "0 -z", f: "1 -a -b +c", g }, { findings }));
  assert.deepEqual(
    [changes("3 +d -x").problems, idsOf(changes("3 +d -x")), changes("3 +d -x").mended],
    [[LOST], ["b"], 1],
  );
  assert.deepEqual([changes("3 +d -x -y").problems.length, idsOf(changes("3 +d -x -y"))], [2, ["b", "x", "y"]]);
});

test("tested functions that have moved out of the gate are named, whether or not their source is still there", () => {
  const ungated = [
    { name: "f", path: "old/a.js" },
    { name: "g", path: "old/b.js" },
  ];
  const before = side({ f: "1 +a", g: "2 +b" }, { fitted: { ungated } });
  const message = "tested code has moved to where the suite does not gate it: f to old/a.js, g to old/b.js";
  assert.deepEqual(functionChanges(before, side({})).problems, [message]);
  assert.equal(diffResults([before], [])[0].message, message);
  assert.ok(!("message" in diffResults([{ ...before, fitted: {} }], [])[0]));
});

test("a fall of branches from a baseline with only a score blocks where that score is all there is to compare", () => {
  const branches = { assertion: "coverage(branches)", tolerance: 0.02 };
  const now = side({ f: "1 +a -a" }, { ...branches, score: 0.5, status: "fail" });
  const changeWith = (fitted) => diffResults([side(undefined, { ...branches, score: 1, fitted })], [now])[0].change;
  assert.deepEqual([undefined, {}, { comparesScore: true }].map(changeWith), ["known", "known", "regressed"]);
});

for (const [was, is, isLost] of [
  ["one", "one", true],
  [undefined, "one", true],
  ["one", undefined, true],
  ["one", "two", false],
]) {
  test(`a new survivor in unchanged code, from tool ${was} to ${is}, is ${isLost ? "a" : "no"} loss`, () => {
    const { problems } = functionChanges(side({ f: "1 +a" }, { basis: was }), side({ f: "1 +a -b" }, { basis: is }));
    assert.deepEqual(problems, isLost ? [LOST] : []);
  });
}

for (const [name, f, mayLose, isTolerated] of [
  ["one line of four", "1 +a +b !c", 0.25, true],
  ["one line, past the share", "1 +a +b !c", 0.24, false],
  ["a file that is no longer loaded", "1 !uncounted", 0.5, false],
  ["the same, within the share", "1 !uncounted", 0.75, true],
]) {
  test(`a tolerance and ${name}`, () => {
    const now = lines({ f, g: "2 !d" }, { mayLose, findings: findingsIn("f", "x") });
    const changes = functionChanges(lines({ f: "1 +a +b +c", g: "2 !d" }), now);
    const loss = "1 line that the baseline covered went uncovered";
    const expected = isTolerated ? [[], [], `${loss}, within the tolerance`] : [[loss], ["x"], undefined];
    assert.deepEqual([changes.problems, idsOf(changes), changes.tolerated], expected);
  });
}

test("against the ids of a whole source, a loss always blocks, and unknown mutants only after an edit", () => {
  const whole = (fitted) => side(undefined, { cleared: ["a", "b"], findings: ["c"], fitted });
  const now = side(
    { f: "1 +a -b -c", g: "2 -x -y" },
    { findings: [...findingsIn("f", "b", "c"), ...findingsIn("g", "x", "y")] },
  );
  assert.deepEqual(idsOf(functionChanges(whole(), now)), ["b"]);
  assert.deepEqual(idsOf(functionChanges(whole({ isEdited: true }), now)), ["b", "x", "y"]);
  assert.deepEqual(
    functionChanges(lines(undefined, { fitted: { isEdited: true } }), lines({ f: "1 !a" })).problems,
    [],
  );
});

test("a source that is mutated as a whole again can still lose a mutant", () => {
  const now = side(undefined, { cleared: ["a"], findings: [{ id: "b" }] });
  assert.deepEqual(idsOf(functionChanges(side({ f: "1 +a", g: "2 +b" }), now)), ["b"]);
});

for (const [name, before, isOverdue] of [
  ["measured", { f: "1 +a" }, true],
  ["deferred with other code", { f: "0 deferred" }, true],
  ["part of a whole source", undefined, true],
  ["deferred under another name", { old: "1 deferred" }, false],
]) {
  test(`a deferred function that was ${name} is ${isOverdue ? "" : "not "}overdue`, () => {
    const now = side({ f: "1 deferred", g: "2 +b" }, { deferred: 1 });
    assert.deepEqual(functionChanges(side(before), now).problems, isOverdue ? [OVERDUE] : []);
    const message = `${OVERDUE}. Run: replaygate record --case 'a b.js'`;
    const marked = { ...KEY, status: "unevaluable", cause: "missing", message, needsRecording: true, hash: "h" };
    assert.deepEqual(overdueMarker([side(before)])(now), isOverdue ? marked : now);
  });
}

test("an overdue result keeps its excuse, and one with no baseline is not overdue", () => {
  const now = side({ f: "1 deferred" }, { deferred: 1, advisory: true, waived: "later" });
  const { status, advisory, waived } = overdueMarker([side({})])(now);
  assert.deepEqual([status, advisory, waived], ["unevaluable", true, "later"]);
  assert.equal(overdueMarker([])(now), now);
});
