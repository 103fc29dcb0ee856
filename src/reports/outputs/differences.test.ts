import assert from "node:assert/strict";
import { test } from "node:test";
import { differenceLines } from "./differences.js";

const words = (from, to) => Array.from({ length: to - from }, (_, at) => `w${from + at}`).join(" ");
const json = (value) => JSON.stringify(value, null, 2);

for (const [name, before, after, expected] of [
  ["equal texts have none", "a b", "a b", []],
  ["a short text is shown whole", "in 3 days", "in 7 days", ['- "in 3 days"', '+ "in 7 days"']],
  [
    "a long text is shown around each change",
    `${words(0, 10)} old ${words(10, 30)} end`,
    `${words(0, 10)} new ${words(10, 30)} END`,
    [
      '- "…w6 w7 w8 w9 old w10 w11 w12 w13…"',
      '+ "…w6 w7 w8 w9 new w10 w11 w12 w13…"',
      '- "…w26 w27 w28 w29 end"',
      '+ "…w26 w27 w28 w29 END"',
    ],
  ],
  ["white space can be seen", "a b", "a\u00a0b\n", ['- "a b"', '+ "a\\u00a0b\\n"']],
  ["controls are spelled out", "", "\u001b[2J\u009b\u202e", ['- ""', '+ "\\u001b[2J\\u009b\\u202e"']],
  [
    "a script without spaces is cut by character",
    `${"好".repeat(20)}三天`,
    `${"好".repeat(20)}五天`,
    [`- "…${"好".repeat(8)}三天"`, `+ "…${"好".repeat(8)}五天"`],
  ],
  [
    "JSON is compared by field",
    json({ gone: 1, same: 2, total: 20, to: { city: "Rome" } }),
    json({ added: [1], same: 2, total: "20", to: { city: "Oslo" } }),
    ["+ added: [1]", "- gone: 1", '- to.city: "Rome"', '+ to.city: "Oslo"', "- total: 20", '+ total: "20"'],
  ],
  ["a new first item moves no other", json([{ a: 1 }, { a: 2 }]), json([0, { a: 1 }, { a: 2 }]), ["+ [0]: 0"]],
  ["a lost item has its old place", json(["a", "b", "c"]), json(["a", "c"]), ['- [1]: "b"']],
  ["the same data in another layout differs as text", "[1,2]", "[1, 2]", ['- "[1,2]"', '+ "[1, 2]"']],
]) {
  test(`differences: ${name}`, () => assert.deepEqual(differenceLines(before, after).flat(), expected));
}

test("a long difference is cut unless it is wanted whole", () => {
  const lengths = (isWhole) => differenceLines("a", "b".repeat(500), isWhole)[0].map(({ length }) => length);
  assert.deepEqual(
    [lengths(false), lengths(true)],
    [
      [5, 142],
      [5, 504],
    ],
  );
});

test("JSON that is too deep to walk is compared as text", () => {
  const nested = (leaf) => `${"[".repeat(20_000)}${leaf}${"]".repeat(20_000)}`;
  assert.deepEqual(differenceLines(nested(1), nested(2)), [['- "…[[[[[[[[1]]]]]]]]…"', '+ "…[[[[[[[[2]]]]]]]]…"']]);
});
