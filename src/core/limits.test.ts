import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { createLimiter } from "./limits.js";

const FAILS = null;

/** Asks for all the calls at once. Each is its cost, or that with more about the call. */
async function play(limits, calls) {
  const admit = createLimiter(limits);
  const seen = { made: 0, atOnce: 0, why: "" };
  let running = 0;
  await Promise.all(
    calls.map(async (each) => {
      const [cost, more] = Array.isArray(each) ? each : [each];
      const settle = await admit({ suite: "s", kind: "output", ...more });
      if (typeof settle === "string") return Object.assign(seen, { why: settle });
      seen.made++;
      seen.atOnce = Math.max(seen.atOnce, ++running);
      await setImmediate();
      running--;
      return settle(typeof cost === "number" ? { cost } : {}, cost === FAILS);
    }),
  );
  return seen;
}

const times = (n, each) => Array.from({ length: n }, () => each);

for (const [name, limits, calls, made, why] of [
  ["no limit", {}, times(5, undefined), 5, /^$/],
  ["a number of calls", { maxCalls: 3 }, times(5, undefined), 3, /--max-calls 3 is reached/],
  ["just enough calls", { maxCalls: 5 }, times(5, 1), 5, /^$/],
  ["no call at all", { maxCalls: 0 }, [[0, { kind: "coverage" }]], 0, /--max-calls 0/],
  ["calls that are under way count", { maxCost: 3.5 }, times(9, 1), 3, /no room for a call that may cost 1\.00/],
  ["a sum that is exact but for rounding", { maxCost: 0.3 }, times(3, 0.1), 3, /^$/],
  ["no money", { maxCost: 0 }, times(2, 1), 0, /--max-cost 0 is reached/],
  ["a first call over the limit", { maxCost: 1 }, times(4, 5), 1, /is reached/],
  ["a dearer variant", { maxCost: 12 }, [1, ...times(4, [10, { variant: "big" }])], 2, /may cost 10/],
  ["a cost that is unknown", { maxCost: 9 }, times(9, undefined), 1, /cannot tell what the output calls of s cost/],
  ["an agent's unknown cost", { maxCost: 9 }, times(9, [undefined, { kind: "agent" }]), 1, /agent calls/],
  ["tools after the money is gone", { maxCost: 0 }, [1, [undefined, { kind: "mutation" }]], 1, /is reached/],
  ["one failure at the start", { maxCost: 9 }, [FAILS, 1, 1], 3, /^$/],
  ["nothing but failures", { maxCost: 9 }, times(9, FAILS), 3, /fail before they report/],
  ["failures that may have been charged", { maxCost: 3 }, [1, ...times(9, FAILS)], 3, /is reached/],
  ["both limits", { maxCost: 9, maxCalls: 2 }, times(5, 1), 2, /--max-calls/],
]) {
  test(`limits: ${name}`, async () => {
    const seen = await play(limits, calls);
    assert.equal(seen.made, made);
    assert.match(seen.why, why);
  });
}

test("calls run together again once their cost is known", async () => {
  assert.equal((await play({ maxCost: 100 }, times(5, 1))).atOnce, 4);
});
