import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../../../e2e/support/project.js";
import { nodePorts } from "../../../host/node-ports.js";
import { codeReader } from "./code.js";
import { executedUnits } from "./executed-units.js";

/** Guillemets mark what did not run. A star after a name says that parts of it did not. */
for (const [title, marked, expected] of [
  ["a function that ran whole", "function f(a) { return a; }", "f"],
  ["one that never ran", "«function f(a) { return a; }»", ""],
  ["one of which only the body is reported", "function f(a) { «g(a); return a;» }", ""],
  ["one with a branch that did not run", "function f(a) { if (a) «return 1;» return 2; }", "f*"],
  ["one whose last token a source map lost", "const f = «(a) => g(a»);", ""],
  ["a curried one that ran, and whose result did not", "const f = (a) => «(b) => a + b»;", "f*"],
  ["a curried one that never ran", "const f = «(a) => (b) => a + b»;", ""],
  [
    "one that starts with a function that never ran",
    "function f() { «function g() { return 1; }» return h(2); }",
    "f*",
  ],
  ["two on one line", "const t = { a: «() => 1», b: () => 2 };", "t.b"],
  ["a branch at the top level", "if (debug) «log(1);»\nfunction f() { return 1; }", "(top level)*,f"],
]) {
  test(`the executed units of ${title}`, (t) => {
    const text = marked.replace(/[«»]/g, "");
    const { root } = project(t, { "a.js": text });
    const ports = nodePorts(root);
    const file = codeReader(ports)("a.js");
    const missed = marked.includes("«")
      ? [file.rangeOf({ start: marked.indexOf("«"), end: marked.indexOf("»") - 1 })]
      : [];
    assert.equal(
      executedUnits(ports, file, missed)
        .join()
        .replace(/:\w{6}/g, "*"),
      expected,
    );
  });
}
