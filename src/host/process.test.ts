import assert from "node:assert/strict";
import { test } from "node:test";
import { runProcess } from "./process.js";

test("a program does not run once its signal has aborted", async () => {
  const signal = AbortSignal.abort(new Error("too late"));
  const command = { name: "node", program: process.execPath, args: ["-e", ""], cwd: ".", env: {}, signal };
  await assert.rejects(runProcess(command), /too late/);
});
