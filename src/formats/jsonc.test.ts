import assert from "node:assert/strict";
import { test } from "node:test";
import { MAX_DEPTH } from "../core/basics/json.js";
import { randomJson, seeded } from "../e2e/support/random.js";
import { readJsonc } from "./jsonc.js";

const nested = (depth) => `${"[".repeat(depth)}1${"]".repeat(depth)}`;

for (const [name, text, expected, options] of [
  ["comments and trailing commas", '\ufeff// a\r{"a": [1, /* b */ 2,], "c": "//",} // d', { a: [1, 2], c: "//" }],
  ["__proto__ as a key", '{"__proto__": {"a": 1}}', JSON.parse('{"__proto__": {"a": 1}}')],
  ["integers that keep their digits", "[9007199254740992, -100000000000000000000, 1e30]", [2 ** 53, -1e20, 1e30]],
  ["the deepest nesting", nested(MAX_DEPTH), JSON.parse(nested(MAX_DEPTH))],
  ["another tool's file", '{"a": 1, "a": 9007199254740993}', { a: 2 ** 53 }, { repeatedKeys: true }],
  ["a line of a list", "[1], // a", [1], { finalComma: true }],
]) {
  test(`reads ${name}`, () => assert.deepEqual(readJsonc(text, options), expected));
}

for (const [text, message, options] of [
  ["", /^line 1: the text ends where a value/],
  ['{\n"a": 1\n\n', /^line 2: the text ends where "," or "}"/],
  ['{"a": 1,\r"a": 2}', /^line 2: the key "a" appears twice/],
  ['{"__proto__": 1, "__proto__": 2}', /appears twice/],
  ["[\r\n9007199254740993]", /^line 2: an integer .* double quotes/],
  ["1152921504606846976", /an integer has too many digits/],
  ["1152921504606847000", /an integer has too many digits/],
  ["1e999", /too large/],
  ["{'a': 1}", /straight double quotes/],
  ["{a: 1}", /a key in double quotes/],
  ["[True]", /lower case/],
  ["[nullable]", /expected a value/],
  ["[NaN]", /no such value/],
  ["[007]", /cannot start with 0/],
  ["# a\n1", /Start a comment with \/\//],
  ["\n```json\n1\n```", /^line 2: .*Markdown code fence/],
  ["[1,,2]", /expected a value/],
  ['["a\rb"]', /^line 1: a string is not closed/],
  ['"\\d"', /a backslash as \\\\/],
  ["1 /* a", /never closed/],
  ["1,", /more text after the value/],
  ["\n?", /^line 8: /, { firstLine: 7 }],
  [nested(MAX_DEPTH + 1), /nested more than 500/],
]) {
  test(`refuses ${JSON.stringify(text.slice(0, 40))}`, () => {
    assert.throws(() => readJsonc(text, options), { name: "InputError", message });
  });
}

test("random data reads back, with any space and comments between its tokens", () => {
  const random = seeded(5);
  const gap = () => random.pick(["", "", " ", "\t", "\r\n", '/* " */', "// ]\n"]);
  const joined = (parts) => parts.join(",") + (parts.length > 0 ? random.pick(["", ","]) : "") + gap();
  function write(value) {
    if (typeof value !== "object" || value === null) return gap() + JSON.stringify(value) + gap();
    if (Array.isArray(value)) return `[${joined(value.map(write))}]`;
    return `{${joined(Object.entries(value).map((pair) => pair.map(write).join(":")))}}`;
  }
  for (let round = 0; round < 2000; round++) {
    const value = randomJson(random);
    const text = write(value);
    assert.deepEqual(readJsonc(text), value, text);
  }
});
