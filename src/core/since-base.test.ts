import assert from "node:assert/strict";
import { test } from "node:test";
import { accept } from "./diff.js";
import { standingsOf, weakenedSince } from "./since-base.js";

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

const sidesOf = (base, baseline, now = baseline) => ({
  before: base ? [accept(base)] : [],
  after: baseline ? [accept(baseline)] : [],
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
  ["a failure that is gone", sidesOf(result("fail"), undefined), "removed minor"],
  ["a drop within the tolerance", sidesOf(scored(0.9), scored(0.89)), "lowered minor"],
  ["two such drops", sidesOf(scored(0.9), scored(0.88), scored(0.86)), "regressed"],
  ["a drop under a new tool version", sidesOf(scored(0.9, { basis: "1" }), scored(0.8, { basis: "2" })), "regressed"],
  [
    "the same, not yet accepted",
    sidesOf(scored(0.9, { basis: "1" }), scored(0.9, { basis: "1" }), scored(0.8, { basis: "2" })),
    "regressed",
  ],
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
  const reasons = [{ reason: "why", accepted: standingsOf(weakenedSince(given, []), given) }];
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
  const reasons = [{ reason: "why", accepted: standingsOf(weakenedSince(given, []), given) }];
  const later = [given, sides(tried("FF", "c"), "statistical"), sides(tried("PF", "b"), "statistical", "advisory")];
  assert.deepEqual(
    later.map((each) => weakenedSince(each, reasons)[0].reason),
    ["why", undefined, undefined],
  );
});
