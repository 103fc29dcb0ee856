import assert from "node:assert/strict";
import { test } from "node:test";
import { errorLines } from "../../../host/processes/process.js";

test("Stryker's last words do not hide why jest did not start", () => {
  const log = [
    "15:05:57 (1) ERROR DryRunExecutor One or more tests resulted in an error:",
    "\tCannot find module 'jest-environment-node'",
    "Error: Something went wrong in the initial test run",
  ];
  assert.match(errorLines(log.join("\n"), "/scratch"), /Cannot find module/);
});
