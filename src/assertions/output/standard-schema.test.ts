import assert from "node:assert/strict";
import { test } from "node:test";
import { outcomeOf, resultOf } from "../../e2e/support/verdicts.js";
import { allOf } from "./combine.js";
import { hasFields } from "./fields.js";
import { standardSchema } from "./standard-schema.js";

const validator = (validate, rest = {}) => ({ "~standard": { version: 1, vendor: "test", validate, ...rest } });
const refusing =
  (...issues) =>
  () => ({ issues });
const throwing = () => {
  throw new TypeError("got private");
};
const THREW = "the validator threw (TypeError). Call it directly to see why";

// biome-ignore format: a row a line
const RESULTS = [
  ["a value", (value) => ({ value }), "pass"],
  ["a value transformed to undefined", async () => ({ value: undefined }), "pass"],
  ["issues beside a value", (value) => ({ value, issues: [{ message: "private" }] }), "fail", "the validator refused $"],
  ["an empty list of issues", refusing(), "fail", "the validator refused the output"],
  ["both sorts of path", refusing({ path: ["a", 0], code: "too_big" }, { path: [{ key: "b.c" }], type: "email" }), "fail", 'the validator refused a[0] (too_big), ["b.c"] (email)'],
  ["a sentence for a code", refusing({ path: ["a", Symbol("s"), "b"], code: "got private" }), "fail", "the validator refused a"],
  ["nothing", () => undefined, "malformed"],
  ["true", () => true, "malformed"],
  ["an empty object", async () => ({}), "malformed"],
  ["issues that are no list", (value) => ({ value, issues: "bad" }), "malformed"],
  ["a throw", throwing, "threw", THREW],
  ["a rejection", async () => throwing(), "threw", THREW],
  ["a promise that never settles", () => new Promise(() => {}), "timeout"],
];

for (const [name, validate, outcome, message] of RESULTS) {
  test(`a validator that gives ${name}: ${outcome}`, async () => {
    const result = await resultOf(standardSchema("bill", validator(validate)), '{"a":"private"}', { timeout: 0.05 });
    assert.deepEqual([result.assertion, result.kind, outcomeOf(result)], ["schema(bill)", "structural", outcome]);
    if (message) assert.equal(result.message, message);
  });
}

test("text that is not JSON is unevaluable", async () => {
  const anything = validator((value) => ({ value }));
  assert.equal(outcomeOf(await resultOf(standardSchema("bill", anything), "Sure!")), "malformed");
});

test("a validator cannot repair the output for the next assertion", async () => {
  const filling = validator((value) => ({ value: Object.assign(value, { total: 0 }) }));
  assert.equal((await resultOf(allOf([standardSchema("bill", filling), hasFields(["total"])]), "{}")).status, "fail");
});

test("params hold the version, and what the library can say of its demands", () => {
  const paramsOf = (input) =>
    standardSchema("a", validator(refusing(), input && { jsonSchema: { input } }), { version: 2 }).params;
  assert.deepEqual(paramsOf(undefined), { version: 2 });
  assert.deepEqual(paramsOf(throwing), { version: 2 });
  assert.deepEqual(
    paramsOf(() => ({ maximum: 9, title: "a" })),
    { version: 2, demands: [{ maximum: 9 }] },
  );
});

for (const [args, message] of [
  [["", validator(refusing())], /id must be text/],
  [["a", { type: "object" }], /has no "~standard" property.*jsonSchema/],
  [["a", validator(refusing(), { version: 2 })], /version 1/],
  [["a", validator(refusing()), { verison: 1 }], /Did you mean "version"/],
]) {
  test(`bad input: ${message.source}`, () => {
    assert.throws(() => standardSchema(...args), { name: "InputError", message });
  });
}
