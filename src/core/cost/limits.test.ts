import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { costGroup, createLimiter } from "./limits.js";

const FAILS = null;

/** Asks for all the calls at once. Each is its cost, or that with more about the call. */
async function play(limits, calls) {
  const admit = createLimiter(limits);
  const seen = { made: 0, atOnce: 0, why: "" };
  let running = 0;
  await Promise.all(
    calls.map(async (each) => {
      const [cost, more] = Array.isArray(each) ? each : [each];
      const { settle, refused } = await admit({ suite: "s", kind: "output", ...more });
      if (refused) return Object.assign(seen, { why: refused });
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
  ["failures after a cheap call", { maxCost: 9 }, [0.01, ...times(9, FAILS)], 4, /fail before they report/],
  ["a cheap first call", { maxCost: 1 }, [0.01, ...times(16, 1)], 2, /--max-cost 1 is reached/],
  ["many free calls before the dear ones", { maxCost: 1 }, [...times(9, 0), ...times(16, 1)], 10, /is reached/],
  [
    "a free call when the money is just spent",
    { maxCost: 0.5 },
    [[0, { variant: "v" }], 0.5, [0, { variant: "v" }]],
    3,
    /^$/,
  ],
  ["a new sort when the money is just spent", { maxCost: 1 }, [1, [1, { variant: "v" }]], 1, /is reached/],
  ["a cheap call after a refusal", { maxCost: 5 }, [3, 3, [1, { variant: "v" }]], 1, /no room/],
  ["both limits", { maxCost: 9, maxCalls: 2 }, times(5, 1), 2, /--max-calls/],
]) {
  test(`limits: ${name}`, async () => {
    const seen = await play(limits, calls);
    assert.equal(seen.made, made);
    assert.match(seen.why, why);
  });
}

for (const [name, limits, calls, atOnce] of [
  ["paid calls take turns under a limit on cost", { maxCost: 100 }, times(5, 1), 1],
  ["the tools do not wait for paid calls", { maxCost: 100 }, times(3, [0, { kind: "coverage" }]), 3],
  ["calls run together under a limit on their number", { maxCalls: 4 }, times(5, 1), 4],
]) {
  test(name, async () => assert.equal((await play(limits, calls)).atOnce, atOnce));
}

test("calls are of one sort by suite, variant, kind and model", () =>
  assert.equal(costGroup({ suite: "s", variant: "v", kind: "judge", model: "m", case: "c" }), '["s","v","judge","m"]'));

const CALL = { suite: "s", kind: "output" };
const CANNOT = "--max-cost cannot tell what the output calls of s cost";
const NO_PRICE = `${CANNOT}: no price for "m". Add it to prices`;
const noRoom = (limit, cost) => `--max-cost ${limit} leaves no room for a call that may cost ${cost}`;
const done = (cost) => [{ cost }, false];
const failed = (cost) => [{ cost }, true];

for (const [title, maxCost, ended, expected] of [
  ["a call is expected to cost as much as the dearest", 6, [done(1), done(2), done(1), done(0.5)], noRoom(6, "2.00")],
  ["a failure that cost more raises what is expected", 5, [done(1), failed(2.5)], noRoom(5, "2.50")],
  ["a first failure with a cost sets what is expected", 3, [failed(2)], noRoom(3, "2.00")],
  ["a failure with no cost counts as the dearest", 5, [done(2), failed(undefined)], noRoom(5, "2.00")],
  ["a limit that is just spent is reached", 2, [done(1), done(1)], "--max-cost 2 is reached"],
  ["three blind failures stop the calls", 9, times(3, failed(undefined)), `${CANNOT}: they fail before they report it`],
  ["a model with no price stops the calls", 9, [[{ unpriced: ["m"] }, false]], NO_PRICE],
  ["a model with no price stops the calls, also where it failed", 9, [[{ unpriced: ["m"] }, true]], NO_PRICE],
]) {
  test(title, async () => {
    const admit = createLimiter({ maxCost });
    for (const [bill, hasFailed] of ended) (await admit(CALL)).settle(bill, hasFailed);
    assert.deepEqual(await admit(CALL), { refused: expected });
  });
}

test("the rest of a call's cost is charged, and is no further call", async () => {
  const rest = { ...CALL, isRemainder: true };
  const admit = createLimiter({ maxCost: 2, maxCalls: 0 });
  (await admit(rest)).settle({ cost: 2 }, false);
  assert.deepEqual(await admit(CALL), { refused: "--max-cost 2 is reached" });
  const counting = createLimiter({ maxCalls: 1 });
  (await counting(rest)).settle({}, false);
  assert.deepEqual(["settle" in (await counting(CALL)), "settle" in (await counting(CALL))], [true, false]);
});
