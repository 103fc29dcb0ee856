import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { project } from "../../e2e/support/project.js";
import { readYaml } from "../../formats/yaml/read.js";
import { locate } from "../../host/project-root.js";
import { ciWriter } from "./ci-files.js";
import { layoutOf } from "./ci-layout.js";

const repository = (t, files) => project(t, { ".git/HEAD": "", "package.json": {}, ...files }, { linked: false });

for (const [files, node, install, start] of [
  [{ "package-lock.json": "" }, 22, "npm ci", "npx --no --"],
  [{ "../yarn.lock": "" }, 22, "npm install", "npx --no --"],
  [{ "pnpm-lock.yaml": "" }, 22, "corepack enable; pnpm install --frozen-lockfile", "pnpm exec"],
  [{ "yarn.lock": "# yarn lockfile v1" }, 24, "corepack enable; yarn install --frozen-lockfile", "yarn run"],
  [
    { "yarn.lock": "\n__metadata:\n" },
    26,
    "npm install --global --force corepack; corepack enable; yarn install --immutable",
    "yarn run",
  ],
  [{ "bun.lock": "" }, 22, "npm install --global bun; bun install --frozen-lockfile", "bun run"],
  [
    { "yarn.lock": "", "package-lock.json": "", "package.json": { packageManager: "npm@10" } },
    22,
    "npm ci",
    "npx --no --",
  ],
]) {
  test(`with ${Object.keys(files)} a job runs ${install}`, (t) => {
    const layout = layoutOf(locate(repository(t, files).root), node);
    assert.deepEqual([layout.install.lines.join("; "), layout.command("run")], [install, `${start} replaygate run`]);
  });
}

for (const [source, remark] of [
  [undefined, /until replaygate is among/],
  ["^0.1.0", /not published/],
  ["file:../replaygate-0.1.0.tgz", /outside the repository/],
  ["file:vendor/replaygate-0.1.0.tgz", /^$/],
  ["git+https://git.example/replaygate.git", /^$/],
]) {
  test(`what init says where replaygate comes from ${source}`, (t) => {
    const p = repository(t, { "package-lock.json": "", "package.json": { devDependencies: { replaygate: source } } });
    assert.match(layoutOf(locate(p.root), 22).remarks.join(), remark);
  });
}

for (const [title, suite, build, isRemarked] of [
  ["imports a built file", 'run: () => import("./dist/bot.js")', ["(cd ./app && npm run build)"], false],
  ["starts a built file", 'run: "node build/cli/bot.mjs"', ["(cd ./app && npm run build)"], false],
  ["imports sources", 'run: () => import("./src/bot.js")', [], true],
  ["has no app", 'pairs: "auto"', [], false],
]) {
  test(`the build of a project whose suite ${title}`, (t) => {
    const files = { "app/package.json": { scripts: { build: "tsc" } }, "app/a.suite.mjs": suite };
    const { install, remarks } = layoutOf(locate(repository(t, { "package-lock.json": "", ...files }).path("app")), 22);
    assert.deepEqual([install.lines, /build script/.test(remarks.join())], [["npm ci", ...build], isRemarked]);
  });
}

test("a Python app is installed, and found first, only where the gate runs it", (t) => {
  const [replayed, stored] = ["replay: app", ""].map((key) => {
    const p = repository(t, { "a.suite.yaml": `run: python3 app.py\n${key}`, "requirements.txt": "" });
    const { python, command } = layoutOf(locate(p.root), 22);
    return [python?.lines.at(-1), command("run")];
  });
  assert.deepEqual(replayed, [
    ".venv/bin/python -m pip install -r requirements.txt pytest",
    'PATH="$PWD"/.venv/bin:"$PATH" npx --no -- replaygate run',
  ]);
  assert.deepEqual(stored, [undefined, "npx --no -- replaygate run"]);
});

test("a package of a workspace installs at the lockfile, and runs at its package.json", (t) => {
  const p = repository(t, { "pnpm-lock.yaml": "", "c# 1/package.json": {}, "c# 1/it's/.m2aitestkit/.gitignore": "" });
  ciWriter(p.path("c# 1/it's"), "github")();
  const { on, permissions, jobs } = readYaml(p.read(".github/workflows/replaygate-c-1-it-s.yml"));
  const [checkout, , install, gate] = jobs["replaygate-c-1-it-s"].steps;
  assert.deepEqual([on, permissions], ["pull_request", { contents: "read" }]);
  assert.deepEqual(checkout.with, { "fetch-depth": 0, "persist-credentials": false });
  assert.deepEqual([install["working-directory"], gate["working-directory"]], [undefined, "c# 1"]);
  assert.ok(gate.run.includes(`pnpm exec replaygate run './it'\\''s' --base "$BASE" --forbid-weakening \\\n`));
  assert.match(gate.run, /^# Add --attach outputs /m);
  const refresh = readYaml(p.read(".github/workflows/replaygate-c-1-it-s-refresh.yml"));
  assert.equal(refresh.env.STORE, "c# 1/it's/.m2aitestkit");
  for (const { run = "" } of Object.values({ ...jobs, ...refresh.jobs }).flatMap(({ steps }) => steps))
    assert.doesNotMatch(run, /\$\{\{|update-baseline(?!=tighten)|^[^#\n]*--attach/m);
});

test("no file is written over, and GitLab's own file is told what to include", (t) => {
  const p = repository(t, { ".github/workflows/replaygate.yml": "mine", ".gitlab-ci.yml": "mine" });
  assert.match(ciWriter(p.root, "github")().join("\n"), /Found .*replaygate\.yml.*\nWrote .*replaygate-refresh\.yml/);
  assert.match(ciWriter(p.root, "gitlab")().join("\n"), /Add "- local: \.gitlab\/replaygate\.gitlab-ci\.yml"/);
  assert.deepEqual([p.read(".github/workflows/replaygate.yml"), p.read(".gitlab-ci.yml")], ["mine", "mine"]);
  p.remove(".gitlab-ci.yml");
  ciWriter(p.root, "gitlab")();
  const [{ local }] = readYaml(p.read(".gitlab-ci.yml")).include;
  assert.equal(readYaml(p.read(local)).replaygate.variables.GIT_DEPTH, "0");
});

test("a folder whose name a service would expand is refused", (t) => {
  const p = repository(t, { "a$b/package.json": {} });
  assert.throws(() => ciWriter(p.path("a$b"), "gitlab"), /Rename the folder/);
});

test("init --ci writes a first suite only where there is none, and nothing after a slip", async (t) => {
  const p = project(t, { ".git/HEAD": "", "old/package.json": {}, "old/a.suite.json": "{}", "new/package.json": {} });
  assert.match((await p.expect(2, "init new --ci gihtub")).stderr, /Did you mean "github"/);
  assert.deepEqual(readdirSync(p.path("new")), ["package.json"]);
  await p.expect(0, "init old --ci github");
  assert.deepEqual(readdirSync(p.path("old")).sort(), ["a.suite.json", "package.json"]);
  await p.expect(0, "init new --ci github");
  assert.ok(existsSync(p.path("new/example.suite.mjs")));
  assert.equal(readdirSync(p.path(".github/workflows")).length, 4);
});
