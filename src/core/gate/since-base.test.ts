import assert from "node:assert/strict";
import { test } from "node:test";
import { baselineEntry } from "../store/baseline-entry.js";
import { acceptedStates, mayMatter, weakenedSince } from "./since-base.js";

const result = (status, more = {}) => ({
  suite: "s",
  case: "c",
  assertion: "a",
  kind: "exact",
  hash: "h",
  status,
  ...more,
});
const scored = (score, more = {}) => result("pass", { score, tolerance: 0.02, ...more });
const mutants = (open, cleared) => result("pass", { findings: open.map((id) => ({ id, message: id })), cleared });
const OLD = scored(0.9, { basis: "part" });
const wider = (score) => scored(0.5, { basis: "whole", narrower: { status: "pass", score, basis: "part" } });

const sidesOf = (base, baseline, now = baseline) => ({
  before: base ? [baselineEntry(base)] : [],
  after: baseline ? [baselineEntry(baseline)] : [],
  results: now ? [now] : [],
  diff: [],
  lenienciesOf: () => [],
});
const brief = (weakenings) =>
  weakenings.map(({ change, minor, reason }) => [change, minor && "minor", reason].filter(Boolean).join(" ")).join();

for (const [what, sides, expected] of [
  ["nothing changed", sidesOf(scored(0.9), scored(0.9)), ""],
  ["an improvement", sidesOf(result("fail"), result("pass")), ""],
  ["a new pass", sidesOf(undefined, result("pass")), ""],
  ["a new failure", sidesOf(undefined, result("fail")), "added"],
  ["a loosened limit", sidesOf(result("fail"), result("pass", { hash: "i" })), "changed"],
  ["a failure that is gone", sidesOf(result("fail"), undefined), "removed"],
  ["a drop within the tolerance", sidesOf(scored(0.9), scored(0.89)), "lowered minor"],
  ["two such drops", sidesOf(scored(0.9), scored(0.88), scored(0.86)), "regressed"],
  ["a drop under a new tool version", sidesOf(scored(0.9, { basis: "1" }), scored(0.8, { basis: "2" })), "regressed"],
  [
    "the same, not yet accepted",
    sidesOf(scored(0.9, { basis: "1" }), scored(0.9, { basis: "1" }), scored(0.8, { basis: "2" })),
    "regressed",
  ],
  ["a drop only because this release measures more", sidesOf(OLD, OLD, wider(0.9)), ""],
  ["a drop by the earlier measure too", sidesOf(OLD, OLD, wider(0.8)), "regressed"],
  ["a lost mutant", sidesOf(mutants([], ["m"]), mutants(["m"], [])), "regressed"],
  [
    "one that was edited out of the baseline",
    sidesOf(mutants([], ["m"]), mutants([], []), mutants(["m"], [])),
    "regressed",
  ],
  [
    "an accepted failure that cannot be evaluated now",
    sidesOf(result("pass"), result("fail"), result("unevaluable")),
    "regressed",
  ],
  ["an advisory one", sidesOf(result("pass"), result("fail", { advisory: true })), "regressed minor"],
]) {
  test(`since the base: ${what}`, () => assert.equal(brief(weakenedSince(sides, [])), expected));
}

test("a reason outlasts an improvement, and not a further drop", () => {
  const given = sidesOf(scored(0.9), scored(0.7));
  const reasons = [{ reason: "why", accepted: acceptedStates(weakenedSince(given, []), given) }];
  const at = (score) => brief(weakenedSince(sidesOf(scored(0.9), scored(score)), reasons));
  assert.deepEqual([0.7, 0.8, 0.6].map(at), ["regressed why", "regressed why", "regressed"]);
  assert.equal(brief(weakenedSince(sidesOf(scored(0.9), undefined), reasons)), "removed");
});

test("a reason for the statistical gate, or for one flip, covers no later drop and no other leniency", () => {
  const tried = (outcomes, stamp) =>
    result(outcomes.includes("F") ? "fail" : "pass", {
      trials: { outcomes },
      recorded: `${stamp} ${stamp}`,
      gate: "statistical",
    });
  const sides = (now, ...sorts) => ({
    ...sidesOf(tried("PP", "a"), now),
    lenienciesOf: () => sorts.map((sort) => ({ sort, message: sort })),
  });
  const given = sides(tried("PF", "b"), "statistical");
  const reasons = [{ reason: "why", accepted: acceptedStates(weakenedSince(given, []), given) }];
  const later = [given, sides(tried("FF", "c"), "statistical"), sides(tried("PF", "b"), "statistical", "advisory")];
  assert.deepEqual(
    later.map((each) => weakenedSince(each, reasons)[0].reason),
    ["why", undefined, undefined],
  );
});

const KEY = { suite: "s", case: "c", assertion: "a" };
const [PASS, FAIL] = [result("pass"), result("fail")];
const lenient = (sides, ...sorts) => ({ ...sides, lenienciesOf: () => sorts.map((sort) => ({ sort, message: sort })) });
const dropTo = (percent) => `score 90% → ${percent}%, past the tolerance of 2%`;
const STAYS = { from: "pass", to: "pass" };
const LOWERED = sidesOf(scored(0.9), scored(0.89));
const UNACCEPTED = sidesOf(scored(0.9), scored(0.9), scored(0.8));

for (const [what, sides, expected] of [
  ["a result that cannot be evaluated", sidesOf(PASS, PASS, result("unevaluable"))],
  ["an unaccepted drop within the tolerance", sidesOf(scored(0.9), scored(0.9), scored(0.89))],
  ["a drop that the run blocks anyway", { ...UNACCEPTED, diff: [{ ...KEY, change: "regressed", to: "pass" }] }],
  [
    "a drop that the run lets through",
    { ...UNACCEPTED, diff: [{ ...KEY, change: "incomparable" }] },
    { change: "regressed", ...STAYS, message: dropTo(80) },
  ],
  ["an unaccepted failure that was already advisory", sidesOf(PASS, PASS, result("fail", { advisory: true }))],
  [
    "an accepted drop, and a further one",
    sidesOf(scored(0.9), scored(0.8), scored(0.79)),
    { change: "regressed", ...STAYS, message: dropTo(80) },
  ],
  [
    "an advisory pass that left the baseline",
    sidesOf(PASS, undefined, result("pass", { advisory: true })),
    { change: "removed", from: "pass", message: "the base's baseline has it, and today's does not" },
  ],
  ["a new waiver", lenient(sidesOf(PASS, PASS), "waived"), { change: "excused", from: "pass", message: "waived" }],
  ["a waiver for a new pass", lenient(sidesOf(undefined, PASS), "waived")],
  [
    "a waiver for a new failure",
    lenient(sidesOf(undefined, undefined, result("fail", { waived: "why" })), "waived"),
    { change: "excused", message: "waived" },
  ],
  [
    "a small drop and a leniency",
    lenient(LOWERED, "dependsOn"),
    { change: "lowered", ...STAYS, message: "score 90% → 89%, within the tolerance; dependsOn" },
  ],
  [
    "a rewritten history and another leniency",
    lenient(sidesOf(PASS, PASS), "statistical", "history"),
    { change: "changed", from: "pass", message: "statistical; history" },
  ],
  [
    "a rewritten history and a small drop",
    lenient(LOWERED, "history"),
    { change: "changed", ...STAYS, message: "score 90% → 89%, within the tolerance; history" },
  ],
  [
    "a rewritten history and a regression",
    lenient(sidesOf(PASS, FAIL), "history"),
    { change: "regressed", from: "pass", to: "fail", message: "it passed at the base; history" },
  ],
]) {
  test(`${what} is ${expected?.change ?? "not listed"}`, () =>
    assert.deepEqual(weakenedSince(sides, []), expected ? [{ ...KEY, kind: "exact", findings: [], ...expected }] : []));
}

test("weakenings are in the order of their keys", () => {
  const before = ["b", "a"].map((assertion) => result("pass", { assertion }));
  const weakenings = weakenedSince({ ...sidesOf(), before }, []);
  assert.deepEqual(
    weakenings.map(({ assertion }) => assertion),
    ["a", "b"],
  );
});

test("a minor weakening may matter only if it is a flip", () => {
  const weakenings = [{ change: "removed" }, { change: "removed", minor: true }, { change: "flipped", minor: true }];
  assert.deepEqual(weakenings.map(mayMatter), [true, false, true]);
});

const stored = (more) => ({ kind: "exact", hash: "h", status: "pass", ...more });
const FAILING = sidesOf(PASS, FAIL);

for (const [what, standing, sides, holds] of [
  ["for a removal holds", {}, sidesOf(PASS, undefined), true],
  ["for a removal does not cover a failure", {}, FAILING, false],
  ["for another assertion does not hold", { assertion: "b", entry: stored({ status: "fail" }) }, FAILING, false],
  ["outlasts a drop within the tolerance", { entry: stored({ score: 0.81 }) }, UNACCEPTED, true],
  ["is held to the result where the baseline hides the drop", { entry: stored({ score: 0.9 }) }, UNACCEPTED, false],
  ["for no leniency does not cover one", { entry: stored() }, lenient(sidesOf(PASS, PASS), "waived"), false],
  [
    "for a waiver covers what fails under it",
    { entry: stored(), excuses: ["waived"] },
    lenient(FAILING, "waived"),
    true,
  ],
  ["for advisory covers what fails under it", { excuses: ["advisory"] }, lenient(FAILING, "advisory"), true],
  ["for another leniency does not", { entry: stored(), excuses: ["dependsOn"] }, lenient(FAILING, "dependsOn"), false],
  [
    "for another leniency holds while nothing is weaker",
    { entry: stored(), excuses: ["dependsOn"] },
    lenient(sidesOf(PASS, PASS), "dependsOn"),
    true,
  ],
]) {
  test(`a reason ${what}`, () => {
    const [weakening] = weakenedSince(sides, []);
    assert.deepEqual(weakenedSince(sides, [{ reason: "why", accepted: [{ ...KEY, ...standing }] }]), [
      holds ? { ...weakening, reason: "why" } : weakening,
    ]);
  });
}

test("several reasons are each given once", () => {
  const reasons = ["one", "two", "one"].map((reason) => ({ reason, accepted: [KEY] }));
  assert.equal(brief(weakenedSince(sidesOf(PASS, undefined), reasons)), "removed one; two");
});

for (const [what, sides, standing] of [
  ["the entry", FAILING, { entry: stored({ status: "fail", findings: [] }) }],
  ["the new leniencies", lenient(sidesOf(PASS, PASS), "waived"), { entry: stored(), excuses: ["waived"] }],
  ["only the key of what is gone", lenient(sidesOf(PASS, undefined), "waived"), { entry: undefined }],
]) {
  test(`a reason is stored with ${what}`, () =>
    assert.deepEqual(acceptedStates(weakenedSince(sides, []), sides), [{ ...KEY, ...standing }]));
}

const withTerms = (sides, state) => ({ ...sides, lenienciesOf: () => [{ sort: "terms", message: "other", state }] });

test("other terms are a change, also to a pass that no baseline has", () =>
  assert.equal(brief(weakenedSince(withTerms(sidesOf(undefined, PASS), "1"), [])), "changed"));

test("a reason for other terms covers no further change to them", () => {
  const sides = withTerms(sidesOf(PASS, PASS), "1");
  const accepted = acceptedStates(weakenedSince(sides, []), sides);
  assert.deepEqual(accepted[0].excuses, ["terms:1"]);
  assert.deepEqual(
    ["1", "2"].map((state) => brief(weakenedSince(withTerms(sides, state), [{ reason: "why", accepted }]))),
    ["changed why", "changed"],
  );
});

test("a placeholder is no entry of the base, so a new case that passes needs no reason for its waiver", () => {
  const placeholder = { ...baselineEntry(result("pass")), fitted: { isPlaceholder: true } };
  const waived = () => [{ sort: "waived", message: "waived" }];
  const sides = {
    before: [placeholder],
    after: [placeholder],
    results: [result("pass")],
    diff: [],
    lenienciesOf: waived,
  };
  assert.deepEqual(weakenedSince(sides, []), []);
  assert.equal(acceptedStates([result("pass")], sides)[0].entry, undefined);
});
