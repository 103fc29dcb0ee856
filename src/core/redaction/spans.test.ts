import assert from "node:assert/strict";
import { test } from "node:test";
import { findEscapedSpans, findSpans } from "./spans.js";

const span = (start, end, type = "t") => ({ start, end, type });
const only = (pattern) => [{ type: "t", pattern }];

test("spans come by detector, hold only the group named `hide`, and must be accepted", () => {
  const detectors = [
    { type: "number", pattern: /n=(?<hide>\d+)/g, accepts: (found) => found !== "0" },
    { type: "word", pattern: /(?<other>a)b/g },
  ];
  assert.deepEqual(findSpans("abab n=0 n=12", detectors), [
    span(11, 13, "number"),
    span(0, 2, "word"),
    span(2, 4, "word"),
  ]);
});

test("a search starts at the beginning, wherever the pattern last stopped", () => {
  assert.deepEqual(findSpans("ab", only(Object.assign(/a/g, { lastIndex: 1 }))), [span(0, 1)]);
});

test("an empty match is no span, and the search goes on after one whole character", () => {
  assert.deepEqual(findSpans("ax\uffffx😀x", only(/[x\ude00]*/g)), [span(1, 2), span(3, 4), span(6, 7)]);
});

for (const [name, text, pattern, expected] of [
  ["text with no escape is searched as it is", "a key", /key/g, [span(2, 5)]],
  ["each short escape is decoded", String.raw`ab\n\r\t\"\/\\cd`, /\n\r\t"\/\\/g, [span(2, 14)]],
  ["a Unicode escape is decoded", String.raw`a\u0040\u00E9b`, /@é/g, [span(1, 13)]],
  [
    "positions after an escape are those of the given text",
    String.raw`\na key b key`,
    /key/g,
    [span(4, 7), span(10, 13)],
  ],
  ["other backslashes stay", `${String.raw`\n\q\u12x`}\\`, /\\q\\u12x\\/g, [span(2, 10)]],
  ["an escape of the third level is decoded", `a${"\\".repeat(4)}nb`, /\n/g, [span(1, 6)]],
  ["an escape of the fourth level is not", `a${"\\".repeat(8)}nb`, /\n/g, []],
])
  test(name, () => assert.deepEqual(findEscapedSpans(text, only(pattern)), expected));

test("`unless` gets what was found and 60 characters on each side, and can let it go", () => {
  const heard = [];
  const unless = (...given) => heard.push(given) && given[0] === "x";
  const text = `x${"a".repeat(70)}y${"b".repeat(70)}`;
  assert.deepEqual(findSpans(text, [{ type: "t", pattern: /[xy]/g, unless }], "lead "), [span(71, 72)]);
  assert.deepEqual(heard, [
    ["x", "lead ", "a".repeat(60)],
    ["y", "a".repeat(60), "b".repeat(60)],
  ]);
});

test("the lead is context for escaped text too, and is empty unless given", () => {
  const detectors = [{ type: "t", pattern: /x/g, unless: (_found, before) => before !== "" }];
  const counts = [
    findSpans("x", detectors),
    findEscapedSpans("x\\n", detectors),
    findEscapedSpans("x\\n", detectors, "a"),
    findEscapedSpans("x", detectors, "a"),
  ];
  assert.deepEqual(
    counts.map(({ length }) => length),
    [1, 1, 0, 0],
  );
});

test("a pattern is tried only on a text that has its cue", () => {
  const detectors = [{ type: "t", pattern: /x/g, cue: /a/ }];
  assert.deepEqual([findSpans("xa", detectors), findSpans("xb", detectors)], [[span(0, 1)], []]);
});
