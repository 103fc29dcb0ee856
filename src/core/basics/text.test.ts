import assert from "node:assert/strict";
import { test } from "node:test";
import { nameGlob, pathGlob } from "./glob.js";
import {
  compareText,
  count,
  editDistance,
  escapeRegex,
  groupBy,
  listChoices,
  listSome,
  nearest,
  normalizeLineEnds,
  oneLine,
  percent,
  shellWord,
  shorten,
  suggest,
} from "./text.js";

test("nothing short of everything reads as 100%", () => {
  assert.deepEqual([0.9999, 0.98, 0.57, 1, 0].map(percent), ["99.9%", "98%", "57%", "100%", "0%"]);
});

test("shorten never splits a character", () => assert.equal(shorten("😀".repeat(9), 3), "😀😀…"));
test("edit distance", () =>
  assert.deepEqual([editDistance("kitten", "sitting"), editDistance("", "ab"), editDistance("ab", "")], [3, 2, 2]));
test("a shell word survives quoting", () => assert.equal(shellWord("it's [id]"), "'it'\\''s [id]'"));

test("the nearest word is named only when it is near", () => {
  assert.deepEqual(
    ["asserts", "treshold", "zzz"].map((word) => nearest(word, ["assertions", "threshold"])),
    ["assertions", "threshold", undefined],
  );
});

test("globs", () => {
  const table = [
    ["src/*.ts", "src/a.ts", true],
    ["src/*.ts", "src/a/b.ts", false],
    ["src/**/*.{ts,js}", "src/b.js", true],
    ["src/**", "src/a/.b", true],
    ["p/[id].ts", "p/[id].ts", true],
    ["p/[id].t?", "p/i.ts", false],
    ["a.ts", "axts", false],
  ];
  for (const [glob, path, expected] of table) assert.equal(pathGlob(glob)(path), expected, `${glob} ${path}`);
  assert.equal(nameGlob("src/*")("src/a/b.ts"), true);
});

test("text is ordered by code unit", () => {
  assert.deepEqual([compareText("Z", "a"), compareText("ä", "z"), compareText("a", "a")], [-1, 1, 0]);
});

test("only one of a thing is singular", () => {
  assert.deepEqual(
    [0, 1, 2].map((n) => count(n, "case")),
    ["0 cases", "1 case", "2 cases"],
  );
  assert.equal(count(2, "entry", "entries"), "2 entries");
});

test("text is shortened only past its limit in code points", () => {
  const texts = ["abc", "abcd", "😀😀😀", "😀😀😀a", "abcdefghijkl"];
  assert.deepEqual(
    texts.map((text) => shorten(text, 3)),
    ["abc", "ab…", "😀😀😀", "😀😀…", "ab…"],
  );
});

test("one line has single spaces and none at its ends", () => assert.equal(oneLine(" a \r\n\tb c\n"), "a b c"));

test("a list names five items, or as many as asked, and counts the rest", () => {
  assert.deepEqual(
    [listSome([..."ab"]), listSome([..."abcde"]), listSome([..."abcdef"]), listSome([..."abcde"], 2)],
    ["a, b", "a, b, c, d, e", "a, b, c, d, e and 1 more", "a, b and 3 more"],
  );
});

test("every line end becomes a line feed", () => assert.equal(normalizeLineEnds("a\r\nb\rc\n\r\n"), "a\nb\nc\n\n"));

test("each special character of a regular expression is escaped", () => {
  assert.equal(escapeRegex("a-1\\^$.*+?()[]{}|/"), String.raw`a-1\\\^\$\.\*\+\?\(\)\[\]\{\}\|\/`);
});

test("a shell word is quoted only where it must be", () => {
  const words = ["src/a_b.ts@1:x=+,-", "$a", "a*", ""];
  assert.deepEqual(words.map(shellWord), ["src/a_b.ts@1:x=+,-", "'$a'", "'a*'", "''"]);
});

for (const [a, b, distance] of [
  ["", "", 0],
  ["abc", "abc", 0],
  ["abc", "bc", 1],
  ["abc", "ab", 1],
  ["abc", "c", 2],
  ["abc", "axc", 1],
  ["ab", "ba", 2],
  ["flaw", "lawn", 2],
  [["to", "be"], ["to", "go", "be"], 1],
]) {
  test(`"${a}" and "${b}" are ${distance} apart, either way`, () =>
    assert.deepEqual([editDistance(a, b), editDistance(b, a)], [distance, distance]));
}

for (const [name, word, known, expected] of [
  ["a word with half its letters wrong is near", "abcd", ["abxx"], "abxx"],
  ["a word with more wrong is not", "abcd", ["axxx"], undefined],
  ["half is rounded up", "abc", ["axx"], "axx"],
  ["the typed word's case does not count", "ABCD", ["abcd"], "abcd"],
  ["the known word's case does not count", "abcd", ["ABCD"], "ABCD"],
  ["the first of the nearest wins", "abcd", ["abxx", "abcx", "abcy"], "abcx"],
  ["only the first 80 characters are compared", `${"a".repeat(80)}b`, ["a".repeat(81), "a".repeat(80)], "a".repeat(80)],
])
  test(name, () => assert.equal(nearest(word, known), expected));

test("a suggestion is the nearest word, or else all of them", () => {
  assert.deepEqual(
    ["nme", "zzz"].map((word) => suggest(word, ["name", "cases"])),
    ['Did you mean "name"?', "Use one of: name, cases."],
  );
});

test("groups and their items keep their order", () => {
  assert.deepEqual(
    [...groupBy(new Set(["b1", "a1", "b2"]), (item) => item[0])],
    [
      ["b", ["b1", "b2"]],
      ["a", ["a1"]],
    ],
  );
});

test("listChoices puts commas between the items, and a word before the last", () => {
  assert.deepEqual([[], ["one"], ["one", "two"], ["one", "two", "three", "four"]].map(listChoices), [
    "",
    "one",
    "one or two",
    "one, two, three or four",
  ]);
});
