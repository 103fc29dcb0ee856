import assert from "node:assert/strict";
import { test } from "node:test";
import {
  caseKeyText,
  compareCases,
  compareKeys,
  groupKeyText,
  indexByKey,
  isExcused,
  keyText,
  pickGroupKey,
  pickKeyAndKind,
  pickResultKey,
  toleranceOf,
} from "./result.js";

const KEY = { suite: "s", case: "c", assertion: "a" };
const key = (more = {}) => ({ ...KEY, ...more });

test("a key keeps its parts apart, also where there is no variant", () => {
  const keys = (each) => [groupKeyText(each), caseKeyText(each), keyText(each)];
  assert.deepEqual(keys(KEY), ["s\0", "s\0\0c", "s\0\0c\0a"]);
  assert.deepEqual(keys(key({ variant: "v" })), ["s\0v", "s\0v\0c", "s\0v\0c\0a"]);
});

for (const variant of [{}, { variant: "v" }]) {
  test(`the keys picked from a result with ${JSON.stringify(variant)} hold nothing else`, () => {
    const result = key({ ...variant, kind: "exact", status: "pass" });
    assert.deepEqual(pickGroupKey(result), { suite: "s", ...variant });
    assert.deepEqual(pickResultKey(result), key(variant));
    assert.deepEqual(pickKeyAndKind(result), key({ ...variant, kind: "exact" }));
  });
}

const ITEMS = [key({ variant: "v" }), key({ suite: "t" }), key({ case: "d" }), key({ assertion: "b" }), KEY];

test("an index gives each item by its whole key, and only once", () => {
  const index = indexByKey(ITEMS);
  const backwards = [...ITEMS].reverse();
  assert.deepEqual(backwards.map(index.take), backwards);
  assert.deepEqual(ITEMS.map(index.take), [undefined, undefined, undefined, undefined, undefined]);
  assert.deepEqual(index.rest(), []);
});

test("an index gives nothing for a key that differs in any part", () => {
  const index = indexByKey([KEY]);
  assert.deepEqual(ITEMS.map(index.take), [undefined, undefined, undefined, undefined, KEY]);
});

test("what was not taken keeps its order", () => {
  const index = indexByKey(ITEMS);
  index.take(key({ case: "d" }));
  assert.deepEqual(index.rest(), [key({ variant: "v" }), key({ suite: "t" }), key({ assertion: "b" }), KEY]);
});

test("advisory and waived results are excused, and no others", () => {
  assert.deepEqual([{}, { advisory: true }, { waived: "why" }, { waived: "" }].map(isExcused), [
    false,
    true,
    true,
    true,
  ]);
});

for (const [name, first, second] of [
  ["the suite decides before the case", { suite: "a", case: "z" }, { suite: "b", case: "a" }],
  ["the case decides before the variant", { case: "a", variant: "z" }, { case: "b", variant: "a" }],
  ["the variant decides before the assertion", { variant: "a", assertion: "z" }, { variant: "b" }],
  ["no variant comes before any", {}, { variant: "0" }],
]) {
  test(name, () => {
    const [a, b] = [key(first), key(second)];
    assert.deepEqual([compareCases(a, b), compareCases(b, a), compareKeys(a, b), compareKeys(b, a)], [-1, 1, -1, 1]);
  });
}

test("the assertion orders keys, and not cases", () => {
  const later = key({ assertion: "b" });
  assert.deepEqual(
    [compareCases(KEY, later), compareKeys(KEY, later), compareKeys(later, KEY), compareKeys(KEY, key())],
    [0, -1, 1, 0],
  );
});

const [PASSED, FAILED] = [{ status: "pass" }, { status: "fail" }];

for (const [name, before, now, tolerance] of [
  ["its own", PASSED, { ...PASSED, tolerance: 0 }, 0],
  ["the usual one for a known failure", FAILED, FAILED, 0.2],
  ["the usual one where its trials have scores", FAILED, { ...FAILED, trials: { scores: "0 0" } }, 0.2],
  ["none where its score is only a pass rate", FAILED, { ...FAILED, trials: {} }, undefined],
  ["none where it passed", PASSED, FAILED, undefined],
  ["none where it passes", FAILED, PASSED, undefined],
]) {
  test(`a result's tolerance is ${name}`, () => assert.equal(toleranceOf(before, now), tolerance));
}
