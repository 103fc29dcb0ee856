import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { project } from "../../e2e/support/project.js";
import { reportOf, result } from "../../e2e/support/sample-reports.js";
import { tellJob } from "./github-actions.js";
import { reportOutput } from "./report-output.js";

const REPORT = reportOf([result("a", "fail")]);

test("a shard gets annotations and no summary", (t) => {
  const summaryFile = project(t).path("summary");
  const commands = [];
  const console = { instruct: (text) => commands.push(text) };
  tellJob(summaryFile, { ...REPORT, shard: { index: 1, count: 2 } }, { targets: [], options: {}, console });
  assert.deepEqual([commands[0].startsWith("::error "), existsSync(summaryFile)], [true, false]);
});

test("a workbook is not written to a terminal", (t) => {
  const { isTTY } = process.stdout;
  t.after(() => Object.assign(process.stdout, { isTTY }));
  process.stdout.isTTY = true;
  assert.throws(() => reportOutput(new Map([["format", ["xlsx"]]]), {}), /Add: --output report\.xlsx/);
});

test("a file that cannot be written does not cost the others", (t) => {
  const p = project(t);
  const output = reportOutput(new Map([["output", [p.path("a/r.md"), p.path("r.json")]]]), {});
  p.write({ a: "" });
  assert.throws(() => output.write(REPORT, ""), /cannot write .*r\.md/);
  assert.equal(JSON.parse(p.read("r.json")).exitCode, 1);
});
