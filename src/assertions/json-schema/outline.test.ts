import assert from "node:assert/strict";
import { test } from "node:test";
import { outlineOf } from "./outline.js";

const [STRING, NULL] = [{ type: "string" }, { type: "null" }];
const list = (name) => ({ $ref: `#/$defs/${name}`, $defs: { [name]: { items: { $ref: `#/$defs/${name}` } } } });

// biome-ignore format: a row a line
const SAME = [
  ["annotations", { ...STRING, description: "a", $schema: "b" }, STRING],
  ["a union of types", { type: ["string", "null"] }, { anyOf: [NULL, STRING] }],
  ["a union of values", { type: "string", enum: ["a", "b"] }, { oneOf: [{ const: "b" }, { const: "a" }] }],
  ["the order of required", { required: ["a", "b"] }, { required: ["b", "a"] }],
  ["a format's pattern", { format: "email", pattern: "a" }, { format: "email", allOf: [{ pattern: "b" }] }],
  ["the safe range", { type: "integer", maximum: Number.MAX_SAFE_INTEGER }, { type: "integer" }],
  ["an open object", { additionalProperties: {}, propertyNames: STRING, required: [] }, {}],
  ["a definition used once", { items: { $ref: "#/$defs/a" }, $defs: { a: STRING } }, { items: STRING }],
  ["a definition's name", list("a"), list("b")],
];

for (const [name, a, b] of SAME) test(`an outline ignores ${name}`, () => assert.deepEqual(outlineOf(a), outlineOf(b)));

// biome-ignore format: a row a line
const DIFFERENT = [
  ["a limit", { items: { maximum: 9 } }, { items: { maximum: 99 } }],
  ["a required key", { required: ["a"] }, {}],
  ["a closed object", { additionalProperties: false }, {}],
  ["an allowed value", { enum: ["a"] }, { enum: ["a", "b"] }],
  ["null", STRING, { anyOf: [STRING, NULL] }],
  ["a pattern", { pattern: "a" }, { pattern: "a?" }],
  ["a prefix", { format: "starts_with", pattern: "^ab" }, { format: "starts_with", pattern: "^a" }],
  ["a format", { format: "email" }, {}],
  ["a property named like an annotation", { properties: { title: STRING } }, { properties: { title: true } }],
  ["a part of an intersection", { allOf: [STRING, { minLength: 1 }] }, { allOf: [STRING] }],
  ["a tuple's order", { prefixItems: [STRING, NULL] }, { prefixItems: [NULL, STRING] }],
];

for (const [name, a, b] of DIFFERENT)
  test(`an outline notices ${name}`, () => assert.notDeepEqual(outlineOf(a), outlineOf(b)));
