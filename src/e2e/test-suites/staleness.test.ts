// When a recording holds and when it does not: edits during a call, failures, conflicts, ignored files and links.
import assert from "node:assert/strict";
import { renameSync, symlinkSync, truncateSync } from "node:fs";
import { test } from "node:test";
import { gitProject } from "../support/git-project.js";
import { project, suiteSource } from "../support/project.js";
import { smallLibrary } from "../support/small-library.js";

const bot = (run, more = "") =>
  `import fs from "node:fs";\n${suiteSource(`{
    name: "bot", dependsOn: ["bot/**"], run: ${run}, ${more}
    assertions: [r.contains("yes")], cases: [{ id: "a", input: "q" }],
  }`)}`;
const READ = 'fs.readFileSync("bot/prompt.txt", "utf8")';

for (const [title, after] of [
  ["put back before the call ends", 'fs.writeFileSync("bot/prompt.txt", "no");'],
  ["put back later", ""],
]) {
  test(`nothing is stored for a dependsOn file that is edited during a call and ${title}`, async (t) => {
    const run = `() => { fs.writeFileSync("bot/prompt.txt", "yes"); const said = ${READ}; ${after} return said; }`;
    const app = project(t, { "bot/prompt.txt": "no", "bot.suite.mjs": bot(run) });
    const { stdout, stderr } = await app.expect(3, "record");
    assert.match(stdout + stderr, /bot\/prompt\.txt changed while it was being recorded/);
    assert.deepEqual(
      Object.keys(app.store()).filter((path) => !path.startsWith("apps/traces/")),
      [],
    );
  });
}

test("nothing is stored for a source that is edited and put back while its tests run", async (t) => {
  const app = smallLibrary(t, { thresholds: { lines: 0, branches: 0 } });
  const [{ cases }] = JSON.parse((await app.expect(0, "list --format json")).stdout).suites;
  const source = JSON.stringify(app.path(cases[0].id));
  app.write({
    "touch.cjs": `const fs = require("fs"), text = fs.readFileSync(${source}); fs.writeFileSync(${source}, ""); fs.writeFileSync(${source}, text);`,
  });
  app.edit("unit.suite.json", "{", '{ "nodeArgs": ["--require", "./touch.cjs"],');
  const { stdout, stderr } = await app.expect(3, "record");
  assert.match(stdout + stderr, /changed while it was being recorded/);
  assert.deepEqual(
    Object.keys(app.store()).filter((path) => !path.includes("/lists/")),
    [],
  );
});

test("a failure for other inputs leaves a good recording as it is", async (t) => {
  const run = `() => { if (process.env.NO_KEY) throw new Error("no key"); return ${READ}; }`;
  const app = project(t, { "bot/prompt.txt": "yes", "bot.suite.mjs": bot(run) });
  await app.expect(0, "record");
  const before = app.store();
  app.write({ "bot/prompt.txt": "yes!" });
  await app.expect(3, "record", { NO_KEY: "1" });
  await app.expect(3, "run");
  app.write({ "bot/prompt.txt": "yes" });
  await app.expect(0, "run");
  assert.deepEqual(app.store(), before);
});

test("recording one variant of a conflicted file keeps the matching side of the other", async (t) => {
  const app = project(t, { "bot.suite.mjs": bot(`() => ${READ}`, 'variants: ["small", "large"],') });
  const file = ".m2aitestkit/recordings/bot/a.json";
  const sides = [];
  for (const prompt of ["yes, ours", "yes, theirs"]) {
    app.write({ "bot/prompt.txt": prompt });
    await app.expect(0, "record");
    sides.push(app.read(file));
  }
  app.write({ [file]: `${"<".repeat(7)} a\n${sides[0]}${"=".repeat(7)}\n${sides[1]}${">".repeat(7)} b\n` });
  await app.expect(0, "record --stale --variant small");
  await app.expect(0, "run");
  assert.match((await app.expect(0, "record --stale")).stdout, /Recorded 0 calls/);
  assert.equal(app.read(file), sides[1]);
});

test("a glob skips what git ignores, also in a recording that lists it", async (t) => {
  const files = {
    "bot/prompt.txt": "yes",
    "bot/run.log": "1",
    "bot/cache/a": "1",
    "bot.suite.mjs": bot(`() => ${READ}`),
  };
  const app = gitProject(t, files);
  await app.expect(0, "record");
  app.write({ ".gitignore": "node_modules\n*.log\ncache/\n" });
  for (const step of ["run", "record --force"]) {
    await app.expect(0, step);
    app.write({ "bot/run.log": step, "bot/cache/a": step });
    await app.expect(0, "run");
  }
  app.remove("bot/run.log");
  await app.expect(0, "run");
  app.write({ "bot/new.txt": "not added yet" });
  await app.expect(3, "run");
});

test("a pattern that matches only ignored files takes them", async (t) => {
  const app = gitProject(t, { "bot/prompt.txt": "yes", "bot/b.js": "", "bot.suite.mjs": bot(`() => ${READ}`) });
  app.write({ ".gitignore": "node_modules\nbot\n" });
  await app.expect(0, "record");
  app.remove("bot/b.js");
  await app.expect(3, "run");
});

test("a file of more than 2 GiB can be in dependsOn", async (t) => {
  const app = project(t, { "bot/weights.bin": "", "bot.suite.mjs": bot('() => "yes"') });
  truncateSync(app.path("bot/weights.bin"), 2 ** 31 + 1);
  await app.expect(0, "record");
});

const stored = (...texts) => ({
  name: "bot",
  cases: [{ id: "a", output: "yes no", assertions: texts.map((text) => ({ type: "contains", text })) }],
});

async function linked(t, folder, target) {
  const app = gitProject(t, { "package.json": {}, "suites/bot.suite.json": stored("yes", "no") });
  await app.expect(0, "run --update-baseline");
  renameSync(app.path(folder), app.path(target));
  symlinkSync(target, app.path(folder));
  app.commit();
  app.write({ "suites/bot.suite.json": stored("yes") });
  return app;
}

for (const target of ["../outside", ".inside"]) {
  test(`a deleted assertion or suite shows where the suites' folder is a link to ${target}`, async (t) => {
    const app = await linked(t, "suites", target);
    for (const path of ["suites", "suites/bot.suite.json", "."]) await app.expect(1, `run ${path}`);
    app.write({ "suites/bot.suite.json": { ...stored("yes"), name: "other" } });
    await app.expect(1, "run suites");
  });
}

for (const [folder, target, code] of [
  [".m2aitestkit", ".inside", 1],
  [".m2aitestkit", "../outside", 2],
  ["suites", ".inside", 1],
  ["suites", "../outside", 2],
]) {
  test(`--base is exit ${code} for an accepted deletion where ${folder} is a link to ${target}`, async (t) => {
    const app = await linked(t, folder, target);
    await app.expect(0, "run --update-baseline");
    await app.expect(code, "run --base main --forbid-weakening");
  });
}
