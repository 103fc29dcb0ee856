import assert from "node:assert/strict";
import { test } from "node:test";
import { formatBaseline, parseBaseline } from "../../core/store/baseline.js";
import { baselineEntry } from "../../core/store/baseline-entry.js";
import { needsData, readJsonLines } from "../../e2e/support/shared-data.js";
import * as r from "../../index.js";

/** Each letter of a case's script is one trial: P passes, F fails, M is not JSON, and X throws. */
function scripted(scripts, more = {}, salt = "") {
  const answers = { P: '{"ok":true', F: '{"ok":false', M: "sorry" };
  const run = (id, { trial }) => {
    if (scripts[id][trial] === "X") throw new Error("outage");
    return `${answers[scripts[id][trial]]},"salt":"${salt}"}`;
  };
  const cases = Object.entries(scripts).map(([id, script]) => ({ id, input: id, trials: script.length }));
  return { name: "bot", run, assertions: [r.fieldConstraint("ok", { enum: [true] })], cases, ...more };
}

const live = async (suite) => (await r.runSuite(suite, { mode: "live" })).report;
const many = (size, script, from = 0) =>
  Object.fromEntries(Array.from({ length: size }, (_, n) => [`c${n + from}`, script]));

test("raising trials keeps the recorded ones, and new assertions rescore them all offline", async () => {
  const calls = [];
  const store = new Map();
  const suite = (trials, text) => ({
    name: "bot",
    trials,
    run: (_input, { trial }) => {
      calls.push(trial);
      return `answer ${trial}`;
    },
    cases: [{ id: "a", assertions: [r.contains(text)] }],
  });
  await r.runSuite(suite(1, "answer"), { mode: "record", store });
  const { report: partial } = await r.runSuite(suite(3, "answer"), { store });
  assert.deepEqual(
    [partial.exitCode, partial.results[0].cause, partial.results[0].trials],
    [3, "missing", { passed: 1, total: 3, outcomes: "P??" }],
  );
  await r.runSuite(suite(3, "answer"), { mode: "record", store });
  const { report } = await r.runSuite(suite(3, "answer 1"), { store });
  assert.deepEqual([calls, report.results[0].trials.outcomes], [[0, 0, 1, 2], "FPF"]);
});

for (const [script, passRate, status, outcomes] of [
  ["PPP", undefined, "pass", "PPP"],
  ["PFP", undefined, "fail", "PFP"],
  ["PFPPP", 0.8, "pass", "PFPPP"],
  ["PMPPF", 0.8, "fail", "PFPPF"],
  ["PXPPP", 0.2, "unevaluable", "P?PPP"],
]) {
  test(`trials ${script} at a pass rate of ${passRate} are ${status}`, async () => {
    const { results } = await live(scripted({ a: script }, { passRate }));
    assert.deepEqual([results[0].status, results[0].trials.outcomes], [status, outcomes]);
    assert.equal("isModelsFault" in results[0], false);
  });
}

test("a malformed output fails under a negation too, and a custom assertion's own slip does not count", async () => {
  const assertions = [r.not(r.hasFields(["error"])), r.custom("slip", () => undefined)];
  const { results } = await live(scripted({ a: "MP" }, { assertions }));
  assert.deepEqual(
    results.map(({ trials }) => trials.outcomes),
    ["FP", "??"],
  );
  const parsed = await live(scripted({ a: "MP" }, { parse: JSON.parse, assertions: [r.custom("any", () => true)] }));
  assert.equal(parsed.results[0].trials.outcomes, "FP");
  const single = await live(scripted({ a: "M" }));
  assert.deepEqual([single.results[0].cause, "isModelsFault" in single.results[0]], ["malformed", false]);
});

test("one case that could not be evaluated leaves the suite without a rate", async () => {
  const report = await live(scripted({ a: "PF", b: "PX" }));
  assert.deepEqual(report.trials, [{ suite: "bot", cases: 2, unmeasured: 1, flaky: ["a"] }]);
  assert.match(r.formatPretty(report), /bot: no pass rate, since 1 of 2 cases could not be evaluated/);
});

const changes = async (before, after, more = {}, salt = "new") => {
  const diff = r.diffReports(await live(scripted(before, more)), await live(scripted(after, more, salt)));
  return [...new Set(diff.map(({ change }) => change))].sort().join();
};

for (const [what, before, after, expected, more, salt] of [
  ["one flip is noise", many(30, "PPP"), { ...many(30, "PPP"), c0: "PFP" }, "flipped"],
  ["six flips one way are not", many(30, "PPP"), { ...many(30, "PPP"), ...many(6, "PFP") }, "regressed"],
  [
    "unless as many go the other way",
    { ...many(6, "PP"), ...many(6, "PF", 6) },
    { ...many(6, "FP"), ...many(6, "PP", 6) },
    "fixed,flipped",
  ],
  ["a drop among known failures counts", many(8, "PPF"), many(8, "PFF"), "regressed"],
  ["a drop above the pass rate counts", many(6, "PPP"), many(6, "PPF"), "regressed", { passRate: 0.5 }],
  [
    "one case's collapse blocks, and no other flip",
    { ...many(40, "PPPPF"), c0: "PPPPP", c1: "PPPPP" },
    { ...many(40, "PPPPF"), c0: "FFFFF", c1: "PPPPF" },
    "flipped,known,regressed",
  ],
  ["three trials show a collapse among steady cases", many(5, "PPP"), { ...many(5, "PPP"), c0: "FFF" }, "regressed"],
  ["one case's trials leave the others outside the gate", { a: "PP", b: "P" }, { a: "PP", b: "F" }, "regressed"],
  ["fewer trials are a change", { a: "PPP" }, { a: "PP" }, "changed"],
  ["fewer trials excuse no flip", { a: "PPP" }, { a: "PF" }, "regressed"],
  [
    "a later trial stands in where the first is unchanged",
    many(8, "P"),
    many(8, "PFF"),
    "regressed",
    { gate: "statistical" },
    "",
  ],
  ["more trials are none", { a: "PP" }, { a: "PPP" }, ""],
  ["any-flip blocks one flip", { a: "PP" }, { a: "PF" }, "regressed", { gate: "any-flip" }],
  ["and a known failure that fails more", { a: "PF" }, { a: "FF" }, "regressed", { gate: "any-flip" }],
  ["one trial can be gated so too", { a: "P" }, { a: "F" }, "flipped", { gate: "statistical" }],
]) {
  test(`after a new recording: ${what}`, async () => assert.equal(await changes(before, after, more, salt), expected));
}

test("a flip on an unchanged recording blocks, also beside new trials and above the pass rate", async () => {
  const suite = (trials, parse) => ({
    name: "bot",
    trials,
    passRate: 0.5,
    run: (_input, { trial }) => `yes ${trial}`,
    parse,
    cases: [{ id: "a", assertions: [r.contains("yes")] }],
  });
  const broken = (raw) => (raw === "yes 1" ? "no" : raw);
  const [entry] = r.diffReports(await live(suite(3)), await live(suite(5, broken)));
  assert.deepEqual(
    [entry.change, entry.message],
    ["regressed", "3 of 3 → 4 of 5 trials; 1 flip with no new recording"],
  );
});

test("without the gate, only a flip after a new recording has the hint", async () => {
  const before = await live(scripted({ a: "P" }));
  assert.equal(r.diffReports(before, await live(scripted({ a: "F" })))[0].mayBeNoise, true);
  assert.equal(
    r.diffReports(before, await live(scripted({ a: "P" }, { parse: () => ({ ok: 0 }) })))[0].message,
    undefined,
  );
});

test("a baseline keeps variants, trials and each entry's recordings", async () => {
  const assertions = [r.isJson(), r.noPii(), r.maxTokens(9)];
  const run = (_input, { report }) => {
    report({ inputTokens: 1, outputTokens: 2 });
    return "{}";
  };
  const report = await live(scripted({ a: "PF" }, { run, assertions, variants: ["__proto__", "large"] }));
  const entries = report.results.map(baselineEntry);
  const text = formatBaseline({ suite: "bot", file: "bot.suite.ts", tags: new Map(), entries });
  assert.deepEqual(new Set(parseBaseline(text, "bot.json", false).entries), new Set(entries));
  assert.equal(text.match(/"recorded"/g).length, 4);
  assert.deepEqual(report.usage[1], {
    suite: "bot",
    case: "a",
    variant: "large",
    calls: 2,
    inputTokens: 2,
    outputTokens: 4,
  });
});

async function variantsIn(variants) {
  const seen = [];
  await live(scripted({ a: "P" }, { variants, run: (_input, { variant }) => String(seen.push(variant)) }));
  return seen;
}

test("axes expand to a matrix, less what a model does not support", async () => {
  const seen = await variantsIn({
    provider: ["openai", "anthropic"],
    model: ["big", "small"],
    reasoning: ["low", "high"],
    prompt: { terse: "Be\nbrief.", kind: "Be kind." },
    supports: { big: { provider: "openai" }, small: { provider: "anthropic", reasoning: [] } },
    exclude: [{ reasoning: "high", prompt: ["terse"] }],
  });
  assert.deepEqual(
    seen.map(({ name }) => name),
    [
      "openai/big/low/terse",
      "openai/big/low/kind",
      "openai/big/high/kind",
      "anthropic/small/terse",
      "anthropic/small/kind",
    ],
  );
  assert.deepEqual(seen[3], {
    name: "anthropic/small/terse",
    provider: "anthropic",
    model: "small",
    prompt: "Be\nbrief.",
  });
});

test("an edit to one variant makes only its own recordings stale", async () => {
  const store = new Map();
  const suite = (prompt) =>
    scripted(
      { a: "P" },
      {
        variants: [
          { name: "one", prompt },
          { model: "m", temperature: 0 },
        ],
      },
    );
  await r.runSuite(suite("secret words"), { mode: "record", store });
  assert.doesNotMatch([...store.values()].join(), /secret words/);
  const { results } = (await r.runSuite(suite("other words"), { store })).report;
  assert.deepEqual(
    results.map(({ variant, status, cause }) => `${variant} ${cause ?? status}`),
    ["m/0 pass", "one stale"],
  );
});

for (const [more, message] of [
  [{ trials: 0 }, /trials must be a whole number, 1 or more/],
  [{ trials: 1e6 }, /trials must be a number from 1 to 1000/],
  [{ k: [2, 3] }, /case "a": k is 3, and it has 2 trials/],
  [{ passRate: 0 }, /passRate is 0/],
  [{ passRate: 80 }, /passRate must be a number from 0 to 1/],
  [{ gate: "statistic" }, /Did you mean "statistical"/],
  [{ variants: [] }, /variants is empty/],
  [{ variants: {} }, /variants has no axis/],
  [{ variants: { model: [] } }, /variants.model is an empty axis/],
  [{ variants: ["a", { name: "a" }] }, /two variants named "a"/],
  [{ variants: { prompt: ["two\nlines"] } }, /variants.prompt\[0\] cannot name a variant/],
  [{ variants: { model: ["a"], exclude: [{ modle: "a" }] } }, /Did you mean "model"/],
  [{ variants: { model: ["a"], exclude: [{ model: "a" }] } }, /leaves no variant/],
  [{ variants: { model: ["big"], supports: { bgi: {} } } }, /Did you mean "big"/],
  [{ cases: [{ id: "a", output: "x", trials: 2 }] }, /cannot go with a stored output/],
  [{ cases: [{ id: "a" }], passRate: 0.5 }, /passRate needs more than one trial/],
]) {
  test(`bad input: ${JSON.stringify(more)}`, () => assert.rejects(live(scripted({ a: "PP" }, more)), message));
}

test(
  "tau-bench's published pass^k, and all of its same-model pairs are green",
  needsData("tau-bench-airline"),
  async () => {
    const rows = readJsonLines("tau-bench-airline", "gpt-4o-trials.jsonl");
    const suite = (trials, from) => ({
      name: "airline",
      trials,
      gate: "statistical",
      run(task, { trial }) {
        const { reward, last_reply } = rows.find((row) => row.task_id === task && row.trial === from + trial);
        return { reward, last_reply };
      },
      assertions: [r.fieldConstraint("reward", { min: 1 })],
      cases: [...new Set(rows.map((row) => row.task_id))].map((input) => ({ id: String(input), input })),
    });
    const text = r.formatPretty(await live(suite(4, 0)));
    assert.match(text, /pass\^1 0.420, pass\^2 0.273, pass\^3 0.220, pass\^4 0.200/);
    assert.match(text, /pass@1 0.420, pass@2 0.567, pass@3 0.660, pass@4 0.720/);
    assert.match(text, /26 flaky cases/);
    const single = await Promise.all([0, 1, 2, 3].map((trial) => live(suite(1, trial))));
    const halves = await Promise.all([0, 2].map((trial) => live(suite(2, trial))));
    for (const diff of [r.diffReports(...halves), r.diffReports(...halves.reverse())])
      assert.deepEqual(
        diff.filter(({ change, undecided }) => undecided || change === "regressed"),
        [],
      );
    for (const before of single) {
      for (const after of single.filter((other) => other !== before)) {
        const worse = r.diffReports(before, after).filter(({ from, to }) => from === "pass" && to === "fail");
        assert.deepEqual([...new Set(worse.map(({ change, undecided }) => undecided ?? change))], ["flipped"]);
      }
    }
  },
);
