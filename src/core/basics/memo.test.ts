import assert from "node:assert/strict";
import { test } from "node:test";
import { memoize, once } from "./memo.js";

test("the value of each key is computed once, also where it is undefined", () => {
  const asked = [];
  const lookUp = memoize((key) => {
    asked.push(key);
    return { a: 1, b: 0 }[key];
  });
  assert.deepEqual([..."abcabc"].map(lookUp), [1, 0, undefined, 1, 0, undefined]);
  assert.deepEqual(asked, ["a", "b", "c"]);
});

for (const value of ["text", undefined]) {
  test(`${value} is computed at the first use, and only then`, () => {
    let calls = 0;
    const get = once(() => {
      calls++;
      return value;
    });
    assert.equal(calls, 0);
    assert.deepEqual([get(), get(), calls], [value, value, 1]);
  });
}
