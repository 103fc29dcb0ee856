import assert from "node:assert/strict";
import { test } from "node:test";
import { redactor } from "../../e2e/support/small-plans.js";
import { fail, pass, unevaluable } from "../verdict.js";
import { redactVerdict } from "./redact-verdict.js";

test("every text of a verdict is redacted", () => {
  const verdictsWith = (text) => [
    unevaluable("threw", text),
    fail(text),
    { ...pass(), reason: text },
    { ...pass(), unsteady: [text] },
    { ...pass(), findings: [{ id: "1", message: text }] },
    {
      ...fail(text),
      reason: text,
      findings: [
        { id: "1", message: text },
        { id: "2", message: text, function: text, diff: [text] },
        { id: "3", message: text, function: text, diff: [text], mutator: "Made" },
        { id: "4", message: text, function: undefined, diff: undefined, mutator: "Made" },
      ],
    },
  ];
  const results = verdictsWith("a secret").map((verdict) => redactVerdict(verdict, redactor));
  assert.deepEqual(results, verdictsWith("a [x]"));
});

test("a survivor's words are not read until they are wanted", () => {
  const finding = {
    id: "1",
    mutator: "Made",
    get message() {
      throw new Error("it was read");
    },
  };
  const [redacted] = redactVerdict({ ...pass(), findings: [finding] }, redactor).findings;
  assert.throws(() => redacted.message, /it was read/);
});

test("a verdict with no text is not copied", () => {
  const verdict = pass();
  assert.equal(redactVerdict(verdict, redactor), verdict);
});
