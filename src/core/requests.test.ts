import assert from "node:assert/strict";
import { test } from "node:test";
import { requestMeter } from "./requests.js";

const CALL = { suite: "s", kind: "output", model: "m" };
const REMAINDER = { ...CALL, isRemainder: true };

function metered(refuses = () => false) {
  const told = [];
  const limiter = async (call) =>
    refuses(call) ? { refused: "no more" } : { settle: (...ended) => told.push([call, ...ended]) };
  const ownTurn = (...ended) => told.push(["own", ...ended]);
  return { told, ...requestMeter(limiter, CALL, ownTurn, ([used]) => ({ cost: used?.cost })) };
}

test("a call with no request settles its own turn, and a late request takes another", async () => {
  const { told, settle, outcome, admit } = metered();
  await settle({ cost: 2 }, true);
  assert.deepEqual(outcome(), { requests: 0, refused: undefined });
  (await admit("n")).settle([], false);
  assert.deepEqual(told, [
    ["own", { cost: 2 }, true],
    [{ suite: "s", kind: "request", model: "n" }, { cost: 0 }, false],
  ]);
});

for (const [title, bill, rest] of [
  ["nothing more where the requests were all of it", { cost: 3 }, []],
  ["nothing more for a rounding error", { cost: 3 + 1e-9 }, []],
  ["what the app reported besides", { cost: 5, inputTokens: 1 }, [[REMAINDER, { cost: 2, inputTokens: 1 }, false]]],
  ["that the cost is unknown", { unpriced: ["m"] }, [[REMAINDER, { unpriced: ["m"], cost: undefined }, false]]],
]) {
  test(`after two requests, the limiter hears ${title}`, async () => {
    const { told, admit, settle, outcome } = metered();
    (await admit("m")).settle([{ cost: 1 }], false);
    (await admit("n")).settle([{ cost: 2 }], true);
    await settle(bill, false);
    const second = [{ suite: "s", kind: "request", model: "n" }, { cost: 2 }, true];
    assert.deepEqual(told, [["own", { cost: 1 }, false], second, ...rest]);
    assert.equal(outcome().requests, 2);
  });
}

test("a refused request is remembered, and is not counted", async () => {
  const { admit, outcome, settle, told } = metered(() => true);
  await admit("m");
  assert.deepEqual(await admit("m"), { refused: "no more" });
  await settle({ cost: 1 }, true);
  assert.deepEqual([outcome(), told], [{ requests: 1, refused: "no more" }, []]);
});
