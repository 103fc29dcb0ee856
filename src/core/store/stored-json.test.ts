import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryPorts } from "../../e2e/support/memory-ports.js";
import { conflictSides, formatStored, parseStored, safeFileName } from "./stored-json.js";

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
  const names = ids.map((id) => safeFileName(memoryPorts(), id));
  assert.equal(new Set(names).size, ids.length);
  for (const name of names) assert.match(name, /^(?!con$)[a-z0-9][a-z0-9_-]{0,60}$/);
});

test("a file is sorted and indented, with flat objects on one line and text split into lines", () => {
  const content = {
    z: { b: null, a: "x", gone: undefined },
    list: [1, { b: 2, a: 1 }, [], {}, "a\nb"],
    deep: { a: 1, b: [null] },
  };
  const expected = `{
  "deep": {
    "a": 1,
    "b": [
      null
    ]
  },
  "formatVersion": 1,
  "list": [
    1,
    { "a": 1, "b": 2 },
    [],
    {},
    {
      "$lines": [
        "a",
        "b"
      ]
    }
  ],
  "z": { "a": "x", "b": null }
}
`;
  assert.equal(formatStored(content), expected);
});

test("the format version is always today's", () => {
  assert.equal(formatStored({ formatVersion: 7 }), '{ "formatVersion": 1 }\n');
});

for (const [name, most, lines, contentOf] of [
  ["the whole file", 80, [1, 4], (length) => ({ a: "x".repeat(length - '{ "a": "", "formatVersion": 1 }'.length) })],
  ["a member", 80, [4, 6], (length) => ({ member: { a: "x".repeat(length - '{ "a": "" }'.length) } })],
  ["an item", 400, [6, 8], (length) => ({ items: [{ a: "x".repeat(length - '{ "a": "" }'.length) }] })],
]) {
  test(`${name} stays on one line up to ${most} characters`, () => {
    const linesAt = (length) => formatStored(contentOf(length)).split("\n").length - 1;
    assert.deepEqual([linesAt(most), linesAt(most + 1)], lines);
  });
}

test("a real key like $lines gains a $ in the file, and loses it when read", () => {
  const value = { $lines: ["a"], $$lines: 1, a$lines: 2, $linesOf: 3, lines: 4 };
  const text = formatStored({ value });
  assert.deepEqual(JSON.parse(text).value, { $$lines: ["a"], $$$lines: 1, a$lines: 2, $linesOf: 3, lines: 4 });
  assert.deepEqual(parseStored(text, "a.json"), { formatVersion: 1, value });
});

test("a file reads back unchanged, also with CRLF or a byte order mark", () => {
  for (const value of ["plain", [null, 1, "a\r\nb\n", { text: "\n", other: "c" }]]) {
    const text = formatStored({ value });
    for (const form of [text, text.replaceAll("\n", "\r\n"), `\ufeff${text}`])
      assert.deepEqual(parseStored(form, "a.json"), { formatVersion: 1, value });
  }
});

test("a newer format is named with its file and the remedy", () => {
  assert.throws(() => parseStored('{"formatVersion":3}', "baselines/a.json"), {
    code: "REPLAYGATE_INPUT",
    message:
      ".m2aitestkit/baselines/a.json has format version 3, and this replaygate reads up to 1. Upgrade replaygate.",
  });
});

test("a version that is no number is damage", () => {
  assert.deepEqual(
    ['{"formatVersion":"2"}', "null"].map((text) => parseStored(text, "a.json")),
    [undefined, undefined],
  );
});

const [OURS, BASE, MIDDLE, THEIRS] = [..."<|=>"].map((sign) => sign.repeat(7));

test("a conflict marker is seven signs at the start of a line", () => {
  const shared = ["< a", "| b", "= c", "> d", `e ${OURS}`, MIDDLE.slice(1), `f ${BASE}`].join("\n");
  assert.deepEqual(["a", shared].map(conflictSides), [undefined, undefined]);
  const text = [OURS, "1", MIDDLE, "2", THEIRS, shared, OURS, MIDDLE, "3", THEIRS].join("\n");
  assert.deepEqual(conflictSides(text), [`1\n${shared}`, `2\n${shared}\n3`]);
});

test("a short id of lower-case words is its own file name", () => {
  const ids = ["a", "ab-cd_12", "x".repeat(48), "icon", "console", "coma", "lptx", "com10"];
  assert.deepEqual(
    ids.map((id) => safeFileName(memoryPorts(), id)),
    ids,
  );
});

for (const [id, slug] of [
  ["src/My Cart.ts", "src-my-cart-ts"],
  ["Ab", "ab"],
  ["aB", "ab"],
  ["a--b", "a-b"],
  ["-a b-", "a-b"],
  ["日本", "x"],
  ["", "x"],
  [`${"a".repeat(9)}${"b".repeat(40)}`, "b".repeat(40)],
  ...["con", "prn", "aux", "nul", "com1", "lpt9"].map((device) => [device, device]),
]) {
  test(`"${id}" is stored as ${slug} with a hash`, () => {
    const ports = memoryPorts();
    assert.equal(safeFileName(ports, id), `${slug}--${ports.sha256(`"${id}"`).slice(0, 16)}`);
  });
}
