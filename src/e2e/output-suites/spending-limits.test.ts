// One limit on every path that pays. Each test counts the requests that reach a loopback model.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertOutput, judge, runSuite } from "../../index.node.js";
import { runProject } from "../../node.js";
import { CART_REQUEST, mcpServer, served } from "../server/served.js";
import { project } from "../support/project.js";
import { CART, CART_TEST } from "../support/small-library.js";
import { scoreOf, standIn } from "../support/stand-in.js";

const PRICES = { m: { input: 1, output: 0 } };
const JUDGE = ["--provider", "openai", "--model", "m"];
const cases = Array.from({ length: 20 }, (_, index) => ({ id: `c${index}`, input: `question ${index}` }));
const REPLY = "Your parcel left on Monday. It should arrive within three days. Write to us if it does not.";

/** The model's first answer costs 0.01, and each later one 1. */
async function dearModel(t) {
  const server = await standIn(t, (_, number) => ({
    body: { ...scoreOf(5).body, model: "m", usage: { prompt_tokens: number === 1 ? 1e4 : 1e6, completion_tokens: 0 } },
  }));
  const shared = { prices: "prices.json", dependsOn: ["prices.json"] };
  const p = project(t, {
    "package.json": {},
    "prices.json": PRICES,
    ".env": `OPENAI_BASE_URL=${server.url}\n`,
    "src/cart.js": CART,
    "test/cart.test.js": CART_TEST,
    "app.suite.json": {
      name: "app",
      ...shared,
      run: { url: server.url, body: {} },
      assertions: [{ type: "is-json" }],
      cases,
    },
    "judged.suite.json": {
      ...{ name: "judged", prices: "prices.json", judge: { provider: "openai", model: "m" } },
      assertions: [{ type: "judge", rubric: "Polite" }],
      cases: cases.map((each) => ({ ...each, output: REPLY })),
    },
  });
  return { p, server };
}

const PRICED = [...JUDGE, "--prices", "prices.json"];
const COMMANDS = {
  record: ["record", "--suite", "app"],
  "run --live": ["run", "--live", "--suite", "app"],
  "run --live, with a judge": ["run", "--live", "--suite", "judged"],
  calibrate: ["calibrate", "--suite", "judged"],
  evaluate: ["evaluate", "--pair", "src/cart.js=test/cart.test.js", "--judge-runs", "3", ...PRICED],
  score: ["score", "--level", "0", "--isolation", "none", ...PRICED],
};

for (const [name, words] of Object.entries(COMMANDS)) {
  for (const [flag, limit, calls] of [
    ["--max-cost", "1", 2],
    ["--max-calls", "1", 1],
  ]) {
    test(`${name} stops at ${flag}, at any concurrency`, async (t) => {
      const { p, server } = await dearModel(t);
      const { stdout, stderr } = await p.expect(3, [...words, flag, limit, "--concurrency", "16"]);
      assert.equal(server.requests.length, calls);
      assert.match(stdout + stderr, new RegExp(`Stopped: ${flag} 1 is reached`));
    });
  }
}

for (const [name, words, expected] of [
  ["evaluate with no table", ["evaluate", "--pair", "src/cart.js=test/cart.test.js", ...JUDGE], /needs --prices FILE/],
  ["score with another model's price", ["score", ...PRICED, "--model", "n"], /needs the price of "n"/],
  ["a server with no table", ["mcp", ...JUDGE], /needs --prices FILE/],
  ["run --live with an unpriced judge", ["run", "--live"], /needs the price of "m", the judge of judged/],
  ["calibrate with an unpriced judge", ["calibrate"], /needs the price of "m", the judge of judged/],
]) {
  test(`--max-cost is refused before any call: ${name}`, async (t) => {
    const { p, server } = await dearModel(t);
    p.edit("judged.suite.json", '"prices":"prices.json",', "");
    assert.match((await p.expect(2, [...words, "--max-cost", "1"])).stderr, expected);
    assert.equal(server.requests.length, 0);
  });
}

for (const variable of ["npm_config_dry_run", "npm_config_max_cost", "npm_config_max_calls"]) {
  test(`a flag that npm took for its own stops record: ${variable}`, async (t) => {
    const { p, server } = await dearModel(t);
    assert.match((await p.expect(2, "record", { [variable]: "true" })).stderr, /npm kept --\S+ for itself/);
    assert.equal(server.requests.length, 0);
  });
}

test("runProject takes the limits", async (t) => {
  const { p, server } = await dearModel(t);
  assert.equal((await runProject(p.root, { live: true, suite: ["app"], maxCost: 1 })).exitCode, 3);
  assert.equal(server.requests.length, 2);
});

for (const [limits, expected] of [
  [{ maxCost: 1 }, 2],
  [{ maxCalls: 3 }, 3],
]) {
  test(`runSuite takes ${Object.keys(limits)}`, async () => {
    let calls = 0;
    function run(_input, { report }) {
      report({ cost: ++calls === 1 ? 0.01 : 1 });
      return "{}";
    }
    const suite = { name: "app", run, cases, assertions: [{ type: "is-json" }] };
    const { report } = await runSuite(suite, { mode: "live", ...limits });
    assert.deepEqual([calls, report.exitCode], [expected, 3]);
  });
}

test("assertOutput takes the limits", async () => {
  const options = { judge: { provider: "command", model: "m", command: "exit 1" }, maxCalls: 0 };
  await assert.rejects(assertOutput("Hello", [judge("Polite")], options), /--max-calls 0 is reached/);
});

test("the jobs of the REST server share one limit", async (t) => {
  const { p, server } = await dearModel(t);
  const api = await served(t, p, `${PRICED.join(" ")} --judge-runs 3 --max-cost 1`);
  const answers = await Promise.all([1, 2, 3].map(() => api.ask("/evaluate", CART_REQUEST)));
  assert.equal(server.requests.length, 2);
  for (const { text } of answers) assert.match(text, /--max-cost 1 is reached/);
});

test("the tools of the MCP server share one limit", async (t) => {
  const { p, server } = await dearModel(t);
  const mcp = mcpServer(t, p, `${JUDGE.join(" ")} --allow-paid --max-calls 3`);
  await mcp.rpc("initialize", {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "t", version: "1" },
  });
  const check = () => mcp.call("check_output", { output: REPLY, assertions: [{ type: "judge", rubric: "Polite" }] });
  assert.equal((await check()).status, "pass");
  const { recorded, next } = await mcp.call("record_stale", { suite: ["app"] });
  assert.equal(recorded, 2);
  assert.match(next, /--max-calls 3 is reached/);
  assert.equal((await check()).status, "unevaluable");
  assert.equal(server.requests.length, 3);
});
