import assert from "node:assert/strict";
import { basename } from "node:path";
import { test } from "node:test";
import { project } from "../../../e2e/support/project.js";
import { likelyFirst } from "./likely-files.js";

const TEXTS = { a: "ctx.body", b: "ctx.status", c: "ctx.redirects", d: "ctx.redirect()" };

for (const [title, code, expected] of [
  ["a file that has a rare word of the code comes after the closest", "'redirect'", "adbc"],
  ["a word that most files have changes nothing", "ctx", "abcd"],
  ["code of several lines changes nothing", "{\n redirect() }", "abcd"],
]) {
  test(title, (t) => {
    const files = Object.keys(TEXTS).map(project(t, TEXTS).path);
    const ordered = likelyFirst()(code, files);
    assert.equal(ordered.map((file) => basename(file)).join(""), expected);
  });
}
