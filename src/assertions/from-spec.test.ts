import assert from "node:assert/strict";
import { test } from "node:test";
import { assertionOrSpec, holdsPattern, SPEC_TYPES } from "./from-spec.js";
import * as assertions from "./output/table.js";

test("every assertion of the table can be written as data, but for a key and those that take code", () => {
  const names = Object.keys(SPEC_TYPES).map((type) => type.replace(/-(.)/g, (_, letter) => letter.toUpperCase()));
  assert.deepEqual([...names, "at", "custom", "semantic", "standardSchema"].sort(), Object.keys(assertions).sort());
});

test("an unknown type is answered with the usual ones first", () => {
  const message = /^at\.type cannot be "zzzzzzzzzzzz"\. Use one of: equals, contains, matches, forbid, starts-with, /;
  assert.throws(() => assertionOrSpec({ type: "zzzzzzzzzzzz" }, "at"), { message });
});

for (const [type, key, expected] of [
  ["matches", "pattern", true],
  ["matches", "flags", false],
  ["forbid", "patterns", true],
  ["field-constraint", "pattern", true],
  ["equals", "pattern", false],
  ["constructor", "pattern", false],
  [undefined, "pattern", false],
]) {
  test(`the key ${key} of the type ${type} ${expected ? "holds a" : "holds no"} pattern`, () => {
    assert.equal(holdsPattern({ type }, key), expected);
  });
}
