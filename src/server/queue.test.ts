import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { test } from "node:test";
import { jobQueue } from "./queue.js";

test("jobs wait in order, one that is dropped gives up its place, and one too many is refused", async () => {
  const queue = jobQueue({ jobs: 1, queue: 2 });
  const [started, kept, dropped] = [[], new AbortController().signal, new AbortController()];
  const events = new EventEmitter();
  const first = queue.run(() => once(events, "never"), kept);
  const second = queue.run(async () => started.push("second"), dropped.signal);
  const third = queue.run(async () => started.push("third"), kept);
  await assert.rejects(queue.run(assert.fail, kept), /queue is full/);
  dropped.abort(new Error("gone"));
  await assert.rejects(second, /gone/);
  const fourth = queue.run(async () => started.push("fourth"), kept);
  assert.deepEqual(queue.load(), { running: 1, waiting: 2 });
  events.emit("error", new Error("broke"));
  await assert.rejects(first, /broke/);
  await Promise.all([third, fourth]);
  assert.deepEqual([started, queue.load()], [["third", "fourth"], { running: 0, waiting: 0 }]);
});
