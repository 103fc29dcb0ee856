import assert from "node:assert/strict";
import { test } from "node:test";
import { TOP_LEVEL } from "../../analysis/outline.js";
import { createRedactor } from "../../core/redaction/redact.js";
import { memoryPorts } from "../../e2e/support/memory-ports.js";
import { coverage } from "./coverage.js";
import { mutationScore } from "./mutation-score.js";
import { testsPass } from "./pair.js";

const LIMITS = { threshold: 0.5, tolerance: 0.02 };
const SCOPE = { ports: memoryPorts(), redactor: createRedactor(() => [], { patterns: { name: /hidden/ } }) };
const UNSTEADY = [{ file: "t.js", name: "races" }];
const tally = (covered, total) => ({ covered, total });

function verdictOf(assertion, result) {
  const given = async () => ({ result });
  return assertion.check(
    { source: "s.js", tests: [], read: () => "a + b", testRun: given, coverage: given, mutation: given },
    SCOPE,
  );
}

const mutated = (name, statuses, more) => ({
  name,
  code: "c",
  mutants: statuses.map((status, index) => ({
    id: `m${index}`,
    at: "1:1-1:6",
    mutator: "Sum",
    replacement: "a",
    status,
  })),
  ...more,
});
const TESTED = { test: "t.js" };
const LATER = mutated("g", [], { isDeferred: true });

for (const [name, functions, expected, message] of [
  [
    "a deferred function is out of the score",
    [mutated("f", ["detected"]), LATER],
    ["pass", 1, true],
    /1 function not measured yet: g$/,
  ],
  ["only deferred functions give no score", [LATER], ["pass", undefined, true], /not measured yet/],
  ["an untested source is a plain 0%", [mutated("f", ["uncovered"])], ["fail", 0, undefined], /no test executes/],
  [
    "it fails whatever its top level scores",
    [mutated(TOP_LEVEL, ["detected"], TESTED), mutated("f", ["uncovered"])],
    ["fail", 0.5, undefined],
    /no test executes/,
  ],
  [
    "an executed function whose mutants no test reaches is suspect",
    [mutated("f", ["uncovered"], TESTED)],
    ["unevaluable", undefined, undefined],
    /built copy/,
  ],
  [
    "mutants that are all switched off are a caveat",
    [mutated("f", ["ignored"], TESTED)],
    ["pass", undefined, true],
    /switched off/,
  ],
]) {
  test(name, async () => {
    const verdict = await verdictOf(mutationScore(LIMITS), { functions });
    assert.deepEqual([verdict.status, verdict.score, verdict.caveat], expected);
    assert.match(verdict.message, message);
  });
}

test("a flaky test is named in a caveat, and in a failure", async () => {
  for (const [status, caveat] of [
    ["detected", true],
    ["survived", undefined],
  ]) {
    const verdict = await verdictOf(mutationScore(LIMITS), { functions: [mutated("f", [status])], unsteady: UNSTEADY });
    assert.deepEqual([verdict.caveat, verdict.unsteady], [caveat, ["t.js: races"]]);
    assert.match(verdict.message, /1 flaky or order-dependent test: t\.js: races$/);
  }
});

const COVERAGE = { lines: tally(9, 10), branches: tally(1, 2), functions: tally(1, 1), missedLines: "" };
const covered = (name, lines, more) => ({
  name,
  code: "c",
  lines: lines.map((each, index) => ({ line: index + 1, ...each })),
  ...more,
});
const RAN = { id: "a", isCovered: true };

test("a function of one line that only its module's loading has covered is not covered", async () => {
  const functions = [
    covered(TOP_LEVEL, [RAN]),
    covered("f", [RAN]),
    covered("g", [RAN, { id: "", isCovered: false }], TESTED),
  ];
  const verdict = await verdictOf(coverage("lines", LIMITS), { coverage: COVERAGE, functions });
  assert.deepEqual(verdict.functions, { [TOP_LEVEL]: "c +a", f: "c !a", g: "c +a" });
  assert.deepEqual(
    verdict.findings.map(({ message, inMessage }) => [message, inMessage]),
    [["no test calls f", true]],
  );
});

test("a branch that is not taken is a finding on its line, with its test", async () => {
  const functions = [covered("f", [RAN, { ...RAN, branches: tally(1, 2) }], TESTED)];
  const { findings, message } = await verdictOf(coverage("branches", LIMITS), { coverage: COVERAGE, functions });
  assert.deepEqual(
    findings.map(({ line, test }) => [line, test]),
    [[2, "t.js"]],
  );
  assert.match(message, /not taken: 2$/);
});

for (const [untested, score] of [
  ["loaded", 0.9],
  ["unloaded", 0],
]) {
  test(`an untested source that is ${untested} fails with ${score}`, async () => {
    const verdict = await verdictOf(coverage("lines", LIMITS), {
      coverage: COVERAGE,
      functions: [covered("f", [])],
      untested,
    });
    assert.deepEqual([verdict.status, verdict.score, verdict.functions], ["fail", score, { f: "c !uncounted" }]);
  });
}

test("the name of a function is redacted before the baseline gets it", async () => {
  const { functions, findings } = await verdictOf(coverage("lines", LIMITS), {
    coverage: COVERAGE,
    functions: [covered("hidden", [RAN])],
  });
  assert.deepEqual(Object.keys(functions), [findings[0].function]);
  assert.doesNotMatch(JSON.stringify([functions, findings]), /hidden/);
});

test("a test file that its runner leaves out passes with a caveat", async () => {
  const verdict = await verdictOf(testsPass(), { passed: 0, skipped: 0, failures: [], leftOut: ["t.js"] });
  assert.deepEqual(verdict, {
    status: "pass",
    message: "the runner's own configuration leaves out t.js",
    caveat: true,
  });
});
