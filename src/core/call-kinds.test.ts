import assert from "node:assert/strict";
import { test } from "node:test";
import { CALL_KINDS, isPaid, reachesApp, targetOf, wasPaidFor } from "./call-kinds.js";

test("each kind of call has a target", () =>
  assert.deepEqual(
    CALL_KINDS.map((kind) => `${kind} ${targetOf(kind)}`),
    ["output app", "judge judge", "mutation tool", "coverage tool", "agent app", "request app"],
  ));

test("every kind of call but the tools may cost something", () =>
  assert.deepEqual(CALL_KINDS.filter(isPaid), ["output", "judge", "agent", "request"]));

test("an output and an agent's run come from the thing under test", () =>
  assert.deepEqual(CALL_KINDS.filter(reachesApp), ["output", "agent", "request"]));

test("a call is paid for once it has ended, unless it is a tool's", () => {
  const steps = ["planned", "started", "done", "failed", "kept", "skipped"];
  assert.deepEqual(
    steps.filter((step) => wasPaidFor({ step, kind: "judge" })),
    ["done", "failed"],
  );
  assert.equal(wasPaidFor({ step: "done", kind: "mutation" }), false);
});
