import assert from "node:assert/strict";
import { test } from "node:test";
import {
  allOf,
  BLAMED,
  caseOf,
  checkOf,
  gathering,
  giving,
  HASH,
  hasher,
  malformed,
  planOf,
  RESULT,
  resultOf,
  short,
} from "../e2e/support/small-plans.js";
import { hashAssertion } from "./assertion.js";
import { countedVerdict } from "./trial-results.js";
import { fail, pass, unevaluable } from "./verdict.js";

test("a result carries its tolerance, its suite's gate and its excuse", async () =>
  assert.deepEqual(await resultOf(checkOf(pass, { tolerance: 0 }), {}, { gate: "statistical", advisory: ["exact"] }), {
    ...RESULT,
    status: "pass",
    hash: hashAssertion(hasher, { id: "a", tolerance: 0 }),
    tolerance: 0,
    gate: "statistical",
    advisory: true,
  }));

test("one part that uses an outside service marks its combination", async () =>
  assert.equal((await resultOf(allOf(checkOf(pass), checkOf(pass, { external: true })))).external, true));

test("by default only a case with several trials is under the statistical gate", async () => {
  const gateOf = async (trials) => (await resultOf(checkOf(pass), { trials }, { gate: "with-trials" })).gate;
  assert.deepEqual([await gateOf(1), await gateOf(2)], [undefined, "statistical"]);
});

for (const [name, assertion, labels] of [
  ["a judge has a tolerance of one point", checkOf(pass, { kind: "semantic" }), { tolerance: 0.2 }],
  ["a result says that it tolerates a flip", checkOf(pass, { toleratesFlip: true }), { toleratesFlip: true }],
  [
    "a combination has its parts' highest revision",
    allOf(checkOf(pass), checkOf(pass, { revision: 2 })),
    { revision: 2 },
  ],
]) {
  test(name, async () => {
    const { tolerance, toleratesFlip, revision } = await resultOf(assertion);
    const none = { tolerance: undefined, toleratesFlip: undefined, revision: undefined };
    assert.deepEqual({ tolerance, toleratesFlip, revision }, { ...none, ...labels });
  });
}

test("malformed output counts against the model only where it is sampled", async () => {
  const check = giving(malformed, pass());
  assert.deepEqual(await resultOf(check), { ...RESULT, ...malformed });
  assert.deepEqual(await resultOf(check, { variants: ["v"] }), { ...BLAMED, variant: "v" });
  assert.deepEqual(await resultOf(check, {}, { gate: "statistical" }), { ...BLAMED, gate: "statistical" });
  assert.equal((await resultOf(check, { trials: 2 })).trials.outcomes, "FP");
  assert.equal((await resultOf(giving(unevaluable("threw", "bug"), pass()), { trials: 2 })).trials.outcomes, "?P");
});

for (const [trials, passRate, status, hash] of [
  [2, undefined, "fail", HASH],
  [2, 0.5, "pass", short(`${HASH} 0.5`)],
  [1, 0.5, "pass", HASH],
]) {
  test(`${trials} trials at a pass rate of ${passRate} ${status}, and the hash covers a rate that counts`, async () => {
    const result = await resultOf(giving(pass(), fail("no")), { trials, passRate });
    assert.deepEqual([result.status, result.hash], [status, hash]);
  });
}

test("what a result rests on is listed only where it is known for every trial", async () => {
  const gather = async ({ trialKey }) => ({ evidence: {}, digest: ["d", "e"][trialKey.trial] });
  assert.equal((await resultOf(checkOf(pass), { gather, trials: 2 })).recorded, "d e");
  assert.equal((await resultOf(checkOf(pass), { gather, trials: 3 })).recorded, undefined);
});

test("a result's verdict is redacted", async () =>
  assert.deepEqual(await resultOf(giving(fail("a secret"))), { ...RESULT, ...fail("a [x]") }));

test("a verdict that is not the model's fault counts as it is", () =>
  assert.deepEqual(countedVerdict(malformed, planOf([]), caseOf({ trials: 2 }), "v"), malformed));

test("a single trial's result has the hash of what it rests on", async () =>
  assert.equal((await resultOf(checkOf(pass), { gather: gathering({ digest: "d" }) })).recorded, "d"));
