import assert from "node:assert/strict";
import { test } from "node:test";
import { nameAssertions } from "../../core/assertion.js";
import { evaluate } from "../../core/evaluate.js";
import { createRedactor } from "../../core/redaction/redact.js";
import { combinedScore } from "./combined-score.js";
import { coverage } from "./coverage.js";
import { mutationScore } from "./mutation-score.js";
import { coverageOfRun, testsPass, unlessGreen } from "./pair.js";

const redactor = createRedactor(() => []);
const LIMITS = { threshold: 0.6, tolerance: 0.02 };
const tally = (covered, total) => ({ covered, total });
const COVERED = { lines: tally(8, 10), branches: tally(1, 2), functions: tally(1, 1), missedLines: "3-4" };
const GREEN = { passed: 2, skipped: 0, failures: [], coverage: COVERED };
const RED = { passed: 1, skipped: 0, failures: [{ file: "t.js", name: "adds up" }] };

function verdictOf(assertion, tests, statuses = []) {
  const mutants = statuses.map((status, i) => ({
    id: `m${i}`,
    at: "2:8-2:13",
    mutator: "Arithmetic",
    replacement: "a - b",
    status,
  }));
  const evidence = {
    source: "s.js",
    read: () => "//\r\nreturn a + b;",
    testRun: async () => ({ result: tests }),
    coverage: async () => coverageOfRun({ result: tests }, "s.js"),
    mutation: async () => unlessGreen({ result: tests }) ?? { result: { mutants } },
  };
  return evaluate(nameAssertions([assertion], redactor)[0], { evidence }, { redactor, ports: {} });
}

const TABLE = [
  [testsPass(), GREEN, [], "pass"],
  [testsPass(), RED, [], "fail", /1 test failed: "adds up"/],
  [testsPass(), { ...GREEN, passed: 0, skipped: 2 }, [], "fail", /no test ran/],
  [coverage("lines", LIMITS), GREEN, [], 0.8, /8 of 10 lines.*not run: 3-4/],
  [coverage("branches", LIMITS), { ...GREEN, coverage: { ...COVERED, branches: tally(0, 0) } }, [], "pass", /0 of 0/],
  [coverage("lines", LIMITS), { ...GREEN, coverage: undefined }, [], "no-evidence", /not in the coverage report/],
  [coverage("lines", LIMITS), RED, [], "no-evidence"],
  [
    mutationScore(LIMITS),
    GREEN,
    ["detected", "detected", "survived", "uncovered", "invalid", "ignored"],
    0.5,
    /2 of 4/,
  ],
  [mutationScore(LIMITS), GREEN, [], "pass", /nothing to mutate/],
  [mutationScore(LIMITS), GREEN, ["invalid", "unmeasured"], "no-evidence"],
  [mutationScore(LIMITS), GREEN, ["uncovered"], "no-evidence", /no test reach/],
  [mutationScore(LIMITS), { ...GREEN, coverage: { ...COVERED, functions: tally(0, 1) } }, ["uncovered"], 0],
  [mutationScore(LIMITS), RED, ["detected"], "no-evidence", /"adds up"/],
];
for (const [index, [assertion, tests, statuses, expected, message = /./]] of TABLE.entries()) {
  test(`${index}: ${assertion.id} gives ${expected}`, async () => {
    const verdict = await verdictOf(assertion, tests, statuses);
    assert.equal(verdict.cause ?? verdict.score ?? verdict.status, expected);
    assert.match(verdict.message, message);
  });
}

test("a survivor is shown with its file, line and replacement", async () => {
  const { findings } = await verdictOf(mutationScore(LIMITS), GREEN, ["survived"]);
  const [message, diff] = ["Arithmetic survived: `a + b` → `a - b`", ["- return a + b;", "+ return a - b;"]];
  assert.deepEqual(findings, [{ id: "m0", file: "s.js", line: 2, message, mutator: "Arithmetic", diff }]);
});

test("a mutant that a comment switches off is a finding, and one of an excluded mutator is not", async () => {
  const messages = async (excluded) =>
    (await verdictOf(mutationScore(LIMITS, excluded), GREEN, ["detected", "ignored"])).findings.map(
      ({ message }) => message,
    );
  assert.deepEqual(await messages(), ["Arithmetic is switched off by a comment: `a + b` → `a - b`"]);
  assert.deepEqual(await messages(["Arithmetic"]), []);
});

const fixed = (kind, verdict) => ({ id: "x", kind, check: () => verdict });
const parts = (judge, mutation, covered) => {
  const checks = (kind, scores) =>
    scores.map((score) =>
      fixed(kind, typeof score === "string" ? { status: "unevaluable", cause: score } : { status: "pass", score }),
    );
  return { judge: checks("semantic", judge), mutation: checks("exact", mutation), coverage: checks("exact", covered) };
};

const COMBINED = [
  ["all three parts", parts([0.8, 0.6], [0.5], [1, 0.8]), {}, 0.7 * 0.4 + 0.5 * 0.4 + 0.9 * 0.2],
  ["no mutation", parts([0.8], [], [1, 0.8]), {}, 0.8 * 0.6 + 0.9 * 0.4],
  ["no judge, and no branches", parts([], [0.5], [0.8, undefined]), {}, (0.5 * 0.4 + 0.8 * 0.2) / 0.6],
  ["weights that do not add up to 1", parts([1], [0.5], [0]), { weights: { judge: 1, mutation: 2, coverage: 1 } }, 0.5],
  ["a judge alone", parts([1, 1], [], []), {}, undefined],
  ["coverage alone", parts([], [], [1, 1]), {}, undefined],
  ["a judge alone and a threshold", parts([1, 0.5], [], []), { threshold: 0.9 }, 0.75],
  ["a criterion that timed out", parts([1, "timeout"], [1], [1]), {}, "timeout"],
  ["a stale import beside a missing judge", parts(["missing"], ["stale-import"], [1]), {}, "missing"],
];
for (const [name, checks, options, expected] of COMBINED) {
  test(`the combined score with ${name}`, async () => {
    const verdict = await verdictOf(combinedScore(checks, options));
    assert.equal(verdict.cause ?? verdict.score?.toFixed(9), expected?.toFixed?.(9) ?? expected);
  });
}
