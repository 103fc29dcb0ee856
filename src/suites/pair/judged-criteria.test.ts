import assert from "node:assert/strict";
import { test } from "node:test";
import { judged } from "../../e2e/support/judged.js";
import { outcomeOf } from "../../e2e/support/verdicts.js";
import { promptOf } from "../../judges/prompt.js";
import { planTestSuite } from "./plan.js";

const FILES = {
  "package.json": {},
  "a.js": "export const a = 1;\n",
  "a.test.js": 'import "node:test";\n// two\n',
  "b.test.js": "// one\n// two\n",
};

const PRECISE = {
  name: "Precise & Strong",
  analysis_target: "test file",
  description: [{ name: "Exact", details: "Values are compared", signal: "toBe" }],
  weight: 3,
};
const SMALL = { name: "small", description: "Functions are short", analysis_target: "source file" };

function rig(t, files = {}) {
  const answer = (_, { criterion }) => ({ score: criterion.includes("Precise") ? 5 : 1, lines: [1, 5, 40] });
  const j = judged(t, answer, { ...FILES, ...files });
  const plan = (suite, ports) => {
    const context = { root: j.p.root, ports, tools: { install: false } };
    return planTestSuite(suite, context);
  };
  async function play(mode, criteria) {
    const judge = { provider: "openai", model: "m", criteria };
    const suite = { name: "unit", pairs: { "a.js": "*.test.js" }, mutation: false, coverage: false, judge };
    return (await j.play(mode, { ...suite, thresholds: { combined: 0 } }, plan)).filter(
      ({ kind }) => kind === "semantic",
    );
  }
  return { ...j, play };
}

test("a JSON file, a YAML file and a list give the same criteria, weighed in the combined score", async (t) => {
  const yaml = `criteria:\n  - ${JSON.stringify(PRECISE)}\n  - name: small\n    description: Functions are short\n    analysis_target: source file\n`;
  const { play } = rig(t, { "c.json": { description: "Ours", criteria: [PRECISE, SMALL] }, "c.yaml": yaml });
  const results = await play("record", "c.json");
  assert.deepEqual(
    results.map(({ assertion, score }) => [assertion, score]),
    [
      ["judge(Precise & Strong)", 1],
      ["judge(small)", 0.2],
      ["combined-score", 0.8],
    ],
  );
  for (const criteria of ["c.yaml", [PRECISE, SMALL]]) assert.deepEqual(await play("replay", criteria), results);
});

test("a new weight needs no recording and shows as a change, and an edit makes one criterion stale", async (t) => {
  const { play } = rig(t);
  const before = await play("record", [PRECISE, SMALL]);
  const after = await play("replay", [{ ...PRECISE, weight: 1 }, SMALL]);
  assert.equal(after[2].score, 0.6);
  assert.deepEqual(
    after.map(({ hash }, index) => hash === before[index].hash),
    [true, true, false],
  );
  for (const edit of [{ description: "Functions are tiny" }, { analysis_target: "both" }])
    assert.deepEqual((await play("replay", [PRECISE, { ...SMALL, ...edit }])).map(outcomeOf), [
      "pass",
      "stale",
      "stale",
    ]);
});

test("a built-in criterion can be listed and weighed, and keeps its recording", async (t) => {
  const { play } = rig(t);
  await play("record", undefined);
  const results = await play("replay", ["boundaries", { name: "determinism", weight: 2 }]);
  assert.deepEqual(results.map(outcomeOf), ["fail", "fail", "pass"]);
});

test("a pair's prompts differ only at the end, and cited lines are found in their files", async (t) => {
  const { play, asked } = rig(t);
  const [precise, small] = await play("record", [PRECISE, SMALL]);
  const [first, second] = asked.map((question) => promptOf(question).user.split("## Criterion\n"));
  assert.equal(first[0], second[0]);
  assert.match(first[0], /tests b\.test\.js\n4\|\/\/ one.*## Facts\n.*JavaScript.*framework is node:test/s);
  assert.match(first[1], /Precise & Strong\n- Exact: Values are compared \(Sign: toBe\)/);
  assert.match(precise.message, /cites a\.test\.js:1, b\.test\.js:2$/);
  assert.match(small.message, /cites a\.js:1$/);
});

const BAD = [
  ["absent.json", /"absent.json" must name one JSON or YAML file/],
  ["a.js", /must name one JSON or YAML file/],
  ["slip.json", /^slip\.json: criteria\[0\]: unknown key "wieght". Did you mean "weight"/],
  [[], /judge\.criteria is empty/],
  [[SMALL, SMALL], /two criteria named "small"/],
  [[{ ...SMALL, weight: 0 }], /only weights of 0/],
  [[{ ...SMALL, weight: -1 }], /weight must be a number from 0/],
  [[{ ...SMALL, description: [{}] }], /description\[0\] is empty/],
  [["boundary"], /not built in. Did you mean "boundaries"/],
  [[{ name: "boundaries", analysis_target: "source" }], /takes only a weight/],
];
for (const [criteria, message] of BAD) {
  test(`bad criteria: ${JSON.stringify(criteria)}`, async (t) => {
    const { play } = rig(t, { "slip.json": { criteria: [{ ...SMALL, wieght: 1 }] } });
    await assert.rejects(play("replay", criteria), { code: "REPLAYGATE_INPUT", message });
  });
}
