import assert from "node:assert/strict";
import { test } from "node:test";
import { fail, pass } from "../core/verdict.js";
import { memoryPorts } from "../e2e/support/memory-ports.js";
import { asking, callOf, caseOf, checkOf, planOf } from "../e2e/support/small-plans.js";
import { evaluateOffline, openCases, openLiveCalls, playPlans, playWithEvidence } from "./engine.js";

const plan = planOf([caseOf({ variants: ["v", "w"], trials: 2 })]);
const REPLAY = { mode: "replay" };

test("evidence is kept only where it is asked for, with each trial's place", async () => {
  const [{ trials, ...run }] = await playWithEvidence([plan], memoryPorts(), REPLAY);
  const takes = ["v", "w"].flatMap((variant) => [0, 1].map((trial) => ({ variant, trial })));
  assert.deepEqual(
    trials,
    takes.map((take) => ({ ...take, evidence: take })),
  );
  assert.deepEqual(await playPlans([plan], memoryPorts(), REPLAY), [run]);
});

test("opening a case gathers its first trial in its first variant", async () => {
  const [{ gathered, named }] = await openCases(plan, memoryPorts());
  assert.deepEqual(gathered, { evidence: { variant: "v", trial: 0 } });
  assert.deepEqual(named, [{ path: "a", assertion: plan.cases[0].assertions[0] }]);
});

test("an open case replays an assertion's calls, unless it is given a live play", async () => {
  const ports = memoryPorts();
  const check = checkOf(async (_evidence, { play }) => ((await play(callOf("x"))).result ? pass() : fail("no answer")));
  const [{ named, gathered, evaluate }] = await openCases(planOf([caseOf({ assertions: [check] })]), ports);
  assert.deepEqual(await evaluate(named[0], gathered), fail("no answer"));
  assert.deepEqual(await evaluate(named[0], gathered, openLiveCalls([], ports, {}).playFor(plan, "c")), pass());
});

test("live calls share one limit", async () => {
  const { playFor } = openLiveCalls([], memoryPorts(), { maxCalls: 1 });
  assert.equal((await playFor(plan, "c")(callOf("x"))).result, 1);
  assert.equal((await playFor(plan, "d")(callOf("x"))).cause, "missing");
});

test("an assertion that makes a call offline is unevaluable", async () => {
  const named = [checkOf(pass), asking(callOf("x"))].map((assertion) => ({ path: "a", assertion }));
  const verdicts = await evaluateOffline(plan, memoryPorts(), named, {});
  assert.deepEqual(
    verdicts.map(({ status }) => status),
    ["pass", "unevaluable"],
  );
});
