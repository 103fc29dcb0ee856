import assert from "node:assert/strict";
import { test } from "node:test";
import { commonGround } from "./common-ground.js";

const result = (assertion, more = {}) => ({ case: "c", assertion, status: "pass", hash: "h", ...more });
const groundOf = (...entries) => commonGround(entries, entries.flat());
const [A, B, SHARED] = ["a", "b", "shared"].map((assertion) => result(assertion));
const ADVISORY = result("a", { advisory: true });

test("each entry keeps its own results, in the order of cases and assertions", () => {
  const [later, failed] = [result("a", { case: "d" }), result("a", { status: "fail" })];
  assert.deepEqual(groundOf([later, B, A], [failed, later, B]), {
    cases: [
      [[A, B], [later]],
      [[failed, B], [later]],
    ],
    leftOut: [],
  });
});

for (const [name, one, other] of [
  ["the same basis", { basis: "v1" }, { basis: "v1" }],
  ["a basis on one side only", { basis: "v1" }, {}],
  ["an unevaluable result, whatever its basis", { basis: "v1" }, { basis: "v2", status: "unevaluable" }],
]) {
  test(`${name} stays in`, () => {
    const entries = [[result("a", one)], [result("a", other)]];
    assert.deepEqual(groundOf(...entries), { cases: [[entries[0]], [entries[1]]], leftOut: [] });
  });
}

for (const [reason, one, other] of [
  ["not-shared", [A], []],
  ["excused", [A], [result("a", { waived: "why", hash: "i" })]],
  ["changed", [result("a", { basis: "v1" })], [result("a", { basis: "v2", hash: "i" })]],
  ["incomparable", [result("a", { basis: "v1" })], [result("a", { basis: "v2" })]],
]) {
  test(`an assertion that is ${reason} is left out, and with it a case that has no other`, () => {
    assert.deepEqual(groundOf([...one, SHARED], [...other, SHARED]), {
      cases: [[[SHARED]], [[SHARED]]],
      leftOut: [{ case: "c", assertion: "a", reason }],
    });
    assert.deepEqual(groundOf(one, other), { cases: [[], []], leftOut: [{ case: "c", reason }] });
  });
}

test("what is excused everywhere is named only if its case goes with it", () => {
  assert.deepEqual(groundOf([ADVISORY, SHARED], [ADVISORY, SHARED]), { cases: [[[SHARED]], [[SHARED]]], leftOut: [] });
  assert.deepEqual(groundOf([ADVISORY], [ADVISORY]).leftOut, [{ case: "c", reason: "excused" }]);
});

test("a case that is lost for several reasons names each assertion", () => {
  assert.deepEqual(groundOf([A, B], [result("b", { hash: "i" })]).leftOut, [
    { case: "c", assertion: "a", reason: "not-shared" },
    { case: "c", assertion: "b", reason: "changed" },
  ]);
});

test("a case that belongs to no entry is not shared", () =>
  assert.deepEqual(commonGround([[], []], [A, B]), {
    cases: [[], []],
    leftOut: [{ case: "c", reason: "not-shared" }],
  }));
