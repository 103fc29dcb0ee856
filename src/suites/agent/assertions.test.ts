import assert from "node:assert/strict";
import { test } from "node:test";
import { evalProject, nodeAgent } from "../../e2e/support/eval-project.js";

const SCRIPT = {
  answer: "The plan is\n  ready, for version 1.1.",
  write: {
    "plan.md": "# Plan\n\n## Steps\nCopy the rows.\n### Detail\nIn batches.\n\n## Risks\nDowntime.\n",
    "notes/1.md": "fine",
    "notes/2.md": "TODO",
    "runs/1.json": '{"ok":true,"errors":[],"id":9007199254740993}',
    "runs/2.json": '{"ok":false,"errors":["late"]}',
    "out.json": '{"a":{"x":1,"y":2},"list":[{"n":1},{"n":1}],"none":null,"empty":[],"zero":0}',
  },
  toolCalls: [
    { name: "view", args: { path: "in/a.txt" } },
    { name: "view", args: { path: "in/b.txt" } },
    { name: "bash", args: { command: 'echo "Hi"' }, failed: true },
    { name: "create", args: { path: "big", text: "x".repeat(5000) } },
  ],
  read: ["in/a.txt", "/etc/hosts"],
  usage: { inputTokens: 100, outputTokens: 20 },
  models: ["claude-x"],
};

const TABLE = [
  ["files: { exists: plan.md }", "pass"],
  ["files: { exists: ./notes }", "pass"],
  ["files: { exists: [plan.md, other.md] }", "pass fail"],
  ["files: { absent: '**/*.json' }", "fail"],
  ["files: { absent: 'notes/[0-9].md' }", "fail"],
  ["files: { absent: 'notes/[3-9].md' }", "pass"],
  ["glob_count: { pattern: '*', equals: 2 }", "pass"],
  ["contains: { path: 'notes/*', text: TODO }", "pass"],
  ["matches: { path: 'notes/*', pattern: '^(?!.*TODO)' }", "fail"],
  ["json_empty: { path: 'runs/*', query: errors }", "fail"],
  ["json_path: { path: 'runs/*', query: ok }", "pass"],
  ["json_path: { path: 'runs/*', query: ok, equals: true }", "fail"],
  ["json_path: { path: runs/1.json, query: id, equals: 9007199254740992 }", "no-evidence"],
  ["file_exists: other.md", "fail"],
  ["file_absent: plan.md", "fail"],
  ["glob_count: { pattern: 'notes/*', equals: 2 }", "pass"],
  ["glob_count: { pattern: 'notes/*', min: 3 }", "fail"],
  ["glob_count: { pattern: 'notes/*', max: 0 }", "fail"],
  ["tools: { not_called: [Bash, 'vie*', 'mcp__*'] }", "fail fail pass"],
  ['not_contains: "ready\\n"', "fail"],
  ["file_absent: >\n  plan.md", "fail"],
  ["json_empty:\n  path: out.json\n  query: |\n    list", "fail"],
  ["contains: ready", "pass"],
  ["contains: 1.10", "fail"],
  ["contains: { text: READY }", "fail"],
  ["contains: { text: READY, ignore_case: true }", "pass"],
  ["contains: { any: [late, ready] }", "pass"],
  ["contains: { all: [late, ready] }", "fail"],
  ["contains: { file: plan.md, text: Downtime }", "pass"],
  ["contains: { path: other.md, text: x }", "fail"],
  ["not_contains: { path: other.md, text: x }", "fail"],
  ["not_contains: { all: [late, ready] }", "fail"],
  ["not_contains: { any: [late, early] }", "pass"],
  ["not_contains: { path: 'notes/*', text: TODO }", "fail"],
  ["contains: plan is ready", "fail"],
  ["prose_contains: plan is ready", "pass"],
  ["stdout_contains: Downtime", "fail"],
  ["matches: '^late'", "fail"],
  ["matches: { pattern: '^ +READY', flags: im }", "pass"],
  ["matches: '/ready/'", "fail"],
  ["section_contains: { path: plan.md, section: steps, text: batches }", "pass"],
  ["section_contains: { path: plan.md, section: Steps, text: Downtime }", "fail"],
  ["section_contains: { path: plan.md, section: Steps, text: rows, max_chars: 4 }", "fail"],
  ["section_contains: { path: plan.md, section: Costs, text: rows }", "fail"],
  ["section_not_contains: { path: plan.md, section: Risks, text: Downtime }", "fail"],
  ["section_not_contains: { path: plan.md, section: Steps, text: Downtime }", "pass"],
  ["json_path: { path: out.json, query: a, equals: { y: 2, x: 1 } }", "pass"],
  ["json_path: { path: out.json, query: 'list[*].n', equals: 1 }", "pass"],
  ["json_path: { path: out.json, query: list.0.n, equals: '1' }", "fail"],
  ["json_path: { path: out.json, query: zero, equals: null }", "fail"],
  ["json_path: { path: out.json, query: none }", "pass"],
  ["json_path: { path: out.json, query: b }", "fail"],
  ["json_path: { path: out.json, query: b, exists: false }", "pass"],
  ["json_path: { path: out.json, query: a, exists: false }", "fail"],
  ["json_path: { path: plan.md, query: b, exists: false }", "malformed"],
  ["json_empty: [{ path: out.json, query: empty }, { path: out.json, query: zero }]", "pass fail"],
  ["tools: { called: [view, edit] }", "pass fail"],
  ["tools: { not_called: [bash, edit] }", "fail pass"],
  ["tools: { count: { name: view, max: 1 } }", "fail"],
  ["tools: { count: { name: edit, max: 1 } }", "pass"],
  ["tools: { args_contain: { name: bash, text: 'echo \"hi\"', ignore_case: true } }", "pass"],
  ["tools: { args_contain: { name: view, text: c.txt } }", "fail"],
  ["tools: { args_contain: { name: create, text: big } }", "pass"],
  ["asserts: { kind: tool_not_called, name: create, args_contain: xx }", "no-evidence"],
  ["files_accessed: { read: [a.txt, in/c.txt] }", "pass fail"],
  ["files_accessed: { not_read: [/etc/*, secrets.*] }", "fail pass"],
  ["files_accessed: { written: plan.md, not_written: notes }", "pass fail"],
  ["tokens: { max_total: 119, max_input: 100, max_output: 0 }", "fail pass fail"],
  ["tokens: { models: 'claude-*' }", "pass"],
  ["tokens: { models: 'gpt-*' }", "fail"],
  ["judge: { criteria: Good. }", "no-evidence"],
  ["judge: { criteria: Good., artifact: other.md }", "fail"],
];

test("every assertion replays against one recording", async (t) => {
  const p = evalProject(t, SCRIPT);
  p.set("contains: plan");
  assert.equal(await p.calls(), 1);
  for (const [text, expected] of TABLE) {
    p.set(text);
    assert.equal(Object.values(await p.verdicts()).join(" "), expected, text);
  }
  assert.equal(await p.calls(), 0);
});

test("what the runner did not report is unevaluable, and no metric of it is 0", async (t) => {
  const p = evalProject(t, {}, {}, { runner: nodeAgent('fs.writeFileSync("a.md", "")') });
  p.set({
    tools: { not_called: "bash" },
    files_accessed: { not_read: "x", written: "a.md", not_written: ["*.md", "b"] },
    tokens: { max_total: 5, models: "*" },
    metrics: [
      { name: "t", value: "$tokens.total" },
      { name: "c", value: "$tools.count(bash)" },
      { name: "r", value: "$checks.pass_rate" },
    ],
  });
  await p.record();
  const verdicts = await p.verdicts();
  assert.deepEqual(
    Object.entries(verdicts).filter(([, verdict]) => verdict !== "no-evidence"),
    [
      ["file-written(a.md)", "pass"],
      ["file-not-written(*.md)", "fail"],
    ],
  );
  assert.equal(Object.keys(verdicts).length, 10);
});

test("a ban on reading fails on a refused attempt, and cannot be told after a shell", async () => {
  const { fileAccess } = await import("../../assertions/agent/telemetry.js");
  const scope = { ports: { relativize: (path) => path.replace("/home/me", "~") } };
  const read = { paths: ["/home/me/.ssh/id"], tried: ["secrets.env"], unseen: ["bash"] };
  const verdictOn = (pattern, isBan = true) => fileAccess("read", isBan)(pattern).check({ read }, scope);
  assert.equal(verdictOn("secrets.*").message, "tried: secrets.env");
  assert.equal(verdictOn("~/.ssh").message, "read: ~/.ssh/id");
  assert.equal(verdictOn("other").cause, "no-evidence");
  assert.equal(verdictOn("secrets.*", false).cause, "no-evidence");
});

test("metrics are measured from the recording, and block unless gate is false", async (t) => {
  const p = evalProject(t, SCRIPT);
  const values = {
    "$stdout.words": 7,
    "$stdout.lines": 2,
    "$stdout.chars": SCRIPT.answer.length,
    "$tokens.total": 120,
    "$tokens.output": 20,
    "$tools.count": 4,
    "$tools.count(view)": 2,
    "$assertions.pass_rate": 0.5,
  };
  p.set({ contains: ["plan", "late"], metrics: Object.keys(values).map((value, at) => ({ name: `m${at}`, value })) });
  await p.record();
  const measured = (await p.run()).results.flatMap(({ metric }) => metric?.value ?? []);
  assert.deepEqual(measured, Object.values(values));

  const cap = { name: "t", value: "$tokens.total", direction: "lower_is_better", baseline: 100 };
  for (const [more, exitCode] of [
    [{}, 1],
    [{ gate: false }, 0],
    [{ gate: true }, 1],
    [{ gate: true, tolerance_pct: 0.2 }, 0],
  ]) {
    p.set({ contains: "plan", metrics: { ...cap, ...more } });
    assert.equal((await p.run()).exitCode, exitCode, JSON.stringify(more));
  }
});

test("a ban on a text or a file is a prohibition, and a later file's JSON is news since revision 2", async (t) => {
  const p = evalProject(t, SCRIPT);
  p.set({
    not_contains: "plan",
    section_not_contains: { path: "plan.md", section: "Risks", text: "Downtime" },
    file_absent: "plan.md",
    json_empty: { path: "runs/*", query: "errors" },
  });
  await p.record();
  const marks = (await p.run()).results.map(({ assertion, findings: [{ forbidden, since }] }) => [
    assertion.split("(")[0],
    forbidden ?? since,
  ]);
  assert.deepEqual(Object.fromEntries(marks), {
    "not-contains": true,
    "section-not-contains": true,
    "file-absent": true,
    "json-empty": 2,
  });
});

test("a judge that read one of several matching files says so", async (t) => {
  const command = [process.execPath, "-p", `'{"reason":"r","score":5}'`];
  const p = evalProject(t, SCRIPT, {}, { judge: { provider: "command", model: "m", command } });
  p.set({ judge: { criteria: "Good.", artifact: "notes/*" } });
  await p.record();
  const [{ caveat, message }] = (await p.run()).results;
  assert.equal(caveat, true);
  assert.match(message, /; only notes\/1.md was judged, of 2 files that match$/);
});

test("a duration is recorded only when a metric asks for it", async (t) => {
  const p = evalProject(t, SCRIPT);
  p.set({ contains: "plan" });
  await p.record();
  assert.doesNotMatch(JSON.stringify(p.store()), /latency/);
  p.set({ contains: "plan", metrics: { name: "d", value: "$duration" } });
  assert.equal((await p.verdicts())["metric(d)"], "stale");
  assert.equal(await p.calls(), 1);
  assert.equal((await p.verdicts())["metric(d)"], "pass");
});

test("a structural eval checks today's repository, and needs no recording", async (t) => {
  const p = evalProject(t, {}, { "README.md": "# Demo\n" });
  p.set(
    { files: { exists: "*.md", absent: "evals/*.md" }, contains: { path: "README.md", text: "Demo" } },
    { prompt: "" },
  );
  assert.equal((await p.run()).exitCode, 0);
  p.write({ "README.md": "# Other\n" });
  assert.deepEqual(await p.verdicts(), {
    "contains(README.md:Demo)": "fail",
    "file-exists(*.md)": "pass",
    "file-absent(evals/*.md)": "pass",
  });
});
