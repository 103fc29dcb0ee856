import assert from "node:assert/strict";
import { test } from "node:test";
import { describeError } from "./describe-error.js";
import { createRedactor } from "./redact.js";

const REDACTOR = createRedactor(() => []);
const head = `${"a".repeat(249)}…`;
for (const [title, message, expected] of [
  ["is one line, with no secret or folder", " a@b.test\n at /home/x.ts ", "[redacted:email] at x.ts"],
  ["of 600 characters is whole", "a".repeat(600), "a".repeat(600)],
  ["that is longer keeps both ends", "a".repeat(601), `${head} ${"a".repeat(350)}`],
  ["that is cut goes on at a whole word", `${"a".repeat(600)} the end`, `${head} the end`],
]) {
  test(`a stored error ${title}`, () => {
    const ports = { relativize: (text) => text.replace("/home/", "") };
    assert.equal(describeError(new Error(message), ports, REDACTOR), expected);
  });
}
