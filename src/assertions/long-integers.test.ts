import assert from "node:assert/strict";
import { test } from "node:test";
import { resultOf } from "../e2e/support/verdicts.js";
import * as r from "../index.node.js";

const id = 2 ** 53;
const OTHER = '{"id": 9007199254740993}';
const call = { role: "assistant", tool_calls: [{ type: "function", function: { name: "get", arguments: OTHER } }] };

for (const [name, assertion, output, status] of [
  ["equals", r.equals({ id }), OTHER, "unevaluable"],
  ["equals after JSON.parse", r.equals({ id }), JSON.parse(OTHER), "unevaluable"],
  ["a round id", r.equals(-1e16), "-10000000000000001", "unevaluable"],
  ["not", r.not(r.equals({ id })), OTHER, "unevaluable"],
  ["a field's enum", r.fieldConstraint("id", { enum: [id] }), OTHER, "unevaluable"],
  ["a field's limit", r.fieldConstraint("id", { max: id }), OTHER, "unevaluable"],
  ["a schema", r.jsonSchema({ properties: { id: { const: id } } }), OTHER, "unevaluable"],
  ["JSON in prose", r.containsJson({ schema: { const: { id } } }), `It is ${OTHER}.`, "unevaluable"],
  ["a tool's arguments", r.toolCalls({ require: [{ name: "get", args: { id } }] }), call, "unevaluable"],
  ["an id that differs as a number too", r.equals({ id }), '{"id": 9007199254740999}', "fail"],
  ["the largest exact integer", r.equals({ id: id - 1 }), '{"id": 9007199254740991}', "pass"],
  ["a quantity", r.equals({ atoms: 6.022e23 }), '{"atoms": 602200000000000000000000}', "pass"],
  ["a limit far away", r.fieldConstraint("id", { min: 1, max: 2 ** 63 }), OTHER, "pass"],
  ["the digits as text", r.contains("9007199254740993"), OTHER, "pass"],
]) {
  test(`an integer above 2^53: ${name}`, async () => {
    const result = await resultOf(assertion, output);
    assert.equal(result.status, status);
    if (status === "unevaluable") assert.match(result.message, /above 2\^53/);
  });
}
