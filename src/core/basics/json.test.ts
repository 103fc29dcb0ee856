import assert from "node:assert/strict";
import { test } from "node:test";
import {
  builtInClass,
  canonical,
  comparableJson,
  isPlain,
  isRecord,
  jsonType,
  ownValue,
  parseJson,
  toJson,
} from "./json.js";

test("keys are sorted by code unit, numeric ones too", () => {
  assert.equal(canonical({ zon: 1, ärm: 1, Bil: 1, 10: 1, 9: 1 }), '{"10":1,"9":1,"Bil":1,"zon":1,"ärm":1}');
});

test("fingerprint tells apart values that JSON.stringify would not", () => {
  const values = [
    {},
    null,
    new Map([[1, 2]]),
    new Map([[1, 3]]),
    new Set([1]),
    /a/,
    /a/i,
    1n,
    1,
    Number.NaN,
    Uint8Array.of(1),
  ];
  assert.equal(new Set(values.map((value) => canonical(comparableJson(value)))).size, values.length);
  assert.throws(() => comparableJson({ tool() {} }), /type Function is not JSON data/);
});

const inputError = (message) => ({ code: "REPLAYGATE_INPUT", message });

test("each JSON value has its type, and only an object is a record", () => {
  const values = [null, true, 1, "a", [], {}];
  assert.deepEqual(values.map(jsonType), ["null", "boolean", "number", "string", "array", "object"]);
  assert.deepEqual(values.map(isRecord), [false, false, false, false, false, true]);
});

test("only a record's own keys are read", () => {
  assert.deepEqual(
    [
      ownValue({ a: 1 }, "a"),
      ownValue({}, "constructor"),
      ownValue(undefined, "a"),
      ownValue(JSON.parse('{"__proto__":2}'), "__proto__"),
    ],
    [1, undefined, undefined, 2],
  );
});

test("parsed null is a value, and broken text is none", () => {
  assert.deepEqual(["null", '{"a":[1]}', "{", ""].map(parseJson), [
    { value: null },
    { value: { a: [1] } },
    undefined,
    undefined,
  ]);
});

test("canonical JSON has no white space and no undefined members", () => {
  const value = { c: [1, "a\n", null, { z: true, y: {} }, []], 'b"': 1e21, a: undefined };
  assert.equal(canonical(value), '{"b\\"":1e+21,"c":[1,"a\\n",null,{"y":{},"z":true},[]]}');
});

test("a tag is the name of the built-in class", () => {
  assert.deepEqual([{}, null, /a/, new Map()].map(builtInClass), ["Object", "Null", "RegExp", "Map"]);
});

class Point {
  y = 2;
  x = 1;
}

test("a plain object has no class, whatever its realm", () => {
  const values = [{}, Object.create(null), Object.create(Object.create(null)), new Point(), []];
  assert.deepEqual(values.map(isPlain), [true, true, true, false, false]);
});

for (const [name, value, expected] of [
  ["scalars as they are", [null, "a", "", true, false, 1.5, -1], [null, "a", "", true, false, 1.5, -1]],
  ["negative zero as zero", -0, 0],
  ["null at the top", null, null],
  ["an empty object", {}, {}],
  ["no undefined members or methods", { a: undefined, b: null, c() {} }, { b: null }],
  ["null for items that JSON lacks", [undefined, () => 1, new Array(1)], [null, null, [null]]],
  ["what toJSON gives", { at: new Date(0) }, { at: "1970-01-01T00:00:00.000Z" }],
  ["a toJSON member that is data", { toJSON: 1 }, { toJSON: 1 }],
  ["the fields of an instance", new Point(), { x: 1, y: 2 }],
])
  test(`toJson gives ${name}`, () => assert.deepEqual(toJson(value), expected));

test("toJson sorts keys at every level", () => {
  assert.equal(JSON.stringify(toJson({ b: [{ d: 1, c: 2 }], a: 3 })), '{"a":3,"b":[{"c":2,"d":1}]}');
});

for (const [value, what] of [
  [[Number.NaN], "NaN"],
  [Number.NEGATIVE_INFINITY, "-Infinity"],
  [{ n: 1n }, "a value of type BigInt"],
  [[Symbol("s")], "a value of type Symbol"],
  [{ map: new Map() }, "a value of type Map"],
  [Buffer.from("a"), "a value of type Uint8Array"],
  [() => 1, "a value of type Function"],
  [undefined, "a value of type Undefined"],
])
  test(`toJson refuses ${what}`, () => assert.throws(() => toJson(value), inputError(`${what} is not JSON data`)));

test("toJson refuses an instance that shows no field", () => {
  assert.throws(
    () => toJson(new (class {})()),
    inputError("an instance of a class with only private fields is not JSON data. Give it a toJSON method"),
  );
});

for (const [name, wrap] of [
  ["lists", (inner) => [inner]],
  ["objects", (inner) => ({ inner })],
]) {
  test(`${name} nest 500 levels below the top, and no deeper`, () => {
    const deepest = Array.from({ length: 500 }).reduce(wrap, wrap(1));
    assert.equal(JSON.stringify(toJson(deepest)), JSON.stringify(deepest));
    assert.throws(() => toJson(wrap(deepest)), inputError("the value is circular or nested more than 500 levels deep"));
  });
}

for (const [name, value, expected] of [
  ["undefined", undefined, null],
  ["JSON data", { a: [1] }, { a: [1] }],
  ["a BigInt", 12n, { $BigInt: "12" }],
  ["NaN", Number.NaN, { $Number: "NaN" }],
  ["a RegExp", /a/i, { $RegExp: "/a/i" }],
  [
    "a Map, in any order",
    new Map([
      ["b", 1n],
      ["a", 2],
    ]),
    { $Map: ['["a",2]', '["b",{"$BigInt":"1"}]'] },
  ],
  ["a Set, in any order", new Set([2, "a", 1]), { $Set: ['"a"', "1", "2"] }],
  ["a typed array", Float64Array.of(1, Number.NaN), { $Float64Array: [1, { $Number: "NaN" }] }],
  ["a Buffer", Buffer.from("a"), { $Uint8Array: [97] }],
])
  test(`the fingerprint of ${name}`, () => assert.deepEqual(comparableJson(value), expected));

test("what has no readable content has no fingerprint", () => {
  for (const [value, type] of [
    [new DataView(new ArrayBuffer(1)), "DataView"],
    [new WeakMap(), "WeakMap"],
  ])
    assert.throws(() => comparableJson(value), inputError(`a value of type ${type} is not JSON data`));
});
