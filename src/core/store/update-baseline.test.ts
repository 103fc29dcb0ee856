import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryPorts } from "../../e2e/support/memory-ports.js";
import { diffResults } from "../gate/diff.js";
import { judgeMetric } from "../gate/metric.js";
import { formatBaseline, readBaselines } from "./baseline.js";
import { baselineEntry } from "./baseline-entry.js";
import { readHistory } from "./metric-history.js";
import { updateBaselines } from "./update-baseline.js";

const SUBJECT = { suite: "s", case: "c", assertion: "a", kind: "exact" };
const pass = (more = {}) => ({ ...SUBJECT, hash: "h", status: "pass", ...more });
const fail = (more = {}) => pass({ status: "fail", ...more });
const absent = (more = {}) => pass({ status: "unevaluable", ...more });
const scored = (score, more = {}) => pass({ score, tolerance: 0.02, ...more });
const found = (...ids) => ({ findings: ids.map((id) => ({ id, message: id })) });
const listOf = (item) => (item ? [item] : []);
const tagsOf = (tags = {}) => new Map(Object.entries(tags));
const todayOf = (more = {}) => new Map([["s", { file: "today.json", tags: tagsOf(), ...more }]]);

function portsWith(results, tags) {
  const ports = memoryPorts();
  for (const suite of new Set(results.map((each) => each.suite))) {
    const entries = results.filter((each) => each.suite === suite).map(baselineEntry);
    ports.stored.set(
      `baselines/${suite}.json`,
      formatBaseline({ suite, file: "old.json", tags: tagsOf(tags), entries }),
    );
  }
  return ports;
}

const baselineIn = (ports, suite = "s") => readBaselines(ports, false).get(suite);

function update(
  mode,
  before,
  results,
  { suites = todayOf(), tags, diff = diffResults(before.map(baselineEntry), results) } = {},
) {
  const ports = portsWith(before, tags);
  const changes = updateBaselines(ports, mode, { results, diff, suites });
  return {
    ports,
    entries: baselineIn(ports)?.entries ?? [],
    history: readHistory(ports, "s", false).map(({ value }) => value),
    changes: changes.map(({ change, accepted }) => (accepted ? `${change}, accepted` : change)),
  };
}

const OLD = { recorded: "a" };
const NEW = { recorded: "b" };
const NOISY = { ...NEW, gate: "statistical" };
const tried = (outcomes, recorded) => fail({ trials: { outcomes }, recorded, gate: "statistical" });

for (const [name, before, now, change, isTighter] of [
  ["a new pass", undefined, pass(), "added", true],
  ["a new failure", undefined, fail(), "added", false],
  ["a pass that is gone", pass(), undefined, "removed", false],
  ["a failure that is gone", fail(), undefined, "removed", true],
  ["a regression", pass(), fail(), "regressed", false],
  ["a fix", fail(OLD), pass(NEW), "fixed", true],
  ["other parameters", pass(), pass({ hash: "i" }), "changed", false],
  ["a higher score", scored(0.8), scored(0.9), "improved", true],
  ["the same score", scored(0.9, OLD), scored(0.9, NEW), undefined, true],
  ["a drop within the tolerance", scored(0.9), scored(0.89), undefined, false],
  ["a first score", pass(), scored(0.5), undefined, true],
  ["a score that is gone", scored(0.5), pass(), undefined, false],
  ["another basis", pass({ basis: "v1" }), pass({ basis: "v2" }), undefined, false],
  ["a lucky pass", fail(OLD), pass(NOISY), "fixed", false],
  ["a lucky score", scored(0.8, OLD), scored(0.9, NOISY), "improved", false],
  ["a noisy suite's fix on the same recording", fail(NEW), pass(NOISY), "fixed", true],
  ["a noisy suite's new recording with the same outcome", pass(OLD), pass(NOISY), undefined, true],
]) {
  test(`an update takes ${name}, and tighten ${isTighter ? "does too" : "does not"}`, () => {
    const outcomeOf = (mode) => {
      const { entries, changes } = update(mode, listOf(before), listOf(now));
      return [entries, changes];
    };
    const taken = [listOf(now).map(baselineEntry), listOf(change && `${change}, accepted`)];
    assert.deepEqual(outcomeOf("all"), taken);
    assert.deepEqual(outcomeOf("tighten"), isTighter ? taken : [listOf(before).map(baselineEntry), listOf(change)]);
  });
}

test("tighten takes a known failure's mended findings, and does not accept the failure", () => {
  const [before, now] = [fail(found("x", "y")), fail(found("x"))];
  const { entries, changes } = update("tighten", [before], [now]);
  assert.deepEqual([entries, changes], [[baselineEntry(now)], ["known"]]);
  assert.deepEqual(update("all", [before], [now]).changes, ["known, accepted"]);
});

test("tighten takes no lucky trial", () =>
  assert.deepEqual(update("tighten", [tried("FF", "a b")], [tried("PF", "c d")]).entries, [
    baselineEntry(tried("FF", "a b")),
  ]));

for (const [name, before, now, changes] of [
  ["a pass", pass(), absent(), ["regressed"]],
  ["a failure", fail(), absent(), []],
  ["a pass with other parameters", pass(), absent({ hash: "i" }), ["regressed"]],
  ["a failure with other parameters", fail(), absent({ hash: "i" }), []],
  ["nothing", undefined, absent(), ["added"]],
]) {
  test(`an unevaluable result does not replace ${name}`, () => {
    const outcome = update("all", listOf(before), [now]);
    assert.deepEqual([outcome.entries, outcome.changes], [listOf(before).map(baselineEntry), changes]);
  });
}

test("entries outside the run stay, and a change keeps all its fields", () => {
  const [outside, ports] = [pass({ case: "outside" }), portsWith([pass({ case: "outside" })])];
  const diff = diffResults([], [pass()]);
  assert.deepEqual(updateBaselines(ports, "all", { results: [pass()], diff, suites: todayOf() }), [
    { ...SUBJECT, change: "added", to: "pass", findings: [], accepted: true },
  ]);
  assert.deepEqual(baselineIn(ports).entries, [pass(), outside]);
});

test("a baseline with nothing left is deleted, and none is written for a suite with no file", () => {
  assert.equal(update("all", [pass()], []).ports.stored.size, 0);
  assert.equal(update("all", [], [pass()], { suites: new Map() }).ports.stored.size, 0);
});

test("tighten passes over a removal that the file no longer has", () =>
  assert.deepEqual(update("tighten", [], [], { diff: diffResults([fail()], []) }).changes, ["removed"]));

for (const [mode, tags] of [
  ["all", ["kept", "new"]],
  ["tighten", ["kept", "lost", "new"]],
]) {
  test(`after the mode ${mode} a case has the tags ${tags}, and the suite today's file`, () => {
    const { ports } = update(mode, [pass(), pass({ case: "outside" })], [pass(), pass({ case: "d" })], {
      diff: [],
      tags: { c: ["kept", "lost"], outside: ["own"] },
      suites: todayOf({ tags: tagsOf({ c: ["kept", "new"], d: ["first"] }) }),
    });
    const baseline = baselineIn(ports);
    assert.deepEqual(
      [baseline.file, baseline.tags],
      ["today.json", tagsOf({ c: tags, d: ["first"], outside: ["own"] })],
    );
  });
}

test("an update mends a conflict in the baseline, and leaves the history of a suite with no metrics alone", () => {
  const side = (id) => portsWith([pass({ case: id })]).stored.get("baselines/s.json");
  const ports = memoryPorts();
  ports.stored.set("baselines/s.json", `<<<<<<< ours\n${side("a")}=======\n${side("b")}>>>>>>> theirs\n`);
  ports.stored.set("history/s.jsonl", "damaged");
  updateBaselines(ports, "all", { results: [pass()], diff: [], suites: todayOf() });
  assert.deepEqual(baselineIn(ports).entries, [pass({ case: "a" }), pass({ case: "b" }), pass()]);
  assert.equal(ports.stored.get("history/s.jsonl"), "damaged");
});

for (const [score, kept] of [
  [0.9, scored(0.9, NEW)],
  [0.89, scored(0.9)],
]) {
  test(`tighten renames a moved case that scores ${score}, in its own suite alone`, () => {
    const [before, other] = [scored(0.9, { case: "old" }), pass({ suite: "t", case: "old" })];
    const results = [scored(score, NEW), other];
    const diff = diffResults([{ ...baselineEntry(scored(0.9)), movedFrom: "old" }, other], results);
    const { ports, entries, changes } = update("tighten", [before, other], results, { diff });
    assert.deepEqual([entries, changes], [[baselineEntry(kept)], ["moved, accepted"]]);
    assert.deepEqual(baselineIn(ports, "t"), {
      suite: "t",
      file: "old.json",
      tags: tagsOf({ old: [] }),
      entries: [other],
    });
  });
}

const RULE = { name: "spend", measure: "m", direction: "lower", against: "last", tolerance: 1 };
const spent = (value, history, rule = {}) => pass(judgeMetric({ ...RULE, ...rule }, value, history));
const BEST = { against: "best" };
const ROLLING = { against: "rolling-mean", window: 2, tolerance: 2 };

test("a worse value is stored as the next run will judge it, and joins the history", () => {
  const other = pass({ assertion: "b" });
  const { entries, history } = update("all", [spent(5, [5])], [spent(9, [5]), other]);
  assert.deepEqual([entries, history], [[pass({ metric: { value: 9, direction: "lower", limit: 10 } }), other], [9]]);
});

for (const [name, before, now, suites, history] of [
  ["takes a better value", spent(5, [5]), spent(4, [5]), todayOf(), [4]],
  ["takes one for a suite that it knows only from the baseline", spent(5, [5]), spent(4, [5]), new Map(), [4]],
  ["takes a first value", pass(), spent(4, []), todayOf(), [4]],
  ["takes no worse value within the tolerance", spent(5, [5], BEST), spent(5.5, [5], BEST), todayOf(), []],
  ["takes no better value that loosens the limit", spent(4, [0, 4], ROLLING), spent(3, [0, 4], ROLLING), todayOf(), []],
  ["takes no lucky value", spent(5, [5]), spent(4, [5]), todayOf({ isNoisy: true }), []],
]) {
  test(`tighten ${name}`, () => assert.deepEqual(update("tighten", [before], [now], { suites }).history, history));
}

test("in a noisy suite, tighten takes the fix of an assertion that is not under the gate", () =>
  assert.deepEqual(update("tighten", [fail(OLD)], [pass(NEW)], { suites: todayOf({ isNoisy: true }) }).entries, [
    pass(NEW),
  ]));

test("the stored baseline is renamed before it is written to", () => {
  const ports = portsWith([pass({ case: "old" })]);
  const renamed = (baseline) => ({ ...baseline, entries: baseline.entries.map((entry) => ({ ...entry, case: "c" })) });
  updateBaselines(ports, "all", { results: [pass()], diff: [], suites: todayOf(), renamed });
  assert.deepEqual(baselineIn(ports).entries, [baselineEntry(pass())]);
});

test("a move with no result renames the case and keeps its entries", () => {
  const ports = portsWith([fail()]);
  const move = { ...SUBJECT, case: "d", change: "moved", movedFrom: "c", findings: [] };
  const changes = updateBaselines(ports, "all", { results: [], diff: [move], suites: todayOf() });
  assert.deepEqual(changes, [{ ...move, accepted: true }]);
  assert.deepEqual(readBaselines(ports, false).get("s").entries, [baselineEntry(fail({ case: "d" }))]);
});

const lines = (f, more) => pass({ assertion: "coverage(lines)", threshold: 0.8, functions: { f }, ...more });
const whole = (score) => lines(undefined, { functions: undefined, score });

for (const [name, before, now, isTaken] of [
  ["well-tested new code", lines("1 +a"), lines("2 +a +b"), true],
  ["a deletion that lowers the score", lines("1 +a !b +c"), lines("2 +a !b", { score: 0.1 }), true],
  ["weak new code", lines("1 +a"), lines("2 +a !b"), false],
  ["a tolerated loss", lines("1 +a +b"), lines("1 +a !b", { mayLose: 1 }), false],
  ["another threshold", lines("1 +a"), lines("2 +a +b", { hash: "i" }), false],
  ["another tool", lines("1 +a", { basis: "old" }), lines("2 +a +b", { basis: "new" }), false],
  ["a first tool", lines("1 !a"), lines("1 +a", { basis: "new" }), true],
  ["a tool that is no longer needed", lines("1 +a", { basis: "old" }), lines("2"), true],
  ["the same score, now by function", whole(0.5), lines("1 +a !b", { score: 0.5 }), true],
  ["a lower one", whole(0.5), lines("1 +a !b", { score: 0.49 }), false],
]) {
  test(`by function, tighten ${isTaken ? "takes" : "leaves"} ${name}`, () => {
    assert.deepEqual(update("tighten", [before], [now]).entries[0].functions, (isTaken ? now : before).functions);
  });
}

const PLACEHOLDER = { isPlaceholder: true };
const FOLLOWED = { ...PLACEHOLDER, followed: { findings: ["x"], uncertain: [] } };

for (const [name, entry, fitted, now, expected] of [
  ["an obsolete pass goes", pass(), { isObsolete: true }, undefined, undefined],
  ["a placeholder is not stored", pass(), PLACEHOLDER, undefined, undefined],
  ["one with moved functions is", lines("1 +a"), PLACEHOLDER, undefined, "pass"],
  ["unless it has no hash", lines("1 +a", { hash: "" }), PLACEHOLDER, undefined, undefined],
  ["a new pass is taken", pass({ basis: "old" }), PLACEHOLDER, pass(), "pass"],
  ["a followed failure is taken", pass(), FOLLOWED, fail(found("x")), "fail"],
  ["a new failure is not", pass(), FOLLOWED, fail(found("y")), undefined],
  [
    "moved code is taken",
    lines("1 !a", { basis: "old" }),
    PLACEHOLDER,
    lines("1 !a", { status: "fail", basis: "new" }),
    "fail",
  ],
  [
    "an untested new source is not",
    lines("", { functions: {} }),
    PLACEHOLDER,
    lines("1 !a", { status: "fail" }),
    undefined,
  ],
]) {
  test(`in a fitted baseline, ${name}`, () => {
    const [ports, results, accepted] = [portsWith([pass()]), listOf(now), [{ ...baselineEntry(entry), fitted }]];
    const other = pass({ case: "other" });
    const diff = diffResults(accepted, [...results, other]);
    const renamed = (baseline) => ({ ...baseline, entries: accepted });
    updateBaselines(ports, "tighten", { results: [...results, other], diff, suites: todayOf(), renamed });
    assert.equal(baselineIn(ports).entries.find((each) => each.case === "c")?.status, expected);
  });
}
