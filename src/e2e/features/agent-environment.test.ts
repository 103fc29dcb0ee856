import assert from "node:assert/strict";
import { chmodSync, existsSync } from "node:fs";
import { test } from "node:test";
import { evalProject, nodeAgent } from "../support/eval-project.js";
import { standIn } from "../support/stand-in.js";

const NAMES = ["DB_URL", "SHOP_KEY", "SHOP_HOST", "ANTHROPIC_MODEL", "COPILOT_MODEL", "FROM_SHELL"];
const DOTENV = "DB_URL=db\nSHOP_KEY=key\nSHOP_HOST=host\nANTHROPIC_MODEL=a\nCOPILOT_MODEL=c\n";

/** An agent that writes down which of the variables it has. */
function watched(t, files = {}) {
  const p = evalProject(t, {}, { ".env": DOTENV, ...files });
  const source = `fs.writeFileSync(${JSON.stringify(p.path("seen"))}, ${JSON.stringify(NAMES)}.filter((name) => process.env[name]).join()); console.log("done")`;
  for (const program of ["claude", "copilot"]) {
    p.write({ [`node_modules/.bin/${program}`]: `#!${process.execPath}\nconst fs = require("fs"); ${source}` });
    chmodSync(p.path(`node_modules/.bin/${program}`), 0o755);
  }
  const use = (front) => p.set({ stdout_contains: ["done"] }, { front: { runner: nodeAgent(source), ...front } });
  return { ...p, use };
}

const LOADER = {
  "a.suite.js": `process.env.DB_URL = "db"; export default { name: "a", cases: [{ id: "a", output: "{}" }], assertions: [{ type: "is-json" }] };`,
};

for (const [name, front, expected, files] of [
  ["a command gets none of .env", { allow: [] }, ""],
  ["not even where a suite has loaded the file", { allow: ["shell"] }, "", LOADER],
  ["an eval asks for one variable", { allow: ["env(SHOP_KEY)"] }, "SHOP_KEY,"],
  ["an eval asks by a glob", { allow: ["env(SHOP_*)"] }, "SHOP_KEY,SHOP_HOST,"],
  ["an eval asks for all", { allow: ["env"] }, "DB_URL,SHOP_KEY,SHOP_HOST,ANTHROPIC_MODEL,COPILOT_MODEL,"],
  ["Claude Code gets its own settings", { runner: "claude" }, "ANTHROPIC_MODEL,"],
  ["Copilot gets its own settings", { runner: "copilot" }, "COPILOT_MODEL,"],
]) {
  test(name, { skip: process.platform === "win32" }, async (t) => {
    const p = watched(t, files);
    p.use(front);
    await p.cli("record", { FROM_SHELL: "yes" });
    assert.equal(p.read("seen"), `${expected}FROM_SHELL`);
  });
}

test("asking for a variable leaves a recording fresh", async (t) => {
  const p = watched(t);
  p.use({ allow: [] });
  await p.expect(0, "record");
  p.use({ allow: ["env(SHOP_KEY)"] });
  await p.expect(0, "run");
});

for (const command of ["record", "record --force", "run --live"]) {
  test(`EVALPILOT_RUNNER=mock starts no agent, and stores nothing: ${command}`, async (t) => {
    const p = watched(t);
    p.use({});
    const { stdout, stderr } = await p.expect(3, command, { EVALPILOT_RUNNER: "mock" });
    assert.match(stdout + stderr, /Stopped: EVALPILOT_RUNNER rules out agents/);
    assert.deepEqual([existsSync(p.path("seen")), p.store()], [false, {}]);
  });
}

test("EVALPILOT_RUNNER=mock leaves a real recording to replay", async (t) => {
  const p = watched(t);
  p.use({});
  await p.expect(0, "record", { EVALPILOT_RUNNER: "copilot" });
  const before = p.store();
  await p.expect(3, "record --force", { EVALPILOT_RUNNER: "mock" });
  assert.deepEqual(p.store(), before);
  await p.expect(0, "run", { EVALPILOT_RUNNER: "mock" });
});

test("EVALPILOT_RUNNER=mock lets a script play, and asks no judge", async (t) => {
  const server = await standIn(t);
  const p = evalProject(t, { answer: "done" }, {}, { judge: { provider: "openai", model: "m" } });
  p.set({ judge: { criteria: "It is done." } });
  const { stdout } = await p.expect(3, "record", { ...server.env, EVALPILOT_RUNNER: "mock" });
  assert.match(stdout, /Recorded 1 call \(1 agent\); 1 not made/);
  assert.equal(server.requests.length, 0);
});
