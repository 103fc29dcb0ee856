// The stepping of `review`, with scripted keys and a store in memory.
import assert from "node:assert/strict";
import { test } from "node:test";
import { diffResults } from "../../core/gate/diff.js";
import { gatedTrialChanges } from "../../core/gate/noise-tests.js";
import { buildReport } from "../../core/report.js";
import { formatBaseline, parseBaseline } from "../../core/store/baseline.js";
import { baselineEntry } from "../../core/store/baseline-entry.js";
import { memoryStorage } from "../../core/store/memory-storage.js";
import { renameCases } from "../../core/store/moves.js";
import { acceptStep, stepsOf } from "../../features/review/steps.js";
import { stepThrough } from "../terminal/review-dialogue.js";

const FILE = "baselines/s.json";

/** `case assertion status`. */
function result(text, more = {}) {
  const [id, assertion, status] = text.split(" ");
  return { suite: "s", case: id, assertion, kind: "exact", status, hash: "h", ...more };
}

async function review(before, now, keys, { moves = {}, oldTags = {}, tags = {} } = {}) {
  const entries = before.map(baselineEntry);
  const stored = formatBaseline({ suite: "s", file: "s.suite.json", tags: new Map(Object.entries(oldTags)), entries });
  const files = new Map([[FILE, stored]]);
  const read = () => parseBaseline(files.get(FILE), FILE, false);
  const baseline = renameCases(read(), new Map(Object.entries(moves)));
  const cases = [...new Set(now.map((each) => each.case))].map((id) => ({ id, tags: tags[id] ?? [] }));
  const project = {
    ports: { storage: memoryStorage(files) },
    suites: [{ file: "s.suite.json", plan: { name: "s", cases } }],
    loaded: [],
    measured: [],
    accepted: baseline.entries,
    baselines: new Map([["s", baseline]]),
  };
  const report = buildReport(
    { results: now, diff: diffResults(baseline.entries, now), notes: [], policy: {} },
    { run: gatedTrialChanges(baseline.entries, now), base: [] },
  );
  const [left, accepted, atEachKey] = [[...keys], [], []];
  let screen = "";
  const dialogue = {
    print(text) {
      screen += text;
    },
    async key() {
      atEachKey.push(files.get(FILE));
      return left.shift() ?? assert.fail(`a question too many:\n${screen}`);
    },
  };
  await stepThrough(stepsOf(report, project), dialogue, (step) => accepted.push(...acceptStep(step, project)));
  assert.deepEqual(left, [], screen);
  const after = files.has(FILE) ? read() : { entries: [] };
  const listed = after.entries.map((each) =>
    [each.case, each.assertion, each.status, each.score ?? []].flat().join(" "),
  );
  return { screen, accepted, listed, tags: after.tags, atEachKey, stored, text: files.get(FILE) };
}

const PASSING = ["a x pass", "a y pass", "a z pass", "b x pass"].map((each) => result(each));
const FAILING = PASSING.map((each) => ({ ...each, status: "fail" }));

for (const [keys, taken] of [
  ["aaaa", ["a x", "a y", "a z", "b x"]],
  ["ssss", []],
  ["sasa", ["a y", "b x"]],
  ["scs", ["a y", "a z"]],
  ["cq", ["a x", "a y", "a z"]],
  ["aq", ["a x"]],
  ["?vA\rq", []],
  [["aaaa", "\u001b[C", "q"], []],
]) {
  test(`the keys ${JSON.stringify(keys)} accept ${taken.join(", ") || "nothing"}`, async () => {
    const { listed, accepted } = await review(PASSING, FAILING, keys);
    assert.deepEqual(
      listed.filter((each) => each.endsWith("fail")),
      taken.map((each) => `${each} fail`),
    );
    assert.deepEqual(
      accepted.map((each) => [`${each.case} ${each.assertion}`, each.accepted]),
      taken.map((each) => [each, true]),
    );
  });
}

test("a step reads as in the report, names the rest of its case, and is written before the next question", async () => {
  const { screen, atEachKey, stored, text } = await review(PASSING, FAILING, "?aq");
  assert.match(screen, /^\n {2}s › a\n {4}✗ x \[exact\] {2}regressed: pass → fail\n.*rest.*\n +y .*\n +z .*\n\[1\/4\]/);
  assert.match(screen, /q {2}quit, and keep/);
  assert.deepEqual(atEachKey, [stored, stored, text]);
  assert.notEqual(text, stored);
});

test("neither an unevaluable result nor a known failure is offered, or taken with its case", async () => {
  const before = ["a w fail", "a x pass", "a y pass", "a z pass"].map((each) => result(each));
  const now = [
    result("a x fail"),
    result("a w fail"),
    result("a y unevaluable", { cause: "stale" }),
    result("a z unevaluable", { cause: "stale", hash: "other" }),
    result("a new unevaluable", { cause: "missing" }),
  ];
  assert.deepEqual((await review(before, now, "c")).listed, ["a w fail", "a x fail", "a y pass", "a z pass"]);
});

test("a thousand new passes are one step, and a new failure has its own", async () => {
  const now = [result("a x fail"), ...Array.from({ length: 1000 }, (_, n) => result(`n${n} x pass`))];
  const { screen, listed } = await review([], now, "sa");
  assert.match(screen, /1000 new passing assertions\n +s: 1000 in 1000 cases\n\[2\/2\]/);
  assert.deepEqual([listed.length, listed.includes("a x fail")], [1000, false]);
});

const scored = (text, score, more = {}) => result(text, { score, tolerance: 0.02, ...more });

test("a drop within the tolerance is written only where it was shown", async () => {
  const before = [scored("a x pass", 0.9), scored("a y pass", 0.8)];
  const findings = [{ id: "f", message: "a new survivor" }];
  const now = [scored("a x pass", 0.89), scored("a y pass", 0.79, { hash: "other", findings })];
  const { screen, listed } = await review(before, now, "c");
  assert.match(screen, /parameters differ.*; score 80% → 79%\n +a new survivor/);
  assert.deepEqual(listed, ["a x pass 0.9", "a y pass 0.79"]);
});

for (const [keys, expected] of [
  ["sss", ["old x pass 0.9", "old y pass"]],
  ["ass", ["new x pass 0.9", "new y pass"]],
  ["sas", ["new x pass 0.9", "new y fail"]],
  ["ssa", ["new x pass 0.9", "new y pass", "new z pass"]],
  ["c", ["new x pass 0.9", "new y fail", "new z pass"]],
]) {
  test(`a moved case stays whole, with its scores and tags, after the keys ${keys}`, async () => {
    const before = [scored("old x pass", 0.9), result("old y pass")];
    const now = [scored("new x pass", 0.89), result("new y fail"), result("new z pass")];
    const { screen, listed, tags } = await review(before, now, keys, {
      moves: { old: "new" },
      oldTags: { old: ["t"] },
    });
    assert.deepEqual([listed, [...tags.values()]], [expected, [["t"]]]);
    assert.equal(screen.match(/moved from old/g).length, 3);
  });
}

test("a case keeps the baseline's tags, and a new case gets its own", async () => {
  const before = [result("a x pass"), result("b x pass")];
  const now = [result("a y pass"), result("b x pass"), result("c x pass")];
  const { listed, tags } = await review(before, now, "aa", {
    oldTags: { a: ["smoke"], b: ["smoke"] },
    tags: { a: [], b: ["other"], c: ["new"] },
  });
  assert.deepEqual(listed, ["a y pass", "b x pass", "c x pass"]);
  assert.deepEqual(Object.fromEntries(tags), { a: ["smoke"], b: ["smoke"], c: ["new"] });
});

/** 40 cases under the statistical gate, of which those that `fails` names fail. */
const recorded = (take, fails) =>
  Array.from({ length: 40 }, (_, n) =>
    result(`c${n} x ${fails(n) ? "fail" : "pass"}`, { gate: "statistical", recorded: `${take}${n}` }),
  );

test("a new recording under the statistical gate is one step, so that no choice of flips can skew its test", async () => {
  const [before, now] = [recorded("old", (n) => n >= 32), recorded("new", (n) => n < 8)];
  const skipped = await review(before, now, "s");
  assert.equal(skipped.text, skipped.stored);
  assert.match(skipped.screen, /s: a new recording.*\n {4}c0: x {2}flipped: pass → fail\n/);
  assert.match(skipped.screen, /and 24 results with the same verdict.*\n.*8 got worse and 8 better.*\n\[1\/1\]/);
  const { accepted, text } = await review(before, now, "va");
  assert.equal(accepted.length, 16);
  assert.doesNotMatch(text, /"old\d/);
});

test("a flip on the same recording, other parameters and another variant are not taken with it", async () => {
  const other = (take, status) => result(`c0 x ${status}`, { variant: "v", gate: "statistical", recorded: take });
  const before = [...recorded("old", () => false), other("old", "pass")];
  const now = [...recorded("new", (n) => n < 3), other("new", "fail")];
  Object.assign(now[1], { recorded: "old1" });
  Object.assign(now[2], { hash: "other" });
  const { listed } = await review(before, now, "asss");
  assert.deepEqual(
    listed.filter((each) => each.endsWith("fail")),
    ["c0 x fail"],
  );
});
