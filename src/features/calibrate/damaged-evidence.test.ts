import assert from "node:assert/strict";
import { test } from "node:test";
import { outputOf, wholeOf } from "../../assertions/output/output.js";
import { partsAt } from "../../assertions/output/parts.js";
import { at, isFaithful, judge } from "../../index.node.js";
import { damagedOutputs } from "./damaged-evidence.js";

const scope = { redactor: { json: (value) => value } };

function damaged(assertion, output, damage) {
  const specimen = { scope, evidence: outputOf(output) };
  return damagedOutputs(specimen, undefined, [{ check: { assertion } }], [damage])[0].evidence;
}

test("a judge that is aimed finds its own part damaged, and the context as it was", () => {
  const [assertion, output] = [
    at("replies[-1]", isFaithful("{{output.context}}")),
    { replies: ["Yes."], context: "c" },
  ];
  const [{ evidence }] = partsAt(damaged(assertion, output, "add-claim"), assertion.aimed.path);
  assert.match(evidence.text(), /^Yes\. This was confirmed/);
  assert.deepEqual(wholeOf(evidence).value, output);
});

test("the answer of an SDK's result is what is damaged", () => {
  assert.match(damaged(judge("Kind"), { role: "assistant", content: "Yes." }, "add-claim").text(), /^Yes\. This/);
});
