import assert from "node:assert/strict";
import { test } from "node:test";
import { CODE, IMPORT } from "./call.js";
import { CALL_KINDS } from "./call-kinds.js";

test("the kinds of call are those that --only takes", () =>
  assert.deepEqual(CALL_KINDS, ["output", "judge", "mutation", "coverage", "agent", "request"]));

test("imported code has the prefix that stored recordings use", () => assert.equal(IMPORT, "import:"));

test("the code of a judge has the prefix that stored recordings use", () => assert.equal(CODE, "code:"));
