import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../../../e2e/support/project.js";
import { runTests } from "./run-tests.js";
import { vitest } from "./vitest.js";

/** A vitest whose one test passes, and which then prints a line and exits with 1. Without coverage it does so only if asked. */
function runPrinting(t, line, isAlways = false) {
  const testResults = [{ name: "a.test.js", status: "passed", assertionResults: [{ status: "passed" }] }];
  const p = project(t, {
    "node_modules/vitest/package.json": { name: "vitest", version: "4.1.12" },
    "node_modules/@vitest/coverage-v8/package.json": { name: "@vitest/coverage-v8", version: "4.1.12" },
    "node_modules/vitest/vitest.mjs": `import { writeFileSync } from "node:fs";
      writeFileSync("results.json", '${JSON.stringify({ testResults })}'.replace('"a.test.js"', JSON.stringify(process.cwd() + "/a.test.js")));
      console.error(${JSON.stringify(line)});
      process.exitCode = Number(${isAlways} || process.argv.includes("--coverage.enabled"));`,
  });
  const job = { root: p.root, home: p.root, source: p.path("a.js"), tests: [p.path("a.test.js")], env: {} };
  return runTests(vitest, job as never, { coverage: true, seconds: 60, scratch: p.root });
}

test("of the reasons for an exit code, only the project's coverage thresholds are passed over", async (t) => {
  for (const line of [
    "ERROR: Coverage for lines (75%) does not meet global threshold (100%)",
    'ERROR: Uncovered statements (3) exceed "src/**" threshold (1)',
  ])
    assert.deepEqual((await runPrinting(t, line)).result.failures, []);
  for (const line of [
    "RangeError: Maximum call stack size exceeded",
    "ERROR: 1 import(s) exceeded the danger threshold of 500ms",
  ])
    await assert.rejects(runPrinting(t, line), /vitest failed: .*exceeded/);
  const both = "ERROR: Coverage for lines (75%) does not meet global threshold (100%)\nError: the teardown failed";
  await assert.rejects(runPrinting(t, both, true), /vitest failed/);
});
