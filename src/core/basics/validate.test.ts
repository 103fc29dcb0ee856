import assert from "node:assert/strict";
import { test } from "node:test";
import { schemaOf } from "./schema-of.js";
import {
  aboveZero,
  anyText,
  anything,
  callable,
  described,
  either,
  falseOr,
  flag,
  isString,
  listOf,
  mapOf,
  named,
  notEmpty,
  number,
  numberIn,
  oneOf,
  oneOrSome,
  optional,
  present,
  record,
  refine,
  regex,
  reject,
  seconds,
  shape,
  someOf,
  text,
  wholeFrom,
  wholeIn,
  withSchema,
} from "./validate.js";

const complaint = (message, field = "at") => ({ code: "REPLAYGATE_INPUT", message, field });

test("a complaint starts with its place, where there is one", () => {
  assert.throws(() => reject("a.b", "is odd."), complaint("a.b is odd.", "a.b"));
  assert.throws(() => reject("", "is odd."), { message: "is odd.", field: undefined });
});

for (const [validator, expected, good, bad] of [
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
  test(`a validator for ${expected} returns it, and asks for it in place of anything else`, () => {
    assert.deepEqual(
      good.map((value) => validator(value, "at")),
      good,
    );
    for (const value of bad) assert.throws(() => validator(value, "at"), complaint(`at must be ${expected}.`));
    assert.throws(() => validator(undefined, "at"), complaint(`at is missing. Give ${expected}.`));
  });
}

const placed = (value, where) => `${value} at ${where}`;
const person = shape({ name: text, age: optional(number) });

for (const [name, validator, value, expected] of [
  ["an optional value can be absent", optional(text), undefined, undefined],
  ["an optional value is checked where it is given", optional(placed), null, "null at at"],
  ["each item of a list is checked at its index", listOf(placed), ["a", "b"], ["a at at[0]", "b at at[1]"]],
  ["a hole in a list is checked", listOf(placed), new Array(1), ["undefined at at[0]"]],
  ["one item is some", someOf(placed), ["a"], ["a at at[0]"]],
  ["a lone value becomes a list", oneOrSome(placed), "a", ["a at at"]],
  ["a list stays a list", oneOrSome(placed), ["a"], ["a at at[0]"]],
  ["each member of a map is checked at its key", mapOf(placed), { a: 1, b: 2 }, { a: "1 at at.a", b: "2 at at.b" }],
  ["a refinement gets what the first validator gave", refine(oneOrSome(text), placed), "a", "a at at"],
  ["a value of the first form goes to the first validator", either(isString, placed, number), "a", "a at at"],
  ["any other value goes to the second", either(isString, text, placed), 1, "1 at at"],
  ["a name and a description change no check", named("a", described("b", placed)), 1, "1 at at"],
  ["a number above 0 may be the maximum", aboveZero(2, "which is none."), 2, 2],
  ["a whole number may be the maximum", wholeIn(1, 3), 3, 3],
  ["an object with one key is not empty", notEmpty(record, "Add one."), { a: 1 }, { a: 1 }],
  ["false turns a setting off", falseOr(placed), false, false],
  ["any other setting is checked", falseOr(placed), true, "true at at"],
  ["a shape keeps what is given", person, { name: "Ann", age: 0 }, { name: "Ann", age: 0 }],
  ["a shape leaves out an absent option", person, { name: "Ann", age: undefined }, { name: "Ann" }],
  ["a shape holds what its validators give", shape({ a: placed, b: anything }), {}, { a: "undefined at at.a" }],
])
  test(name, () => assert.deepEqual(validator(value, "at"), expected));

for (const [validator, value, message, field] of [
  [oneOf(["pass", "fail"]), "pas", 'at cannot be "pas". Did you mean "pass"?'],
  [oneOf(["pass", "fail"]), "zzz", 'at cannot be "zzz". Use one of: pass, fail.'],
  [someOf(text), [], "at is empty. Give at least one."],
  [refine(text, assert.fail), 1, "at must be text that is not empty."],
  [aboveZero(2, "which is none."), 0, "at is 0, which is none."],
  [aboveZero(2, "which is none."), 3, "at must be a number from 0 to 2."],
  [wholeIn(1, 3), 1.5, "at must be a whole number, 1 or more."],
  [wholeIn(1, 3), 4, "at must be a number from 1 to 3."],
  [notEmpty(record, "Add one."), {}, "at is empty. Add one."],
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
  test(`bad input is told: ${message}`, () => assert.throws(() => validator(value, "at"), complaint(message, field)));

test("an empty list is not one or some", () => {
  assert.throws(() => oneOrSome(text)([], "at"), complaint("at is empty. Give at least one."));
});

test("at the top, a key is its own place", () => {
  assert.deepEqual(mapOf(placed)({ a: 1 }, ""), { a: "1 at a" });
  assert.throws(() => person({ nme: "Ann" }, ""), complaint('unknown key "nme". Did you mean "name"?', "nme"));
});

test("a shape tells its keys, and an optional validator that it is one", () => {
  assert.deepEqual([person.keys, optional(text).isOptional], [["name", "age"], true]);
});

test("a shape does not ask an optional validator about an absent key", () => {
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

const TEXT = { type: "string", minLength: 1 };
const SOME_TEXTS = { type: "array", items: TEXT, minItems: 1 };
const closed = (properties, required) => ({ type: "object", properties, required, additionalProperties: false });

for (const [name, validator, schema] of [
  ["anything", anything, {}],
  ["present", present, {}],
  ["anyText", anyText, { type: "string" }],
  ["text", text, TEXT],
  ["flag", flag, { type: "boolean" }],
  ["number", number, { type: "number" }],
  ["record", record, { type: "object" }],
  ["numberIn", numberIn(1, 5), { type: "number", minimum: 1, maximum: 5 }],
  ["aboveZero", aboveZero(5, ""), { type: "number", minimum: 0, exclusiveMinimum: 0, maximum: 5 }],
  ["wholeFrom", wholeFrom(2), { type: "integer", minimum: 2 }],
  ["wholeIn", wholeIn(2, 4), { type: "integer", minimum: 2, maximum: 4 }],
  ["oneOf", oneOf(["a", "b"]), { type: "string", enum: ["a", "b"] }],
  ["optional", optional(text), TEXT],
  ["falseOr", falseOr(text), { anyOf: [{ const: false }, TEXT] }],
  ["listOf", listOf(text), { type: "array", items: TEXT }],
  ["someOf", someOf(text), SOME_TEXTS],
  ["oneOrSome", oneOrSome(text), { anyOf: [SOME_TEXTS, TEXT] }],
  ["mapOf", mapOf(text), { type: "object", additionalProperties: TEXT }],
  ["notEmpty", notEmpty(record, ""), { type: "object", minProperties: 1 }],
  ["shape", person, closed({ name: TEXT, age: { type: "number" } }, ["name"])],
  ["regex", regex, { anyOf: [TEXT, closed({ pattern: TEXT, flags: { type: "string" } }, ["pattern"])] }],
  ["described", described("A name.", text), { ...TEXT, description: "A name." }],
  ["withSchema", withSchema({ const: 1 }, placed), { const: 1 }],
])
  test(`${name} carries the schema of what it accepts`, () => assert.deepEqual(schemaOf(validator, "at"), schema));

test("a new schema leaves the shared validator as it was, and keeps a shape's keys and members", () => {
  const { keys, members, schema } = named("person", person);
  assert.deepEqual([keys, members.name, schema.definition], [["name", "age"], text, "person"]);
  assert.deepEqual([person.schema.definition, regex.schema.definition], [undefined, "pattern"]);
});

test("an error says whether text was given in place of another type", () => {
  assert.throws(() => number("5", "a"), { refusesText: true });
  assert.throws(() => number(null, "a"), { refusesText: false });
  assert.throws(() => text("", "a"), { refusesText: false });
});
