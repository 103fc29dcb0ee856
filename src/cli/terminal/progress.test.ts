import assert from "node:assert/strict";
import { test } from "node:test";
import { durationText } from "./pace.js";
import { progressOn } from "./progress.js";
import { formatRecorded } from "./record-summary.js";

function display(options = {}) {
  const [told, statuses] = [[], []];
  const clock = { seconds: 0 };
  const console = { tell: (line) => told.push(line), status: (line) => statuses.push(line) };
  const progress = progressOn(console, { now: () => clock.seconds * 1000, isTerminal: false, ...options });
  function report(seconds, of, done, total) {
    clock.seconds = seconds;
    progress.onProgress({ suite: "unit", of, done, total });
    return progress.pace.lines();
  }
  return { ...progress, told, statuses, clock, report };
}

const call = (step, slot, id, more) => ({
  ...{ suite: "unit", case: id, step, slot, kind: slot === "reach" ? "coverage" : slot, ...more },
});

for (const [seconds, text] of [
  [0, "5 s"],
  [43, "45 s"],
  [58, "1 min"],
  [1500, "25 min"],
  [3590, "1 h"],
  [8100, "2 h 20 min"],
]) {
  test(`${seconds} seconds read as ${text}`, () => assert.equal(durationText(seconds * 1000), text));
}

test("the time left follows from the speed of each stage, once that is measured", () => {
  const { report } = display();
  assert.deepEqual(report(0, "test files", 0, 40), ["unit: 0 of 40 test files"]);
  assert.deepEqual(report(1, "test files", 1, 40), ["unit: 1 of 40 test files"]);
  assert.deepEqual(report(10, "test files", 10, 40), ["unit: 10 of 40 test files, about 30 s left for them"]);
  assert.deepEqual(report(40, "test files", 40, 40), []);
  report(50, "test files", 0, 2);
  assert.deepEqual(report(60, "test files", 1, 2), ["unit: 1 of 2 test files, about 10 s left for them"]);
  report(70, "test files", 2, 2);
  report(100, "mutants", 0, 1000);
  assert.deepEqual(report(160, "mutants", 100, 1300), ["unit: 100 of about 1300 mutants, about 12 min left"]);
});

test("cases that needed no call do not count towards the speed of an output suite", () => {
  const { pace, onCall, clock } = display();
  pace.expect([{ name: "unit", cases: Array(100).fill({}) }]);
  const end = (cases) => Array.from({ length: cases }, () => pace.onCaseEnded("unit"));
  end(60);
  assert.deepEqual(pace.lines(), []);
  onCall(call("started", "output", "a"));
  clock.seconds = 60;
  end(10);
  assert.deepEqual(pace.lines(), ["unit: 70 of 100 cases, about 3 min left"]);
});

test("a suite whose last case has ended is not under way, whatever the estimate was", () => {
  const { pace, report } = display();
  pace.expect([{ name: "unit", cases: [{}] }]);
  report(0, "mutants", 7, 10);
  pace.onCaseEnded("unit");
  assert.deepEqual([pace.lines(), pace.mutantsTried()], [[], 7]);
});

test("three hours for 1,000 sources are under 100 lines of a log, and it is never silent for long", () => {
  const { onCall, report, told } = display();
  let [lastLine, longest] = [0, 0];
  for (let source = 0; source < 1000; source++) {
    const before = told.length;
    for (const slot of ["reach", "coverage", "mutation"])
      for (const step of ["started", "done"]) onCall(call(step, slot, `src/${source}.js`));
    report(source * 11, "mutants", source * 50, 50_000);
    if (told.length > before) [lastLine, longest] = [source * 11, Math.max(longest, source * 11 - lastLine)];
  }
  assert.ok(told.length < 100 && longest < 360, `${told.length} lines, ${longest} s`);
  assert.match(told.at(-1), /^unit: \d+ of about 50000 mutants, about \d+ (?:min|s) left; \d+ done; last unit › src/);
});

test("a terminal gets one line that is updated", () => {
  const { report, told, statuses } = display({ isTerminal: true });
  report(0, "mutants", 0, 20);
  report(30, "mutants", 10, 20);
  assert.deepEqual([told, statuses.at(-1)], [[], "unit: 10 of about 20 mutants, about 30 s left; 0 done"]);
});

for (const [total, advice] of [
  [1500, []],
  [9000, ["The mutants need about 2 h 30 min more", "run: replaygate record --since main"]],
]) {
  test(`${total} mutants at one a second get ${advice.length} lines on how to start small`, () => {
    const { report, told } = display({ isTerminal: true, quickerCommand: () => "replaygate record --since main" });
    report(0, "mutants", 0, total);
    // The tool's start-up makes the first mutant look slow.
    report(30, "mutants", 1, total);
    for (const seconds of [60, 120, 180]) report(seconds, "mutants", seconds, total);
    assert.deepEqual(
      told.map((line, at) => line.includes(advice[at])),
      advice.map(() => true),
    );
  });
}

const NEXT = { run: "RUN", resume: "RESUME", fillIn: "FILL IN" };
const summaryOf = (calls, mutantsTried = 0) =>
  formatRecorded({ calls, pruned: [], unrecorded: 0, changedOutputs: [] }, { isDry: false, mutantsTried, next: NEXT });
const many = (length, make) => Array.from({ length }, (_, at) => make(at));

test("the summary says what was run and what was reused", () => {
  const calls = [
    call("done", "reach", "test/cart.test.js"),
    ...many(4, (at) => call("kept", "reach", `test/${at}.test.js`)),
    call("done", "coverage", "src/cart.js"),
    call("done", "mutation", "src/cart.js", { message: "12 of 340 mutants tried" }),
    call("kept", "coverage", "src/money.js"),
    call("kept", "mutation", "src/money.js"),
  ];
  assert.equal(
    summaryOf(calls, 12),
    `Mutated
  unit › src/cart.js: 12 of 340 mutants tried

Recorded 3 calls (2 coverage, 1 mutation); 6 still fresh.
  Tests: 1 file run, 4 reused
  Coverage: 1 source run, 1 reused
  Mutation: 1 source run (12 mutants tried), 1 reused
Next: RUN
`,
  );
});

test("the summary of 1,000 sources stays short, and counts what it leaves out", () => {
  const summary = summaryOf([
    ...many(1000, (at) => call("done", "mutation", `src/${at}.js`, { message: "1 of 1 mutants tried" })),
    ...many(500, (at) => call("failed", "coverage", `src/${at}.js`, { message: "c8 is missing" })),
    ...many(500, (at) => call("failed", "reach", `test/${at}.js`, { message: `test ${at} hangs` })),
  ]);
  assert.ok(summary.split("\n").length < 100);
  assert.deepEqual(summary.match(/and \d+ more/g), ["and 990 more", "and 480 more", "and 481 more"]);
});

for (const [title, skipped, next] of [
  ["mutants that are not measured yet", { fresh: true }, "FILL IN"],
  ["a stale recording", {}, "RESUME"],
]) {
  test(`after a limit stops ${title}, the next command goes on with that`, () => {
    const summary = summaryOf([call("skipped", "mutation", "src/a.js", { message: "a limit", ...skipped })]);
    assert.equal(summary.split("\n").at(-2), `Next: ${next}`);
  });
}
