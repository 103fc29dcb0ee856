import assert from "node:assert/strict";
import { test } from "node:test";
import { nodePorts } from "../../host/node-ports.js";
import * as r from "../../index.js";
import { planOutputSuite } from "../../suites/output/plan.js";
import { auditPlans } from "./audit.js";

/** Audits a suite of one case, and lists the damages that were noticed and those that were missed. */
async function audited(each, keys) {
  const ports = nodePorts(".");
  const plan = planOutputSuite({ name: "a", ...keys, cases: [{ id: "one", ...each }] }, ports);
  const { damages } = await auditPlans([plan], ports, {});
  const named = (isMissed) =>
    damages
      .filter(({ missed }) => missed.length > 0 === isMissed)
      .map(({ damage, field }) => (field ? `${damage} ${field}` : damage));
  return { noticed: named(false), missed: named(true) };
}

test("each turn is damaged by itself, so a check of the last one does not cover the first", async () => {
  const turns = [
    { input: "Hi", output: "Which order?" },
    { input: "7", output: "It is refunded.", expected: "It is refunded." },
  ];
  const inTurn = (index) => ["empty", "cut-off", "refusal", "fence"].map((damage) => `${damage} turns[${index}]`);
  assert.deepEqual(await audited({ turns }), { noticed: inTurn(1), missed: inTurn(0) });
});

test("a turn's context is damaged, and a search that it alone meets is named", async () => {
  const output = { answer: "In 5 days.", context: ["It takes 5 days."] };
  const { missed } = await audited({ turns: [{ input: "When?", output, assertions: [r.contains("5 days")] }] });
  for (const damage of ["context-only turns[0].answer", "empty-context turns[0].context"])
    assert.ok(missed.includes(damage), damage);
});

test("beside parse, the calls are damaged, and no check seems to notice for lack of its evidence", async () => {
  const tool_calls = [{ type: "function", function: { name: "lookup", arguments: "{}" } }];
  const output = { choices: [{ message: { role: "assistant", content: "One moment.", tool_calls } }] };
  const assertions = [r.trajectory(["lookup"]), r.custom("has-expected", (_, { expected }) => expected === 1)];
  const parse = ({ choices }) => choices[0].message.content;
  assert.deepEqual(await audited({ output, expected: 1, assertions }, { parse }), {
    noticed: ["extra-tool-call", "drop-tool-call"],
    missed: ["empty", "cut-off", "refusal", "fence"],
  });
});
