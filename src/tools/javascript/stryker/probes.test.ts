import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { outlineOf } from "../../../analysis/javascript/outline/outline.js";
import { positionsIn } from "../../../analysis/positions.js";
import { project } from "../../../e2e/support/project.js";
import { probesByFile, withProbes } from "./probes.js";
import ENTERED from "./scripts/entered.cjs?raw";

function probed(t, text, name = "a.js") {
  const file = project(t, { [name]: text }).path(name);
  const rangeOf = ({ start, end }) => ({ start: positionsIn(text)(start), end: positionsIn(text)(end) });
  const functions = outlineOf(text, name).functions.map(({ span, body, isExpression }) => ({
    file,
    function: { range: rangeOf(span), body: rangeOf(body), isExpression },
  }));
  return withProbes(probesByFile([{ file }, ...functions]).get(file));
}

/** The probe of the file has the index 0, and is called last. */
for (const [title, text, expected] of [
  ["a function and not its neighbour", "function f() { return 1 }\nfunction g() {}\nvar result = f()", "1,0: 1"],
  ["an empty function", "function f() {}\nvar result = f()", "1,0: undefined"],
  ["an arrow that gives an object", "const f = () => ({ a: 1 })\nvar result = f().a", "1,0: 1"],
  ["a curried arrow", "const f = (a) => (b) => a + b; var result = f(1)(2) // end", "1,0: 3"],
  ["a strict function", "function f() { /* why */ 'use strict'\n return this }\nvar result = f()", "1,0: undefined"],
  ["a getter", "const t = { get a() { return 1 } }; var result = t.a", "1,0: 1"],
  [
    "a file with a byte order mark and CRLF",
    "\ufeffconst f = () => 1;\r\nconst g = () => 2;\r\nvar result = g()",
    "2,0: 2",
  ],
]) {
  test(`probes show ${title}, and change no result`, (t) => {
    const [code, entered] = [probed(t, text), []];
    const context = { process: { __replaygate__: (index) => entered.push(index) } };
    runInNewContext(code, context);
    assert.equal(`${entered}: ${context.result}`, expected);
    const unwatched = {};
    runInNewContext(code, unwatched);
    assert.equal(unwatched.result, context.result);
  });
}

test("a component's markup gets no probe", (t) => {
  const code = probed(t, "<script>\nconst f = () => 1;\n</script>\n<p>{f()}</p>", "a.svelte");
  assert.match(code, /__replaygate__[^<]*<\/script>\n<p>\{f\(\)\}<\/p>$/);
});

test("a probe's call is written down while a test has replaced the file system", (t) => {
  const mocking = `process.noDeprecation = true;
    const real = process.binding("fs");
    for (const name of Object.keys(real)) real[name] = () => { throw new Error("mocked"); };
    __replaygate__(1);`;
  const p = project(t, { "entered.cjs": ENTERED, "mocking.cjs": mocking });
  const env = { REPLAYGATE_ENTERED: p.path("entered"), REPLAYGATE_PROBES: "2" };
  const strict = ["--pending-deprecation", "--throw-deprecation"];
  execFileSync(process.execPath, [...strict, "--require", p.path("entered.cjs"), p.path("mocking.cjs")], { env });
  assert.equal(p.read("entered"), "1\n");
});
