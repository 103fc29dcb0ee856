import assert from "node:assert/strict";
import { test } from "node:test";
import { project, suiteSource } from "../support/project.js";
import { running } from "../support/running.js";

// A terminal sends Ctrl-C to every process in its foreground, so the test must know the bystander's too.
const TERMINAL = `
  process.stderr.isTTY = true;
  const processes = require("node:child_process");
  const { spawn } = processes;
  processes.spawn = (program, [flag, code], options) =>
    spawn(program, [flag, code + 'console.error("bystander " + process.pid + ".")'], options);
  require("node:module").syncBuiltinESMExports();
`;

const STUCK = `{
  name: "s", assertions: [r.isJson()], cases: [{ id: "a", input: 1 }, { id: "b", input: 2 }],
  run(input) {
    if (input === 1) return "1";
    console.log("stuck");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60000);
  },
}`;

for (const [signals, ending] of [
  [["SIGINT", "SIGINT"], "SIGKILL"],
  [["SIGTERM"], "SIGTERM"],
]) {
  const skip = process.platform === "win32";
  test(`${signals.join(" and ")} end a suite that is stuck under the live table`, { skip }, async (t) => {
    const p = project(t, { "s.suite.mjs": suiteSource(STUCK), "terminal.cjs": TERMINAL });
    p.env = { CI: "", TERM: "xterm" };
    const { child, until, finished } = running(t, p, ["record", "--concurrency=1"], ["-r", "./terminal.cjs"]);
    const [, bystander] = /bystander (\d+)/.exec(await until(/^(?=.*stuck)(?=.*bystander \d+\.).*/s));
    for (const [at, signal] of signals.entries()) {
      if (at > 0) await until(/Press Ctrl-C again/);
      child.kill(signal);
      if (signal === "SIGINT") process.kill(Number(bystander), signal);
    }
    // Standard error closes only once the bystander has gone too.
    assert.equal((await finished).signal, ending);
    assert.equal(Object.keys(p.store()).length, 1);
  });
}

test("Ctrl-C says what was spent, and what that leaves out", { skip: process.platform === "win32" }, async (t) => {
  const suite = `{
    name: "s", assertions: [r.isJson()], cases: [{ id: "a", input: 1 }, { id: "b", input: 2 }],
    run(input, { report }) {
      report({ cost: 0.25 });
      if (input === 1) return "1";
      console.log("waiting");
      return new Promise((resume) => setTimeout(resume, 60000));
    },
  }`;
  const p = project(t, { "s.suite.mjs": suiteSource(suite), "terminal.cjs": TERMINAL });
  p.env = { CI: "", TERM: "xterm" };
  const { child, until, finished } = running(t, p, ["record", "--concurrency=1"], ["-r", "./terminal.cjs"]);
  await until(/waiting/);
  child.kill("SIGINT");
  const { signal, stderr } = await finished;
  assert.equal(signal, "SIGINT");
  assert.match(stderr, /Spent 0\.25\.\nCut off, and not counted: 1 call\.\n--stale redoes no.*\nNext: .*--stale/);
});
