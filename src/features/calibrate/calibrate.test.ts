import assert from "node:assert/strict";
import { test } from "node:test";
import { allOf, anyOf, contains, isFaithful, isRelevant, judge, matchesReference, not } from "../../api.js";
import { memoryStorage } from "../../core/store/memory-storage.js";
import { project } from "../../e2e/support/project.js";
import { nodePorts } from "../../host/node-ports.js";
import { formatCalibration } from "../../reports/features/calibrate.js";
import { planOutputSuite } from "../../suites/output/plan.js";
import { planTestSuite } from "../../suites/pair/plan.js";
import { calibratePlans } from "./calibrate.js";

const JUDGE = { provider: "openai", model: "m" };
const TESTS = `test("adds", () => { assert.equal(add(0, 1), 1); });\ntest("adds more", () => { assert.equal(add(2, 1), 3); });\n`;

/** `answer` gets the text of the last material, and the number of the call. */
async function calibrated(t, suite, answer, { tests = TESTS, ...options } = {}) {
  const files = { "package.json": {}, "a.js": "export const add = (a, b) => a + b;\n", "a.test.js": tests };
  const { root } = project(t, files, { linked: false });
  const [asked, store] = [[], new Map()];
  const ports = {
    ...nodePorts(root),
    storage: memoryStorage(store),
    async judge(_, { material }) {
      const { text } = material.at(-1);
      return { reason: "so", lines: [], score: answer(text, asked.push(text)) };
    },
  };
  const given = { name: "s", ...suite, judge: { ...JUDGE, ...suite.judge } };
  const plan = suite.cases
    ? planOutputSuite(given, ports)
    : planTestSuite({ ...given, runner: "node", pairs: { "a.js": "a.test.js" } }, { root, ports, tools: {} });
  const report = await calibratePlans([plan], ports, { maxCases: 5, repeats: 1, concurrency: 1, ...options });
  assert.equal(store.size, 0);
  const trials = report.criteria.flatMap(({ criterion, trials }) =>
    trials.flatMap(({ damage, outcome }) => (damage === "none" ? [] : `${criterion} ${damage} ${outcome}`)),
  );
  return { ...report, asked, trials, text: formatCalibration(report, false) };
}

const sharp = (low) => (text) => (text === TESTS ? 5 : low);

test("each built-in criterion gets its own damage, and one that changes nothing is not counted", async (t) => {
  const { trials, summary, calls, asked, exitCode } = await calibrated(t, {}, sharp(1), { min: 1 });
  assert.deepEqual(trials, [
    "judge(assertion-strength) strip-assertions lower",
    "judge(assertion-strength) weaken-matchers lower",
    "judge(structure-and-independence) chain-tests lower",
    "judge(behaviour-coverage) drop-tests lower",
    "judge(boundaries) middle-values lower",
    "judge(determinism) add-flakiness lower",
    "judge(readability) blank-titles lower",
    "judge(failure-paths) drop-error-tests skipped",
  ]);
  assert.deepEqual(summary.damaged, { tried: 7, noticed: 7, blocked: 7, excused: 0, failed: 0, skipped: 1 });
  assert.deepEqual([calls, exitCode], [{ planned: 19, answered: 19, failed: 0 }, 0]);
  assert.equal(asked.lastIndexOf(TESTS), 11);
});

const ONE = { criteria: ["readability"] };
const fails = (calls, otherwise) => (text, call) => (calls.includes(call) ? assert.fail("busy") : otherwise(text));

/** The suite, the judge, the options; then noticed, blocked, excused, failed, disagreed, and the exit code. */
const COUNTS = [
  ["a drop within the tolerance", {}, sharp(4), {}, [1, 0, 0, 0, 0, 0]],
  ["a drop past the tolerance", {}, sharp(3), {}, [1, 1, 0, 0, 0, 0]],
  ["an advisory criterion", { advisory: ["semantic"] }, sharp(0), {}, [1, 0, 1, 0, 0, 0]],
  ["a judge that always gives 5", {}, () => 5, { min: 0.5 }, [0, 0, 0, 0, 0, 1]],
  ["a judge that always gives 0", {}, () => 0, { min: 0.5 }, [0, 0, 0, 0, 0, 1]],
  ["a drop within the judge's own noise", {}, (_, call) => [5, 4, 4][call - 1], {}, [0, 0, 0, 0, 1, 0]],
  ["a failed damaged call", {}, fails([3], sharp(0)), { min: 1 }, [0, 0, 0, 1, 0, 3]],
  ["a failed repeat", {}, fails([2], sharp(0)), {}, [0, 0, 0, 1, 0, 3]],
  ["a call that a quorum forgives", { judge: { runs: 2, quorum: 1 } }, fails([1], sharp(0)), {}, [1, 1, 0, 0, 0, 3]],
  ["tests that do not parse", {}, () => 5, { tests: "test(" }, [0, 0, 0, 1, 0, 3]],
];
for (const [name, suite, answer, options, expected] of COUNTS) {
  test(`counts: ${name}`, async (t) => {
    const { summary, exitCode, text } = await calibrated(t, suite, answer, { ...ONE, ...options });
    const { tried, noticed, blocked, excused, failed } = summary.damaged;
    assert.deepEqual(
      [tried, noticed, blocked, excused, failed, summary.repeated.disagreed, exitCode],
      [1, ...expected],
    );
    assert.equal(/Could not be measured.*INCOMPLETE/s.test(text), exitCode === 3);
  });
}

test("a dry run counts every sample and calls nothing", async (t) => {
  const suite = { judge: { runs: 2, panel: ["other"] } };
  const { calls, asked, exitCode } = await calibrated(t, suite, () => 5, { ...ONE, dryRun: true, repeats: 2 });
  assert.deepEqual([calls.planned, asked, exitCode], [16, [], 0]);
});

test("a user's criterion gets gutted tests, or the damage that is named", async (t) => {
  const criteria = [
    { name: "own", description: "Exact" },
    { name: "small", description: "Short", analysis_target: "source" },
  ];
  const usual = await calibrated(t, { judge: { criteria } }, sharp(0));
  assert.deepEqual(
    [usual.trials, usual.notes],
    [["judge(own) gut-tests lower"], ["s: not calibrated, since no damage fits: judge(small)"]],
  );
  const named = await calibrated(t, { judge: { criteria } }, sharp(0), { damages: ["weaken-matchers"] });
  assert.deepEqual(named.trials, ["judge(own) weaken-matchers lower"]);
  await assert.rejects(calibrated(t, {}, sharp(0), { criteria: ["boundary"] }), /matches no criterion/);
});

const casesOf = (assertionsFor) =>
  ["Lima", "Paris"].map((id) => ({
    id,
    input: `Where is ${id}?`,
    output: `It is ${id}.`,
    assertions: assertionsFor(id),
  }));
const knowsLima = (text) => (text === "It is Lima." ? 5 : 0);

const OUTPUTS = [
  [(id) => [matchesReference(id)], ["empty lower", "cut-off lower", "swap lower"]],
  [() => [isFaithful("Both are capitals")], ["swap skipped", "add-claim lower"]],
  [() => [isRelevant()], ["empty lower", "swap lower"]],
  [() => [judge("Is polite")], ["empty lower", "swap skipped"]],
  [(id) => [judge(`Names ${id}`), not(judge("Is rude"))], ["empty lower", "swap lower"]],
];
for (const [assertionsFor, expected] of OUTPUTS) {
  test(`outputs: ${assertionsFor}`, async (t) => {
    const { trials, calls, notes } = await calibrated(t, { cases: casesOf(assertionsFor) }, knowsLima, { maxCases: 1 });
    assert.deepEqual(
      trials.map((trial) => trial.replace(/\S+ /, "")),
      expected,
    );
    assert.equal(calls.answered, calls.planned);
    assert.match(notes[0], /1 of 2 cases/);
  });
}

test("in a combination, only the judge's own verdict can block", async (t) => {
  for (const [combine, answer, blocked] of [
    [allOf, knowsLima, 1],
    [anyOf, knowsLima, 0],
    [allOf, () => 5, 0],
  ]) {
    const cases = casesOf((id) => [combine([contains(id), judge("Answers")])]).slice(0, 1);
    assert.equal((await calibrated(t, { cases }, answer)).summary.damaged.blocked, blocked);
  }
});

test("a cut never shows the judge half of a secret", async (t) => {
  const cases = [{ id: "a", output: "someone.private@example.test", assertions: [matchesReference("An address")] }];
  assert.doesNotMatch((await calibrated(t, { cases }, () => 5)).asked.join(), /someone/);
});

test("the app is not called for an output that has no recording", async (t) => {
  const suite = { run: t.mock.fn(), cases: [{ id: "a", input: 1, assertions: [judge("Good")] }] };
  const { exitCode, unevaluable } = await calibrated(t, suite, () => 5);
  assert.deepEqual([exitCode, unevaluable[0].cause, suite.run.mock.callCount()], [3, "missing", 0]);
});
