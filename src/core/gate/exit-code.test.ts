import assert from "node:assert/strict";
import { test } from "node:test";
import { exitCodeOf } from "./exit-code.js";

for (const [standing, code] of [
  [{}, 0],
  [{ isBlocked: false, isUndecided: false }, 0],
  [{ isBlocked: true }, 1],
  [{ isUndecided: true }, 3],
  [{ isBlocked: true, isUndecided: true }, 1],
]) {
  test(`${JSON.stringify(standing)} exits ${code}`, () => assert.equal(exitCodeOf(standing), code));
}
