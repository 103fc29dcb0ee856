import assert from "node:assert/strict";
import { test } from "node:test";
import { collectEvals, runEvals } from "../../node.js";
import { evalProject, evalText } from "../support/eval-project.js";
import { project } from "../support/project.js";

test("the fixture replays, and an edit to its agent makes it stale", async (t) => {
  const p = project(t, {}, { fixture: "evals" });
  const { summary, diff } = await p.report(0);
  assert.deepEqual([summary, diff], [{ pass: 10, fail: 0, unevaluable: 0 }, []]);
  p.edit("agent.mjs", "Restore the backup", "Hope");
  assert.match((await p.expect(3, "run")).stdout, /agent.mjs changed/);
  await p.expect(0, "record");
  assert.match((await p.expect(1, "run")).stdout, /section-contains\(plan.md:Rollback:backup\).*regressed/);
});

test("new writes evals that discover lists and lint accepts, and writes over none", async (t) => {
  const p = project(t, { "package.json": {}, ".claude/skills/undo/SKILL.md": "", ".claude/agents/idle.md": "" });
  await p.expect(0, ["new", "later", "--describe", "Some day."]);
  assert.match((await p.expect(1, "lint --strict")).stdout, /later.eval.md: warning: \[stub\]/);
  await p.expect(0, "new undoes --target undo");
  await p.expect(0, "new checks/docs --format mjs");
  assert.match((await p.expect(2, "new undoes")).stderr, /evals\/undoes.eval.md is there already/);
  assert.match((await p.expect(0, "lint")).stdout, /2 suites with 2 cases: no errors, 1 warning/);
  const { definitions, evals } = JSON.parse((await p.expect(0, "discover --format json")).stdout);
  assert.deepEqual(
    definitions.map(({ kind, name, evals }) => `${kind} ${name}: ${evals}`),
    ["agent idle: ", "skill undo: undoes"],
  );
  assert.deepEqual(
    evals.map(({ name, state }) => `${name} ${state}`),
    ["docs structural", "later stub", "undoes agent"],
  );
});

const MARKDOWN = evalText(
  {
    files: { exists: "**/*.md", absent: "*.tmp" },
    glob_count: { pattern: "*.json", equals: 1 },
    contains: { text: "MIGRATION", ignore_case: true },
    not_contains: { path: "plan.md", all: ["TODO"] },
    prose_contains: "a migration",
    matches: { pattern: "^A", flags: "i" },
    json_path: { path: "a.json", query: "n", equals: 2 },
    tools: { called: "view", not_called: "bash" },
    files_accessed: { read: "in.txt", not_read: "secrets.*", written: "plan.md", not_written: "*.txt" },
    tokens: { max_total: 10, models: "m*" },
    judge: { criteria: "Score 1.0 if it is like the example.\n", golden: "Step 1.", artifact: "plan.md" },
    metrics: { name: "score", value: "$judge.score", baseline: "rolling_mean", tolerance: 0.1 },
  },
  { front: { target: "planner", kind: "agent", tags: ["smoke"] }, setup: { files: "in.txt" } },
);

const BUILDER = `import { Eval } from "replaygate";
export default new Eval("demo", { target: "planner", kind: "agent" }).tag("smoke").copy("in.txt").prompt("Do it.")
  .expectFile("**/*.md").expectAbsent("*.tmp").expectGlobCount("*.json", { equals: 1 })
  .expectContains("MIGRATION", { ignoreCase: true }).expectNotContains(["TODO"], { path: "plan.md" })
  .expectProse("a migration").expectMatches(/^A/i).expectJson("a.json", "n", { equals: 2 })
  .expectToolCalled("view").expectToolNotCalled("bash").expectFileRead("in.txt").expectFileNotRead("secrets.*")
  .expectFileWritten("plan.md").expectFileNotWritten("*.txt").expectTokenBudget({ maxTotal: 10, models: ["m*"] })
  .judge("Score 1.0 if it is like the example.", { golden: ["Step 1."], artifact: "plan.md" })
  .metric("score", "$judge.score", { baseline: "rolling_mean", tolerance: 0.1 })
  .build();`;

test("the Markdown and the builder form of an eval share recordings and give the same results", async (t) => {
  const script = {
    answer: "a\nmigration",
    write: { "plan.md": "Step 1.", "a.json": '{"n":1}' },
    toolCalls: [{ name: "view" }],
    read: ["in.txt"],
    usage: { inputTokens: 1, outputTokens: 1 },
    models: ["mini"],
  };
  const source = `const seen = require("fs").readFileSync(0, "utf8");
    console.log(JSON.stringify({ reason: "r", score: /example 1\\n1.Step 1[^]*multiply by 5/.test(seen) ? 4 : 0 }))`;
  const judge = { provider: "command", model: "stand-in", command: [process.execPath, "-e", source] };
  const files = { "agents/planner.agent.md": "", "evals/in.txt": "", "evals/demo.eval.md": MARKDOWN };
  const p = evalProject(t, script, files, { judge });
  assert.equal(await p.calls(), 2);
  const before = await p.run({ updateBaseline: true });
  assert.deepEqual(before.summary, { pass: 17, fail: 1, unevaluable: 0 });
  assert.equal(before.results.find(({ metric }) => metric).metric.value, 0.8);

  const { results } = await p.run();
  p.remove("evals/demo.eval.md");
  p.write({ "evals/demo.eval.js": BUILDER });
  assert.equal(await p.calls(), 0);
  assert.deepEqual((await p.run()).results, results);

  const evals = await collectEvals(p.path("evals"));
  assert.deepEqual(
    evals.map(({ name, tags, file }) => [name, tags, file]),
    [["demo", ["smoke"], p.path("evals/demo.eval.js")]],
  );
  assert.deepEqual((await runEvals(evals)).results, results);
  await assert.rejects(runEvals([]), /is empty/);
});

test("discover redacts by the shared settings too", async (t) => {
  const p = project(t, {
    "package.json": {},
    "evals.config.json": { redact: { patterns: { order: "ORD-\\d+" } } },
    "a.eval.md": "---\nname: a\nsummary: refund ORD-12345\n---\n",
  });
  assert.match((await p.expect(0, "discover --format json")).stdout, /refund \[redacted:order\]/);
});
