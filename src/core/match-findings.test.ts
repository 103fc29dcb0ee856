import assert from "node:assert/strict";
import { test } from "node:test";
import { compareFindings } from "./match-findings.js";

/** `+id` is a finding and `-id` is cleared. */
function items(list) {
  const marked = (sign) => list.split(" ").flatMap((item) => (item.startsWith(sign) ? [item.slice(1)] : []));
  return { open: marked("+"), cleared: marked("-") };
}

const TABLE = [
  ["nothing changed", "+aa/xx/1 -bb/xx/1", "+aa/xx/1 -bb/xx/1", {}],
  ["one is mended and another reopens", "+aa/xx/1 -bb/xx/1", "-aa/xx/1 +bb/xx/1", { reopened: ["bb/xx/1"], mended: 1 }],
  [
    "twins on identical lines swap",
    "+aa/xx/10 -aa/xx/11",
    "-aa/xx/10 +aa/xx/11",
    { reopened: ["aa/xx/11"], mended: 1 },
  ],
  [
    "the same change on two lines swaps",
    "+aa/xx/1 -aa/yy/1",
    "-aa/xx/1 +aa/yy/1",
    { reopened: ["aa/yy/1"], mended: 1 },
  ],
  ["a cleared twin is added above a finding", "+aa/xx/1", "-aa/xx/1 +aa/xx/2", {}],
  ["an open twin is added above a cleared one", "-aa/xx/1", "+aa/xx/1 -aa/xx/2", { fresh: ["aa/xx/1"] }],
  ["an open twin is added below a finding", "+aa/xx/1", "+aa/xx/1 +aa/xx/2", { fresh: ["aa/xx/2"] }],
  ["a twin is deleted, and a finding takes its number", "-aa/xx/1 +aa/xx/2", "+aa/xx/1", {}],
  ["a second finding has the id of the first", "+adds", "+adds +adds", { fresh: ["adds"] }],
  ["a finding's line is edited", "+aa/xx/12", "+aa/yy/1", {}],
  ["a line is edited and its item reopens", "-aa/xx/1", "+aa/yy/1", { reopened: ["aa/yy/1"] }],
  ["one reopens and one is new", "-aa/xx/1", "+aa/yy/1 +aa/zz/1", { reopened: ["aa/yy/1"], fresh: ["aa/zz/1"] }],
  ["new code has a finding", "-aa/xx/1", "+bb/yy/1", { fresh: ["bb/yy/1"] }],
  ["a finding's code is deleted", "+aa/xx/1 -aa/yy/1", "", {}],
  ["one of two is mended and one deleted", "+aa/xx/1 +aa/yy/1", "-aa/zz/1", { mended: 1 }],
  ["one is mended and a cleared one is added", "+aa/xx/1", "-aa/yy/1 -aa/zz/1", { mended: 1 }],
  ["a finding is deleted, and another family has a new one", "+aa/xx/1", "+bb/yy/1", { fresh: ["bb/yy/1"] }],
  ["a finding keeps only its kin", "+aa/xx/1~kin", "+bb/yy/1~kin", {}],
  ["a finding gains a kin, beside a new twin", "+aa/xx/2", "+aa/xx/1~kin +aa/xx/2~kin", { fresh: ["aa/xx/1~kin"] }],
  ["plain ids", "+one +two", "+two +three", { fresh: ["three"] }],
  [
    "ids that only end like a mutant's",
    "+p/aa/xx/1 +aa/xx/1z",
    "+p/aa/xx/2 +aa/xx/2z",
    { fresh: ["p/aa/xx/2", "aa/xx/2z"] },
  ],
];

for (const [name, before, now, expected] of TABLE) {
  test(name, () =>
    assert.deepEqual(compareFindings(items(before), items(now)), { reopened: [], fresh: [], mended: 0, ...expected }),
  );
}

test("a formatter's new ids are matched by their kin, and ids with none by their family", () => {
  const none = { reopened: [], fresh: [], mended: 0 };
  const before = { open: ["a/1/1~x"], cleared: ["b/1/1~y"] };
  assert.deepEqual(compareFindings(before, { open: ["c/2/1~x"], cleared: ["d/2/1~y"] }), none);
  assert.deepEqual(compareFindings(before, { open: ["d/2/1~y"], cleared: ["c/2/1~x"] }), {
    ...none,
    reopened: ["d/2/1~y"],
    mended: 1,
  });
  const plain = { open: ["a/1/1", "b/1/1"], cleared: ["a/1/2", "b/1/2"] };
  assert.deepEqual(compareFindings(plain, { open: ["a/1/2~x", "b/2/1~y"], cleared: ["a/1/1~x", "b/2/2~y"] }), {
    ...none,
    reopened: ["a/1/2~x"],
    mended: 1,
  });
});
