import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { project } from "../e2e/support/project.js";
import { hashFile } from "./file-hash.js";

/** One byte short of a piece. */
const START = "a".repeat(1024 * 1024 - 1);

for (const [title, content, scheme, hashed] of [
  ["nothing", "", "text", ""],
  ["a line end across two pieces", `${START}\r\nb`, "text", `${START}\nb`],
  ["a lone carriage return at the end of a piece", `${START}\r\r\n\r`, "text", `${START}\r\n\r`],
  ["a zero byte in a later piece", `\r\n${START}\0`, "bytes", `\r\n${START}\0`],
]) {
  test(`a file with ${title} has the hash of its whole ${scheme}`, (t) =>
    assert.equal(
      hashFile(project(t, { a: content }).root, "a"),
      `${scheme}-sha256:${createHash("sha256").update(hashed).digest("hex")}`,
    ));
}
