// The shell steps of the jobs that `init --ci` writes, run on a scratch repository.
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { test } from "node:test";
import { commitLines } from "../../features/init/ci-steps.js";
import { readYaml } from "../../formats/yaml/read.js";
import { withGit } from "../support/git-project.js";
import { execute } from "../support/project.js";
import { smallLibrary } from "../support/small-library.js";

const GATES = {
  github: (p) =>
    readYaml(p.read(".github/workflows/replaygate.yml")).jobs.replaygate.steps.find(({ name }) => name === "Gate").run,
  gitlab: (p) => readYaml(p.read(".gitlab/replaygate.gitlab-ci.yml")).replaygate.script.join("\n"),
};
const JUDGE = { provider: "command", model: "m", command: ["node", "-p", '\'{"reason":"r","lines":[],"score":5}\''] };

function install(p) {
  p.write({ "node_modules/.bin/replaygate": `#!/bin/sh\nexec "${process.execPath}" "${p.bin}" "$@"\n` });
  chmodSync(p.path("node_modules/.bin/replaygate"), 0o755);
}

for (const [service, gateOf] of Object.entries(GATES)) {
  for (const [title, suite, edit, code, said] of [
    ["a harmless edit to an import", {}, ["src/money.js", "(n);", "(n + 0);"], 0, /Tests: 1 file run.*PASSED/s],
    ["a broken import", {}, ["src/money.js", "round(n)", "round(n) + 1"], 1, /tests-pass.*regressed/],
    [
      "an edit to a judged source",
      { judge: JUDGE, advisory: ["heuristic"] },
      ["src/cart.js", "negative", "below 0"],
      3,
      /stale/,
    ],
  ]) {
    test(`the ${service} job is exit ${code} for ${title}`, { skip: process.platform === "win32" }, async (t) => {
      const p = withGit(smallLibrary(t, { thresholds: { lines: 0, branches: 0 }, ...suite }));
      install(p);
      for (const command of [`init --ci ${service}`, "record", "run --update-baseline"]) await p.expect(0, command);
      p.commit();
      p.edit(...edit);
      const env = { BASE: "main", CI_MERGE_REQUEST_TARGET_BRANCH_SHA: "main", REPORTS: p.path("../reports") };
      const job = await execute("bash", ["-e", "-c", gateOf(p)], { cwd: p.root, env });
      assert.equal(job.code, code, job.stdout + job.stderr);
      assert.match(job.stdout + job.stderr, said);
    });
  }
}

test("the scheduled job commits the recordings and the tightened baseline, and nothing else", {
  skip: process.platform === "win32",
}, async (t) => {
  const p = withGit(smallLibrary(t, { thresholds: { lines: 0, branches: 0 } }));
  install(p);
  await p.expect(0, "init --ci gitlab");
  p.commit();
  const env = {
    STORE: ".m2aitestkit",
    REPORTS: p.path("../reports"),
    BRANCH: "refresh",
    GIT_CONFIG_GLOBAL: "/dev/null",
  };
  async function shell(lines) {
    const { code, stdout, stderr } = await execute("bash", ["-e", "-c", lines.join("\n")], { cwd: p.root, env });
    assert.equal(code, 0, stdout + stderr);
    return stdout;
  }
  p.write({ ".m2aitestkit/other.txt": "no recording" });
  await shell(readYaml(p.read(".gitlab/replaygate.gitlab-ci.yml"))["replaygate-refresh"].script);
  const written = p.git("ls-files .m2aitestkit/baselines .m2aitestkit/recordings");
  assert.match(written, /baselines.*src-cart-js/s);
  p.git("reset --quiet --hard");
  await shell(commitLines("."));
  assert.equal(p.git("show --name-only --format= HEAD"), written);
  await p.expect(0, "run");
});
