// The manual's examples of pull requests, CI jobs and reports.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readJsonc } from "../../formats/jsonc.js";
import { readYaml } from "../../formats/yaml/read.js";
import { recordProject, runProject } from "../../node.js";
import { gitProject } from "../support/git-project.js";
import { project, suiteSource } from "../support/project.js";
import { smallLibrary } from "../support/small-library.js";
import { sheetsOf } from "../support/unzip.js";
import { assertHasKeys, gated, loads, runs, shell, swap } from "./pages.js";

const BOT = `import { readFileSync } from "node:fs";\n${suiteSource(`{
  name: "support", dependsOn: ["prompt.txt"], assertions: [r.contains("yes")],
  run: () => process.env.DRIFT ?? readFileSync(new URL("prompt.txt", import.meta.url), "utf8"),
  cases: ["a", "b", "c", "d", "refund"].map((id) => ({ id })),
}`)}`;

/** A branch that has not yet left a green `origin/main`. */
async function branch(t) {
  const p = gitProject(t, { "package.json": {}, "package-lock.json": {}, "a.suite.mjs": BOT, "prompt.txt": "yes" });
  await gated(p, { updateBaseline: true });
  p.commit();
  p.git("update-ref refs/remotes/origin/main HEAD");
  p.env = { GITHUB_BASE_REF: "main" };
  return p;
}

async function regress(p, options = {}) {
  p.write({ "prompt.txt": "no" });
  await gated(p, options);
}

/** What a job gives to a shell. Its actions are GitHub's, and ci-files.slow.test.ts has actionlint read the whole. */
const scriptOf = (workflow, job) =>
  readYaml(workflow)
    .jobs[job].steps.flatMap(({ run }) => run ?? [])
    .join("\n");

export const PULL_REQUESTS = [
  runs("pull-requests", ["--forbid-weakening", "--reason"], async (t, gate, explain) => {
    const p = await branch(t);
    await regress(p, { updateBaseline: true });
    await shell(p, gate, 1);
    await shell(p, explain);
    assert.match((await shell(p, gate))[0].stdout, /refunds moved to the billing service/);
  }),

  runs("pull-requests", ["--shard 1/3"], async (t, lines) => {
    const p = await branch(t);
    for (const shard of [2, 3]) await p.expect(0, `run --shard ${shard}/3 --output shard-${shard}.json`);
    assert.match((await shell(p, lines))[1].stderr, /PASSED.*5 pass/);
    assert.match(p.read("report.html"), /^<!doctype html>/i);
  }),

  runs("ci", ["init --ci github"], async (t, line) => {
    const p = await branch(t);
    await shell(p, `${line}${swap(line, "--ci github", "--ci gitlab")}`);
    for (const file of [
      ".github/workflows/replaygate.yml",
      ".github/workflows/replaygate-refresh.yml",
      ".gitlab/replaygate.gitlab-ci.yml",
    ])
      assert.match(p.read(file), /replaygate run/);
  }),

  runs("ci", ["  gate:\n"], async (t, workflow) => {
    const p = await branch(t);
    await shell(p, scriptOf(workflow, "gate"));
    await regress(p, { updateBaseline: true });
    await shell(p, scriptOf(workflow, "gate").split("\n").at(-1), 1);
  }),

  runs("ci", ["gh pr checkout"], async (t, lines) => {
    const p = await branch(t);
    p.git("init --quiet --bare ../origin");
    p.git("remote add origin ../origin");
    p.git("push --quiet --set-upstream origin main:change");
    p.git("branch --move change");
    p.write({ "prompt.txt": "yes!" });
    p.commit();
    for (const [key, value] of Object.entries({ "user.name": "test", "user.email": "test@example.test" }))
      p.git(["config", key, value]);
    p.env.GIT_CONFIG_GLOBAL = "/dev/null";
    await shell(p, lines);
    assert.match(p.git("show origin/change:.m2aitestkit/recordings/support/a.json"), /yes!/);
  }),

  runs("ci", ["  remeasure:\n"], async (t, workflow) => {
    const p = smallLibrary(t, { thresholds: { lines: 0, branches: 0 } });
    await gated(p, { updateBaseline: true });
    assert.match((await shell(p, scriptOf(workflow, "remeasure")))[1].stdout, /Tests: 1 file run, 0 reused/);
  }),

  runs("ci", ["  drift:\n"], async (t, workflow) => {
    const p = await branch(t);
    p.env.DRIFT = "no";
    await shell(p, swap(scriptOf(workflow, "drift"), "npm ci\n", ""), 1);
  }),

  runs("ci", ["  verdict:\n"], async (t, workflow) => {
    const p = await branch(t);
    for (const shard of readYaml(workflow).jobs.shard.strategy.matrix.shard) {
      p.env.SHARD = String(shard);
      await shell(p, scriptOf(workflow, "shard"));
    }
    const [, , merged] = await shell(p, `mkdir shards && mv shard-*.json shards\n${scriptOf(workflow, "verdict")}`);
    assert.match(merged.stdout, /PASSED.*5 pass/);
  }),

  loads(
    "ci",
    ["name: Comment", "upload-sarif"],
    "these steps send a report to GitHub",
    async (t, comment, scanning) => {
      const [, markdown] = /--body-file (\S+)/.exec(readYaml(comment)[0].run);
      const sarif = readYaml(scanning)[0].with.sarif_file;
      const p = await branch(t);
      await p.expect(0, `run --output ${markdown} --output ${sarif}`);
      assert.match(p.read(markdown), /^#/);
      assert.equal(JSON.parse(p.read(sarif)).version, "2.1.0");
    },
  ),

  runs("reports", ["results.xlsx"], async (t, lines) => {
    const p = project(t, {}, { fixture: "shop" });
    await shell(p, lines);
    assert.match(p.read("junit.xml") + p.read("comment.md"), /<testsuites.*PASSED/s);
    assert.deepEqual(Object.keys(sheetsOf(readFileSync(p.path("results.xlsx")))), ["Results", "Summary", "Criteria"]);
  }),

  runs("reports", ['"formatVersion": 1'], async (t, sample) => {
    const p = project(t, {}, { fixture: "shop" });
    p.edit(".m2aitestkit/baselines/unit.json", /(?<="\w{12} [^"]*) -(?=\w{5}\.)/, " +");
    p.edit("test/shipping.test.js", "5000", "6000");
    p.write({ "a.suite.mjs": BOT, "prompt.txt": "yes" });
    p.edit("a.suite.mjs", ' dependsOn: ["prompt.txt"],', ' replay: "outputs",');
    await recordProject(p.root, { suite: ["support"] });
    const report = await runProject(p.root, { strict: true });
    const withFindings = report.results.find(({ assertion, findings }) => assertion === "mutation-score" && findings);
    const results = [Object.assign({}, ...report.results, withFindings)];
    const diff = report.diff.filter(({ change, to }) => change === "regressed" && to === "pass");
    assertHasKeys({ ...report, results, diff }, readJsonc(sample));
  }),

  runs("html-report", ["--attach outputs"], async (t, lines) => {
    const p = await branch(t);
    p.write({ "prompt.txt": "unheard-of" });
    await recordProject(p.root);
    const shown = [];
    for (const line of lines.trim().split("\n")) {
      await shell(p, line, 1);
      shown.push(p.read("report.html").includes("unheard"));
    }
    assert.deepEqual(shown, [false, true]);
  }),

  loads("html-report", ["report.html#"], "it takes a browser, as in site/test/report.test.mjs", async (t, address) => {
    const p = project(t, {}, { fixture: "shop" });
    const [file, filters] = address.trim().split("#");
    await p.expect(0, `run --output ${file}`);
    for (const name of new URLSearchParams(filters).keys())
      assert.match(p.read(file), new RegExp(`<(?:input|select) [^>]*name="${name}"`));
  }),
];
