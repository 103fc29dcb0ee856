import assert from "node:assert/strict";
import { test } from "node:test";
import { editedInput } from "./edited-input.js";

const files = { wasEdited: (path, byContent) => path === "a:b.txt" && !byContent };

for (const [title, call, hashes, expected] of [
  ["a listed file", {}, { inputs: { "file:other": "1", "file:a:b.txt": "1" } }, "a:b.txt"],
  ["an imported file", {}, { inputs: {}, traced: { "import:a:b.txt": "1" } }, "a:b.txt"],
  ["a judge's program", { rewrites: () => false }, { inputs: {}, traced: { "code:a:b.txt": "1" } }, "a:b.txt"],
  ["a file of a folder", { files: () => ["a:b.txt"] }, { inputs: {} }, "a:b.txt"],
  ["an input that is no file", {}, { inputs: { "list:a:b.txt": "1", "profile:a:b.txt": "1" } }, undefined],
  ["a file that the call may rewrite", { rewrites: () => true }, { inputs: { "file:a:b.txt": "1" } }, undefined],
]) {
  test(`an edit to ${title} gives ${expected}`, () => assert.equal(editedInput(files, call, hashes), expected));
}

test("a host with no disk has no edits", () => {
  for (const none of [undefined, {}]) assert.equal(editedInput(none, {}, { inputs: { "file:a": "1" } }), undefined);
});
