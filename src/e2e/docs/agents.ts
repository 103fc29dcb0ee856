// The manual's examples of agent evals, of scoring generated tests, and of the servers.
import assert from "node:assert/strict";
import { readJsonc } from "../../formats/jsonc.js";
import { readYaml } from "../../formats/yaml/read.js";
import { runProject } from "../../node.js";
import { jsonLines } from "../features/score-samples.js";
import { ask, CART_REQUEST, MODERN_META } from "../server/served.js";
import { evalProject, nodeAgent } from "../support/eval-project.js";
import { execute, project } from "../support/project.js";
import { completion, standIn } from "../support/stand-in.js";
import {
  assertHasKeys,
  linesOf,
  loads,
  program,
  runs,
  shell,
  shellEnvironment,
  slow,
  swap,
  valueAfter,
} from "./pages.js";

/** The fixture's agent and skill, with these evals in place of its own. */
function planner(t, files = {}) {
  const p = project(t, {}, { fixture: "evals" });
  for (const file of [".m2aitestkit", "evals/definitions.eval.mjs", "evals/plans-migration.eval.md"]) p.remove(file);
  p.write({ "package.json": { type: "module" }, ...files });
  return p;
}

/** Starts the server of a line on a free port. */
async function serving(t, p, line) {
  const script = swap(line, "replaygate serve", "exec replaygate serve --port 0");
  const server = execute("sh", ["-c", script], { cwd: p.root, env: shellEnvironment(p) });
  t.after(() => server.child.kill());
  return new Promise((resolve, reject) => {
    server.then(({ stderr }) => reject(new Error(stderr)));
    for (const stream of [server.child.stdout, server.child.stderr])
      stream.on("data", (text) => /Listening on/.test(text) && resolve(/http:\S+/.exec(text)[0]));
  });
}

async function toolsFrom(p, command, args) {
  const server = execute(command, args, { cwd: p.root, env: shellEnvironment(p) });
  server.child.stdin.end(jsonLines([{ jsonrpc: "2.0", id: 1, method: "tools/list", params: { _meta: MODERN_META } }]));
  return JSON.parse((await server).stdout).result.tools.map(({ name }) => name);
}

const CLAMP_TEST = "```python\nassert clamp(9, 1, 5) == 5\n```";
/** A model that tests one task, and has nothing to say on the others. */
const writer = (t) => standIn(t, ({ body }) => completion(/def clamp/.test(JSON.stringify(body)) ? CLAMP_TEST : ""));

export const AGENTS = [
  runs("agent-evals", ["replaygate discover"], async (t, lines) => {
    const p = planner(t, { "evals/evals.config.yaml": "runner: scripted" });
    const [found] = await shell(p, lines);
    assert.match(found.stdout, /planner/);
    assert.ok("baselines/plans-migration.json" in p.store());
  }),

  runs("agent-evals", ["# Plans a migration", "runner: claude"], async (t, markdown, settings) => {
    const judge = await standIn(t);
    const p = planner(t, { "evals/a.eval.md": markdown, "evals/evals.config.yaml": settings });
    const events = [
      { type: "system", subtype: "init", agents: ["planner"] },
      {
        type: "result",
        subtype: "success",
        is_error: false,
        result: "Done.",
        modelUsage: { m: { inputTokens: 7, cacheReadInputTokens: 0, cacheCreationInputTokens: 0, outputTokens: 2 } },
      },
    ];
    p.env = judge.env;
    program(
      p.path("node_modules/.bin/claude"),
      `case "$*" in *"Bash(npm test:*)"*) test -f db/schema.sql ;; *) false ;; esac || exit 1
      printf '## Rollback\\nThe Backup.' > plan.md; printf '%s' '${jsonLines(events)}'`,
    );
    await p.expect(0, "record");
    const { summary, results } = await p.report(0);
    assert.deepEqual(
      [summary, results.find(({ metric }) => metric).metric.value],
      [{ pass: 5, fail: 0, unevaluable: 0 }, 9],
    );
  }),

  runs("agent-evals", ["new Eval(", "collectEvals"], async (t, built, code) => {
    const p = planner(t, { "evals/a.eval.ts": built });
    assert.deepEqual(await valueAfter(p, code, "report.summary"), { pass: 2, fail: 0, unevaluable: 0 });
  }),

  runs("agent-runners", ['"toolCalls"'], async (t, facts) => {
    const runner = nodeAgent(`fs.writeFileSync(process.env.REPLAYGATE_FACTS, ${JSON.stringify(facts)});`);
    const p = evalProject(t, {}, {}, { runner });
    p.set({
      tools: { called: "open" },
      files_accessed: { read: "notes.txt", written: "plan.md" },
      tokens: { max_total: 649 },
    });
    await p.record();
    assert.deepEqual(Object.values(await p.verdicts()), ["pass", "pass", "pass", "fail"]);
  }),

  runs("agent-runners", ["out of credit"], async (t, scripts) => {
    const p = evalProject(t, readYaml(scripts), { "evals/draft.md": "" });
    const checks = { files: { exists: "plan.md", absent: "draft.md" }, contains: { text: "ready" } };
    p.set(checks, { setup: { files: ["draft.md"] } });
    await p.record();
    assert.deepEqual(Object.values(await p.verdicts()), ["pass", "pass", "pass"]);
    p.set(checks, { setup: { files: ["draft.md"] }, front: { trials: 2 } });
    await p.record();
    assert.match((await p.run()).results[0].message, /out of credit/);
  }),

  slow(
    runs("score", ["replaygate score --provider", '"id": "double"'], async (t, lines, task) => {
      const model = await writer(t);
      const p = project(t, {
        "humanevalpack.jsonl": jsonLines([JSON.parse(task)]),
        "generated.jsonl": jsonLines([{ task: "double", tests: "assert double(3) == 6" }]),
      });
      p.env = model.env;
      const [asked, given] = await shell(p, lines);
      assert.equal(model.requests.length, 50 * 2 * 3);
      assert.match(asked.stdout, /^A\b.*^B\b/ms);
      assert.match(given.stdout, /1 of 1|100%/);
    }),
  ),

  slow(
    runs("score", ['"variant": "model-a"', '"line": 1', "scoreTests"], async (t, row, printed, code) => {
      const p = project(t, { "package.json": {} });
      const rows = [
        { ...JSON.parse(row), id: "a" },
        { task: "clam", tests: "" },
      ];
      p.write({ "rows.jsonl": jsonLines(rows) });
      const [{ stdout }] = await shell(p, "replaygate score --filter < rows.jsonl", 2);
      const [scored, refused] = stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
      const [first, second] = printed.split(/^(?=\{)/m).map((text) => readJsonc(text));
      assert.deepEqual(
        [scored.score, scored.bugs, scored.parts.syntax, refused],
        [first.score, first.bugs, first.parts.syntax, second],
      );
      assertHasKeys(scored, first);
      const batch = `const rows = ${JSON.stringify([{ task: "clamp", tests: `\`\`\`\n${rows[0].tests}\n\`\`\`` }])};\n${code}`;
      assert.equal(await valueAfter(p, batch, "results[0].score"), first.score);
    }),
  ),

  slow(
    runs("score", ["name: test-writers"], async (t, suite) => {
      const model = await writer(t);
      const p = project(t, { "a.suite.yaml": suite });
      await p.expect(0, "record --case clamp", model.env);
      assert.equal(model.requests.filter(({ body }) => /Test this with/.test(JSON.stringify(body))).length, 3);
      const { results } = await runProject(p.root, { case: ["clamp"] });
      assert.deepEqual(
        results
          .filter(({ assertion }) => assertion === "bugs-caught")
          .map(({ variant, status }) => `${variant} ${status}`),
        ["MODEL-A fail", "terse fail"],
      );
    }),
  ),

  runs("servers", ['"servers"'], async (t, settings) => {
    const p = project(t, { "package.json": {} });
    const { command, args } = JSON.parse(swap(settings, ["$", "{workspaceFolder}"].join(""), p.root)).servers
      .replaygate;
    assert.ok((await toolsFrom(p, command, args)).includes("run_gate"));
  }),

  loads(
    "servers",
    ["claude mcp add"],
    "it needs Claude Code, so only the command that it is given runs",
    async (t, lines) => {
      const p = project(t, { "package.json": {} });
      await shell(p, lines);
      assert.ok((await toolsFrom(p, "sh", ["-c", / -- (.*)/.exec(lines)[1]])).includes("run_gate"));
    },
  ),

  runs("servers", ["curl "], async (t, lines) => {
    const p = project(t, { "package.json": {}, "pairs.json": CART_REQUEST });
    p.env = (await standIn(t)).env;
    const [server, ...requests] = linesOf(lines);
    const url = await serving(t, p, server);
    p.env.no_proxy = "127.0.0.1";
    const [{ stdout }] = await shell(p, swap(requests.join("\n"), "http://127.0.0.1:4747", url));
    assert.equal(JSON.parse(stdout).results.overallAverage, 4);
  }),

  slow(
    runs("servers", ['"codeFileName"'], async (t, sample) => {
      const body = readJsonc(sample);
      body.pairs[0].sourceCode = 'import { round } from "./money.js";\nexport const total = (net) => round(net - 1);\n';
      body.pairs[0].testCode = swap(CART_REQUEST.pairs[0].testCode, "[4, 0]", "[4, -1]");
      body.files["src/money.js"] = CART_REQUEST.files["src/money.js"];
      const url = await serving(t, project(t, { "package.json": {} }), "replaygate serve --allow-code");
      const [{ error, coverage, mutation }] = (await ask(`${url}/evaluate`, body)).json.results.evaluations;
      assert.deepEqual([error, coverage.lines.percentage, mutation.killed], [undefined, 100, 2]);
    }),
  ),

  runs("servers", ["--allow-host"], async (t, line) => {
    const url = await serving(t, project(t, { "package.json": {} }), line);
    const statusFor = async (host) => (await ask(`${url}/health`, undefined, { headers: { host } })).status;
    assert.deepEqual([await statusFor("gate.example.com"), await statusFor("other.example.com")], [401, 403]);
  }),

  loads("servers", ["proxy_pass"], "it needs nginx", async (t, settings) => {
    const { stdout } = await project(t).expect(0, "serve --help");
    const [, port] = /proxy_pass http:\/\/127\.0\.0\.1:(\d+);/.exec(settings);
    assert.match(stdout, new RegExp(`--port .*\\b${port}\\b`));
  }),
];
