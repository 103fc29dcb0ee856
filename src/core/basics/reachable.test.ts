import assert from "node:assert/strict";
import { test } from "node:test";
import { reachable } from "./reachable.js";

const LINKS = { a: ["b", "c"], b: ["d"], c: ["a"], d: [], e: ["d"] };

for (const [name, starts, expected] of [
  ["nothing leads nowhere", [], []],
  ["an item with no links reaches itself", ["d"], ["d"]],
  ["the nearest items come first, and a cycle ends", ["a"], ["a", "b", "c", "d"]],
  ["an item that two starts lead to comes once", ["e", "b"], ["e", "b", "d"]],
]) {
  test(name, () => assert.deepEqual([...reachable(starts, (item) => LINKS[item])], expected));
}
