import assert from "node:assert/strict";
import { test } from "node:test";
import { exitCodeOf } from "./exit-code.js";
import { blocks, gateOutcome } from "./gate.js";

const codeOf = (...found) => exitCodeOf(gateOutcome(...found));

const stale = { status: "unevaluable", kind: "exact", cause: "stale" };

const CHANGES = [
  [{ change: "added", to: "pass" }, 0],
  [{ change: "added", to: "fail" }, 1],
  [{ change: "regressed", from: "pass", to: "fail" }, 1],
  [{ change: "regressed", from: "pass", to: "pass" }, 1],
  [{ change: "regressed", from: "pass", to: "unevaluable" }, 0],
  [{ change: "known", from: "fail", to: "fail" }, 0],
  [{ change: "fixed", from: "fail", to: "pass" }, 0],
  [{ change: "improved", from: "pass", to: "pass" }, 0],
  [{ change: "changed", from: "fail", to: "pass" }, 1],
  [{ change: "removed", from: "pass" }, 1],
  [{ change: "removed", from: "fail" }, 0],
  [{ change: "changed", advisory: true }, 0],
  [{ change: "changed", waived: "" }, 0],
  [{ change: "changed", accepted: true }, 0],
];
for (const [entry, code] of CHANGES) {
  test(`${JSON.stringify(entry)} is exit ${code}`, () =>
    assert.equal(codeOf([], [{ change: "fixed" }, entry], {}), code));
}

test("a known failure blocks under strict", () => assert.equal(codeOf([], [{ change: "known" }], { strict: true }), 1));

const ALLOWED = [
  [undefined, 3],
  [true, 0],
  [["threw", "stale"], 0],
  [["exact"], 0],
  [["stale-import", "semantic"], 3],
  [[], 3],
];
for (const [allowUnevaluable, code] of ALLOWED) {
  test(`a stale result with ${JSON.stringify(allowUnevaluable)} allowed is exit ${code}`, () => {
    assert.equal(codeOf([{ status: "pass" }, stale], [], { allowUnevaluable }), code);
  });
}

test("decided and excused results leave the exit code to the diff", () => {
  assert.equal(codeOf([{ status: "fail" }, { ...stale, advisory: true }], [], {}), 0);
});

test("blocking comes before unevaluable", () => assert.equal(codeOf([stale], [{ change: "changed" }], {}), 1));

test("a flip that is taken for noise blocks only under strict, and only where it fails", () => {
  const codes = [{}, { strict: true }].flatMap((policy) =>
    ["pass", "fail"].map((to) => codeOf([], [{ change: "flipped", to }], policy)),
  );
  assert.deepEqual(codes, [0, 0, 0, 1]);
});

test("a weakening blocks where that is forbidden, unless it is minor or has a reason", () => {
  const spared = [{ minor: true }, { reason: "why" }];
  assert.equal(codeOf([], [], { forbidWeakening: true }), 0);
  assert.equal(codeOf([], [], { forbidWeakening: true }, spared), 0);
  assert.equal(codeOf([stale], [], { forbidWeakening: true }, [...spared, {}]), 1);
  assert.equal(codeOf([], [], {}, [{}]), 0);
});

test("staleness that the base had leaves the gate decided", () =>
  assert.equal(codeOf([{ ...stale, inherited: true }], [], {}), 0));

const OPEN = { change: "flipped", kind: "rule", from: "pass", to: "fail", undecided: true };

for (const [name, entry, policy, code] of [
  ["is no verdict", OPEN, {}, 3],
  ["passes once it is accepted", { ...OPEN, accepted: true }, {}, 0],
  ["passes where it is advisory", { ...OPEN, advisory: true }, {}, 0],
  ["is let through as no-evidence", OPEN, { allowUnevaluable: ["no-evidence"] }, 0],
  ["is let through by its kind", OPEN, { allowUnevaluable: ["rule"] }, 0],
  ["is not let through by another cause", OPEN, { allowUnevaluable: ["stale"] }, 3],
]) {
  test(`a flip that cannot be told from noise ${name}`, () =>
    assert.equal(codeOf([], [{ change: "known" }, entry], policy), code));
}

test("a pass that was removed with its file does not block", () => {
  assert.equal(blocks({ change: "removed", from: "pass", obsolete: true }, { strict: true }), false);
});
