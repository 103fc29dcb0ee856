import assert from "node:assert/strict";
import { test } from "node:test";
import { project, suiteSource } from "../support/project.js";

const LOCK = ".m2aitestkit/recordings/s/a.json.lock";

// A lock with no owner counts as abandoned after ten seconds. Case b removes it from a timer, which fires
// only if the wait for the lock leaves the event loop free. Otherwise the lock has been taken over by then.
const source = (locksItself) => `import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
${suiteSource(`{
  name: "s",
  async run(id) {
    if (id === "a" && ${locksItself}) {
      mkdirSync(".m2aitestkit/recordings/s", { recursive: true });
      writeFileSync("${LOCK}", "");
    }
    if (id === "a") return "waiting";
    await new Promise((resume) => setTimeout(resume, 50));
    const answer = existsSync("${LOCK}") ? "waiting" : "blocked";
    rmSync("${LOCK}", { force: true });
    return answer;
  },
  assertions: [r.equals("waiting")],
  cases: ["a", "b"].map((id) => ({ id, input: id })),
}`)}`;

for (const [when, files, locksItself] of [
  ["before record starts", { [LOCK]: "" }, false],
  ["while a call is under way", {}, true],
]) {
  test(`a lock that was left ${when} holds up no other case`, async (t) => {
    const p = project(t, { "package.json": { type: "module" }, "s.suite.js": source(locksItself), ...files });
    await p.expect(0, "record");
    assert.deepEqual((await p.report(0)).summary, { pass: 2, fail: 0, unevaluable: 0 });
  });
}
