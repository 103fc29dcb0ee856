import assert from "node:assert/strict";
import { test } from "node:test";
import { findingChanges, listsNoFindings } from "./finding-changes.js";

const [EMAIL, CARD] = ["email", "card"].map((id) => ({ id, forbidden: true }));
const PHONE = { id: "phone", forbidden: true, since: 2 };
const COUNT = { id: "count" };
const NONE = { reopened: [], fresh: [], mended: 0, isRevealed: false };
const passed = (more) => ({ status: "pass", recorded: "a", ...more });
const failed = (findings, more) => ({ status: "fail", recorded: "a", findings, ...more });
const DOUBTED = { uncertain: ["count"] };
const NEW = { recorded: "b" };

for (const [name, before, now, expected] of [
  ["no findings on either side", passed(), passed(), {}],
  ["a first finding", passed(), failed([EMAIL]), { fresh: [EMAIL] }],
  ["a second finding", failed(["email"]), failed([EMAIL, CARD]), { fresh: [CARD] }],
  ["a failure that had no findings to list", failed([]), failed([COUNT]), { fresh: [COUNT] }],
  [
    "a mutant that was detected",
    passed({ cleared: ["count"] }),
    failed([COUNT], { kind: "exact" }),
    { reopened: [COUNT] },
  ],
  ["another item that was sound", passed({ cleared: ["count"] }), failed([COUNT]), { fresh: [COUNT] }],
  ["a mended finding", failed(["count"]), passed({ cleared: ["count"] }), { mended: 1 }],
  ["a failure from before findings were listed", failed(), failed([EMAIL, COUNT]), {}],
  ["the same, with a leak in a new recording", failed(), failed([EMAIL, COUNT], NEW), { fresh: [EMAIL] }],
  ["the same, against a baseline with no hash", failed(undefined, { recorded: undefined }), failed([EMAIL]), {}],
  ["the same, for a result with no hash", failed(), failed([EMAIL], { recorded: undefined }), {}],
  ["the same, where there is one way to fail", failed(), failed([{ ...EMAIL, sole: true }], NEW), {}],
  ["an uncertain finding that stays so", failed(["count"], DOUBTED), failed([{ ...COUNT, uncertain: true }]), {}],
  ["one that has become certain", failed(["count", "email"], DOUBTED), failed([COUNT, EMAIL]), { fresh: [COUNT] }],
  ["a certain one that has become uncertain", failed(["count"]), failed([{ ...COUNT, uncertain: true }]), {}],
  ["uncertain ids with no list of findings", failed(undefined, DOUBTED), failed([COUNT]), {}],
  ["what a later revision finds", passed(), failed([PHONE]), { isRevealed: true }],
  ["that, beside a finding of any revision", passed(), failed([PHONE, CARD]), { fresh: [CARD] }],
  ["that, in a new recording", passed(), failed([PHONE], NEW), { fresh: [PHONE] }],
  ["that, against a baseline of that revision", passed({ revision: 2 }), failed([PHONE]), { fresh: [PHONE] }],
]) {
  test(name, () => assert.deepEqual(findingChanges(before, now), { ...NONE, ...expected }));
}

test("an entry lists no findings if it failed in any trial and has no list", () =>
  assert.deepEqual(
    [failed(), passed({ trials: "PF" }), passed({ trials: "PP" }), passed(), failed([])].map(listsNoFindings),
    [true, true, false, false, false],
  ));

test("a lost mutant is reopened also where the mutants come from an imported report", () => {
  const now = { assertion: "mutation-score", kind: "heuristic", findings: [{ id: "a" }] };
  assert.deepEqual(findingChanges({ status: "pass", cleared: ["a"] }, now).reopened, now.findings);
});
