import assert from "node:assert/strict";
import { test } from "node:test";
import { changesOf, project } from "../support/project.js";
import { running } from "../support/running.js";

const TERMINAL = "process.stdin.isTTY = process.stdout.isTTY = true; process.stdin.setRawMode = () => process.stdin;";
const suite = (a, b) => ({
  name: "s",
  assertions: [{ type: "is-json" }],
  cases: [
    { id: "a", output: a },
    { id: "b", output: b },
  ],
});

test("review writes at once, outlasts Ctrl-C, and ends with the verdict on today's files", async (t) => {
  const p = project(t, { "s.suite.json": suite("1", "2"), "terminal.cjs": TERMINAL });
  await p.expect(0, "run --update-baseline");
  p.write({ "s.suite.json": suite("no", "no") });
  const before = p.store();
  assert.match((await p.expect(2, "review --case a")).stderr, /terminal.*replaygate run --case=a --update-baseline/);

  const first = running(t, p, ["review"], ["-r", "./terminal.cjs"]);
  first.child.stdin.write("a");
  await first.until(/\[1\/2\].*help: /);
  assert.deepEqual(p.store(), before, "a key that was typed ahead accepts nothing");
  first.child.stdin.write("a");
  await first.until(/\[2\/2\].*help: /);
  assert.deepEqual(changesOf(await p.report(1)), ["a is-json known", "b is-json regressed"]);
  first.child.stdin.write("\u0003");
  const { code, stdout } = await first.finished;
  assert.match(stdout, /Wrote 1 change to the baseline.*BLOCKED: 1 regression/s);
  assert.equal(code, 1);

  const second = running(t, p, ["review", "--case", "b"], ["-r", "./terminal.cjs"]);
  await second.until(/\[1\/1\].*help: /);
  p.write({ "s.suite.json": suite("no", "2") });
  second.child.stdin.end();
  await second.until(/Nothing was accepted.*PASSED.*1 pass, 0 fail/s);
  assert.equal((await second.finished).code, 0);
});
