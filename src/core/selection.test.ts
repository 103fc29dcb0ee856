import assert from "node:assert/strict";
import { test } from "node:test";
import { createSelection, select, suitesToPlay, tagsOfMetrics } from "./selection.js";

const METRICS = "(metrics)";
const caseOf = (id, tags = [], variants = undefined) => ({ id, tags, variants });
const suiteOf = (cases, more) => ({ file: "dir/s.json", plan: { name: "s", cases, ...more } });
const baselineOf = (entries, tags = {}) =>
  new Map([["s", { suite: "s", file: "dir/s.json", tags: new Map(Object.entries(tags)), entries }]]);
const selected = (all, filters, baselines = new Map(), path = "") =>
  select(all, baselines, createSelection(path, filters));
const NOTHING = { suites: [], measured: [], skipped: [], accepted: [] };

test("a path takes itself and what lies below it, and the root takes everything", () => {
  const files = ["a", "a/b", "ab", "b/a/"];
  assert.deepEqual(files.filter(createSelection("a", {}).hasFile), ["a", "a/b"]);
  assert.deepEqual(files.filter(createSelection("", {}).hasFile), files);
});

for (const [filters, expected] of [
  [{}, true],
  [{ suite: ["x", "s*"] }, true],
  [{ suite: ["x"] }, false],
  [{ case: ["src*"] }, true],
  [{ suite: ["s"], case: ["x"] }, false],
  [{ tag: ["x", "u"] }, true],
  [{ case: ["*"], tag: ["x"] }, false],
]) {
  test(`${JSON.stringify(filters)} ${expected ? "takes" : "leaves"} a case`, () =>
    assert.equal(createSelection("", filters).hasCase("s", "src/a.ts", ["t", "u"]), expected));
}

test("a filter on variants leaves out what has none", () => {
  const names = [undefined, "big", "small"];
  const taken = (variant) => names.filter(createSelection("", { variant }).hasVariant);
  assert.deepEqual([undefined, [], ["b*"], ["*"]].map(taken), [names, names, ["big"], ["big", "small"]]);
});

test("metrics have the tags that all cases have", () => {
  assert.deepEqual(tagsOfMetrics({ cases: [caseOf("a", ["t", "u"]), caseOf("b", ["u", "v"])] }), ["u"]);
  assert.deepEqual(tagsOfMetrics({ cases: [] }), []);
});

test("a measured suite takes the place of its selected part", () => {
  const [part, whole, other] = [suiteOf([1]), suiteOf([1, 2]), suiteOf([], { name: "other" })];
  assert.deepEqual(suitesToPlay({ suites: [part, other], measured: [whole] }), [whole, other]);
});

const [a, b] = [caseOf("a", ["t"]), caseOf("b")];

test("a suite keeps its selected cases, and is left out with none", () => {
  assert.deepEqual(selected([suiteOf([a, b])], {}), { ...NOTHING, suites: [suiteOf([a, b])] });
  assert.deepEqual(selected([suiteOf([a, b])], { tag: ["t"] }), { ...NOTHING, suites: [suiteOf([a])] });
  assert.deepEqual(selected([suiteOf([a, b])], { case: ["x"] }), NOTHING);
});

test("a skipped suite is listed where one of its cases would be selected", () => {
  const stub = suiteOf([a, b], { skipped: "stub" });
  assert.deepEqual(selected([stub], { case: ["a"] }), { ...NOTHING, skipped: [stub] });
  assert.deepEqual(selected([stub], { case: ["x"] }), NOTHING);
});

test("a tag counts whether the case has it today or had it in the baseline", () => {
  const entries = ["a", "b", "gone", "untagged"].map((id) => ({ case: id }));
  assert.deepEqual(selected([suiteOf([a, b])], { tag: ["t"] }, baselineOf(entries, { b: ["t"], gone: ["t"] })), {
    ...NOTHING,
    suites: [suiteOf([a, b])],
    accepted: entries.slice(0, 3),
  });
});

test("the entries of a suite that is gone count only inside the path, and those of a loaded one anywhere", () => {
  const entries = [{ case: "a" }];
  const accepted = (all, path) => selected(all, {}, baselineOf(entries), path).accepted;
  assert.deepEqual(
    [accepted([], "dir"), accepted([], "other"), accepted([suiteOf([])], "other")],
    [entries, [], entries],
  );
});

const varied = [caseOf("v", [], ["big", "small"]), caseOf("w", [], ["small"]), b];
const big = caseOf("v", [], ["big"]);
const metrics = { metrics: [{}] };

test("a filter on variants narrows cases and baseline entries", () => {
  const entries = ["big", "small", undefined].map((variant) => ({ case: "v", variant }));
  assert.deepEqual(selected([suiteOf(varied)], { variant: ["big"] }, baselineOf(entries)), {
    ...NOTHING,
    suites: [suiteOf([big])],
    accepted: [entries[0]],
  });
});

for (const [title, cases, filters, tags, expected] of [
  ["with no filter", [a, b], {}, {}, [a, b]],
  ["by their own name, with every case", [a, b], { case: [METRICS] }, {}, [a, b]],
  ["by a tag that they had in the baseline", [a, b], { tag: ["t"] }, { [METRICS]: ["t"] }, [a, b]],
  ["in a variant, with the cases that have none", varied, { variant: ["big"] }, {}, [big, b]],
  ["by one case's name", [a, b], { case: ["a"] }, {}, undefined],
  ["by a tag that only some cases have", [a, b], { tag: ["t"] }, {}, undefined],
  ["in a variant that no case has", varied, { variant: ["x"] }, {}, undefined],
]) {
  test(`metrics are ${expected ? "selected" : "not selected"} ${title}`, () => {
    const { measured } = selected([suiteOf(cases, metrics)], filters, baselineOf([], tags));
    assert.deepEqual(measured, expected ? [suiteOf(expected, metrics)] : []);
  });
}

test("a tag that all cases have selects the metrics and their baseline entries", () => {
  const [suite, entries] = [suiteOf([a], metrics), [{ case: METRICS }]];
  assert.deepEqual(selected([suite], { tag: ["t"] }, baselineOf(entries)), {
    suites: [suite],
    measured: [suite],
    skipped: [],
    accepted: entries,
  });
});
