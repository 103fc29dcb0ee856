import assert from "node:assert/strict";
import { test } from "node:test";
import { isGlob, isNamed, nameGlob, pathGlob } from "./glob.js";

test("a star, a question mark or a brace makes a glob", () =>
  assert.deepEqual(["a*", "a?", "{a,b}", "[id].ts", ""].map(isGlob), [true, true, true, false, false]));

const PATHS = [
  ["a.ts", ["a.ts"], ["axts", "ba.ts", "a.tsx"]],
  ["*.ts", [".ts", "abc.ts"], ["a/b.ts", "a.js"]],
  ["a/**", ["a/", "a/b", "a/b/c\nd"], ["a", "b/a/c"]],
  ["**/a", ["a", "b/a", "bb/cc/a"], ["ba", "b/a/c"]],
  ["a**b", ["ab", "ax/yb"], ["abc"]],
  ["a/*/b", ["a/x/b"], ["a/b", "a/x/y/b"]],
  ["a?c", ["abc"], ["ac", "abbc", "a/c"]],
  ["*.{ts,json}", ["a.ts", "a.json"], ["a.", "a.tsjson", "json", "a.ts,json"]],
  ["{src/*,lib?,}.ts", ["src/ab.ts", "lib1.ts", ".ts"], ["src/a/b.ts", "lib.ts"]],
  ["{a,b}", ["a", "b", "{a,b}"], ["ab", ""]],
  ["{a}*", ["{a}", "{a}b"], ["a", "ab"]],
  ["*a{2}", ["xa{2}"], ["xaa"]],
  ["{{a,b}*", ["{a", "{bc"], ["a"]],
  ["pages/[id]*", ["pages/[id].ts"], ["pages/i.ts"]],
];
for (const [pattern, taken, left] of PATHS) {
  test(`the path glob ${pattern} takes ${JSON.stringify(taken)}`, () =>
    assert.deepEqual([...taken, ...left].filter(pathGlob(pattern)), taken));
}

test("in a name, a star and a question mark also cross a slash and a line end", () => {
  assert.deepEqual(["a/b/c", "a\nc", "ac", "ab"].filter(nameGlob("a*c")), ["a/b/c", "a\nc", "ac"]);
  assert.deepEqual(["a/c", "ac", "abbc"].filter(nameGlob("a?c")), ["a/c"]);
});

test("a redacted id is matched by what the user calls it", () => {
  const names = ["a", "[redacted:email]~ca978112ca1b", "[redacted:email]~ca978112ca1c", "b~ca978112ca1b"];
  assert.deepEqual([names.filter(isNamed("a")), names.filter(nameGlob("a"))], [names.slice(0, 2), names.slice(0, 2)]);
});
