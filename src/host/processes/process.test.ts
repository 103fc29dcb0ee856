import assert from "node:assert/strict";
import { delimiter, dirname } from "node:path";
import { test } from "node:test";
import { runProcess, toolEnvironment, withThisNode } from "./process.js";

const OTHER_NODE = dirname(process.execPath);

for (const [name, before, after] of [
  ["before another Node, and after the rest", ["/venv", OTHER_NODE, "/x"], ["/venv", "/own", OTHER_NODE, "/x"]],
  ["last where there is no other", ["/venv"], ["/venv", "/own"]],
  ["alone where there is no path", [], ["/own"]],
]) {
  test(`this Node's folder goes ${name}`, () =>
    assert.deepEqual(withThisNode(before.join(delimiter), "/own/node").split(delimiter), after));
}

test("a program does not run once its signal has aborted", async () => {
  const signal = AbortSignal.abort(new Error("too late"));
  const command = { name: "node", program: process.execPath, args: ["-e", ""], cwd: ".", env: {}, signal };
  await assert.rejects(runProcess(command), /too late/);
});

for (const [name, isKept] of [
  ["OPENAI_API_KEY", false],
  ["MISTRAL_API_KEY", false],
  ["GOOGLE_GENERATIVE_AI_API_KEY", false],
  ["CLAUDE_CODE_OAUTH_TOKEN", false],
  ["AWS_BEARER_TOKEN_BEDROCK", false],
  ["REPLAYGATE_RECORD", false],
  ["GOOGLE_CLOUD_PROJECT", true],
  ["DATABASE_URL", true],
]) {
  test(`the tools ${isKept ? "inherit" : "do not inherit"} ${name}`, (t) => {
    process.env[name] = "1";
    t.after(() => delete process.env[name]);
    assert.equal(name in toolEnvironment(), isKept);
  });
}
