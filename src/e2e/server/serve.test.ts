import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { test } from "node:test";
import { jsonSchema } from "../../assertions/json-schema/assertion.js";
import { scoreTests } from "../../node.js";
import { FAKE_SECRETS, SECRET_BODY } from "../support/fake-secrets.js";
import { project } from "../support/project.js";
import { smallLibrary } from "../support/small-library.js";
import { scoreOf, standIn } from "../support/stand-in.js";
import { resultOf } from "../support/verdicts.js";
import { CART_REQUEST, eventually, isAlive, MODERN_META, served } from "./served.js";

const JUDGE = "--provider openai --model m";
const withTest = (testCode, more = {}) => ({ pairs: [{ codeFileName: "a.js", sourceCode: "1", testCode }], ...more });

async function checkDocumented(server, path, method, { status, json }) {
  const { paths, components } = (await server.ask("/openapi.json")).json;
  const { schema } = paths[path][method].responses[status].content["application/json"];
  const result = await resultOf(jsonSchema(components.schemas[schema.$ref.split("/").at(-1)]), json);
  assert.equal(result.status, "pass", result.message);
}

test("POST /evaluate gives what evaluate gives, and both protocols keep to what is documented", async (t) => {
  const judge = await standIn(t, () => scoreOf(2, `thin, unlike ${FAKE_SECRETS.openai}`));
  const p = smallLibrary(t);
  p.env = judge.env;
  await p.expect(0, `evaluate --pair src/cart.js=test/cart.test.js --coverage-dir . ${JUDGE}`);
  const server = await served(t, p, `${JUDGE} --allow-code`);
  const answer = await server.ask("/evaluate", { ...CART_REQUEST, options: { coverage: true } });
  const timeless = (text) => JSON.parse(text, (key, value) => (/^timestamp$|Ms$/.test(key) ? undefined : value));
  assert.deepEqual(timeless(answer.text), timeless(p.read("output/evaluation-results.json")));
  assert.equal(answer.json.results.evaluations[0].coverage.lines.percentage, 71.43);
  assert.ok(!answer.text.includes(SECRET_BODY));
  const prompts = judge.requests.map(({ body }) => JSON.stringify(body.messages));
  assert.deepEqual(prompts.slice(7).sort(), prompts.slice(0, 7).sort());
  await checkDocumented(server, "/evaluate", "post", answer);
  for (const path of ["/health", "/criteria"]) await checkDocumented(server, path, "get", await server.ask(path));
  assert.deepEqual(server.leftovers(), []);
});

test("POST /score gives what scoreTests gives", async (t) => {
  const task = {
    ...{ id: "double", language: "javascript", code: "function double(n) {\n  return n * 2;\n}\n" },
    bugs: [{ id: "squares", from: "* 2", to: "** 2" }],
  };
  const rows = [
    { id: 1, task, tests: "```js\nconsole.assert(double(3) === 6)\n```" },
    { task, tests: "console.assert(double(2) === 4)" },
    { task: { ...task, code: "* 2 (" }, tests: "console.assert(double(2) === 4)" },
  ];
  const server = await served(t, project(t), "--allow-code");
  const answer = await server.ask("/score", { rows, unfence: true });
  assert.deepEqual(answer.json.results, await scoreTests(rows, { unfence: true }));
  assert.deepEqual(
    answer.json.results.map(({ bugs }) => bugs?.caught),
    [["squares"], [], undefined],
  );
  await checkDocumented(server, "/score", "post", answer);
  assert.deepEqual(server.leftovers(), []);
});

test("bad requests get a 4xx that names the field, and the server goes on", async (t) => {
  const server = await served(t, project(t), "--max-bytes 2000 --max-pairs 1");
  const [pair] = withTest("t").pairs;
  const row = { task: "clamp", tests: "" };
  for (const [path, body, headers, expected] of [
    ["/evaluate", "{", {}, "400 body"],
    ["/evaluate", Buffer.from([0x22, 0xff, 0x22]), {}, "400 body"],
    ["/evaluate", withTest(1), {}, "400 pairs[0].testCode"],
    ["/evaluate", withTest("t", { options: { mutation: true } }), {}, "403 options.mutation"],
    ["/evaluate", { pairs: [pair, pair] }, {}, "413 pairs"],
    ["/evaluate", withTest("t".repeat(2000)), {}, "413 body"],
    ["/evaluate", withTest("t".repeat(2000)), { "transfer-encoding": "chunked" }, "413 body"],
    ["/evaluate", "[".repeat(900) + "]".repeat(900), {}, "413 body"],
    ["/evaluate", withTest("t"), { "content-type": "text/plain" }, "415 Content-Type"],
    ["/evaluate", withTest("t"), { host: "elsewhere.test" }, "403 Host"],
    ["/evaluate", withTest("t"), { origin: "https://elsewhere.test" }, "403 Origin"],
    ["/score", { rows: [row] }, {}, "403 rows"],
    ["/score", { rows: [row, row] }, {}, "413 rows"],
    ["/score", { rows: [{ ...row, task: "../tasks.jsonl" }] }, {}, "400 rows[0].task"],
    ["/score", { rows: [{ tests: "" }] }, {}, "400 rows[0].task"],
    ["/score", { rows: [row], python: "sh" }, {}, "400 python"],
    ["/mcp", {}, { origin: "https://elsewhere.test" }, "403 Origin"],
    ["/mcp", undefined, {}, "405 method"],
    ["/constructor", undefined, {}, "404 path"],
  ]) {
    const answer = await server.ask(path, body, { headers });
    assert.equal(`${answer.status} ${answer.json.error.field}`, expected);
    if (["/evaluate", "/score"].includes(path)) await checkDocumented(server, path, "post", answer);
  }
  const socket = connect(new URL(server.url).port, "127.0.0.1").end("not http\r\n\r\n");
  assert.match(Buffer.concat(await socket.toArray()).toString(), /^HTTP\/1.1 400 .*"code":"bad-request"/s);
  const echoed = await server.ask("/evaluate", { [FAKE_SECRETS.openai]: 1 });
  assert.deepEqual([echoed.status, echoed.text.includes(SECRET_BODY)], [400, false]);
  assert.doesNotMatch((await server.ask("/docs")).text, /(?:src|href)="(?:https?:)?\/\//);

  const answer = await server.ask("/evaluate", withTest('test("t", () => {})'));
  await checkDocumented(server, "/evaluate", "post", answer);
  const { scores, checks, averageScore } = answer.json.results.evaluations[0];
  const failed = checks.filter(({ status }) => status !== "pass").map(({ assertion }) => assertion);
  assert.deepEqual([scores, averageScore, failed], [[], undefined, ["every-test-asserts"]]);
});

test("MCP's headers must agree with its body", async (t) => {
  const server = await served(t, project(t));
  const usual = { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": "api_health" };
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "api_health", _meta: MODERN_META } };
  const version = "io.modelcontextprotocol/protocolVersion";
  const withMeta = (_meta) => ({ params: { ...call.params, _meta } });
  for (const [more, headers, expected] of [
    [{}, usual, "200 undefined"],
    [{}, { ...usual, "mcp-name": `=?base64?${btoa("api_health")}?=` }, "200 undefined"],
    [{}, { ...usual, "mcp-name": "run_gate" }, "400 -32020"],
    [{}, {}, "400 -32020"],
    [withMeta(undefined), usual, "400 -32602"],
    [withMeta({ [version]: "2026-07-28" }), usual, "400 -32602"],
    [withMeta({ ...MODERN_META, [version]: "2099" }), { ...usual, "mcp-protocol-version": "2099" }, "400 -32022"],
    [withMeta(undefined), { "mcp-protocol-version": "1999" }, "400 -32022"],
    [{ method: "ping" }, { ...usual, "mcp-method": "ping" }, "404 -32601"],
    [{ method: "other", params: {} }, {}, "200 -32601"],
    [{ id: undefined, method: "notifications/initialized", params: {} }, {}, "202 undefined"],
    [{ jsonrpc: "1" }, usual, "400 -32600"],
  ]) {
    const { status, json } = await server.ask("/mcp", { ...call, ...more }, { headers });
    assert.equal(`${status} ${json?.error?.code}`, expected);
  }
});

test("a token guards all but the docs, and neither it nor any key reaches the code that is sent", async (t) => {
  const p = project(t);
  assert.match((await p.expect(2, "serve --host 0.0.0.0")).stderr, /Set REPLAYGATE_TOKEN/);
  p.env = { REPLAYGATE_TOKEN: SECRET_BODY, CLOUD_LOGIN: "x" };
  const server = await served(t, p, "--allow-code --allow-origin https://app.test");
  for (const path of ["/health", "/criteria", "/evaluate", "/mcp", `/health?token=${SECRET_BODY}`])
    assert.equal((await server.ask(path)).status, 401);
  assert.equal((await server.ask("/docs")).status, 200);
  const preflight = await server.ask("/evaluate", undefined, {
    method: "OPTIONS",
    headers: { origin: "https://app.test" },
  });
  assert.deepEqual([preflight.status, preflight.headers["access-control-allow-origin"]], [204, "https://app.test"]);
  const code = `require("./a.js"); require("node:test")("t", () =>
    require("node:assert").equal(process.env.REPLAYGATE_TOKEN ?? process.env.CLOUD_LOGIN, undefined))`;
  const headers = { authorization: `Bearer ${SECRET_BODY}` };
  const { json } = await server.ask("/evaluate", withTest(code, { options: { coverage: true } }), { headers });
  assert.equal(json.results.evaluations[0].checks.find((each) => each.assertion === "tests-pass").status, "pass");
});

test("a request reads nothing outside its folder, and cannot replace the judge's program", async (t) => {
  const judge = (score) => `console.log(JSON.stringify({ reason: "r", lines: [], score: ${score} }))`;
  const p = project(t, {
    "judge.cjs": judge(2),
    "criteria.json": ["boundaries"],
    "asserts.js": "export const go = () => { expect(1).toBe(2); }",
    "idle.js": "export const go = () => {}",
  });
  p.write({ "judge.sh": `"${process.execPath}" judge.cjs` });
  const server = await served(
    t,
    p,
    "--provider command --model m --criteria criteria.json --judge-command sh\tjudge.sh",
  );
  const importing = (name) => ({
    codeFileName: `${name}.js`,
    sourceCode: "1",
    testCode: `import { go } from "../../../project/${name}.js"; test("t", () => { go(); });`,
  });
  const body = { pairs: ["asserts", "idle", "absent"].map(importing), files: { "judge.cjs": judge(5) } };
  const { evaluations } = (await server.ask("/evaluate", body)).json.results;
  const seen = evaluations.map(({ averageScore, checks }) => [
    averageScore,
    ...checks.map((each) => each.status + each.message?.split("(")[0]),
  ]);
  assert.deepEqual(seen, [seen[2], seen[2], [2, ...seen[2].slice(1)]]);
});

test("a full queue is a 429, a dropped request ends its processes, and shutdown drains", async (t) => {
  const p = project(t);
  const server = await served(t, p, "--allow-code --max-jobs 1 --max-queue 1");
  const waiting = withTest(
    `const fs = require("node:fs"); require("./a.js");
    require("node:test")("t", async () => {
      fs.writeFileSync(${JSON.stringify(p.path("pid"))}, String(process.pid));
      while (!fs.existsSync(${JSON.stringify(p.path("go"))})) await new Promise((go) => setTimeout(go, 20));
    });`,
    { options: { coverage: true } },
  );
  const hasStarted = () => existsSync(p.path("pid")) && p.read("pid") !== "";
  const hangUp = new AbortController();
  const first = server.ask("/evaluate", waiting, { signal: hangUp.signal });
  await eventually(hasStarted);
  const pid = Number(p.read("pid"));
  p.remove("pid");
  const second = server.ask("/evaluate", waiting);
  await eventually(async () => (await server.ask("/health")).json.jobs.waiting === 1);
  const third = await server.ask("/evaluate", waiting);
  assert.deepEqual([third.status, third.headers["retry-after"]], [429, "1"]);

  hangUp.abort();
  await assert.rejects(first);
  await eventually(hasStarted);
  await eventually(() => !isAlive(pid));
  assert.equal(server.leftovers().length, 1);

  server.child.kill();
  await server.until(/Finishing the open requests/);
  p.write({ go: "" });
  assert.equal((await second).json.results.evaluations[0].checks[0].status, "pass");
  assert.deepEqual([(await server.finished).code, server.leftovers()], [0, []]);
});
