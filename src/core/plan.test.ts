import assert from "node:assert/strict";
import { test } from "node:test";
import { variantsOf } from "./plan.js";

test("a case is played in each of its variants", () =>
  assert.deepEqual(variantsOf({ variants: ["a", "b"] }), ["a", "b"]));

test("a case with no variants is played once", () => assert.deepEqual(variantsOf({}), [undefined]));
