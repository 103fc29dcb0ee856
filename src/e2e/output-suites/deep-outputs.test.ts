// An output that is nested too deeply to walk is handled or refused by name, and never overflows the stack.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project, suiteSource } from "../support/project.js";

const nested = (open, middle, close) =>
  `${JSON.stringify(open)}.repeat(20000) + ${JSON.stringify(middle)} + ${JSON.stringify(close)}.repeat(20000)`;

for (const [name, output] of [
  ["lists as text", nested("[", "", "]")],
  ["objects as text, with an address to redact", nested('{"a":', '"bob@corp.io"', "}")],
  ["steps as text", nested('{"usage":{},"steps":[', "1", "]}")],
  ["lists as data", `JSON.parse(${nested("[", "", "]")})`],
]) {
  test(`an output of 20,000 nested ${name}`, async (t) => {
    const source = `[
      { name: "recorded", run: () => ${output}, dependsOn: ["package.json"], variants: { model: ["x", "y"] },
        assertions: [r.isJson(), r.noPii(), r.toolCalls({ forbid: ["x"] }), r.jsonSchema({ items: { $ref: "#" }, uniqueItems: true })],
        cases: [{ id: "a", input: "" }] },
      { name: "stored", judge: { provider: "command", model: "m", command: "exit 1" },
        assertions: [r.isJson(), r.equals({ a: 1 }), r.hasFields(["a"]), r.maxTokens(5), r.wordCount({ max: 5 }), r.isRefusal({ threshold: 0.5 }), r.judge("Polite")],
        cases: [{ id: "a", output: ${output} }] },
    ]`;
    const p = project(t, { "package.json": { type: "module" }, "a.suite.js": suiteSource(source) });
    for (const command of [
      "record",
      "run --verbose --attach outputs --output a.html",
      "compare",
      "audit --suggest",
      "calibrate",
    ]) {
      const { code, stdout, stderr } = await p.cli(command);
      assert.doesNotMatch(stdout + stderr, /internal error|call stack/, command);
      assert.notEqual(code, 2, `${command}: ${stderr}`);
      if (/^(?:audit|calibrate)/.test(command)) assert.match(stdout, /nested more than 500 levels deep/);
    }
  });
}
