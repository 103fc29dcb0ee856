import assert from "node:assert/strict";
import { test } from "node:test";
import { formatStored, parseStored } from "../../core/store/stored-json.js";
import { randomJson, seeded } from "../support/random.js";

test("any value reads back from the store unchanged, also with CRLF", () => {
  const random = seeded(2);
  const values = [{ $lines: ["a"] }, { $$lines: "a\nb" }, ...Array.from({ length: 2000 }, () => randomJson(random))];
  for (const value of values) {
    const text = formatStored({ value });
    assert.deepEqual(parseStored(text, "a.json"), { formatVersion: 1, value });
    assert.deepEqual(parseStored(text.replaceAll("\n", "\r\n"), "a.json").value, value);
  }
});
