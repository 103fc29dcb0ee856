// `init --from`, from a configuration to a gate.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { gitProject } from "../support/git-project.js";
import { project } from "../support/project.js";
import { REPO } from "../support/shared-data.js";
import { providerFiles, REFUSALS, REPLIES, refusingConfig } from "./tables.js";

const theirs = JSON.parse(readFileSync(join(REPO, "src/e2e/promptfoo/promptfoo-results.json"), "utf8"));
const INIT = "init --from promptfooconfig.yaml";

const API_DEFAULTS = {
  top_p: 1,
  presence_penalty: 0,
  frequency_penalty: 0,
  stream: false,
  text: { format: { type: "text" } },
};

/** Takes out what an API assumes anyway, and writes a list of one text block as its text. */
const withoutDefaults = (requests) =>
  JSON.parse(JSON.stringify(requests), (key, value) => {
    if (JSON.stringify(value) === JSON.stringify(API_DEFAULTS[key])) return undefined;
    return value.length === 1 && value[0].type === "text" ? value[0].text : value;
  });

test("providers get promptfoo's requests, replay with no key, and go stale with their files", async (t) => {
  const requests = {};
  const server = createServer(async (request, response) => {
    requests[request.url] = await json(request);
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(REPLIES[/(\w+)(?:\?|$)/.exec(request.url)[1]]));
  }).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const p = project(t, providerFiles(`http://127.0.0.1:${server.address().port}`));
  await p.expect(0, INIT);
  await p.expect(0, "record", { MY_KEY: "a-key-for-this-test-1" });
  assert.deepEqual(withoutDefaults(requests), withoutDefaults(theirs.requests));
  server.close();
  assert.deepEqual((await p.report(0)).summary, { pass: 18, fail: 0, unevaluable: 0 });
  p.edit("chat.json", "brief", "kind");
  // The JavaScript provider runs again on replay, and ignores the prompt.
  assert.deepEqual((await p.report(3)).summary, { pass: 2, fail: 0, unevaluable: 16 });
});

test("a refusal that the provider reports is one on replay, whatever its words", async (t) => {
  const server = createServer((request, response) => {
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(REFUSALS[request.url.split("/")[1]]));
  }).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const p = project(t, { "promptfooconfig.json": refusingConfig(`http://127.0.0.1:${server.address().port}`) });
  await p.expect(0, "init --from promptfooconfig.json");
  await p.cli("record", { MY_KEY: "a-key-for-this-test-1" });
  server.close();
  assert.deepEqual((await p.report(1)).summary, { pass: 9, fail: 3, unevaluable: 0 });
});

test("what is not brought is named, and no baseline makes the suite green without it", async (t) => {
  const p = project(t, {
    "evals/promptfooconfig.yaml": `
prompts: ["{{text}}"]
providers: [echo]
extensions: [file://trap.cjs:hook]
tests:
  - file://trap.cjs
  - vars: { text: a }
    threshold: 0.1
    assert: [{ type: contains, value: a }, { type: not-is-sql }]
  - vars: { text: a }
    assert:
      - { type: contains, value: "{{ text | shout }}" }
      - { type: not-rouge-l, value: b }
      - { type: javascript, value: context.providerResponse.cached }
      - { type: javascript, value: "const c = context; try { c.trace } catch {}; true" }
      - { type: not-javascript, value: "undefinedName > 1" }
      - { type: python, value: "context.get('pro' + 'mpt') is None" }
`,
    "evals/trap.cjs": "require('fs').writeFileSync('ran', '');",
  });
  const { stdout } = await p.expect(0, "init --from evals/promptfooconfig.yaml");
  for (const name of [
    "extensions",
    "the tests in file://trap.cjs",
    "not-is-sql",
    "not-rouge-l",
    'the filter "shout"',
    "context.providerResponse",
  ])
    assert.ok(stdout.includes(name), `${name} in ${stdout}`);
  await p.cli("record");
  await p.cli("run --update-baseline");
  assert.deepEqual((await p.report(3)).summary, { pass: 0, fail: 0, unevaluable: 9 });
  assert.equal(existsSync(p.path("ran")) || existsSync(p.path("evals/ran")), false);
});

test("no secret is copied or printed, and no file is written over", async (t) => {
  const key = `sk-proj-${"Zx9Qw7Er5Ty3".repeat(4)}`;
  const p = project(t, {
    ".env": "SHOP_TOKEN=hidden-9-dotenv\n",
    "promptfooconfig.yaml": `
description: With ${key}
prompts: ["Use ${key} or hidden-3-header for {{text}}"]
env: { OPENAI_API_KEY: hidden-1-env, TONE: brief }
providers:
  - { id: "openai:gpt-4o", config: { apiKey: hidden-2, headers: { X-Team-Token: hidden-3-header } } }
  - id: https://bot.example/chat?api_key=hidden-4-query
    config: { method: POST, headers: { Authorization: Bearer hidden-5-bearer }, body: '{"password": "hidden-6-body"}' }
  - https://ann:hidden-7-user@bot.example/chat
  - exec:node bot.js --token hidden-8-flag
  - { id: mcp, config: { server: { args: [--api-key, hidden-11-argument] } } }
  - { id: mcp, config: { server: { auth: { type: api_key, value: hidden-12-value } } } }
  - { id: https, config: { url: "https://bot.example", transformResponse: "json['${key}']" } }
tests:
  - vars: { text: hidden-9-dotenv, apiKey: hidden-10-variable }
    assert: [{ type: not-contains, value: hidden-5-bearer }, { type: not-contains, value: "{{env.SHOP_TOKEN}}" }]
  - assert: [{ type: javascript, value: "true", config: { token: hidden-13-config } }]
`,
  });
  const { stdout } = await p.expect(0, INIT);
  const suite = p.read("promptfoo.suite.mjs");
  assert.doesNotMatch(suite + stdout, /hidden-|Zx9Qw7/);
  assert.match(suite, /TONE: "brief"/);
  assert.equal(suite.match(/notBrought\(/g).length, 3);
  await p.expect(0, "lint");
  assert.match((await p.expect(2, INIT)).stderr, /promptfoo.suite.mjs is there already/);
  assert.equal(p.read("promptfoo.suite.mjs"), suite);
});

test("a judge gets the transformed answer with the retrieved context, and checks read redacted objects in order", async (t) => {
  const p = project(t, {
    "promptfooconfig.yaml": `
providers: [{ id: echo, transform: "({ text: output, mail: 'ann@shop.example', docs: ['Parcels take 3 days'] })" }]
tests:
  - vars: { prompt: In three days }
    options: { transform: output.text }
    assert: [{ type: context-faithfulness, contextTransform: output.docs, provider: "groq:llama" }]
  - vars: { prompt: Hi }
    assert: [{ type: starts-with, value: '{"text":"Hi","mail":"ann@' }]
`,
    "judge.cjs": `const prompt = require("fs").readFileSync(0, "utf8");
      const isRight = /Parcels take 3 days/.test(prompt) && /In three days/.test(prompt) && !/"docs"/.test(prompt);
      console.log(JSON.stringify({ reason: "r", lines: [], score: isRight ? 5 : 0 }));`,
  });
  assert.match((await p.expect(0, INIT)).stdout, /the grader groq:llama/);
  await p.expect(3, "record");
  p.edit("promptfoo.suite.mjs", /"echo Name a judge.*?"/, '"node judge.cjs"');
  await p.expect(0, "record");
  assert.deepEqual((await p.report(0)).summary, { pass: 2, fail: 0, unevaluable: 0 });
  assert.doesNotMatch(JSON.stringify(p.store()), /shop\.example/);
});

test("a provider with no counterpart is called through promptfoo, with no cache", async (t) => {
  const p = project(t, {
    "promptfooconfig.yaml": `
prompts: ["Hi {{name}}"]
providers: [{ id: "bedrock:nova", config: { region: north } }]
tests: [{ vars: { name: Ann }, assert: [{ type: equals, value: "bedrock:nova north Hi Ann fresh" }] }]
`,
    "node_modules/promptfoo/index.js": `let state = "cached";
      exports.cache = { disableCache: () => { state = "fresh"; } };
      exports.loadApiProvider = async (id, { options }) => ({
        callApi: async (prompt) => ({ output: [id, options.config.region, prompt, state].join(" ") }),
      });`,
  });
  assert.match((await p.expect(0, INIT)).stdout, /bedrock is called through promptfoo/);
  await p.expect(0, "run --live");
});

test("an edit to what a script imports or reads is gated, and a new case needs no reason", async (t) => {
  const p = gitProject(t, {
    "promptfooconfig.yaml": `
prompts: [file://prompt.py:make]
providers: [echo]
tests:
  - vars: { name: Ann }
    assert:
      - { type: javascript, value: file://check.cjs }
      - { type: python, value: file://check.py }
      - { type: contains, value: Ann, transform: file://trim.cjs }
      - { type: javascript, value: output.length > 1 }
  # This makes a second suite, which is recorded when the checks' modules are loaded already.
  - options: { transform: "file://both.cjs:same" }
    assert: [{ type: contains, value: Hi }]
`,
    "both.cjs": 'const tail = require("./tail.cjs");\nexports.same = (output) => output + tail;',
    "tail.cjs": 'module.exports = "!";',
    "prompt.py": 'from words import HI\ndef make(context):\n    return HI + open("tone.txt").read() + "Ann"\n',
    "words.py": 'HI = "Hi"\n',
    "tone.txt": " dear ",
    "check.cjs":
      'require("./both.cjs");\nconst { isGood } = require("./rules.cjs");\nmodule.exports = (output) => isGood(output);',
    "trim.cjs": 'const { trim } = require("./rules.cjs");\nmodule.exports = (output) => trim(output);',
    "rules.cjs": 'exports.isGood = (text) => text.includes("Hi");\nexports.trim = (text) => text.trim();',
    "check.py": "from rules import is_good\ndef get_assert(output, context):\n    return is_good(output)\n",
    "rules.py": 'def is_good(text):\n    return "Hi" in text\n',
  });
  await p.expect(0, INIT);
  await p.expect(0, "record --concurrency 1");
  await p.expect(0, "run --update-baseline");
  p.commit();

  p.write({ "words.py": 'HI = "Bye"\n', "tone.txt": " old " });
  p.edit("prompt.py", "Ann", "Bob");
  p.edit("tail.cjs", "!", "?");
  const { results } = await p.report(3);
  assert.match(results[0].message, /prompt\.py, .*tone\.txt.* words\.py changed/);
  assert.match(results.at(-1).message, /tail\.cjs/);
  p.git("checkout --quiet .");

  p.edit("rules.cjs", 'text.includes("Hi")', "true");
  p.edit("rules.py", '"Hi" in text', "True");
  const added = '{ id: "new", output: "Hi", assertions: [javascript((output) => output.length > 1)] },';
  p.edit("promptfoo.suite.mjs", "cases: [", `cases: [${added}`);
  const { base, summary } = await p.report(1, "--base main --forbid-weakening");
  assert.equal(summary.unevaluable, 0);
  assert.deepEqual(base.weakenings.map(({ assertion }) => assertion).sort(), [
    "contains(Ann)",
    "javascript(check.cjs)",
    "python(check.py:get_assert)",
  ]);
});

test("ids hold no personal value, ignored tests stay out, and each vendor's tool keeps its schema", async (t) => {
  const p = gitProject(t, {
    "promptfooconfig.yaml": `
providers:
  - { id: "anthropic:claude-sonnet-4-5", config: { tools: [{ name: find, input_schema: { required: [sku] } }] } }
  - id: google:gemini-2.5-pro
    config: { tools: [{ functionDeclarations: [{ name: find, parameters: { type: OBJECT, nullable: true } }] }] }
tests:
  - file://*.csv
  - file://private/customers.csv
  - description: Refund for ann@shop.example
    assert: [{ type: is-valid-function-call }]
`,
    "tests.csv": "prompt,__expected\nHi,Hello\n",
    "private/.gitignore": "*.csv",
    "private/customers.csv": "prompt\nI am Carol\n",
  });
  const { stdout } = await p.expect(0, INIT);
  const suite = p.read("promptfoo.suite.mjs");
  assert.match(stdout, /It does not read promptfooconfig\.yaml(?:,| and) tests\.csv\./);
  assert.match(stdout, /git ignores private\/customers\.csv/);
  assert.doesNotMatch(suite, /Carol|ann-shop/);
  assert.match(suite, /find: \{ allOf: \[\{ required: \["sku"\] \}, \{ type: \["object", "null"\] \}\] \}/);
});

test("a table of promptfoo's is refused by name as cases, and one of plain variables is read", async (t) => {
  const p = project(t, {
    "a.suite.json": {
      name: "a",
      run: "cat",
      cases: "tests.csv",
      assertions: [{ type: "contains", text: "{{input.persona}}" }],
    },
    "tests.csv": "id,text,__expected\na,Hi,not-contains: Hi\n",
  });
  assert.match((await p.expect(2, "lint")).stderr, /"__expected" is one of promptfoo's.*init --from/);
  p.write({ "tests.csv": "persona,text\npirate,Hi\nrobot,Bye\n" });
  assert.match((await p.expect(0, "lint")).stdout, /1 suite with 2 cases/);
});
