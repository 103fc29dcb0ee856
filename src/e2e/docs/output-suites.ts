// The manual's examples of output suites, assertions and what is measured over them.
import assert from "node:assert/strict";
import { readYaml } from "../../formats/yaml/read.js";
import * as r from "../../index.node.js";
import { recordProject, runProject } from "../../node.js";
import { gitProject } from "../support/git-project.js";
import { mlflowStandIn } from "../support/mlflow-stand-in.js";
import { project, suiteSource } from "../support/project.js";
import { completion, scoreOf, standIn } from "../support/stand-in.js";
import { resultOf } from "../support/verdicts.js";
import {
  assertShows,
  block,
  gated,
  IMPORTS,
  keysIn,
  loads,
  program,
  read,
  runs,
  shell,
  shellEnvironment,
  slow,
  swap,
  valueAfter,
  verdictsOf,
} from "./pages.js";

const MODULE = { "package.json": { type: "module" } };
const ONE_CASE = 'assertions: [r.contains("a")], cases: [{ id: "one", input: "Refund?" }]';
const numbered = (count) => Array.from({ length: count }, (_, n) => ({ id: String(n), input: n }));

/** The suite of data-suites.md. Its `python3` is Node, which a quick test can count on. */
function capitals(t, keys = {}, files = {}) {
  const p = project(t, {
    "a.suite.json": { ...readYaml(block("data-suites", "name: capitals")), ...keys },
    "cases.csv": block("data-suites", "id,input,expected"),
    "app.py":
      'console.log(require("node:fs").readFileSync(0, "utf8").includes("Peru") ? "It is Lima." : "It is Lyon.");',
    ...files,
  });
  shellEnvironment(p);
  program(p.path("../programs/python3"), `exec '${process.execPath}' "$@"`);
  return p;
}
const LYON = ["fail", "pass", "pass", "pass"];
async function statusesOf(p) {
  await p.expect(0, "record");
  return (await runProject(p.root)).results.map(({ status }) => status);
}

/** Cases below a variant's `wrong` fail. */
const ranked = (name, variants) =>
  suiteSource(`{ name: "${name}", variants: ${JSON.stringify(variants)}, cases: ${JSON.stringify(numbered(24))},
    run: (n, { variant }) => (n < variant.wrong ? "no" : "yes"), assertions: [r.equals("yes")] }`);

const priced = (keys) => ({ ...MODULE, "a.suite.mjs": suiteSource(`{ name: "a", ${keys} }`) });

export const OUTPUT_SUITES = [
  runs("README", ["npm install --save-dev"], async (t, lines) => {
    const p = project(t, { "package.json": {} });
    assert.match((await shell(p, lines)).at(-1).stdout, /PASSED/);
    assert.deepEqual(Object.keys(p.store()), ["baselines/example.json", "recordings/example/refund.json"]);
  }),

  runs("README", ["// support.suite.ts"], async (t, suite) => {
    const bot = 'export const answer = (_: unknown): string => \'{"answer":"No, sorry.","refund":0}\';';
    const p = project(t, { ...MODULE, "support.suite.ts": suite, "src/bot.ts": bot });
    p.write({ ".env": `OPENAI_BASE_URL=${(await standIn(t)).url}` });
    assert.deepEqual((await gated(p)).summary, { pass: 5, fail: 0, unevaluable: 0 });
  }),

  runs(
    "first-gate",
    ["refund: 20", "// bot.suite.mjs", "run --update-baseline", "refund: 500", "# exit 1"],
    async (t, app, suite, accept, generous, blocked) => {
      const p = project(t, { "package.json": {}, "bot.mjs": app, "bot.suite.mjs": suite });
      await shell(p, accept);
      p.write({ "bot.mjs": generous });
      const [regressed] = await shell(p, blocked);
      assert.match(regressed.stdout, /field-constraint\(refund\).*regressed/);
    },
  ),

  runs("retrieval", ["name: help"], async (t, suite) => {
    const p = project(t, { "a.suite.yaml": suite, ".env": `OPENAI_BASE_URL=${(await standIn(t)).url}` });
    assert.deepEqual((await gated(p)).summary, { pass: 4, fail: 0, unevaluable: 0 });
  }),

  runs("moving", ["init --from"], async (t, line) => {
    const p = project(t, { "promptfooconfig.yaml": "providers: [echo]\ntests: [{ vars: { prompt: Hi } }]" });
    await shell(p, line);
    assert.match(p.read("promptfoo.suite.mjs"), /input: { prompt: "Hi" }/);
  }),

  runs("moving", ["replaygate record &&"], async (t, line) => {
    const p = project(t, priced(`run: () => "a", ${ONE_CASE}`));
    await shell(p, line);
    assert.deepEqual(Object.keys(p.store()), ["baselines/a.json", "recordings/a/one.json"]);
  }),

  runs("output-suites", ['name: "invoices"'], async (t, suite) => {
    const p = project(t, {
      ...MODULE,
      "a.suite.ts": `${IMPORTS}const stripFence = (text: string) => text.slice(3, -3);\n${suite}`,
      "extract.ts":
        'export const extract = (_: string, { aborted }: AbortSignal) => "~~~" + JSON.stringify({ total: +aborted }) + "~~~";',
    });
    assert.deepEqual(verdictsOf(await gated(p)), ["is-json pass", "field-type(total:number) pass"]);
  }),

  runs("commands", ['"advisory"'], async (t, keys) => {
    const p = project(t, {
      ...MODULE,
      "a.suite.mjs": suiteSource(`{ name: "a", ${keys}, cases: [{ id: "src/odd.ts", output: "", assertions: [
        { ...r.equals("x"), id: "mutation-score" }, r.semantic("tone", () => false)] }] }`),
    });
    const report = await gated(p);
    assert.deepEqual([report.exitCode, verdictsOf(report)], [0, ["mutation-score fail", "semantic(tone) fail"]]);
  }),

  runs("store", ["redact:"], async (t, keys) => {
    const output = "ORD-17 help@shop.example ann@example.com bob@shop.example";
    const p = project(t, priced(`${keys}, run: () => "${output}", ${ONE_CASE}`));
    await gated(p);
    assert.ok(
      p
        .store()
        ["recordings/a/one.json"].includes("[redacted:order-id] help@shop.example ann@example.com [redacted:email]"),
    );
  }),

  runs("assertions", ["await assertOutput("], async (t, call) => {
    const [judge, p] = [await standIn(t), project(t, MODULE)];
    const code = `${IMPORTS}const reply = '"No, sorry."';\nconst results = ${call}`;
    for (const env of [{ ...judge.env, REPLAYGATE_RECORD: "1" }, judge.env])
      assert.deepEqual(await valueAfter(p, code, "results.map(({ status }) => status)", env), ["pass", "pass"]);
    assert.equal(judge.requests.length, 1);
  }),

  runs("json-schema", ["jsonSchema(\n"], async (_, code) => {
    const made = new Function("jsonSchema", "address", `return ${code}`)(r.jsonSchema, { required: ["city"] });
    const statuses = [];
    for (const output of [
      { due: "2026-02-03", to: { city: "A" } },
      { due: "2026-02-30" },
      { due: "2026-02-03", to: {} },
    ])
      statuses.push((await resultOf(made, output)).status);
    assert.deepEqual(statuses, ["pass", "fail", "fail"]);
  }),

  runs("json-schema", ["due is missing"], async (_, sample) => {
    const schema = { required: ["due"], properties: { items: { items: { properties: { count: { maximum: 9 } } } } } };
    assertShows((await resultOf(r.jsonSchema(schema), { items: [{}, { count: 10 }] })).message, sample);
  }),

  // With a stand-in for Zod, which standard-schema.slow.test.ts installs.
  runs("json-schema", ["standardSchema(", "the validator refused"], async (_, code, sample) => {
    const issues = [
      { message: "", code: "invalid_format", path: ["contact"] },
      { message: "", code: "too_big", path: ["items", 1, "count"] },
    ];
    const validate = (value) => (value.total >= 0 ? { value } : { issues });
    const z = { object: () => ({ "~standard": { version: 1, vendor: "z", validate } }), number: () => ({ min() {} }) };
    const made = new Function("standardSchema", "z", `return ${code}`)(r.standardSchema, z);
    assert.deepEqual(verdictsOf({ results: [await resultOf(made, { total: 1 })] }), ["schema(invoice) pass"]);
    assertShows((await resultOf(made, { total: -1, contact: "", items: [{}, { count: 1 }] })).message, sample);
  }),

  runs("file-formats", ["is not a valid escape"], (_, sample) => {
    assert.throws(() => readYaml(`${"\n".repeat(6)}a: "\\d"`), { message: sample.trim() });
  }),

  runs("data-suites", ["name: capitals", "id,input,expected"], async (t, suite) => {
    const p = capitals(t, {}, { "a.suite.yaml": suite });
    p.remove("a.suite.json");
    assert.deepEqual(await statusesOf(p), LYON);
  }),

  runs("data-suites", ["file: export.csv"], async (t, keys) => {
    const rows = 'Ticket,Question,Answer,Notes\n1,France?,"""Paris""",x\n2,Peru?,"""Lima""",y\n';
    assert.deepEqual(await statusesOf(capitals(t, readYaml(keys), { "export.csv": rows })), LYON);
  }),

  runs("data-suites", ["# through the shell"], async (t, both) => {
    for (const keys of [both, /^# (run:.*)/m.exec(both)[1]])
      assert.deepEqual(await statusesOf(capitals(t, readYaml(keys))), LYON);
  }),

  slow(
    runs("data-suites", ["type: command", "json.load"], async (t, keys, script) => {
      const cases = ["It is Lyon.", "It is Paris."].map((output, id) => ({ id, output, expected: "Paris" }));
      const p = project(t, { "a.suite.json": { name: "a", cases, ...readYaml(keys) }, "names_city.py": script });
      assert.deepEqual(await statusesOf(p), ["fail", "pass"]);
    }),
  ),

  runs("conversations", ['name: "chat"'], async (t, suite) => {
    const reply = 'const reply = (all: unknown[]) => (all.length < 5 ? "Your order number?" : "I found order 7.");';
    const p = project(t, { ...MODULE, "a.suite.ts": `${IMPORTS}${reply}\n${suite}` });
    assert.deepEqual((await gated(p)).summary, { pass: 4, fail: 0, unevaluable: 0 });
  }),

  runs("data-suites", ["BOT_URL"], async (t, keys) => {
    const bot = await standIn(t, ({ body }) =>
      completion(`\`\`\`\n${/Peru/.test(body.message) ? "Lima" : "Lyon"}\n\`\`\``),
    );
    const p = capitals(t, readYaml(keys), { ".env": `BOT_URL=${bot.url}\nBOT_TOKEN=made-up-token` });
    assert.deepEqual(await statusesOf(p), LYON);
    const [{ url, headers }] = bot.requests;
    assert.deepEqual([url, headers.authorization], ["/v1/chat", "Bearer made-up-token"]);
  }),

  runs("audit", ["cut-off: 4 of 4"], async (t, sample) => {
    const p = project(t, {}, { fixture: "invoices" });
    p.edit("invoices.suite.ts", /assertions: \[\n.*?\n {2}\],/s, "assertions: [isJson()],");
    p.edit("invoices.suite.ts", /assertions: fields.*/, "");
    assertShows((await p.expect(0, "audit")).stdout, sample);
  }),

  runs("trials", ["passRate: 0.8"], async (t, suite) => {
    const answer = 'const answer = (_, { model, seed }) => (seed < (model === "large" ? 1 : 2) ? "no" : "{}");\n';
    const { results } = await gated(project(t, { "a.suite.mjs": IMPORTS + answer + suite }));
    assert.deepEqual(results.map(({ variant, status }) => `${variant} ${status}`).sort(), ["large pass", "small fail"]);
  }),

  runs("trials", ["name: cheap", "every other key is an axis"], async (t, list, axes) => {
    async function namesFrom(keys) {
      const p = project(t, priced(`...${JSON.stringify(readYaml(keys))}, run: () => "a", ${ONE_CASE}`));
      return (await gated(p)).results.map(({ variant }) => variant);
    }
    assert.deepEqual(await namesFrom(list), ["cheap", "large"]);
    const names = await namesFrom(axes);
    assert.deepEqual([names.length, names.includes("openai/large/low/terse")], [5, true]);
  }),

  // The figures are those of public data, and trials.test.ts checks them where that is present.
  runs("trials", ["pass^1 0.420", "no regression"], async (t, rates, verdict) => {
    const suite = (cases, trials, passes) =>
      suiteSource(`{ name: "airline", replay: "outputs", gate: "statistical", trials: ${trials}, cases: ${JSON.stringify(numbered(cases))},
        run: (n, { trial }) => (${passes} ? "yes" : "no"), assertions: [r.equals("yes")] }`);
    const flaky = project(t, { "a.suite.mjs": suite(12, 4, "trial < 2") });
    assertShows(r.formatPretty(await gated(flaky)), rates, { figures: true });
    const p = project(t, { "a.suite.mjs": suite(50, 1, "n >= 10") });
    await gated(p, { updateBaseline: true });
    p.write({ "a.suite.mjs": suite(50, 1, "n < 41") });
    await p.expect(0, "record");
    assertShows((await p.expect(0, "run")).stdout, verdict, { figures: true });
  }),

  // compare-real.test.ts has the figures.
  runs("compare", ["--ref v1", "is ahead of", "compareProject"], async (t, lines, table, code) => {
    const variants = Object.entries({ "gpt-4o": 1, "gpt-4": 9, "claude-3-haiku": 20 }).map(([name, wrong]) => ({
      name,
      wrong,
    }));
    const p = gitProject(t, {
      ...MODULE,
      "a.suite.mjs": ranked("ifeval", variants),
      "b.suite.json": { name: "support", cases: [{ id: "one", output: "a", expected: "a" }] },
    });
    await recordProject(p.root);
    for (const tag of ["v1", "v2"]) {
      p.commit();
      p.git(`tag ${tag}`);
    }
    const [own, againstMain] = await shell(p, lines);
    assertShows(own.stdout, table, { figures: true });
    assert.match(againstMain.stdout, /working tree/);
    assert.match(p.read("compare.html"), /v1.*v2/s);
    assert.deepEqual(await valueAfter(p, code, "rankings.map(({ suite, entries }) => [suite, entries.length])"), [
      ["support", 2],
    ]);
  }),

  runs("metrics", ["accuracy:", "metrics --check", "--mlflow"], async (t, keys, lines, logging) => {
    const [judge, mlflow] = [await standIn(t), await mlflowStandIn(t)];
    const cases = [
      { id: "one", output: "a", usage: { cost: 2, latency: 9 }, assertions: [{ type: "judge", rubric: "Kind" }] },
    ];
    const suite = { name: "a", judge: { provider: "openai", model: "m" }, cases, ...readYaml(keys) };
    const p = project(t, { "a.suite.json": suite, ".env": `OPENAI_BASE_URL=${judge.url}` });
    await recordProject(p.root);
    assert.match((await shell(p, lines))[1].stdout, /spend +2 USD/);
    await shell(p, swap(logging, "http://127.0.0.1:5000", mlflow.url));
    assert.deepEqual(
      [mlflow.experiments, mlflow.logged().flatMap((run) => run.split(",").sort())],
      [["support-bot"], ["accuracy 0:1", "slowest 0:9", "spend 0:2", "tone 0:0.8"]],
    );
  }),

  runs("metrics", ["rolling mean 0.42"], async (t, sample) => {
    const p = project(t, {
      "a.suite.mjs": `import { readFileSync } from "node:fs";\n${suiteSource(`{ name: "airline", cases: [{ id: "one", output: "a", expected: "a" }],
        metrics: Object.fromEntries([
          ["solved", { direction: "higher", against: "rolling-mean", tolerance: 0.05 }],
          ["spend", { direction: "lower", against: "best", tolerance: "2%", unit: "USD" }],
          ["tool_calls", { direction: "lower", tolerance: "10%" }],
        ].map(([name, rule], at) => [name, { ...rule, value: () => JSON.parse(readFileSync(new URL("now.json", import.meta.url)))[at] }])) }`)}`,
    });
    for (const now of ["[0.42, 0.68041, 5.64]", "[0.44, 0.725, 5.8]", "[0.4, 0.726, 5.8]"]) {
      p.write({ "now.json": now });
      await runProject(p.root, { updateBaseline: true });
    }
    p.write({ "now.json": "[0.42, 0.73233, 6.04]" });
    assertShows((await p.expect(0, "metrics")).stdout, sample);
  }),

  runs("metrics", ["words:"], async (t, keys) => {
    const suite = suiteSource(`{ name: "a", run: () => "a b c", ${ONE_CASE}, ${keys} }`);
    const { results } = await gated(project(t, { ...MODULE, "a.suite.ts": suite }));
    assert.equal(results.find(({ assertion }) => assertion === "metric(words)").metric.value, 3);
  }),

  runs("metrics", ['"measure"'], async (t, line) => {
    const metrics = 'metrics: { solved: { value: "pass-rate" } }';
    const p = project(t, priced(`run: () => "a", variants: [{ name: "large" }], ${metrics}, ${ONE_CASE}`));
    await gated(p, { updateBaseline: true });
    assert.equal(p.read(".m2aitestkit/history/a.jsonl"), swap(line, "0.42", "1"));
  }),

  runs("cost", ["--max-cost 5", "prices:  ", "run: async", "dryRun: true"], async (t, lines, prices, run, code) => {
    const files = priced(`...${JSON.stringify(readYaml(prices))}, ${swap(run, "answer", '"a"')} ${ONE_CASE}`);
    const cost = (900 * 0.15 + 20 * 0.6 + 2100 * 2.5 + 350 * 10) / 1e6 + 0.005;
    const p = project(t, files);
    // Picking takes a terminal, which record-terminal.test.ts supplies.
    const [dry, , pick] = await shell(p, swap(lines, "# choose", "# exit 2"));
    assert.match(dry.stdout, /Would make 1 call/);
    assert.match(pick.stderr, /terminal/);
    assert.equal((await runProject(p.root)).usage[0].cost.toFixed(6), cost.toFixed(6));
    assert.deepEqual(
      await valueAfter(
        project(t, files),
        code,
        "[estimate.parts.length, exitCode, spent.cost.toFixed(6), calls.length]",
      ),
      [1, 0, cost.toFixed(6), 1],
    );
  }),

  runs("cost", ["Recorded 16 calls"], async (t, sample) => {
    const usage = { prompt_tokens: 1000, completion_tokens: 20 };
    const judge = await standIn(t, () => ({ body: { ...scoreOf(4).body, usage } }));
    const p = project(
      t,
      priced(`prices: { app: { input: 1.5, output: 30 }, m: { input: 2, output: 0 } }, judge: { provider: "openai", model: "m" },
        run: (n, { report }) => (report({ model: "app", inputTokens: 1000, outputTokens: 500 }), "a" + n),
        assertions: [r.judge("Kind")], cases: ${JSON.stringify(numbered(8))}`),
    );
    assertShows((await p.expect(0, "record", judge.env)).stdout, sample);
  }),

  loads("cost", ["calls done"], "it is a moment of a terminal's screen", (_, sample) => {
    const titles = sample.split("\n")[2].split(/ +/).slice(2);
    const drawn = read("src/cli/terminal/record-table.ts").match(/(?<=^ {2})[A-Z]\w+(?=: \()/gm);
    assert.deepEqual(titles, drawn);
  }),

  runs("judges", ['"model": "MODEL" }\n', "llama-server"], async (t, keys, lines) => {
    const judge = await standIn(t);
    const p = judged(t, keys);
    await shell(p, swap(lines, "http://127.0.0.1:8080/v1", judge.url));
    assert.deepEqual([judge.requests[0].body.model, await scoresOf(p)], ["MODEL", [0.8]]);
  }),

  runs("judges", ["my-judge-v1"], async (t, keys) => {
    const p = judged(t, keys);
    shellEnvironment(p);
    program(p.path("../programs/python3"), '[ "$1" = judge.py ] && grep -q Kind && echo \'{"reason":"","score":5}\'');
    await p.expect(0, "record");
    assert.deepEqual(await scoresOf(p), [1]);
  }),

  runs("judges", ['"quorum": 5'], async (t, keys) => {
    const text = '{"reason":"","lines":[],"score":5}';
    const server = await standIn(t, ({ url }) =>
      url.endsWith("/messages") ? { body: { content: [{ type: "text", text }], stop_reason: "end_turn" } } : scoreOf(4),
    );
    const p = judged(t, keys, `OPENAI_BASE_URL=${server.url}\nANTHROPIC_BASE_URL=${new URL(server.url).origin}`);
    assert.match((await gated(p)).results[0].message, /gave 4 of 5.*median of 6 samples/);
    assert.equal(server.requests.filter(({ body }) => body.max_tokens === 2000).length, 2);
  }),

  runs("judges", ['"provider": "ollama"'], async (t, keys) => {
    const message = { content: '{"reason":"","lines":[],"score":5}' };
    const ollama = await standIn(t, () => ({ body: { message, done: true, done_reason: "stop" } }));
    const { results } = await gated(judged(t, keys, `OLLAMA_HOST=${new URL(ollama.url).host}`));
    assert.deepEqual([results[0].score, ollama.requests[0].body.options], [1, { temperature: 0, num_ctx: 8192 }]);
  }),
];

function judged(t, keys, variables = "") {
  const cases = [{ id: "one", output: "Hi", assertions: [{ type: "judge", rubric: "Kind" }] }];
  return project(t, { "a.suite.json": { name: "a", cases, ...keysIn(keys) }, ".env": variables });
}

const scoresOf = async (p) => (await runProject(p.root)).results.map(({ score }) => score);
