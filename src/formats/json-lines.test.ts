import assert from "node:assert/strict";
import { test } from "node:test";
import { randomJson, seeded } from "../e2e/support/random.js";
import { readJsonLines } from "./json-lines.js";

const CASES = [{ id: "a", input: { tags: [1] } }, { id: "b" }];
const [FIRST, SECOND] = CASES.map((each) => JSON.stringify(each));

test("values keep the line of their file", () => {
  assert.deepEqual(readJsonLines(`\ufeff# a\r\n${FIRST}, // b\r\n \r\n// c\n/* d */\n${SECOND}`), [
    { line: 2, value: CASES[0] },
    { line: 6, value: CASES[1] },
  ]);
});

test("a file with no values is an empty list", () => assert.deepEqual(readJsonLines("\n# a\n"), []));

test("a list on each line is a value on each line", () => {
  const values = readJsonLines(`[${FIRST}]\n[${SECOND}]\n`).map(({ value }) => value);
  assert.deepEqual(values, [[CASES[0]], [CASES[1]]]);
});

test("100,000 lines read", () => {
  assert.deepEqual(readJsonLines(`${FIRST}\n`.repeat(100_000)).at(-1), { line: 100_000, value: CASES[0] });
});

for (const [name, text, message] of [
  ["a line that is cut short", `${FIRST}\n\n{"id": "b",\n${SECOND}`, /^line 3: the text ends/],
  ["two values on a line", `${FIRST}\r${FIRST}${SECOND}`, /^line 2: there is more text/],
  ["a repeated key", `${FIRST}\n{"a":1,"a":2}`, /^line 2: the key "a" appears twice/],
  ["a long integer", `${FIRST}\n{"id":12345678901234567890}`, /^line 2: an integer/],
  ["a minified array", JSON.stringify(CASES), /^line 1: the file is one JSON array/],
  ["a pretty-printed array", `// a\n${JSON.stringify(CASES, null, 2)}`, /^line 2: the file is one JSON array/],
  ["an array with an item a line", `[${FIRST},\n${SECOND}]`, /^line 1: the file is one JSON array/],
  ["pretty-printed objects", `${FIRST}\n${JSON.stringify(CASES[1], null, 2)}`, /^line 2: .*pretty-printed.*one line/],
  ["an object that is wrapped", '{"id": "a",\n "input": 1}', /^line 1: .*pretty-printed/],
]) {
  test(`${name} is refused`, () => assert.throws(() => readJsonLines(text), { name: "InputError", message }));
}

test("random values read back with their lines, whatever lies between them", () => {
  const random = seeded(7);
  for (let round = 0; round < 500; round++) {
    const lines = [];
    const expected = Array.from({ length: 2 + random.below(4) }, () => {
      lines.push(...random.pick([[], [], [""], [" \t", "# {"], ['// "']]));
      const value = randomJson(random);
      return { line: lines.push(JSON.stringify(value) + random.pick(["", "", ",", " "])), value };
    });
    const text = lines.join(random.pick(["\n", "\r\n", "\r"]));
    assert.deepEqual(readJsonLines(text), expected, text);
  }
});
