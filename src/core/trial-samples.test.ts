import assert from "node:assert/strict";
import { test } from "node:test";
import { BLAME, checkOf, giving, KEY, malformed, planOf, runOf, usage } from "../e2e/support/small-plans.js";
import { sampler } from "./trial-samples.js";
import { pass } from "./verdict.js";

test("a metric samples each trial's evidence, usage and verdicts", async () => {
  const metrics = [{ rule: { name: "m" }, sample: async (trial, scope) => ({ ...trial, trialKey: scope.trialKey }) }];
  const assertions = [giving(malformed, pass()), checkOf(pass, { id: "b" })];
  const gather = async ({ trialKey }) => ({ evidence: { n: trialKey.trial }, ...(trialKey.trial === 0 && { usage }) });
  const { samples } = await runOf({ assertions, gather, variants: ["v"], trials: 2 }, { metrics, advisory: ["b"] });
  const sampled = (trial, used, verdict) => ({
    case: "c",
    evidence: { n: trial },
    usage: used,
    checks: [
      { assertion: "a", verdict, isExcused: false },
      { assertion: "b", verdict: pass(), isExcused: true },
    ],
    trialKey: { variant: "v", trial },
  });
  const trials = [sampled(0, { ...KEY, calls: 1, cost: 2 }, BLAME), sampled(1, {}, pass())];
  assert.deepEqual(samples, [{ metric: "m", variant: "v", trials }]);
});

test("a suite with no metrics is not sampled", () => assert.equal(sampler(planOf([])), undefined));
