// What the gate may and may not put down to chance, from the suite to the exit code.
import assert from "node:assert/strict";
import { test } from "node:test";
import { evalProject } from "../support/eval-project.js";
import { gitProject } from "../support/git-project.js";
import { changesOf, project, suiteSource } from "../support/project.js";

const CARD = ["4111", "1111", "1111", "1111"].join(" ");
const EMAIL = ["ann", "shop.example"].join("@");
const ids = (length) => Array.from({ length }, (_, index) => `c${index}`);
const each = (length, answer) => Object.fromEntries(ids(length).map((id) => [id, answer]));

/** The app gives what `answers.json` has for a case, or for each of its trials, and otherwise says yes. */
const bot = (cases, keys) =>
  `import { readFileSync } from "node:fs";\n${suiteSource(`{
  name: "bot", replay: "outputs", dependsOn: ["answers.json"], assertions: [r.contains("yes")],
  run(id, { trial, report }) {
    const { [id]: answer = "yes", latency } = JSON.parse(readFileSync("answers.json", "utf8"));
    if (latency) report({ latency });
    return Array.isArray(answer) ? answer[trial] : answer;
  },
  cases: ${JSON.stringify(cases.map((one) => (typeof one === "string" ? { id: one, input: one } : one)))},
  ${keys}
}`)}`;

/** Accepts the first answers, commits, and records the second. */
async function changed(t, cases, keys, before, after, more = {}) {
  const app = gitProject(t, { "bot.suite.mjs": bot(cases, keys), "answers.json": before, ...more });
  await app.expect(0, "record");
  await app.expect(0, "run --update-baseline");
  app.commit();
  app.write({ "answers.json": after });
  await app.expect(0, "record");
  return app;
}

const PII = "trials: 3, assertions: [r.noPii()]";
const TERMS = 'trials: 3, assertions: [r.contains(["yes", "please"])]';
const ONE_WITH_TRIALS = [...ids(20), { id: "own", input: "own", trials: 2 }];

for (const [name, code, cases, keys, before, after] of [
  ["every trial leaks a card number", 1, ids(4), PII, {}, each(4, CARD)],
  ["one trial leaks, above the pass rate", 1, ids(20), `${PII}, passRate: 0.5`, {}, { c0: ["a", CARD, "b"] }],
  ["a case that leaked an address leaks a card", 1, ids(20), PII, { c0: EMAIL }, { c0: [EMAIL, CARD, "b"] }],
  ["a known leak comes in one more trial", 0, ids(20), PII, { c0: [EMAIL, "a", "b"] }, { c0: [EMAIL, "c", EMAIL] }],
  ["four of 20 steady cases collapse", 1, ids(20), "trials: 3", {}, each(4, "no")],
  ["one of 20 steady cases collapses", 1, ids(20), "trials: 3", {}, each(1, "no")],
  ["one trial of 60 fails", 0, ids(20), "trials: 3", {}, { c0: ["yes", "no", "yes"] }],
  ["four cases regress beside one that has trials", 1, ONE_WITH_TRIALS, "", {}, each(4, "no")],
  ["known failures fail in a second way", 1, ids(2), TERMS, each(2, "yes"), each(2, "no")],
]) {
  test(`exit ${code} where ${name}`, async (t) => {
    const app = await changed(t, cases, keys, before, after);
    await app.expect(code, "run");
    await app.expect(0, "run --update-baseline");
    await app.expect(code, "run --base main --forbid-weakening");
  });
}

test("a drop that nobody can tell from noise is exit 3, and the advice settles it", async (t) => {
  const app = await changed(t, ids(4), 'gate: "statistical"', {}, each(3, "no"));
  await app.expect(3, "run --output r.xml --output r.json");
  assert.match((await app.expect(3, "run")).stdout, /NO VERDICT: 3 flips .*\nNext: set trials: 3 to settle it/);
  assert.match(app.read("r.xml"), /failures="0" errors="3"/);
  assert.equal(JSON.parse(app.read("r.json")).statistics[0].verdict, "undecided");
  await app.expect(3, "run --update-baseline=tighten");
  for (const shard of [1, 2]) await app.expect(0, `run --shard ${shard}/2 --output ${shard}.json`);
  await app.expect(3, "merge 1.json 2.json");
  app.edit("bot.suite.mjs", 'gate: "statistical"', "trials: 3");
  await app.expect(0, "record --stale");
  await app.expect(1, "run");
});

test("accepting such a drop needs a reason", async (t) => {
  const app = await changed(t, ids(4), 'gate: "statistical"', {}, each(3, "no"));
  await app.expect(0, "run --update-baseline");
  await app.expect(1, "run --base main --forbid-weakening");
  await app.expect(0, "run --update-baseline --reason harmless");
  await app.expect(0, "run --base main --forbid-weakening");
});

test("giving one more case trials is a weakening", async (t) => {
  const app = await changed(t, ONE_WITH_TRIALS, "", {}, {});
  app.edit("bot.suite.mjs", '"input":"c0"', '"input":"c0","trials":2');
  await app.expect(0, "record");
  const { weakenings } = (await app.report(1, "--base main --forbid-weakening")).base;
  assert.deepEqual(
    weakenings.map((entry) => `${entry.case} ${entry.change}`),
    ["c0 excused"],
  );
});

/** This judge gives the score that follows "score " in what it reads. */
const JUDGE = {
  "judge.cjs": `const score = Number(/score (\\d)\\b/.exec(require("fs").readFileSync(0, "utf8"))[1]);
    console.log(JSON.stringify({ reason: "as told", lines: [], score }));`,
};
const judge = { provider: "command", command: [process.execPath, "judge.cjs"], model: "told" };
const JUDGED = `judge: ${JSON.stringify(judge)}, assertions: [r.judge("Is kind")]`;

for (const [from, to, code, keys = ""] of [
  [3, 0, 1],
  [3, 2, 0],
  [4, 3, 1],
  [3, 0, 1, "trials: 3"],
]) {
  test(`an output's judge going from ${from} to ${to} is exit ${code} ${keys}`, async (t) => {
    const answers = (score) => ({ ...each(5, "score 5"), c0: `score ${score}` });
    await (await changed(t, ids(5), `${JUDGED}, ${keys}`, answers(from), answers(to), JUDGE)).expect(code, "run");
  });
}

test("a test suite's judge may cross its threshold by its tolerance, and no further", async (t) => {
  const criteria = [{ name: "clear", description: "The tests are clear." }];
  const pairs = { "a.mjs": "a.test.mjs" };
  const p = project(t, {
    ...JUDGE,
    "a.mjs": "// score 3\nexport const one = () => 1;\n",
    "a.test.mjs": `import assert from "node:assert";\nimport { test } from "node:test";\nimport { one } from "./a.mjs";
      test("gives one", () => assert.equal(one(), 1));\n`,
    "unit.suite.json": { name: "unit", pairs, mutation: false, coverage: false, judge: { ...judge, criteria } },
  });
  await p.expect(0, "record");
  await p.expect(0, "run --update-baseline");
  for (const [score, code, change] of [
    [2, 0, "flipped"],
    [1, 1, "regressed"],
  ]) {
    p.edit("a.mjs", /score \d/, `score ${score}`);
    await p.expect(0, "record");
    assert.deepEqual(changesOf(await p.report(code)), [`a.mjs judge(clear) ${change}`]);
  }
});

for (const [from, to, code, more = ""] of [
  [1000, 1500, 0],
  [1000, 1501, 1],
  [5, 100, 0],
  [1000, 1001, 1, "tolerance: 0"],
  [1000, 1001, 1, "against: 1000"],
]) {
  test(`a latency metric going from ${from} to ${to} is exit ${code} ${more}`, async (t) => {
    const keys = `metrics: { wait: { value: "latency", ${more} } }`;
    await (await changed(t, ids(1), keys, { latency: from }, { latency: to })).expect(code, "run");
  });
}

for (const [name, keys, code] of [
  ["blocks", { value: "$assertions.pass_rate", tolerance: 0.1 }, 1],
  ["blocks with no tolerance", { value: "$assertions.pass_rate" }, 1],
  ["does not block with gate: false", { value: "$assertions.pass_rate", gate: false }, 0],
  ["does not block for a length with no direction", { value: "$stdout.words" }, 0],
  ["blocks for a length with a direction", { value: "$stdout.words", direction: "higher_is_better" }, 1],
]) {
  test(`an eval's metric that falls ${name}`, async (t) => {
    const p = evalProject(t, { answer: "v w x y z" });
    p.set({ contains: [..."vwxyz"].map((text) => ({ text })), metrics: { name: "m", ...keys } });
    await p.record();
    await p.run({ updateBaseline: true });
    p.write({ "evals.config.json": { runner: { script: { answer: "v w x y" } } } });
    await p.record();
    await p.expect(code, "metrics --check");
  });
}
