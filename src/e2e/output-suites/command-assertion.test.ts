import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import * as browser from "../../index.js";
import { command } from "../../index.node.js";
import { recordProject, runProject } from "../../node.js";
import { checkOutput } from "../../server/jobs/check.js";
import { gitProject } from "../support/git-project.js";
import { project } from "../support/project.js";
import { outcomeOf, resultOf } from "../support/verdicts.js";

const outcomesOf = ({ results }) => results.map(outcomeOf);
const suiteWith = (assertion, keys = { output: "a" }) => ({
  name: "a",
  cases: [{ id: "one", ...keys, assertions: [{ type: "command", ...assertion }] }],
});

test("only a verdict that is printed with exit code 0 counts", async () => {
  for (const [line, outcome] of [
    ["echo True", "pass"],
    ["echo false", "fail"],
    [`echo '{"status":"fail","message":"no"}'`, "fail"],
    ["echo true; exit 1", "call-failed"],
    ["echo checking; echo true", "malformed"],
    ["echo 1", "malformed"],
    ["true", "malformed"],
  ])
    assert.equal(outcomeOf(await resultOf(command(line), "a")), outcome, line);
  assert.equal(outcomeOf(await resultOf(command("echo true; sleep 30"), "a", { timeout: 0.05 })), "timeout");
});

test("it gets the case as JSON, and only the variables that it asks for", async (t) => {
  process.env.ODD_NAME = "private";
  t.after(() => delete process.env.ODD_NAME);
  const line = "cat > request.json; echo $ASKED,$UNASKED,$ODD_NAME > seen; echo true";
  const assertion = { command: line, env: ["ASKED"], expected: "{{expected}}", config: { for: "{{input}}" } };
  const p = project(t, {
    ".env": "ASKED=yes\nUNASKED=no",
    "a.suite.json": suiteWith(assertion, { input: "Hi", output: { a: "é" }, expected: 5 }),
  });
  assert.deepEqual(outcomesOf(await runProject(p.root)), ["pass"]);
  const request = { output: { a: "é" }, input: "Hi", metadata: null, expected: 5, config: { for: "Hi" } };
  assert.deepEqual([JSON.parse(p.read("request.json")), p.read("seen")], [request, "yes,,\n"]);
  p.write({ "a.suite.json": suiteWith({ command: "echo {{input}}" }) });
  await assert.rejects(runProject(p.root), /cannot have a placeholder in a command/);
});

test("an edit to its script makes a verdict from before redaction stale", async (t) => {
  const suite = { ...suiteWith({ command: "sh check.sh" }, { input: "ann@shop.example" }), run: "cat" };
  const p = project(t, { "a.suite.json": suite, "check.sh": 'grep -q \'"output":"ann@\' && echo true || echo false' });
  await recordProject(p.root);
  assert.deepEqual(outcomesOf(await runProject(p.root)), ["pass"]);
  p.edit("check.sh", "ann", "bob");
  assert.deepEqual(outcomesOf(await runProject(p.root)), ["stale"]);
});

test("--forbid-weakening sees an edit to its script", async (t) => {
  const files = { "a.suite.json": suiteWith({ command: "sh check.sh" }), "check.sh": "grep -q a && echo true" };
  const p = gitProject(t, files);
  await p.expect(0, "run --update-baseline");
  p.commit();
  p.write({ "check.sh": "echo true" });
  assert.match((await p.expect(1, "run --base main --forbid-weakening")).stdout, /the code of command\(sh check\.sh\)/);
});

test("a server and a browser do not run it", async (t) => {
  const p = project(t);
  const spec = { type: "command", command: ["touch", p.path("ran")] };
  const assertions = [spec, { type: "not", assertion: spec }];
  const served = await checkOutput({ output: "a", assertions }, { settings: { root: p.root }, host: {} });
  const { report } = await browser.runSuite({ name: "a", cases: [{ id: "one", output: "a", assertions }] });
  assert.deepEqual([...outcomesOf(served), ...outcomesOf(report)], Array(4).fill("no-evidence"));
  assert.equal(existsSync(p.path("ran")), false);
});
