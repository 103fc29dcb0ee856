import assert from "node:assert/strict";
import { test } from "node:test";
import { targetOf } from "./call-kinds.js";
import { createSession } from "./session.js";

test("a session has its options, its limits and no stopped kind", async () => {
  const { lanes: _lanes, admit, ...rest } = createSession("ports", { mode: "live", maxCalls: 0 });
  assert.deepEqual(rest, {
    mode: "live",
    maxCalls: 0,
    ports: "ports",
    concurrency: 4,
    stopped: new Map(),
    bySuite: new Map(),
  });
  assert.deepEqual(await admit({ kind: "output" }), { refused: "--max-calls 0 is reached" });
});

test("the app and the judge each have a lane of the given width, and the tools take turns", () => {
  const { lanes } = createSession({}, { mode: "record", concurrency: 2 });
  const started = [];
  for (const kind of ["output", "agent", "output", "judge", "judge", "judge", "mutation", "coverage"]) {
    void lanes[targetOf(kind)](() => new Promise(() => started.push(kind)));
  }
  assert.deepEqual(started, ["output", "agent", "judge", "judge", "mutation"]);
});

for (const [limits, atOnce] of [
  [{}, 2],
  [{ maxCalls: 9 }, 1],
  [{ maxCost: 9 }, 1],
]) {
  test(`with the limits ${JSON.stringify(limits)}, ${atOnce} calls that make requests run at once`, () => {
    const { lanes } = createSession({}, { mode: "record", concurrency: 2, ...limits });
    let started = 0;
    for (const _ of [1, 2, 3]) void lanes.requests(() => new Promise(() => started++));
    assert.equal(started, atOnce);
  });
}
