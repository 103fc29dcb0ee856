import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import {
  asking,
  callOf,
  caseOf,
  checkOf,
  gathering,
  giving,
  hasher,
  KEY,
  planOf,
  RESULT,
  runOf,
  sessionOf,
  usage,
} from "../e2e/support/small-plans.js";
import { isStale, runPlans } from "./run.js";
import { fail, pass, unevaluable } from "./verdict.js";

test("two causes are staleness", () =>
  assert.deepEqual(
    ["stale", "stale-import", "missing", undefined].map((cause) => isStale({ cause })),
    [true, true, false, false],
  ));

test("a case gives a result for each assertion", async () =>
  assert.deepEqual(await runOf({ assertions: [checkOf(pass), giving(fail("no"))] }), {
    ...KEY,
    results: [
      { ...RESULT, status: "pass" },
      { ...RESULT, assertion: "a#2", status: "fail", message: "no" },
    ],
    usage: [],
    slots: [],

    shown: [],
  }));

test("each variant and trial has its own slots, and each variant its own usage", async () => {
  const assertions = [asking(callOf("x", { usage: () => [{ cost: 1 }] }))];
  const run = await runOf(
    { assertions, variants: ["v", "w"], trials: 2, gather: gathering({ usage }) },
    { prices: {} },
  );
  assert.deepEqual(run.slots, ["[v]/x", "[v]/trial-2/x", "[w]/x", "[w]/trial-2/x"]);
  assert.deepEqual(
    run.usage,
    ["v", "w"].map((variant) => ({ ...KEY, variant, calls: 2, cost: 4, judge: { calls: 2, cost: 2 } })),
  );
});

test("one unevaluable trial leaves the slots unknown", async () => {
  const check = checkOf((_evidence, { trialKey }) =>
    trialKey.variant === "w" && trialKey.trial === 1 ? unevaluable("threw", "bug") : pass(),
  );
  assert.equal((await runOf({ assertions: [checkOf(pass), check], variants: ["v", "w"], trials: 2 })).slots, undefined);
});

for (const [mode, cause, expected] of [
  ["replay", "stale", `json-sha256:${hasher.sha256("{}")}`],
  ["replay", "missing", undefined],
  ["record", "stale", undefined],
]) {
  test(`a ${cause} result in ${mode} ${expected ? "has" : "has no"} state`, async () => {
    const assertions = [checkOf(pass), giving(unevaluable(cause, "why"))];
    assert.equal((await runOf({ assertions }, {}, { mode })).staleAs, expected);
  });
}

test("a report shows each variant's first trial that did not pass, or else its first", async () => {
  const check = checkOf((_evidence, { trialKey }) =>
    trialKey.variant === "w" && trialKey.trial > 0 ? fail("no") : pass(),
  );
  const gather = async ({ trialKey }) => ({
    evidence: {},
    show: async (wanted) => ({ output: `${wanted} of ${trialKey.trial}` }),
  });
  const attach = ["outputs"];
  const { shown } = await runOf(
    { assertions: [checkOf(pass), check], gather, variants: ["v", "w"], trials: 3 },
    {},
    { attach },
  );
  assert.deepEqual(shown, [
    { at: { ...KEY, variant: "v" }, output: "outputs of 0" },
    { at: { ...KEY, variant: "w" }, output: "outputs of 1" },
  ]);
  assert.deepEqual((await runOf({}, {}, { attach })).shown, [{ at: KEY }]);
});

test("cases come back in the order of their plans, and an observer hears of each", async () => {
  const heard = [];
  const plans = [planOf([caseOf(), caseOf({ id: "d" })]), planOf([caseOf()], { name: "t" })];
  const runs = await runPlans(plans, sessionOf({ onCase: (run) => heard.push(run) }), (run) => run);
  assert.deepEqual(
    runs.map((run) => `${run.suite}/${run.case}`),
    ["s/c", "s/d", "t/c"],
  );
  assert.deepEqual(heard, runs);
});

test("four cases are open for each call that may run", async () => {
  const opened = [];
  const cases = [..."abcdefghij"].map((id) => caseOf({ id, gather: () => new Promise(() => opened.push(id)) }));
  void runPlans([planOf(cases)], sessionOf({ concurrency: 2 }));
  await setImmediate();
  assert.equal(opened.join(""), "abcdefgh");
});

test("an error while gathering evidence stops the command", async () => {
  const error = new Error("no store");
  await assert.rejects(runPlans([planOf([caseOf({ gather: () => Promise.reject(error) })])], sessionOf()), error);
});

test("each case keeps what is asked for of its run and its trials", async () => {
  const plans = [planOf([caseOf({ variants: ["v", "w"], trials: 2 })])];
  const keep = (run, trials) => [
    run.case,
    ...trials.map(({ gathered: { evidence } }) => `${evidence.variant}${evidence.trial}`),
  ];
  assert.deepEqual(await runPlans(plans, sessionOf(), keep), [["c", "v0", "v1", "w0", "w1"]]);
});

test("each variant has its own results and samples", async () => {
  const assertions = [checkOf(({ variant }) => (variant === "v" ? pass() : fail("no")))];
  const metrics = [{ rule: { name: "m" }, sample: ({ evidence }) => evidence.trial }];
  const { results, samples } = await runOf({ assertions, variants: ["v", "w"], trials: 2 }, { metrics });
  assert.deepEqual(
    results.map(({ variant, trials }) => [variant, trials.outcomes]),
    [
      ["v", "PP"],
      ["w", "FF"],
    ],
  );
  assert.deepEqual(
    samples,
    ["v", "w"].map((variant) => ({ metric: "m", variant, trials: [0, 1] })),
  );
});

test("a case has the notes on its evidence", async () =>
  assert.deepEqual((await runOf({ assertions: [checkOf(pass)], gather: gathering({ note: "old" }) })).notes, ["old"]));

test("the cases of a suite share recordings that are played once and belong to none of them", async () => {
  const seen = [];
  let calls = 0;
  const call = callOf("reach", { perform: async () => ({ result: ++calls }) });
  async function gather({ shared, stored }) {
    seen.push([shared.cases, (await shared.playFor("t")(call)).result, stored.hasWhole("reach")]);
    return { evidence: {} };
  }
  const session = sessionOf({ mode: "record" });
  const plans = [
    planOf([caseOf({ gather }), caseOf({ id: "d", gather })]),
    planOf([caseOf({ gather })], { name: "z" }),
  ];
  await runPlans(plans, session, () => {});
  assert.deepEqual(
    seen.sort(),
    [
      [["c"], 2, false],
      [["c", "d"], 1, false],
      [["c", "d"], 1, false],
    ].sort(),
  );
  assert.deepEqual([...session.ports.stored.keys()], ["recordings/s/t.json", "recordings/z/t.json"]);
});

test("a shared recording that is lacking leaves the advice to the case", async () => {
  const gather = async ({ shared }) => ({ evidence: await shared.playFor("t")(callOf("reach")) });
  assert.equal((await runOf({ gather }, {}, { mode: "replay" })).results[0].message, "no judge recording. ");
});

test("the state of a stale case takes in that of its shared recordings", async () => {
  const stateWith = async (more) =>
    (await runOf({ gather: gathering({ evidence: unevaluable("stale", "old"), ...more }) }, {}, { mode: "replay" }))
      .staleAs;
  assert.equal(await stateWith({ state: () => "x" }), `${await stateWith({})}x`);
});
