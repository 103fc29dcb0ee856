import assert from "node:assert/strict";
import { test } from "node:test";
import { schemaOf } from "./schema-of.js";
import {
  anything,
  callable,
  described,
  either,
  flag,
  isString,
  listOf,
  mapOf,
  named,
  number,
  optional,
  present,
  refine,
  shape,
  withSchema,
} from "./validate.js";

const [FLAG, NUMBER, FILE] = [{ type: "boolean" }, { type: "number" }, { required: ["$file"] }];
const closed = (properties, more) => ({ type: "object", properties, additionalProperties: false, ...more });
const flagOrNumber = either(isString, flag, number);

for (const [name, source, expected] of [
  ["a description is kept", described("On or off.", flag), { description: "On or off.", ...FLAG }],
  ["a list has its items' schema", listOf(flag), { type: "array", items: FLAG }],
  ["a map has its values' schema", mapOf(flag), { type: "object", additionalProperties: FLAG }],
  [
    "a key is required where its validator refuses to go without it",
    shape({ a: flag, b: optional(flag), c: anything, d: present }),
    closed({ a: FLAG, b: FLAG, c: {}, d: {} }, { required: ["a", "d"] }),
  ],
  ["an object of options has no list of required keys", shape({ a: optional(flag) }), closed({ a: FLAG })],
  ["alternatives of alternatives are one list", { anyOf: [flagOrNumber, FILE] }, { anyOf: [FLAG, NUMBER, FILE] }],
  [
    "alternatives with a further demand stay together",
    { anyOf: [{ anyOf: [flag], const: true }] },
    { anyOf: [{ anyOf: [FLAG], const: true }] },
  ],
  ["a named schema is written in place where there are no definitions", named("switch", flag), FLAG],
])
  test(name, () => assert.deepEqual(schemaOf(source, "at"), expected));

test("a named schema is stated once, and its description stays where it is used", () => {
  const definitions = {};
  const point = named("point", shape({ x: optional(named("size", number)) }));
  const reference = { $ref: "#/definitions/point" };
  assert.deepEqual(schemaOf({ anyOf: [point, described("The end.", point), flag] }, "at", { definitions }), {
    anyOf: [reference, { description: "The end.", anyOf: [reference] }, FLAG],
  });
  schemaOf(point, "at", { definitions, substitute: FILE });
  assert.deepEqual(definitions, { size: NUMBER, point: closed({ x: { $ref: "#/definitions/size" } }) });
});

test("a substitute may stand for each value inside, but for one that can be anything already", () => {
  const members = {
    a: described("Some.", listOf(flagOrNumber)),
    b: mapOf(flag),
    c: described("Any.", anything),
    d: anything,
  };
  assert.deepEqual(schemaOf(shape(members), "at", { substitute: FILE }).properties, {
    a: { description: "Some.", anyOf: [{ type: "array", items: { anyOf: [FLAG, NUMBER, FILE] } }, FILE] },
    b: { anyOf: [{ type: "object", additionalProperties: { anyOf: [FLAG, FILE] } }, FILE] },
    c: { description: "Any." },
    d: {},
  });
});

const plain = (value) => value;

for (const [source, where] of [
  [plain, "at"],
  [callable(), "at"],
  [named("a", described("Text.", optional(refine(plain, plain, { minimum: 1 })))), "at"],
  [withSchema(plain.schema, flag), "at"],
  [either(isString, flag, plain), "at"],
  [shape({ a: listOf(mapOf(plain)) }), "at.a.*.*"],
]) {
  test(`a hand-written validator with no schema is refused at ${where}`, () => {
    const message = `The validator of ${where} has no JSON Schema. Use refine, either or withSchema.`;
    assert.throws(() => schemaOf(source, "at"), { message });
  });
}
