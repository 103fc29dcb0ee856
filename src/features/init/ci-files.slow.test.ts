// The workflows that init writes, and those in the manual, under actionlint.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "../../e2e/support/project.js";
import { REPO } from "../../e2e/support/shared-data.js";
import { ciWriter } from "./ci-files.js";

const skip = spawnSync("actionlint", ["--version"]).status !== 0 && "actionlint is not on PATH";

function actionlint(p) {
  const files = readdirSync(p.path(".github/workflows")).map((file) => `.github/workflows/${file}`);
  const { status, stdout, stderr } = spawnSync("actionlint", files, { cwd: p.root, encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
  return files.length;
}

test("actionlint passes the workflows that init writes", { skip }, (t) => {
  const lockfiles = ["package-lock.json", "c# 100%/pnpm-lock.yaml", "it's/yarn.lock", "a/b/bun.lock"];
  const p = project(t, { ".git/HEAD": "" });
  for (const lockfile of lockfiles) {
    p.write({ [lockfile]: "", [join(lockfile, "../package.json")]: {} });
    ciWriter(p.path(join(lockfile, "..")), "github")();
  }
  assert.equal(actionlint(p), 2 * lockfiles.length);
});

test("actionlint passes every workflow in the manual", { skip }, (t) => {
  const p = project(t, { ".git/HEAD": "" });
  const pages = ["README.md", ...readdirSync(join(REPO, "docs")).map((file) => `docs/${file}`)];
  for (const page of pages.filter((file) => file.endsWith(".md"))) {
    const blocks = [...readFileSync(join(REPO, page), "utf8").matchAll(/^```yaml\n(.*?)^```/gms)];
    for (const [index, [, text]] of blocks.entries()) {
      const isSteps = /^- (?:run|uses|name|if):/.test(text) && /^(?:- | {2})(?:run|uses):/m.test(text);
      const job = `on: pull_request\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n${text.replace(/^(?=.)/gm, "      ")}`;
      if (isSteps || /^jobs:/m.test(text))
        p.write({ [`.github/workflows/${page.replace(/\W/g, "-")}-${index}.yml`]: isSteps ? job : text });
    }
  }
  assert.ok(actionlint(p) >= 6);
});
