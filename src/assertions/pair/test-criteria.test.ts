import assert from "node:assert/strict";
import { test } from "node:test";
import { judged } from "../../e2e/support/judged.js";
import { planTestSuite } from "../../suites/pair/plan.js";

test("a user's criterion costs one call, which combined-score shares", async (t) => {
  const { p, play, asked, store } = judged(t, () => 4, { "package.json": {}, "a.js": "", "a.test.js": "" });
  const judge = { provider: "openai", model: "m", criteria: [{ name: "own", description: "Exact" }] };
  const suite = {
    name: "unit",
    runner: "node",
    pairs: { "a.js": "a.test.js" },
    mutation: false,
    coverage: false,
    judge,
  };
  await play("record", suite, (given, ports) => planTestSuite(given, { root: p.root, ports, tools: {} }));
  assert.deepEqual([asked.length, [...store.values()].join().match(/"judge\/.*"/g)], [1, ['"judge/judge(own)"']]);
});
