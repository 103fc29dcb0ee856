import assert from "node:assert/strict";
import { test } from "node:test";
import { randomJson, seeded } from "../e2e/random.js";
import { sha256 } from "./sha256.js";
import { conflictSides, formatStored, parseStored, safeName } from "./stored-json.js";

test("any value reads back from the store unchanged, also with CRLF", () => {
  const random = seeded(2);
  const values = [{ $lines: ["a"] }, { $$lines: "a\nb" }, ...Array.from({ length: 2000 }, () => randomJson(random))];
  for (const value of values) {
    const text = formatStored({ value });
    assert.deepEqual(parseStored(text, "a.json"), { formatVersion: 1, value });
    assert.deepEqual(parseStored(text.replaceAll("\n", "\r\n"), "a.json").value, value);
  }
});

test("a changed line of a long text is a one-line diff", () => {
  const [before, after] = ["two", "2"].map((word) =>
    formatStored({ output: { text: `one\n${word}\nthree` } }).split("\n"),
  );
  assert.deepEqual(
    after.filter((line, index) => line !== before[index]),
    ['        "2",'],
  );
});

test("a newer format is bad input, and a damaged file is no value", () => {
  assert.throws(() => parseStored('{"formatVersion":2}', "a.json"), /a\.json has format version 2.*Upgrade/);
  for (const text of ["", "[]", "{}", '{"formatVersion":1', '{"formatVersion":0}'])
    assert.equal(parseStored(text, "a.json"), undefined);
});

test("a conflict gives both sides, without the base of the diff3 style", () => {
  const text = [
    "a",
    `${"<".repeat(7)} ours`,
    "b",
    `${"|".repeat(7)} base`,
    "x",
    "=".repeat(7),
    "c",
    `${">".repeat(7)} theirs`,
    "d",
  ];
  assert.deepEqual(conflictSides(text.join("\n")), ["a\nb\nd", "a\nc\nd"]);
  assert.equal(conflictSides(formatStored({ output: text.join("\n") })), undefined);
});

test("any id gives a safe and distinct file name", () => {
  const ids = [
    "a",
    "A",
    "a/b",
    "a-b",
    "a_b",
    "a b",
    "..",
    "con",
    "NUL.txt",
    "é",
    "e\u0301",
    "日本",
    "\ud800",
    "\ud801",
    "x".repeat(300),
    "x".repeat(301),
  ];
  const names = ids.map((id) => safeName({ sha256 }, id));
  assert.equal(new Set(names).size, ids.length);
  for (const name of names) assert.match(name, /^(?!con$)[a-z0-9][a-z0-9_-]{0,60}$/);
});
