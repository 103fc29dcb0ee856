// A recording of the user's own evaluator or judge goes stale with its code.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gitProject } from "../support/git-project.js";
import { execute, project, suiteSource } from "../support/project.js";
import { REPO } from "../support/shared-data.js";

const suite = (assertion, more = "") =>
  `const reference = "Paris";\n${suiteSource(`{
    name: "bot", ${more} assertions: [${assertion}], cases: [{ id: "a", output: "Paris" }],
  }`)}`;
const NEAR = 'r.semantic("near", (text) => text === reference)';

test("an evaluator's reference is an input, and its layout and its loader are not", async (t) => {
  const app = project(t, { "bot.suite.mjs": suite(NEAR) });
  await app.expect(0, "record");
  app.remove("bot.suite.mjs");
  app.link("typescript", join(REPO, "node_modules/typescript"));
  app.write({ "bot.suite.ts": suite("r.semantic('near', (text: string) => /* same */\n text === reference)") });
  await app.expect(0, "run");
  app.edit("bot.suite.ts", '"Paris";', '"Rome";');
  assert.match((await app.expect(3, "run")).stdout, /stale \(the evaluator changed\)/);
  await app.expect(0, "record");
  await app.expect(1, "run");
});

test("so is that of an evaluator that a program gives to assertOutput", async (t) => {
  const app = project(t, {
    "package.json": {},
    "check.mjs": `import * as r from "replaygate";\nconst reference = "Paris";\nawait r.assertOutput("Paris", [${NEAR}], { record: "a" });`,
  });
  const run = (env = {}) => execute(process.execPath, ["check.mjs"], { cwd: app.root, env });
  assert.equal((await run({ REPLAYGATE_RECORD: "1" })).code, 0);
  assert.equal((await run()).code, 0);
  app.edit("check.mjs", '"Paris";', '"Rome";');
  assert.match((await run()).stderr, /the evaluator changed/);
});

test("an evaluator can declare files and data", async (t) => {
  const declared = 'r.semantic("near", () => true, { dependsOn: "refs/*", inputs: { model: process.env.MODEL } })';
  const app = project(t, { "bot.suite.mjs": suite(declared), "refs/a": "1" });
  await app.expect(0, "record");
  await app.expect(3, "run", { MODEL: "other" });
  app.write({ "refs/b": "2" });
  await app.expect(3, "run");
  app.remove("refs");
  assert.match((await app.expect(2, "run")).stderr, /dependsOn "refs\/\*" matches no file/);
});

test("a judge's command rests on its program, on what that imports, and on what it declares", async (t) => {
  const files = {
    "judge.cjs": 'console.log(JSON.stringify({ reason: "ok", lines: [], score: require("./score.cjs") }));',
    "score.cjs": "module.exports = 5;",
    notes: "1",
  };
  const judge = 'judge: { provider: "command", model: "m", command: "node judge.cjs", dependsOn: ["notes"] },';
  const app = project(t, { ...files, "bot.suite.mjs": suite('r.judge("Right")', judge) });
  await app.expect(0, "record");
  for (const [file, from, to, code] of [
    ["judge.cjs", "console", "// Prints the score.\nconsole", 0],
    ["judge.cjs", '"ok"', '"fine"', 3],
    ["score.cjs", "5", "4", 3],
    ["notes", "1", "2", 3],
  ]) {
    app.edit(file, from, to);
    await app.expect(code, "run");
    app.write(files);
  }
});

for (const command of ["python3 judge.py", "python3 -m grader"]) {
  test(`a judge's command rests on what Python imports from the project: ${command}`, async (t) => {
    const files = {
      "judge.py": "import json\nimport grader.rules\n",
      "grader/__init__.py": "",
      "grader/__main__.py": "from . import rules\n",
      "grader/rules.py": "from .limits import BEST\n",
      "grader/limits.py": "BEST = 5\n",
      "grader/unused.py": "WORST = 1\n",
      "answer.json": { reason: "ok", lines: [], score: 5 },
    };
    // The files are only read, so the test needs no Python.
    const judge = `judge: { provider: "command", model: "m", command: "cat answer.json || ${command}" },`;
    const app = project(t, { ...files, "bot.suite.mjs": suite('r.judge("Right")', judge) });
    await app.expect(0, "record");
    app.edit("grader/unused.py", "1", "2");
    await app.expect(0, "run");
    app.edit("grader/limits.py", "5", "4");
    assert.match((await app.expect(3, "run")).stdout, /stale \(.*\.py changed\)/);
  });
}

test("a released recording stays fresh, and gains the hash with no call", async (t) => {
  const app = project(t, {}, { fixture: "frozen/outputs" });
  assert.match((await app.expect(0, "record --stale --only judge")).stdout, /Recorded 0 calls/);
  await app.expect(0, "run");
  app.edit("judge.cjs", /$/, "\nprocess.exitCode = 0;");
  assert.match((await app.expect(3, "run")).stdout, /stale \(judge\.cjs changed\)/);
});

test("a released recording is made again where git shows that its judge has changed since", async (t) => {
  const app = gitProject(t, {}, { fixture: "frozen/outputs" });
  app.commit();
  for (const [line, calls] of [
    ["// A comment.", 0],
    ["process.exitCode = 0;", 4],
  ]) {
    app.git("reset --quiet --hard");
    app.edit("judge.cjs", /$/, `\n${line}`);
    assert.match((await app.expect(0, "record --stale --only judge")).stdout, new RegExp(`Recorded ${calls} calls`));
  }
});

test("an evaluator has the same hash in a copy of the project that git ignores", async (t) => {
  const app = gitProject(t, { "bot.suite.mjs": suite(NEAR) });
  await app.expect(0, "record");
  app.write({ ".gitignore": "node_modules\ncopy\n" });
  for (const path of ["bot.suite.mjs", ".m2aitestkit"])
    cpSync(app.path(path), app.path(`copy/inner/${path}`), { recursive: true });
  await app.expect(0, "run copy/inner");
});
