import assert from "node:assert/strict";
import { test } from "node:test";
import { CallError, errorCode, errorMessage, InputError, isCallError, isInputError, within } from "./errors.js";

const fieldsOf = (error) => ({ ...error, message: error.message });
const throwing = (error) => () => {
  throw error;
};

test("bad input names its field, if it has one", () => {
  const expected = { name: "InputError", code: "REPLAYGATE_INPUT", message: "bad", refusesText: false };
  assert.deepEqual(fieldsOf(new InputError("bad", "a.b")), { ...expected, field: "a.b" });
  assert.deepEqual(fieldsOf(new InputError("bad", "")), { ...expected, field: undefined });
});

test("a failed call stops nothing else, unless it says so", () => {
  const expected = { name: "CallError", code: "REPLAYGATE_CALL", message: "down" };
  assert.deepEqual(fieldsOf(new CallError("down")), { ...expected, verdictCause: "call-failed", stopsKind: false });
  assert.deepEqual(fieldsOf(new CallError("down", "timeout", true)), {
    ...expected,
    verdictCause: "timeout",
    stopsKind: true,
  });
});

test("errors are known by their code, and not by their class", () => {
  const thrown = [{ code: "REPLAYGATE_INPUT" }, { code: "REPLAYGATE_CALL" }, { code: "ENOENT" }, null];
  assert.deepEqual(thrown.map(errorCode), ["REPLAYGATE_INPUT", "REPLAYGATE_CALL", "ENOENT", undefined]);
  assert.deepEqual(thrown.map(isInputError), [true, false, false, false]);
  assert.deepEqual(thrown.map(isCallError), [false, true, false, false]);
});

for (const [title, error, message] of [
  ["text", "plain", "plain"],
  ["null", null, "null"],
  ["undefined", undefined, "undefined"],
  ["an error", new Error("down"), "down"],
  ["an error with no message", new TypeError(""), "TypeError"],
  ["another object", { message: 1 }, "a value that is not an Error was thrown"],
  ["a quotation of bad JSON", new SyntaxError('"secret" is not valid JSON'), "the text is not valid JSON"],
  ["another syntax error", new SyntaxError("Unexpected end"), "Unexpected end"],
  ["a user's own words on JSON", new Error("it is not valid JSON"), "it is not valid JSON"],
]) {
  test(`the message of ${title} is: ${message}`, () => assert.equal(errorMessage(error), message));
}

test("a complaint about bad input gains its place, and nothing else does", () => {
  assert.equal(
    within("a.json", () => 7),
    7,
  );
  assert.throws(() => within("a.json", throwing(new InputError("bad", "x", true))), {
    name: "InputError",
    message: "a.json: bad",
    field: "a.json",
    refusesText: true,
  });
  assert.throws(() => within("a.json", throwing(new TypeError("bug"))), { name: "TypeError", message: "bug" });
});
