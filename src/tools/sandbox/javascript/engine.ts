import { randomBytes } from "node:crypto";
import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { parse } from "../../../analysis/javascript/syntax/parse.js";
import type { Of } from "../../../analysis/javascript/syntax/tree.js";
import type { Engine, Prepared } from "../engine.js";
import type { ScoreTask } from "../task.js";
import { instrumentCode } from "./instrument-code.js";
import { brokenRule, instrumentTests } from "./instrument-tests.js";
import { compiles } from "./rewrite.js";
import collect from "./worker/collect.cjs?raw";
import expect from "./worker/expect.cjs?raw";
import report from "./worker/report.cjs?raw";
import run from "./worker/run.cjs?raw";
import steps from "./worker/steps.cjs?raw";
import supervisor from "./worker/supervisor.cjs?raw";
import wait from "./worker/wait.cjs?raw";
import watch from "./worker/watch.cjs?raw";

const WORKER = { supervisor, run, report, watch, steps, wait, expect, collect };

const NO_PROGRAM = "throw new SyntaxError()";

function programOf(code: string): Of<"Program"> | undefined {
  const parsed = parse(code, "solution.js", { tokens: false });
  return parsed.status === "parsed" ? parsed.program : undefined;
}

function prepare(task: ScoreTask, source: string): Prepared {
  let tests = "";
  function runOn(code: string): ReturnType<Prepared["runOn"]> {
    const program = programOf(code);
    return { code: program ? instrumentCode(code, program) : NO_PROGRAM, tests };
  }
  const code = programOf(task.code);
  if (!code) return { runOn, broken: "SyntaxError" };
  const parsed = parse(source, "solution.test.js", { tokens: false });
  if (parsed.status !== "parsed") return { runOn, syntaxError: `the text is not JavaScript (line ${parsed.line})` };
  if (parsed.program.body.length === 0) return { runOn, syntaxError: "the text holds no code" };
  tests = instrumentTests(source, parsed.program, `$${randomBytes(8).toString("hex")}`);
  if (!compiles(tests)) return { runOn, syntaxError: "the text is not JavaScript" };
  return { runOn, stop: brokenRule(source, parsed.program, code) };
}

export function javascriptEngine(): Engine {
  const program = realpathSync(process.execPath);
  return {
    name: `Node ${Number.parseInt(process.versions.node, 10)}`,
    program,
    prefix: dirname(dirname(program)),
    args: ["worker/supervisor.cjs"],
    files: Object.fromEntries(Object.entries(WORKER).map(([name, text]) => [`worker/${name}.cjs`, text])),
    prepare: async (task, tests) => prepare(task, tests),
  };
}
