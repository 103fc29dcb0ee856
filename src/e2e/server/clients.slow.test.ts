// The servers against other people's code: the official MCP client, an OpenAPI validator and Ajv.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { project } from "../support/project.js";
import { REPO } from "../support/shared-data.js";
import { smallLibrary } from "../support/small-library.js";
import { npm } from "../support/tarball.js";
import { CART_REQUEST, eventually, served } from "./served.js";

const folder = mkdtempSync(join(tmpdir(), "replaygate-clients-"));
after(() => rmSync(folder, { recursive: true, force: true }));
cpSync(join(REPO, "fixtures", "clients"), folder, { recursive: true });
await npm(folder, "ci");
const { Ajv, Client, StdioClientTransport, StreamableHTTPClientTransport, Validator } = await import(
  pathToFileURL(join(folder, "clients.js")).href
);

const TOKEN = "the-servers-own-token";
const TRANSPORTS = {
  stdio: async (_t, p) =>
    new StdioClientTransport({ command: process.execPath, args: [p.bin, "mcp"], cwd: p.root, stderr: "ignore" }),
  async http(t, p) {
    p.env = { REPLAYGATE_TOKEN: TOKEN };
    const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
    return new StreamableHTTPClientTransport(new URL("/mcp", (await served(t, p)).url), { requestInit });
  },
};
const GENERATIONS = { "2025-11-25": {}, "2026-07-28": { versionNegotiation: { mode: { pin: "2026-07-28" } } } };

for (const [transport, open] of Object.entries(TRANSPORTS)) {
  for (const [version, options] of Object.entries(GENERATIONS)) {
    test(`the official client, over ${transport}, with ${version}`, async (t) => {
      const p = smallLibrary(t, { thresholds: { lines: 0, branches: 0 } });
      const client = new Client({ name: "test", version: "1" }, options);
      await client.connect(await open(t, p));
      t.after(() => client.close());
      assert.equal(client.getNegotiatedProtocolVersion(), version);
      const { tools } = await client.listTools();
      for (const { inputSchema } of tools) new Ajv({ allowUnionTypes: true }).compile(inputSchema);
      const call = async (name, args = {}, how = {}) =>
        (await client.callTool({ name, arguments: args }, how)).structuredContent;

      assert.equal((await call("run_gate")).exitCode, 3);
      const progress = [];
      const recorded = await call("record_stale", {}, { onprogress: ({ message }) => progress.push(message) });
      assert.deepEqual([recorded.recorded, progress.includes("src/cart.js: coverage started")], [3, true]);
      assert.equal((await call("run_gate")).exitCode, 0);
      const { findings } = await call("list_findings", { file: "src/cart.js" });
      const [inline] = (await call("evaluate_tests", CART_REQUEST)).pairs;
      assert.deepEqual([findings[0].assertion, findings[0].line], ["coverage(lines)", 4]);
      const untried = findings.find(({ assertion }) => assertion === "error-paths");
      assert.equal(inline.problems[0].findings[0].message, untried.message);
      assert.equal((await call("check_output", { output: "{", assertions: [{ type: "is-json" }] })).status, "fail");
      assert.equal((await client.callTool({ name: "evaluate_tests", arguments: {} })).isError, true);

      const stop = new AbortController();
      const running = async () => (await call("api_health")).jobs.running;
      const runaway = { output: `${"a".repeat(60)}!`, assertions: [{ type: "matches", pattern: "^(a+)+$" }] };
      const cancelled = assert.rejects(call("check_output", runaway, { signal: stop.signal }));
      await eventually(async () => (await running()) === 1);
      stop.abort();
      await cancelled;
      await eventually(async () => (await running()) === 0);
    });
  }
}

test("the OpenAPI document is valid, and real responses fit it, with real Stryker", async (t) => {
  const server = await served(t, project(t), "--allow-code");
  const document = (await server.ask("/openapi.json")).json;
  assert.deepEqual(await new Validator().validate(structuredClone(document)), { valid: true });
  const ajv = new Ajv({ allowUnionTypes: true });
  function check({ content }, value) {
    const schema = document.components.schemas[content["application/json"].schema.$ref.split("/").at(-1)];
    assert.ok(ajv.validate(schema, value), ajv.errorsText());
  }
  for (const [path, { get, post }] of Object.entries<{ get; post }>(document.paths)) {
    const example = post?.requestBody.content["application/json"].example;
    if (post) check(post.requestBody, example);
    const { status, json } = await server.ask(path, example);
    assert.equal(status, 200, JSON.stringify(json));
    check((get ?? post).responses[200], json);
    if (post) check(post.responses[400], (await server.ask(path, {})).json);
  }
  const { json } = await server.ask("/evaluate", { ...CART_REQUEST, options: { mutation: true, coverage: true } });
  check(document.paths["/evaluate"].post.responses[200], json);
  const { mutation, error } = json.results.evaluations[0];
  assert.ok(mutation?.killed > 0 && mutation.findings.some(({ line }) => line === 3), error);
  assert.deepEqual(server.leftovers(), []);
});
