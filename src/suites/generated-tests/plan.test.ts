// What a score suite refuses, and what it makes of rows. Nothing here runs a test.
import assert from "node:assert/strict";
import { test } from "node:test";
import { jsonLines, SIGN_PY } from "../../e2e/features/score-samples.js";
import { project } from "../../e2e/support/project.js";
import { nodePorts } from "../../host/node-ports.js";
import { planScoreSuite } from "./plan.js";
import { firstCodeBlock } from "./samples.js";

function planOf(t, suite, rows = [{ task: "clamp", tests: "" }]) {
  const { root } = project(t, { "rows.jsonl": jsonLines(rows) }, { linked: false });
  return planScoreSuite({ name: "a", tasks: "built-in", ...suite }, { root, ports: nodePorts(root), tools: {} });
}

const [tests, model] = ["rows.jsonl", { provider: "openai", model: "m" }];
const withBug = (bug) => ({ model, tasks: [{ ...SIGN_PY, bugs: [{ id: "b", ...bug }] }] });

for (const [suite, message, rows] of [
  [{}, /no tests to score/],
  [{ tests, model }, /model cannot go with "tests"/],
  [{ tests, thresholds: { edges: 5 } }, /unknown key "edges"/],
  [{ tests, levels: [4] }, /no tests for a task of those levels/],
  [{ tests, k: 2 }, /k cannot be more than the 1 trial/],
  [{ tests }, /rows.jsonl: line 1: no task has the id "clam". Did you mean "clamp"/, [{ task: "clam", tests: "" }]],
  [{ tests }, /line 1: tests is missing/, [{ task: "clamp", code: "" }]],
  [
    { tests },
    /only some rows have a "variant"/,
    [
      { task: "clamp", tests: "" },
      { task: "clamp", tests: "", variant: "a" },
    ],
  ],
  [{ tests }, /holds no tests/, []],
  [{ model, prompt: "Write tests" }, /has no \{\{code\}\}/],
  [{ model, variants: [{ name: "a", temprature: 1 }] }, /variant "a": .*Did you mean "temperature"/],
  [{ model, tasks: ["built-in", "built-in"] }, /two have the id/],
  [{ model, tasks: [{ ...SIGN_PY, bugs: [] }] }, /bugs is empty/],
  [{ model, tasks: [{ ...SIGN_PY, files: { "../a.py": "" } }] }, /plain relative path/],
  [withBug({ from: "return", to: "yield" }), /occurs 2 times/],
  [withBug({ code: SIGN_PY.code }), /same as the correct code/],
  [withBug({ from: "-1" }), /needs either "code", or "from" and "to"/],
]) {
  test(`refused: ${message.source}`, (t) => {
    assert.throws(() => planOf(t, suite, rows), { code: "REPLAYGATE_INPUT", message });
  });
}

test("rows become cases with variants and trials, and tasks with no row are named", (t) => {
  const rows = ["a", "b", "a"].map((variant) => ({ task_id: "retry", completion: "", variant, other: 1 }));
  const { cases, notes, gate, advisory } = planOf(t, { tests, thresholds: { coverage: 90 } }, rows);
  assert.deepEqual(
    cases.map(({ id, tags, variants, trials }) => [id, tags, variants, trials]),
    [["retry", ["python", "level-4"], ["a", "b"], 2]],
  );
  assert.deepEqual(
    [notes, gate, advisory],
    [
      ["49 of 50 tasks left out, with no row in rows.jsonl"],
      "with-trials",
      ["syntax", "execution", "edge-cases", "diversity"],
    ],
  );
});

test("the code of a reply", () => {
  for (const [reply, code] of [
    ["Sure:\n```python\na\n```\nRun it:\n```sh\nb\n```", "a\n"],
    ["<think>\n```\nb\n```\n</think>\n```\na\n```", "a\n"],
    ["<think>b</think>```python\na\n```", "a\n"],
    ["````py\na = '''\n```\n'''\n````", "a = '''\n```\n'''\n"],
    ["```python\na\nb", "a\nb"],
    ["a", "a"],
  ])
    assert.equal(firstCodeBlock(reply), code);
});
