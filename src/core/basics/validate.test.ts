import assert from "node:assert/strict";
import { test } from "node:test";
import {
  anyText,
  anything,
  callable,
  flag,
  listOf,
  mapOf,
  number,
  numberIn,
  oneOf,
  oneOrSome,
  optional,
  present,
  record,
  regex,
  reject,
  seconds,
  shape,
  someOf,
  text,
  wholeFrom,
} from "./validate.js";

const complaint = (message, field = "at") => ({ code: "REPLAYGATE_INPUT", message, field });

test("a complaint starts with its place, where there is one", () => {
  assert.throws(() => reject("a.b", "is odd."), complaint("a.b is odd.", "a.b"));
  assert.throws(() => reject("", "is odd."), { message: "is odd.", field: undefined });
});

for (const [rule, expected, good, bad] of [
  [present, "a value", [null, 0, ""], []],
  [anyText, "text", ["", "a"], [1, null]],
  [text, "text that is not empty", ["a", " "], ["", 1]],
  [flag, "true or false", [true, false], ["true", 0]],
  [number, "a number", [0, -1.5], ["1", Number.NaN, Number.POSITIVE_INFINITY]],
  [record, "an object", [{ a: 1 }], [[], null, "a"]],
  [callable(), "a function", [() => 1], [{}, "f"]],
  [numberIn(1, 5), "a number from 1 to 5", [1, 2.5, 5], [0.999, 5.001, "3", Number.NaN]],
  [wholeFrom(2), "a whole number, 2 or more", [2, 3], [1, 2.5, "3", 2 ** 53]],
  [seconds, "a number from 0.001 to 2000000", [0.001, 2_000_000], [0, 2_000_001]],
  [oneOf(["pass", "fail"]), 'one of "pass", "fail"', ["pass", "fail"], [1, null]],
  [listOf(anything), "a list", [[], [1, undefined]], ["ab", {}]],
]) {
  test(`a rule for ${expected} returns it, and asks for it in place of anything else`, () => {
    assert.deepEqual(
      good.map((value) => rule(value, "at")),
      good,
    );
    for (const value of bad) assert.throws(() => rule(value, "at"), complaint(`at must be ${expected}.`));
    assert.throws(() => rule(undefined, "at"), complaint(`at is missing. Give ${expected}.`));
  });
}

const placed = (value, where) => `${value} at ${where}`;
const person = shape({ name: text, age: optional(number) });

for (const [name, rule, value, expected] of [
  ["an optional value can be absent", optional(text), undefined, undefined],
  ["an optional value is checked where it is given", optional(placed), null, "null at at"],
  ["each item of a list is checked at its index", listOf(placed), ["a", "b"], ["a at at[0]", "b at at[1]"]],
  ["a hole in a list is checked", listOf(placed), new Array(1), ["undefined at at[0]"]],
  ["one item is some", someOf(placed), ["a"], ["a at at[0]"]],
  ["a lone value becomes a list", oneOrSome(placed), "a", ["a at at"]],
  ["a list stays a list", oneOrSome(placed), ["a"], ["a at at[0]"]],
  ["each member of a map is checked at its key", mapOf(placed), { a: 1, b: 2 }, { a: "1 at at.a", b: "2 at at.b" }],
  ["a shape keeps what is given", person, { name: "Ann", age: 0 }, { name: "Ann", age: 0 }],
  ["a shape leaves out an absent option", person, { name: "Ann", age: undefined }, { name: "Ann" }],
  ["a shape holds what its rules give", shape({ a: placed, b: anything }), {}, { a: "undefined at at.a" }],
])
  test(name, () => assert.deepEqual(rule(value, "at"), expected));

for (const [rule, value, message, field] of [
  [oneOf(["pass", "fail"]), "pas", 'at cannot be "pas". Did you mean "pass"?'],
  [oneOf(["pass", "fail"]), "zzz", 'at cannot be "zzz". Use one of: pass, fail.'],
  [someOf(text), [], "at is empty. Give at least one."],
  [mapOf(text), [], "at must be an object."],
  [person, {}, "at.name is missing. Give text that is not empty.", "at.name"],
  [person, { name: "Ann", age: "9" }, "at.age must be a number.", "at.age"],
  [person, { nme: "Ann" }, 'at: unknown key "nme". Did you mean "name"?', "at.nme"],
  [person, { constructor: 1 }, 'at: unknown key "constructor". Use one of: name, age.', "at.constructor"],
  [regex, 1, "at must be text that is not empty."],
  [regex, { flags: "i" }, "at.pattern is missing. Give text that is not empty.", "at.pattern"],
  [regex, { pattern: "a", flags: 1 }, "at.flags must be text.", "at.flags"],
  [regex, "\bword", "at holds a backspace, which \\b means inside double quotes. Write \\\\b."],
])
  test(`bad input is told: ${message}`, () => assert.throws(() => rule(value, "at"), complaint(message, field)));

test("an empty list is not one or some", () => {
  assert.throws(() => oneOrSome(text)([], "at"), complaint("at is empty. Give at least one."));
});

test("at the top, a key is its own place", () => {
  assert.deepEqual(mapOf(placed)({ a: 1 }, ""), { a: "1 at a" });
  assert.throws(() => person({ nme: "Ann" }, ""), complaint('unknown key "nme". Did you mean "name"?', "nme"));
});

test("a shape tells its keys, and an optional rule that it is one", () => {
  assert.deepEqual([person.keys, optional(text).isOptional], [["name", "age"], true]);
});

test("a shape does not ask an optional rule about an absent key", () => {
  const asked = shape({ a: Object.assign((value) => `asked about ${value}`, { isOptional: true }) });
  assert.deepEqual([asked({}, ""), asked({ a: 1 }, "")], [{}, { a: "asked about 1" }]);
});

test("a pattern is a RegExp, its source or its parts, and loses the flags g and y", () => {
  const patterns = [/a+/gimy, "a\\b", { pattern: "a" }, { pattern: "a", flags: "gsy" }];
  assert.deepEqual(
    patterns.map((pattern) => regex(pattern, "at")),
    [/a+/im, /a\b/, /a/, /a/s],
  );
});

test("text between slashes is refused, and other slashes are literal", () => {
  const message =
    'at is written between slashes, which text takes literally. Write { "pattern": "a", "flags": "i" }, or [/] for a slash.';
  for (const value of ["/ab/", "/a/gi", "/a\nb/", { pattern: "/a/" }])
    assert.throws(() => regex(value, "at"), complaint(message));
  assert.deepEqual(
    ["a/b/", "/a/b", "//"].map((source) => regex(source, "at")),
    [/a\/b\//, /\/a\/b/, /\/\//],
  );
});

test("a broken pattern is told with the engine's reason", () => {
  assert.throws(() => regex("(", "at"), complaint(/^at is not a regular expression\. Invalid regular expression: /));
});
