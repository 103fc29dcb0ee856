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
      ],
    },
  ];
  const results = verdictsWith("a secret").map((verdict) => redactVerdict(verdict, redactor));
  assert.deepEqual(results, verdictsWith("a [x]"));
});

test("a verdict with no text is not copied", () => {
  const verdict = pass();
  assert.equal(redactVerdict(verdict, redactor), verdict);
});
