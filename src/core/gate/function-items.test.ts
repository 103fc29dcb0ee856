import assert from "node:assert/strict";
import { test } from "node:test";
import * as items from "./function-items.js";

test("a function reads back as it was written, with a finding for each item that is not sound", () => {
  const text = "c0de +a -b.1 +c !d ~e";
  const read = items.parseFunction("f", text, ["first", "second", "third"]);
  assert.deepEqual(
    read.items.map(({ finding }) => finding),
    [undefined, "first", undefined, "second", "third"],
  );
  assert.deepEqual(read.items.map(items.isSound), [true, false, true, false, false]);
  assert.deepEqual(read.items.map(items.isMissed), [false, true, false, true, false]);
  assert.deepEqual([read.name, items.codeOf(text), items.formatFunction(read)], ["f", "c0de", text]);
  assert.equal(items.parseFunction("f", text).items[1].finding, undefined);
});

test("a deferred function has no items", () => {
  const read = items.parseFunction("f", "c0de deferred");
  assert.deepEqual(read, { name: "f", code: "c0de", items: [], isDeferred: true });
  assert.equal(items.formatFunction(read), "c0de deferred");
});

test("only a text of that form is a function", () => {
  assert.ok(["c0de", "c0de deferred", "c0de +ab -cd !e ~f"].every(items.isFunctionText));
  assert.ok(!["", "c0de a", " c0de", "c0de +a deferred", "c0de +"].some(items.isFunctionText));
});

test("a mutant's item is its kin and its line, wherever it stands among its twins", () => {
  assert.equal(items.mutantItemId("12008135/b11155/12~604fdb"), "604fd.b11");
  assert.deepEqual(items.wholeSourceItems(["12008135/b11155/1~604fdb"], ["m1", { id: "m2" }]), [
    { mark: "+", id: "604fd.b11" },
    { mark: "-", id: "m1" },
    { mark: "-", id: "m2", finding: { id: "m2" } },
  ]);
  assert.deepEqual(items.wholeSourceItems(), []);
});

for (const [functions, score] of [
  [{ f: "1 +a -b", g: "2 !c ~d +e +f" }, 0.6],
  [{ f: "1 +a" }, 1],
  [{ f: "1 !a" }, 0],
  [{ f: "1 ~a", g: "2 deferred" }, undefined],
]) {
  test(`${JSON.stringify(functions)} scores ${score}`, () => assert.equal(items.scoreOfFunctions(functions), score));
}

test("a merge keeps the more demanding side of each function", () => {
  const ours = { a: "1 +x", b: "1 +x -y", c: "1 deferred", d: "1 +x +y", e: "1 +x" };
  const theirs = { b: "1 +x +y", c: "1 -x", d: "2 +x -y", e: "2 +y", f: "1" };
  assert.deepEqual(items.mergeFunctions(ours, theirs), { ...ours, b: theirs.b, c: theirs.c, f: "1" });
});

test("each assertion with items says what they are", () => {
  assert.deepEqual(Object.fromEntries(items.UNITS), {
    "mutation-score": "mutant",
    "coverage(lines)": "line",
    "coverage(branches)": "branch",
  });
});
