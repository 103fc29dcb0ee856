import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { isThenable, lane, mapPooled, withDeadline } from "./concurrency.js";

/** Tasks that end when they are told to. */
function tasks() {
  const ends = new Map();
  return {
    task: (name) => new Promise((resolve, reject) => ends.set(name, { resolve, reject })),
    async end(name, how = "resolve") {
      ends.get(name)[how](name.toUpperCase());
      await setImmediate();
    },
    started: () => [...ends.keys()].join(""),
  };
}

test("a lane runs at most its width, in order of arrival, also after a failure", async () => {
  const { task, end, started } = tasks();
  const enter = lane(2);
  const all = Promise.allSettled([..."abcd"].map((name) => enter(() => task(name))));
  await setImmediate();
  assert.equal(started(), "ab");
  await end("b", "reject");
  assert.equal(started(), "abc");
  for (const name of "acd") await end(name);
  assert.deepEqual(
    (await all).map(({ value, reason }) => value ?? `not ${reason}`),
    ["A", "not B", "C", "D"],
  );
  for (const name of "efg") void enter(() => task(name));
  await setImmediate();
  assert.equal(started(), "abcdef");
});

test("a pool maps so many at a time, and keeps their order", async () => {
  const { task, end, started } = tasks();
  const mapped = mapPooled([..."abc"], 2, task);
  assert.equal(started(), "ab");
  for (const name of "bca") await end(name);
  assert.deepEqual(await mapped, ["A", "B", "C"]);
  assert.deepEqual(await mapPooled([], 2, task), []);
});

test("after an error a pool starts no more, lets the rest finish, and throws the first", async () => {
  const { task, end, started } = tasks();
  const thrown = [];
  mapPooled([..."abcd"], 3, task).catch((error) => thrown.push(error));
  await end("b", "reject");
  await end("a", "reject");
  assert.deepEqual(thrown, []);
  await end("c");
  assert.deepEqual([started(), thrown], ["abc", ["B"]]);
});

test("only what has a then method is thenable", () =>
  assert.deepEqual([Promise.resolve(), {}, "text", null, undefined].map(isThenable), [
    true,
    false,
    false,
    false,
    false,
  ]));

function timer() {
  const seen = [];
  const clock = { seen };
  const deadline = (milliseconds, action) => {
    seen.push(milliseconds);
    clock.expire = action;
    return () => seen.push("cancelled");
  };
  return Object.assign(clock, { limit: { deadline, seconds: 2, what: "the app" } });
}

test("an answer or an error in time cancels the deadline", async () => {
  const { limit, seen } = timer();
  assert.equal(await withDeadline(Promise.resolve(7), limit), 7);
  await setImmediate();
  await assert.rejects(withDeadline(Promise.reject(new Error("down")), limit), { message: "down" });
  await setImmediate();
  assert.deepEqual(seen, [2000, "cancelled", 2000, "cancelled"]);
});

test("a late answer is a timeout, of which a listener hears", async () => {
  const clock = timer();
  for (const onLate of [undefined, () => clock.seen.push("late")]) {
    const waiting = withDeadline(new Promise(() => {}), { ...clock.limit, onLate });
    clock.expire();
    await assert.rejects(waiting, { message: "the app gave no answer within 2 s", verdictCause: "timeout" });
  }
  assert.deepEqual(clock.seen, [2000, 2000, "late"]);
});
