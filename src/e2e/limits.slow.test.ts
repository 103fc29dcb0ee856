// Input past each stated limit is refused with a reason, on a heap of 128 MiB.
import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { test } from "node:test";
import { project, suiteSource } from "./support/project.js";

const IS_JSON = [{ type: "is-json" }];
const suiteOf = (more) => ({
  "a.suite.json": { name: "a", assertions: IS_JSON, cases: [{ id: "x", input: 1 }], ...more },
});
const returning = (value) => ({
  "a.suite.mjs": suiteSource(`{ name: "a", run: () => ${value}, assertions: [r.isJson()], cases: [{ id: "x" }] }`),
});
const DEEP = "[".repeat(1e6) + "]".repeat(1e6);
const BOMB = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join("\n");
const ENDLESS = [process.execPath, "-e", "for (;;) try { fs.writeSync(1, 'y'.repeat(1e5)) } catch {}"];
const JUDGED = { cases: [{ id: "x", output: "y" }], assertions: [{ type: "judge", rubric: "z" }] };

for (const [what, files, command, code, message] of [
  ["a case file of 257 MiB", { ...suiteOf({ cases: "big.jsonl" }), "big.jsonl": "" }, "run", 2, /larger than 256 MiB/],
  ["JSON a million levels deep", { "a.suite.json": DEEP }, "run", 2, /500 levels/],
  ["YAML a million levels deep", { "a.suite.yaml": DEEP }, "run", 2, /500 levels/],
  ["a row a million levels deep", { ...suiteOf({ cases: "a.jsonl" }), "a.jsonl": DEEP }, "run", 2, /500 levels/],
  ["YAML aliases that multiply", { "a.suite.yaml": `a0: &a0 x\n${BOMB}` }, "run", 2, /alias/],
  ["a billion trials", suiteOf({ run: "true", trials: 1e9 }), "run", 2, /trials/],
  ["an output of 17 MiB", returning('"y".repeat(17 * 2 ** 20)'), "record", 3, /longer than 16 MiB/],
  ["a circular output", returning("{ const a = []; a.push(a); return a; }"), "record", 3, /500 levels/],
  ["an app that prints for ever", suiteOf({ run: { command: ENDLESS } }), "record", 3, /longer than 16 MiB/],
  [
    "a judge that prints for ever",
    suiteOf({ ...JUDGED, judge: { provider: "command", model: "m", command: ENDLESS } }),
    ...["record", 3, /more than 4 MiB/],
  ],
]) {
  test(`${what} is refused`, async (t) => {
    const p = project(t, files);
    if ("big.jsonl" in files) truncateSync(p.path("big.jsonl"), 257 * 2 ** 20);
    const { stdout, stderr } = await p.expect(code, command, { NODE_OPTIONS: "--max-old-space-size=128" });
    assert.match(stdout + stderr, message);
  });
}
