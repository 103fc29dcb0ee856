import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { createLimiter } from "../core/cost/limits.js";
import { remoteLimiter, serveLimiter } from "./remote-limiter.js";

const CALL = { suite: "s", kind: "judge" };

/** Both ends of one job, joined through JSON as the channel between the processes is. */
function jobOn(limiter) {
  const overChannel = (message) => JSON.parse(JSON.stringify(message));
  const waits = [];
  const server = serveLimiter(limiter, (reply) => child.hear(overChannel(reply)));
  const child = remoteLimiter(
    (request) => server.hear(overChannel(request)),
    (isWaiting) => waits.push(isWaiting),
  );
  return { admit: child.limiter, end: server.close, waits };
}

test("what one job spends counts for the next", async () => {
  const limiter = createLimiter({ maxCost: 1 });
  const first = jobOn(limiter);
  (await first.admit(CALL)).settle({ cost: 1 }, false);
  assert.deepEqual(await jobOn(limiter).admit(CALL), { refused: "--max-cost 1 is reached" });
  assert.deepEqual(first.waits, [true, false]);
});

test("a job that ends in the middle of a call is charged for it, and not for those that only waited", async () => {
  const limiter = createLimiter({ maxCost: 3 });
  const killed = jobOn(limiter);
  (await killed.admit(CALL)).settle({ cost: 1 }, false);
  for (const _ of [1, 2, 3, 4]) void killed.admit(CALL);
  await setImmediate();
  killed.end();
  const next = jobOn(limiter);
  (await next.admit(CALL)).settle({ cost: 1 }, false);
  assert.deepEqual(await next.admit(CALL), { refused: "--max-cost 3 is reached" });
});
