import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { schemaChecker } from "../assertions/json-schema/assertion.js";
import { REPO } from "../e2e/support/shared-data.js";
import { suiteSchema } from "./suite-schema.js";

const FILE = join(REPO, "docs/suite.schema.json");
const UPDATE = "UPDATE_SCHEMA=1 node .ci/test.mjs unit suite-schema";

test("the committed schema is the one that the validators give", () => {
  const made = `${JSON.stringify(suiteSchema(), null, 2)}\n`;
  if (process.env.UPDATE_SCHEMA) writeFileSync(FILE, made);
  const committed = readFileSync(FILE, "utf8").replaceAll("\r\n", "\n");
  assert.ok(committed === made, `docs/suite.schema.json is out of date. Run: ${UPDATE}`);
});

const problemsIn = schemaChecker(suiteSchema(), "the schema");
const outputs = (more) => ({ name: "a", cases: [{ id: 1, output: "x" }], ...more });
const checking = (assertion) => outputs({ assertions: [assertion] });
const tests = (more) => ({ name: "a", pairs: "auto", ...more });
const scores = (more) => ({ name: "a", tasks: "built-in", ...more });
const JUDGE = { provider: "openai", model: "m" };
const ROW = { task_id: "Python/0", prompt: "p", canonical_solution: "a", buggy_solution: "b", test: "" };

for (const [name, good, bad] of [
  ["a list of suites", [outputs(), tests(), scores()], []],
  ["a suite in another file", [{ $file: "a.yaml" }], [{ $file: "a.yaml", name: "a" }]],
  ["a value in another file", outputs({ tags: { $file: "tags.json" } }), outputs({ tags: { file: "tags.json" } })],
  ["files of cases", outputs({ cases: ["a.csv", { file: "b.csv" }] }), outputs({ cases: [{ input: "no id" }] })],
  [
    "an endpoint",
    outputs({ run: { url: "http://localhost/ask", method: "GET" } }),
    outputs({ run: { method: "GET" } }),
  ],
  ["a price file", outputs({ prices: "prices.json" }), outputs({ prices: {} })],
  ["a pass rate", outputs({ passRate: 0.5 }), outputs({ passRate: 0 })],
  ["a panel", outputs({ judge: { provider: "openai", panel: ["m"] } }), outputs({ judge: { provider: "openai" } })],
  [
    "criteria",
    tests({ judge: { ...JUDGE, criteria: "c.yaml" } }),
    outputs({ judge: { ...JUDGE, criteria: "c.yaml" } }),
  ],
  ["a runner's command", tests({ runner: { command: "t {tests}" } }), tests({ runner: { command: "t" } })],
  ["assertion functions", tests({ assertionFunctions: ["t.plan*"] }), tests({ assertionFunctions: ["*"] })],
  ["a row of HumanEvalPack", scores({ tasks: [ROW] }), scores({ tasks: [{ task_id: "Python/0" }] })],
  [
    "a placeholder",
    checking({ type: "word-count", max: "{{input.most}}" }),
    checking({ type: "word-count", max: "9" }),
  ],
  ["an assertion's argument", checking({ type: "contains", text: "a" }), checking({ type: "contains" })],
  ["a required option", checking({ type: "is-refusal", threshold: 1 }), checking({ type: "is-refusal" })],
  [
    "a part of a combination",
    checking({ type: "weighted", threshold: 1, parts: [{ assertion: { type: "no-pii" }, weight: 2 }] }),
    checking({ type: "weighted", threshold: 1, parts: [{ assertion: { type: "no-pi" }, weight: 2 }] }),
  ],
]) {
  test(`the schema takes ${name}, and refuses a slip in it`, () => {
    assert.deepEqual(problemsIn(good), []);
    assert.notDeepEqual(problemsIn(bad), []);
  });
}
