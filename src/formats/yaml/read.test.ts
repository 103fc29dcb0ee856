import assert from "node:assert/strict";
import { test } from "node:test";
import { MAX_DEPTH } from "../../core/basics/json.js";
import { readYaml } from "./read.js";

const nested = (depth) => `${"[".repeat(depth)}1${"]".repeat(depth)}`;
const lines = (length, line) => Array.from({ length }, (_, index) => line(index)).join("\n");
const refuses = (text, message) => assert.throws(() => readYaml(text), { name: "InputError", message });

for (const [text, expected] of [
  [
    "[~, null, True, FALSE, 007, +1, 0o17, 0xFF, 1.10, .5, 1e3]",
    [null, null, true, false, 7, 1, 15, 255, 1.1, 0.5, 1e3],
  ],
  ["[no, on, 2024-01-02, 1_000, 12:30, 1.2.3]", ["no", "on", "2024-01-02", "1_000", "12:30", "1.2.3"]],
  ["[!!str 007, !!int '7', !!float 1, 9007199254740992]", ["007", 7, 1, 2 ** 53]],
  ["007: a\n1.10: b\nnull: c", { "007": "a", "1.10": "b", null: "c" }],
  ["\ufeffa: |\r\n  one\r\n  # two\r\nb: >-\r  three\r  four", { a: "one\n# two\n", b: "three four" }],
  ["a: |\n  no final line end", { a: "no final line end\n" }],
  ["a: [\n  1,\n]\nb: {\n  c: 2\n}", { a: [1], b: { c: 2 } }],
  ["a: Hello {{name}}, see http://x.test/#top # note", { a: "Hello {{name}}, see http://x.test/#top" }],
  ['"\\ud83d\\ude00 \\U0001F600"', "😀 😀"],
  ["%YAML 1.2\n---\na: 1\n...\n# end", { a: 1 }],
  ["__proto__: {a: 1}\nconstructor: 2", JSON.parse('{"__proto__": {"a": 1}, "constructor": 2}')],
  ["<<: {__proto__: 1, toString: 2}", JSON.parse('{"__proto__": 1, "toString": 2}')],
  [
    "- &a {x: 1, y: 1}\n- {x: 2, <<: [*a, {y: 3, z: 3}], z: 4}",
    [
      { x: 1, y: 1 },
      { x: 2, y: 1, z: 4 },
    ],
  ],
  ["'<<': 1", { "<<": 1 }],
  ["[&a [&a 1, *a], *a]", [[1, 1], 1]],
  [nested(MAX_DEPTH), JSON.parse(nested(MAX_DEPTH))],
]) {
  test(`reads ${JSON.stringify(text.slice(0, 60))}`, () => assert.deepEqual(readYaml(text), expected));
}

for (const [text, message] of [
  ["a:\n\tb: 1", /^line 2: a tab .* Indent with spaces/],
  ["a: |\n  x\n\ty", /^line 3: a tab/],
  ["a: [\n\t1]", /^line 2: a tab/],
  ["a:\n\xa0\xa0b: 1", /^line 2: .*no-break space/],
  ["a:\xa01\nb: 2", /^line 1: .*no-break space/],
  ["- a\n- b:\xa01", /^line 2: .*no-break space/],
  ["- a\n-\xa0b", /^line 2: .*no-break space/],
  ["```yaml\na: 1\n```", /^line 1: .*Markdown code fence/],
  ["a: 1\nb: Note: this", /^line 2: .*unquoted ": ".* in quotes/],
  ["a: Answer this:\nb: 1", /^line 1: .*ends in ":"/],
  ['a: 1\nb: "\\d+"', /^line 2: \\d is not a valid escape.*single quotes/],
  ['a: "C:\\Users"', /^line 1: \\U is not a valid escape/],
  ["a: 1\nb: {{name}}", /^line 2: an unquoted "{{".* in quotes/],
  ["a: [Hello {{name}}]", /^line 1: an unquoted "{{"/],
  ["a: [INST] hello", /^line 1: .*after a closing bracket.* in quotes/],
  ["a: 'it's'", /^line 1: .*inside as ''/],
  ["a: **bold**", /^line 1: "\*" starts an alias.* in quotes/],
  ["a: @you", /^line 1: a value cannot start with "@"/],
  ["a: > b", /^line 1: .*belongs on the next line/],
  ["a: - b", /^line 1: a list cannot start here/],
  ['a: "b\nc: "d"', /^line 1: a quote is not closed/],
  ["a: [b,\nc: 1", /^line 1: "\[" is not closed/],
  ["a: 1\nb:2", /^line 2: .*colon and a space/],
  ["a: 1\n b: 2", /^line 2: .*continues the text of line 1/],
  ["a:\n    b: 1\n  c: 2", /^line 3: .*does not line up/],
  ["a: \x1b", /^line 1: .*control character/],
  ["a: 1\r\nb: 2\r\n'a': 3", /^line 3: the key "a" appears twice/],
  ["{1: a, '1': b}", /the key "1" appears twice/],
  ["<<: {a: 1}\n<<: {b: 1}", /^line 2: .*Write <<: \[/],
  ["a: 1\n<<: 2", /^line 2: "<<" merges only maps/],
  ["a: &a [*a]", /inside the value that it stands for/],
  ["a:\n  - 9007199254740993", /^line 2: an integer .* in quotes/],
  ["0xFFFFFFFFFFFFFFFF", /an integer has too many digits/],
  ["12e999", /too large/],
  ["-.inf", /\.inf and \.nan are not supported/],
  [".NaN", /\.inf and \.nan are not supported/],
  ["a: 1\n---\nb: 2", /^line 2: several documents/],
  ["# nothing", /^line 1: .*no document/],
  ["%YAML 1.1\n---\nno", /^line 1: directives other/],
  ["a: !include b.yaml", /tags other than/],
  ["!!int a", /does not fit its tag !!int/],
  ["!!map [a]", /does not fit its tag !!map/],
  ["[a]: 1", /complex keys/],
  ["a: 1\n{b: 1}: 2", /^line 2: .*complex keys/],
  ["? - a\n: 1", /complex keys/],
  ["a: &a [1]\n*a : 2", /^line 2: .*complex keys/],
  [": a", /empty keys/],
]) {
  test(`refuses ${JSON.stringify(text)}`, () => refuses(text, message));
}

test("nesting is capped, however it comes about", () => {
  const deep = `- &a ${nested(300)}\n- ${nested(300).replace("1", "*a")}`;
  const merges = `- &m0 {}\n${lines(600, (n) => `- &m${n + 1} {<<: *m${n}}`)}`;
  for (const text of [nested(MAX_DEPTH + 1), "[".repeat(1e5), "- ".repeat(1e5), "? ".repeat(1e5), deep, merges]) {
    refuses(text, /nested more than 500 levels/);
  }
});

test("aliases are capped by what they expand to", () => {
  const laughs = (first) => `- &a0 ${first}\n${lines(9, (n) => `- &a${n + 1} [${`*a${n},`.repeat(10)}]`)}`;
  refuses(laughs("ha"), /^line 8: aliases expand to more than 5 million values/);
  refuses(laughs("ha".repeat(50_000)), /^line 5: aliases expand to more than 250 million characters/);
});

test("a large suite may use an alias in every case, and each gets its own copy", () => {
  const { cases } = readYaml(`base: &a {tags: [x]}\ncases:\n${lines(20_000, (n) => `- id: c${n}\n  <<: *a`)}`);
  assert.deepEqual(cases.at(-1), { id: "c19999", tags: ["x"] });
  assert.notEqual(cases[0].tags, cases[1].tags);
});

for (const [text, expected] of [
  [
    "id: 01\ncases:\n- id: 007\n  n: 007\n  input: {id: 007}",
    { id: 1, cases: [{ id: "007", n: 7, input: { id: 7 } }] },
  ],
  ["- cases: [{id: 1.10}, {id: true}]", [{ cases: [{ id: "1.10" }, { id: "true" }] }]],
  ["- id: 12345678901234567890\n- id:\n- id: !!int 07", [{ id: "12345678901234567890" }, { id: null }, { id: 7 }]],
  ["a: &a {id: &n 007}\ncases: [*a, {<<: *a}, {id: *n}]", { a: { id: 7 }, cases: Array(3).fill({ id: "007" }) }],
  ["other: [{id: 007}]\ncases: {a: {id: 007}}", { other: [{ id: 7 }], cases: { a: { id: 7 } } }],
  ["- input: {cases: [{id: 007}]}", [{ input: { cases: [{ id: 7 }] } }]],
]) {
  test(`textKeys holds for the keys of cases only: ${JSON.stringify(text)}`, () => {
    assert.deepEqual(readYaml(text, { textKeys: ["id"] }), expected);
  });
}
