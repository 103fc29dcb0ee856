// Real Stryker, on the shop.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { gitProject } from "../support/git-project.js";

const TEST = "test/money.test.js";

test("improve raises the shop's mutation score, and leaves uncommitted work as it is", async (t) => {
  const p = gitProject(t, {}, { fixture: "shop" });
  p.commit();
  p.edit("src/cart.js", /$/, "// staged\n");
  p.git("add src/cart.js");
  p.edit(TEST, "test(", "// not committed\ntest(");
  p.write({ "notes.txt": "untracked" });
  mkdirSync(p.path("../tmp"));
  const state = () => [
    p.store(),
    p.git("status --porcelain"),
    p.git(`diff HEAD -- :!${TEST}`),
    p.git("count-objects"),
    p.git("worktree list"),
  ];
  const before = state();

  const better = p.read(TEST).replace("TypeError)", '{ name: "TypeError", message: /whole cents/ })');
  p.write({
    "../script.json": [
      { write: { [TEST]: better, "src/money.js": p.read("src/money.js").replace("an amount", "it") } },
      { write: { [TEST]: better.replace("$12.05", "$12.50") } },
      { write: { [TEST]: better } },
    ],
  });
  const words = `improve --pair src/money.js=${TEST} --agent script:../script.json --no-judge --apply --format json`;
  const report = JSON.parse((await p.expect(0, words, { TMPDIR: p.path("../tmp") })).stdout);

  const mutation = (results) => results.find(({ assertion }) => assertion === "mutation-score").message;
  assert.equal(report.criterion.assertion, "mutation-score");
  assert.deepEqual(
    report.attempts.map(({ outcome }) => outcome),
    ["refused", "worse", "better"],
  );
  assert.match(mutation(report.original), /^17 of 18 mutants/);
  assert.match(mutation(report.attempts[2].results), /^18 of 18 mutants/);
  assert.deepEqual([p.read(TEST), p.read("notes.txt")], [better, "untracked"]);
  assert.deepEqual(state(), before);
  assert.deepEqual(
    readdirSync(p.path("../tmp")).filter((name) => name.startsWith("replaygate-")),
    [],
  );
});
