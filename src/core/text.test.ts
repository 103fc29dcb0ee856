import assert from "node:assert/strict";
import { test } from "node:test";
import { nameGlob, pathGlob } from "./glob.js";
import { editDistance, nearest, percent, shellWord, shorten } from "./text.js";

test("nothing short of everything reads as 100%", () => {
  assert.deepEqual([0.9999, 0.98, 0.57, 1, 0].map(percent), ["99.9%", "98%", "57%", "100%", "0%"]);
});

test("shorten never splits a character", () => assert.equal(shorten("😀".repeat(9), 3), "😀😀…"));
test("edit distance", () =>
  assert.deepEqual([editDistance("kitten", "sitting"), editDistance("", "ab"), editDistance("ab", "")], [3, 2, 2]));
test("a shell word survives quoting", () => assert.equal(shellWord("it's [id]"), "'it'\\''s [id]'"));

test("the nearest word is named only when it is near", () => {
  assert.deepEqual(
    ["asserts", "treshold", "zzz"].map((word) => nearest(word, ["assertions", "threshold"])),
    ["assertions", "threshold", undefined],
  );
});

test("globs", () => {
  const table = [
    ["src/*.ts", "src/a.ts", true],
    ["src/*.ts", "src/a/b.ts", false],
    ["src/**/*.{ts,js}", "src/b.js", true],
    ["src/**", "src/a/.b", true],
    ["p/[id].ts", "p/[id].ts", true],
    ["p/[id].t?", "p/i.ts", false],
    ["a.ts", "axts", false],
  ];
  for (const [glob, path, expected] of table) assert.equal(pathGlob(glob)(path), expected, `${glob} ${path}`);
  assert.equal(nameGlob("src/*")("src/a/b.ts"), true);
});
