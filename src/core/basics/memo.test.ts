import assert from "node:assert/strict";
import { test } from "node:test";
import { memoize, once, withLazy } from "./memo.js";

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

test("a lazy member is computed once, when it is read, and is otherwise like any member", () => {
  let calls = 0;
  const first = withLazy({ a: 1, b: 0 }, { b: () => ++calls });
  const second = withLazy(first, { c: () => 3 });
  assert.equal(calls, 0);
  assert.deepEqual([first, JSON.stringify(second), calls], [{ a: 1, b: 1 }, '{"a":1,"b":1,"c":3}', 1]);
  second.c = 4;
  assert.equal(second.c, 4);
});
