import assert from "node:assert/strict";
import { test } from "node:test";
import { FAKE_SECRETS, SECRET_BODY } from "../support/fake-secrets.js";
import { project, suiteSource } from "../support/project.js";
import { CART_TEST, cartReport, smallLibrary } from "../support/small-library.js";
import { scoreOf, standIn } from "../support/stand-in.js";
import { CART_REQUEST, eventually, MODERN_META, mcpServer } from "./served.js";

const RUNAWAY = { output: `${"a".repeat(60)}!`, assertions: [{ type: "matches", pattern: "^(a+)+$" }] };

test("both generations, and bad messages between them", async (t) => {
  const server = mcpServer(t, project(t), "--max-bytes 1000");
  const version = async (protocolVersion) =>
    (await server.rpc("initialize", { protocolVersion })).result.protocolVersion;
  assert.deepEqual([await version("2024-11-05"), await version("2026-07-28")], ["2024-11-05", "2025-11-25"]);
  server.send({ method: "notifications/initialized" });
  server.child.stdin.write(`\r\n{\n[]\n"${"x".repeat(100_000)}"\n{"jsonrpc":"2.0","id":"a","result":{}}\n`);
  assert.deepEqual((await server.rpc("ping")).result, {});
  const unnamed = server.received.filter(({ id }) => id === null);
  assert.deepEqual([unnamed.map(({ error }) => error.code), server.received.length], [[-32700, -32600, -32600], 6]);

  const { tools, ...rest } = (await server.rpc("tools/list", { _meta: MODERN_META })).result;
  assert.deepEqual([rest.resultType, rest.ttlMs, rest.cacheScope], ["complete", 0, "private"]);
  const writers = tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name);
  assert.deepEqual(writers, ["record_stale"]);
  for (const name of ["update_baseline", "constructor", 1])
    assert.equal((await server.rpc("tools/call", { name })).error.code, -32602);
  for (const { name } of tools) {
    const { result } = await server.rpc("tools/call", { name, arguments: { updateBaseline: true } });
    assert.deepEqual([result.isError, result.structuredContent.error.field], [true, "updateBaseline"]);
  }
  assert.match((await server.call("run_gate")).error.message, /no suite was found/);
});

test("advice is marked as such by evaluate and by the MCP tools, and is no call to mend", async (t) => {
  const testCode = `${CART_TEST}test("takes a member", () => { total(1, true); });\n`;
  const p = smallLibrary(t, { coverage: false, advisory: [] }, { "test/cart.test.js": testCode });
  const judge = await standIn(t, () => scoreOf(5, "good"));
  const { stderr } = await p.expect(
    0,
    "evaluate --pair src/cart.js=test/cart.test.js --provider openai --model m",
    judge.env,
  );
  assert.match(stderr, /; advice from every-test-asserts/);
  assert.doesNotMatch(stderr, /; fails/);

  const server = mcpServer(t, p);
  const sent = { ...CART_REQUEST, pairs: [{ ...CART_REQUEST.pairs[0], testCode }] };
  const { pairs, next } = await server.call("evaluate_tests", sent);
  const problem = pairs[0].problems.find(({ assertion }) => assertion === "every-test-asserts");
  assert.deepEqual([problem.advisory, problem.findings[0].advisory], [true, true]);
  assert.match(next, /^What is marked advisory does not block/);
  const { findings } = await server.call("list_findings", { file: "src/cart.js" });
  assert.equal(findings.find(({ message }) => message.includes("takes a member")).advisory, true);
});

test("an agent's loop: what is weak, record, and the gate, with the baseline untouched", async (t) => {
  const p = smallLibrary(
    t,
    {
      exclude: "src/money.js",
      mutation: { report: "report.json" },
      thresholds: { lines: 0, branches: 0, mutation: 0 },
    },
    { "report.json": cartReport(["Killed", "Survived"]) },
  );
  const server = mcpServer(t, p);
  const unrecorded = await server.call("list_findings", { file: "src/cart.js" });
  assert.match(unrecorded.next, /^The list is not complete.*record_stale/);
  assert.equal((await server.call("record_stale")).recorded, 3);
  const { findings } = await server.call("list_findings", { file: p.path("test/cart.test.js") });
  assert.deepEqual([findings[0].line, findings[0].diff[1]], [6, "+ return round(member ? net + 1 : net);"]);
  assert.match((await server.call("list_findings", { file: "cart.js" })).error.message, /Did you mean "src\/cart.js"/);

  await p.expect(0, "run --update-baseline");
  const stored = p.store();
  p.write({ "test/cart.test.js": `${CART_TEST}test("nothing", () => {});\n` });
  const { exitCode, problems, next } = await server.call("run_gate");
  assert.deepEqual([exitCode, problems[0].assertions, problems[0].findings[0].line], [1, ["every-test-asserts"], 5]);
  assert.match(next, /^Call record_stale.*ask a person/);
  assert.deepEqual([p.store(), server.leftovers()], [stored, []]);
});

test("paid calls wait for --allow-paid, today's code is loaded, and a suite's prints stay off the protocol", async (t) => {
  const suite = (word) => `${suiteSource(`{ name: "bot", run: () => "hello",
    cases: [{ id: "a", input: 1, assertions: [r.contains("${word}")] }] }`)}
    console.log("${FAKE_SECRETS.openai}");
    (await import("node:fs")).writeSync(1, "raw\\n");
    process.send?.({ result: { exitCode: 0 } });`;
  const p = project(t, { "bot.suite.mjs": suite("hello") });
  const free = mcpServer(t, p);
  assert.match((await free.call("record_stale")).next, /no paid calls/);
  assert.deepEqual(p.store(), {});
  const paid = mcpServer(t, p, "--allow-paid");
  assert.equal((await paid.call("record_stale")).recorded, 1);
  p.write({ "bot.suite.mjs": suite("goodbye") });
  assert.equal((await paid.call("run_gate")).exitCode, 1);
  p.write({ "bot.suite.mjs": "process.exit(0)" });
  assert.match((await paid.call("run_gate")).error.message, /ended before it had a result/);
  paid.child.stdin.end();
  const { code, stderr } = await paid.finished;
  assert.deepEqual([code, stderr.includes("[redacted:"), stderr.includes(SECRET_BODY)], [0, true, false]);
});

test("an output that cannot be judged is no pass, and a cancelled request gets no answer", async (t) => {
  const server = mcpServer(t, project(t, { ".env": `OPENAI_BASE_URL=${(await standIn(t)).url}` }));
  const assertions = [
    { type: "has-fields", paths: ["a"] },
    { type: "judge", rubric: "polite" },
  ];
  const { status, results } = await server.call("check_output", { output: { a: 1 }, assertions });
  assert.deepEqual([status, results.map((each) => each.status)], ["unevaluable", ["pass", "unevaluable"]]);
  const similar = { type: "embedding-similarity", reference: "a", provider: "openai", model: "e", threshold: 0.5 };
  const unpaid = await server.call("check_output", { output: "a", assertions: [similar] });
  assert.match(unpaid.results[0].message, /no embedding model may be asked/);
  const slip = await server.call("check_output", { output: "", assertions: [{ type: "custom" }] });
  assert.equal(slip.error.field, "assertions[0].type");

  server.send({ id: "slow", method: "tools/call", params: { name: "check_output", arguments: RUNAWAY } });
  await eventually(() => server.leftovers().length === 1);
  server.send({ method: "notifications/cancelled", params: { requestId: "slow" } });
  server.child.stdin.end();
  await server.finished;
  assert.deepEqual([server.received.length, server.leftovers()], [3, []]);
});

test("a runaway pattern ends at the time limit", async (t) => {
  const server = mcpServer(t, project(t), "--max-seconds 1");
  assert.equal((await server.call("check_output", RUNAWAY)).error.code, "time-limit");
  assert.deepEqual(server.leftovers(), []);
});
