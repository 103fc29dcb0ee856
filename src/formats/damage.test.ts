// What every reader owes to a damaged file: a result, or an InputError that names one of its lines.
import assert from "node:assert/strict";
import { test } from "node:test";
import { seeded } from "../e2e/random.js";
import { decodeText } from "./decode.js";
import { readJsonLines } from "./json-lines.js";
import { readJsonc } from "./jsonc.js";
import { readTable } from "./table.js";
import { readYaml } from "./yaml/read.js";

const PIECES = [
  ..."\n\r\t \"'\\,;:#-?[]{}&*!|>%/0a\0\ufeff\ud83d",
  ...["\n  ", ": ", "- ", "---\n", "...\n", "<<: ", "&a ", "*a ", "!!int ", "\\U", "/*", "id", "sep=", "1e999"],
];

function damage(random, sample) {
  let text = sample;
  for (let edits = 1 + random.below(4); edits > 0; edits--) {
    const [at, from] = [random.below(text.length + 1), random.below(text.length + 1)];
    const inserted = random.pick(["", random.pick(PIECES), random.pick(PIECES), text.slice(from, from + 12)]);
    text = text.slice(0, at) + inserted + text.slice(at + random.pick([0, 0, 0, 1, 1, 5, 40, text.length]));
  }
  return text;
}

const YAML = String.raw`%YAML 1.2
---
base: &a {x: [1, 'it''s', k: v], "y": !!str 2}
cases:
- id: 007 # note
  <<: *a
  ? key
  : - - "a\x41
        b"
  text: >2-
    one

     two
  more: plain
    text
...
`;
const CSV = '# note\nTitle,,\nid, input ,output\r\n1,"a ""b""\nc",d\n\n2, "e" ,\n';
const isKnownColumn = (name) => ["id", "input", "output"].includes(name);
const asBytes = (text) => decodeText(Buffer.from(text, "latin1"));

for (const [name, read, sample] of [
  ["YAML", (text) => readYaml(text, { textKeys: ["id"] }), YAML],
  ["a table", (text) => readTable(text, { isKnownColumn }), CSV],
  ["a table with any header", readTable, 'a;b\n1;"x;\n""y"\n2;3\n'],
  ["JSON Lines", readJsonLines, '{"a":[1,null]},\n\n// note\n{"b":"x\\n"}\r\n[true]\n'],
  ["JSON", readJsonc, '{ // note\n "a": [1.5e3, -0, "x\\u0041",], /* b */\n "c": {"d": null}}\n'],
  ["UTF-8", asBytes, Buffer.from("é\n😀\r\nplain text\n").toString("latin1")],
  ["UTF-16", asBytes, Buffer.from("\ufeffé\n😀\r\nplain text\n", "utf16le").toString("latin1")],
]) {
  test(`random damage to ${name} gives a result or an InputError with a line`, () => {
    const random = seeded(11);
    const outcomes = new Set();
    assert.doesNotThrow(() => read(sample));
    for (let round = 0; round < 4000; round++) {
      const text = damage(random, sample);
      try {
        read(text);
        outcomes.add("read");
      } catch (error) {
        const context = `${JSON.stringify(text)}: ${error.message}`;
        const line = Number(/^line (\d+): /.exec(error.message)?.[1]);
        assert.equal(error.name, "InputError", context);
        assert.ok(line >= 1 && line <= text.split(/\r\n?|\n/).length, context);
        outcomes.add("refused");
      }
    }
    assert.equal(outcomes.size, 2);
  });
}
