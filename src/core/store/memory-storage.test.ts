import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryStorage } from "./memory-storage.js";

test("an update sees the present text and replaces it", () => {
  const storage = memoryStorage();
  assert.equal(storage.read("a"), undefined);
  storage.update("a", (text) => `${text} 1`);
  storage.update("a", (text) => `${text} 2`);
  assert.equal(storage.read("a"), "undefined 1 2");
});

test("undefined removes a file, and empty text does not", () => {
  const files = new Map(Object.entries({ a: "1", b: "2" }));
  const storage = memoryStorage(files);
  storage.update("a", () => undefined);
  storage.update("b", () => "");
  assert.deepEqual([...files], [["b", ""]]);
});

test("a folder lists what lies below it at any depth, sorted", () => {
  const storage = memoryStorage(new Map(["f/z", "fx/a", "f/a/b", "g/f/a", "f"].map((path) => [path, ""])));
  assert.deepEqual(storage.list("f"), ["f/a/b", "f/z"]);
});
