import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../../../e2e/support/project.js";
import { nodePorts } from "../../../host/node-ports.js";
import { codeReader } from "./code.js";
import { watchFor } from "./detours.js";

for (const [parameters, status, expected] of [
  ["{ message }", "Killed", { "a.js": ["report"] }],
  ["error, code = error.code", "Killed", { "a.js": ["report"] }],
  ["error, code = 1", "Killed", undefined],
  ["{ message }", "Survived", undefined],
]) {
  test(`a call of report(${parameters}) ${expected ? "may be" : "is not"} a ${status} mutant's unseen detour`, (t) => {
    const code = `function report(${parameters}) {}\nfunction other({ a }) {}\nfunction save(e) { if (e) report(e); }`;
    const p = project(t, { "a.js": code });
    const ran = {
      path: "a.test.js",
      executed: new Map([["a.js", new Map([["save", ""]])]]),
      measured: new Set(["a.js"]),
      mayLoad: () => ["a.js"],
    };
    const { detourOf } = watchFor({ root: p.root, read: codeReader(nodePorts(p.root)) }, [ran]);
    assert.deepEqual(detourOf({ status, entered: { [p.path("a.test.js")]: [] } }, ran), expected);
  });
}
