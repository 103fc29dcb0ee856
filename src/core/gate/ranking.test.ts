import assert from "node:assert/strict";
import { test } from "node:test";
import { rankRuns } from "./ranking.js";

const resultOf = (fields) => ({
  suite: "s",
  case: "c",
  assertion: "a",
  kind: "exact",
  status: "pass",
  hash: "h",
  ...fields,
});

const LETTERS = { P: { status: "pass" }, F: { status: "fail" }, "?": { status: "unevaluable", cause: "missing" } };

/** A letter for each case. */
const played = (letters, more = {}) =>
  Array.from(letters, (letter, at) => resultOf({ case: `c${at}`, ...LETTERS[letter], ...more }));
const resultsOf = (variants) => Object.entries(variants).flatMap(([variant, letters]) => played(letters, { variant }));
const entriesOf = (results, usage) => rankRuns([{ results, usage }]).rankings[0].entries;
const passes = (passed, total) => "P".repeat(passed).padEnd(total, "F");

for (const [passed, total, interval] of [
  [0, 10, ["0.0000", "0.2775"]],
  [5, 5, ["0.5655", "1.0000"]],
  [9, 10, ["0.5958", "0.9821"]],
]) {
  test(`${passed} of ${total} has the interval that SciPy gives`, () => {
    const [entry] = entriesOf(resultsOf({ a: passes(passed, total), b: passes(0, total) }));
    assert.deepEqual(
      entry.interval.map((end) => end.toFixed(4)),
      interval,
    );
  });
}

for (const [name, variants, expected] of [
  ["five cases can show nothing", { a: "PPPPP", b: "FFFFF" }, ["1 a leader", "2 b too-few 0.0625"]],
  ["six can", { a: "FFFFFF", b: "PPPPPP" }, ["1 b leader", "2 a behind 0.03125"]],
  [
    "every pair counts in the correction",
    { a: passes(8, 8), b: passes(2, 8), c: passes(0, 8) },
    ["1 a leader", "2 b unclear 0.09375", "3 c behind 0.0234375"],
  ],
  [
    "equal scores share a rank",
    { a: "PPPPFFFF", b: "FFFFPPPP", c: "PPPFFFFF" },
    ["1 a leader", "1 b unclear 1", "3 c unclear 1"],
  ],
  ["an unevaluable case leaves no rank", { a: "PPPPP?", b: "PPPPPF" }, ["1 b leader", "a"]],
]) {
  test(name, () => {
    const lines = entriesOf(resultsOf(variants)).map(({ rank, variant, standing, againstLeader }) =>
      [rank, variant, standing, againstLeader?.p].filter(Boolean).join(" "),
    );
    assert.deepEqual(lines, expected);
  });
}

test("an entry with an unevaluable case has no figure from the rest, and the exit code is 3", () => {
  const { exitCode, rankings } = rankRuns([{ results: resultsOf({ a: "P?", b: "PF" }) }]);
  assert.deepEqual(
    [exitCode, rankings[0].cases, rankings[0].entries[1]],
    [3, 2, { variant: "a", perCall: {}, unevaluable: [{ case: "c1", cause: "missing" }] }],
  );
});

test("a case weighs the same whatever its assertions and trials, and what cannot block does not count", () => {
  const results = ["a", "b"].flatMap((variant) => [
    resultOf({ variant, case: "x", score: 0.5 }),
    resultOf({ variant, case: "x", assertion: "plain" }),
    resultOf({ variant, case: "x", assertion: "soft", status: "unevaluable", advisory: true }),
    resultOf({ variant, case: "y", status: "fail", score: 0.25, trials: { passed: 1, total: 4, outcomes: "FPFF" } }),
    resultOf({ variant, case: "z", status: "fail", waived: "odd" }),
  ]);
  const [{ entries, leftOut }] = rankRuns([{ results: [...results, resultOf({ case: "stored" })] }]).rankings;
  assert.deepEqual([entries.length, entries[0].score, entries[0].passRate], [2, 0.5, 0.625]);
  assert.deepEqual(leftOut, [
    { case: "stored", reason: "not-shared" },
    { case: "z", reason: "excused" },
  ]);
});

test("a score just short of 1 stays short of it", () => {
  const results = [resultOf({ variant: "a", score: 0.99999999 }), resultOf({ variant: "b" })];
  assert.deepEqual(
    entriesOf(results).map(({ score }) => score),
    [1, 0.999999],
  );
});

test("usage is the mean of a call, and absent if one case lacks it", () => {
  const usage = [
    { suite: "s", variant: "a", case: "c0", calls: 3, cost: 0, latency: 300, inputTokens: 9 },
    { suite: "s", variant: "a", case: "c1", calls: 1, cost: 0, latency: 500 },
    { suite: "s", variant: "b", case: "c0", calls: 1, cost: 2 },
  ];
  assert.deepEqual(
    entriesOf(resultsOf({ a: "PP", b: "PF" }), usage).map(({ perCall }) => perCall),
    [{ cost: 0, latency: 200 }, {}],
  );
});

for (const [reason, change] of [
  ["not-shared", undefined],
  ["changed", { hash: "other" }],
  ["incomparable", { basis: "another judge" }],
  ["excused", { advisory: true }],
]) {
  test(`between refs, an assertion is left out on both sides as ${reason}`, () => {
    const failing = resultOf({ assertion: "b", status: "fail", basis: "judge" });
    const [{ entries, leftOut }] = rankRuns([
      { ref: "old", results: [resultOf({}), failing] },
      { ref: "new", results: [resultOf({}), ...(change ? [{ ...failing, ...change }] : [])] },
    ]).rankings;
    assert.deepEqual([entries.map(({ score }) => score), leftOut], [[1, 1], [{ case: "c", assertion: "b", reason }]]);
  });
}

test("the order of the results changes nothing", () => {
  const results = resultsOf({ b: "PFP?", a: "PPFF", c: "FFPP" });
  assert.deepEqual(rankRuns([{ results: results.toReversed() }]), rankRuns([{ results }]));
});

test("a comparison has each entry's figures, and how it stands to the leader", () => {
  const entry = { perCall: {}, unevaluable: [] };
  assert.deepEqual(rankRuns([{ results: resultsOf({ a: "FFFFPFFFFF", b: "PPPPFPPPPP" }) }]), {
    formatVersion: 1,
    exitCode: 0,
    rankings: [
      {
        suite: "s",
        cases: 10,
        entries: [
          {
            ...entry,
            variant: "b",
            rank: 1,
            score: 0.9,
            interval: [0.59585, 0.982124],
            passRate: 0.9,
            standing: "leader",
          },
          {
            ...entry,
            variant: "a",
            rank: 2,
            score: 0.1,
            interval: [0.0178762, 0.40415],
            passRate: 0.1,
            standing: "behind",
            againstLeader: { worse: 9, better: 1, p: 0.0214844 },
          },
        ],
        leftOut: [],
      },
    ],
    skipped: [],
  });
});

test("a case is worse or better only by more than a rounding error", () => {
  const scored = (variant, scores) => scores.map((score, at) => resultOf({ variant, case: `c${at}`, score }));
  const results = [...scored("a", [1, 1, 0, 0.5, 1e-9, 0]), ...scored("b", [0, 0, 0.5, 0.5, 0, 1e-9])];
  assert.deepEqual(entriesOf(results)[1].againstLeader, { worse: 2, better: 1, p: 0.5 });
});

test("four entries need eight cases, and those with no score do not count", () => {
  const standings = (cases, last) => {
    const results = resultsOf({
      a: passes(cases, cases),
      b: passes(0, cases),
      c: passes(0, cases),
      d: last.repeat(cases),
    });
    return entriesOf(results).map(({ standing }) => standing);
  };
  assert.deepEqual(standings(7, "F"), ["leader", "too-few", "too-few", "too-few"]);
  assert.deepEqual(standings(8, "F"), ["leader", "behind", "behind", "behind"]);
  assert.deepEqual(standings(7, "?"), ["leader", "behind", "behind", undefined]);
});

test("refs are ranked under their names, and an unevaluable case may have no cause", () => {
  const [{ entries }] = rankRuns([
    { ref: "old", results: [resultOf({}), resultOf({ assertion: "b", status: "unevaluable" })] },
    { ref: "new", results: [resultOf({}), resultOf({ assertion: "b" })] },
  ]).rankings;
  assert.deepEqual(entries, [
    {
      ref: "new",
      rank: 1,
      score: 1,
      interval: [0.206549, 1],
      passRate: 1,
      standing: "leader",
      perCall: {},
      unevaluable: [],
    },
    { ref: "old", perCall: {}, unevaluable: [{ case: "c" }] },
  ]);
});

test("a ref's only variant is an entry", () => {
  const sides = ["old", "new"].map((ref) => ({ ref, results: [resultOf({ variant: "v" })] }));
  const [{ entries }] = rankRuns(sides).rankings;
  assert.deepEqual(
    entries.map(({ ref, variant }) => `${ref} ${variant}`),
    ["old v", "new v"],
  );
});

test("an entry names the models that leave it with no cost, and has no usage without a call", () => {
  const usage = [
    { suite: "s", variant: "a", case: "c0", calls: 3, inputTokens: 10, unpriced: ["m"] },
    { suite: "s", variant: "b", case: "c0", calls: 0, cost: 0 },
  ];
  assert.deepEqual(
    entriesOf(resultsOf({ a: "P", b: "F" }), usage).map(({ perCall, unpriced }) => [perCall, unpriced]),
    [
      [{ inputTokens: 3.33333 }, ["m"]],
      [{}, undefined],
    ],
  );
});

test("suites come by name, and one entry with no rank in any of them is exit 3", () => {
  const inSuite = (suite, variants) => resultsOf(variants).map((result) => ({ ...result, suite }));
  const results = [...inSuite("z", { a: "P", b: "?" }), ...inSuite("y", { a: "P", b: "F" })];
  const { exitCode, rankings } = rankRuns([{ results }]);
  assert.deepEqual([exitCode, rankings.map(({ suite }) => suite)], [3, ["y", "z"]]);
});

for (const [message, sides] of [
  ["it has fewer than two variants", [{ results: [resultOf({}), resultOf({ variant: "a" })] }]],
  [
    "it is not in v1 or v3",
    [
      { ref: "v1", results: [] },
      { ref: "v2", results: [resultOf({})] },
      { ref: "v3", results: [] },
    ],
  ],
  [
    "no assertion that can block is the same in all entries",
    [{ results: ["a", "b"].map((variant) => resultOf({ variant, hash: variant })) }],
  ],
]) {
  test(`a suite is skipped where ${message}`, () => {
    assert.deepEqual(rankRuns(sides), {
      formatVersion: 1,
      exitCode: 0,
      rankings: [],
      skipped: [{ suite: "s", message }],
    });
  });
}
