import assert from "node:assert/strict";
import { test } from "node:test";
import { unzip } from "../e2e/support/unzip.js";
import { zip } from "./zip.js";

test("a file's pieces are joined, and what repeats is compressed", () => {
  const rows = Array(20_000).fill("<row/>");
  const bytes = zip({ "empty.xml": [], "a/b.xml": ["é", "😀"], "rows.xml": rows });
  assert.deepEqual(unzip(bytes), { "empty.xml": "", "a/b.xml": "é😀", "rows.xml": rows.join("") });
  assert.ok(bytes.length < 1000);
});

test("the directory at the end leads to each file", () => {
  const bytes = zip({ a: ["one"], b: ["two"] });
  const end = bytes.subarray(-22);
  const [size, start] = [end.readUInt32LE(12), end.readUInt32LE(16)];
  assert.equal(end.readUInt16LE(10), 2);
  assert.equal(start + size + end.length, bytes.length);
  const names = [start, start + size / 2].map((entry) =>
    String.fromCharCode(bytes[bytes.readUInt32LE(entry + 42) + 30]),
  );
  assert.deepEqual(names, ["a", "b"]);
});
