import assert from "node:assert/strict";
import { test } from "node:test";
import { align } from "./align.js";

function longestCommon(a, b) {
  let row = Array(b.length + 1).fill(0);
  for (const item of a) {
    const next = [0];
    for (const [at, other] of b.entries()) next.push(item === other ? row[at] + 1 : Math.max(row[at + 1], next[at]));
    row = next;
  }
  return row[b.length];
}

function sharedIn(before, after) {
  const { runs, rough } = align(before, after);
  assert.deepEqual([runs.flatMap((run) => run.before), runs.flatMap((run) => run.after)], [before, after]);
  const same = runs.filter((run) => run.same);
  for (const run of same) assert.deepEqual(run.before, run.after);
  return { shared: same.flatMap((run) => run.before).length, rough };
}

test("every pair of short sequences shares as much as it can", () => {
  const all = Array.from({ length: 63 }, (_, n) => [...(n + 1).toString(2).slice(1)]);
  for (const a of all)
    for (const b of all) assert.deepEqual(sharedIn(a, b), { shared: longestCommon(a, b), rough: false });
});

const lines = (word) => Array.from({ length: 20_000 }, (_, n) => `${word}${n}`);

test("a few edits in a long text are found exactly", () => {
  const after = ["first", ...lines("a").filter((line) => line !== "a9000"), "last"];
  assert.deepEqual(sharedIn(lines("a"), after), { shared: 19_999, rough: false });
});

test("with too many edits it compares by position, and says so", () => {
  const after = lines("b").with(7, "a7");
  assert.deepEqual(sharedIn(lines("a"), after), { shared: 1, rough: true });
});
