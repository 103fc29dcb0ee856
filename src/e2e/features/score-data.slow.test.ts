// Scoring on public data that nobody here wrote.
import assert from "node:assert/strict";
import { test } from "node:test";
import { scoreTests } from "../../node.js";
import { findIsolation } from "../../tools/sandbox/isolation.js";
import { pythonEngine } from "../../tools/sandbox/python/engine.js";
import { readTrace } from "../../tools/sandbox/trace.js";
import { startWorker } from "../../tools/sandbox/worker.js";
import { dataPath, needsData, readJsonLines } from "../support/shared-data.js";

async function caught(file, field, rows = readJsonLines("humanevalpack", file)) {
  const results = await scoreTests(rows, { tasks: dataPath("humanevalpack", file), field });
  assert.deepEqual(
    results.filter(({ error, reasons }) => error ?? reasons.some((reason) => reason !== "the text holds no code")),
    [],
  );
  return results.filter(({ bugs }) => bugs.caught.length === 1).length;
}

test("HumanEvalPack's Python tests catch 164 bugs, and its examples 144", needsData("humanevalpack"), async () => {
  assert.deepEqual([await caught("python.jsonl", "test"), await caught("python.jsonl", "example_test")], [164, 144]);
});

test(
  "HumanEvalPack's JavaScript rows with a syntax error for a bug, or a package, are scored",
  needsData("humanevalpack"),
  async () => {
    const rows = readJsonLines("humanevalpack", "js.jsonl");
    assert.equal(await caught("js.jsonl", "test", [rows[113], rows[144], rows[162]]), 3);
  },
);

test("exactly the marked rows of CodeT's raw tests parse", needsData("codet-raw-tests"), async (t) => {
  const rows = readJsonLines("codet-raw-tests", "codegen16b.jsonl");
  const engine = await pythonEngine(".", undefined);
  const worker = startWorker(engine, await findIsolation(engine, undefined));
  t.after(worker.close);
  // They are for parsing only, so this takes just the first step of scoring.
  const inspect = async (run) => readTrace(await worker.ask({ ...run, seconds: 30 }, "token"), "token");
  const parsed = [];
  for (const row of rows) if (!(await engine.prepare({ code: "" }, row.test, inspect)).syntaxError) parsed.push(row);
  assert.deepEqual([parsed.length, parsed], [92, rows.filter((row) => row.parses_python311)]);
});
