// Scores the tests in a worktree. Every call is made afresh and none is stored, so the original and each attempt meet
// the same tools, and the user's recordings are neither read nor written.
import type { TestFacts } from "../../assertions/pair/pair.js";
import type { Prices } from "../../core/cost/prices.js";
import type { Ports } from "../../core/ports.js";
import type { Result } from "../../core/result.js";
import { isUnevaluable } from "../../core/verdict.js";
import { nodePorts } from "../../host/node-ports.js";
import { type PlayOptions, playWithEvidence } from "../../project/engine.js";
import { planTestSuite } from "../../suites/pair/plan.js";
import type { ToolOptions } from "../../tools/job.js";
import type { AffectedSuite } from "./affected-suites.js";

export interface Scoring {
  /** The options of every session of the command. They all draw on one limiter. */
  calling: Pick<PlayOptions, "onCall" | "concurrency" | "maxCost" | "shared">;
  affected: readonly AffectedSuite[];
  /** The ports of the user's own folder, which has the `.env`. */
  ports: Ports;
  tools: ToolOptions;
  /** These are added to each suite's own prices. */
  prices: Prices | undefined;
}

export interface Scores {
  results: Result[];
  /** The counts of tests over all the cases. */
  tests: Pick<TestFacts, "passed" | "skipped">;
}

export function plansIn(root: string, { affected, ports: own, tools, prices }: Scoring) {
  const ports = { ...nodePorts(root), variables: own.variables, judge: own.judge, deadline: own.deadline };
  const plans = affected.map(({ spec, cases, settings }) => {
    const plan = planTestSuite(spec, { root, ports, tools });
    const allPrices = { ...settings.prices, ...prices };
    return { ...plan, ...settings, prices: allPrices, cases: plan.cases.filter(({ id }) => cases.includes(id)) };
  });
  return { plans, ports };
}

export async function scoreTests(root: string, scoring: Scoring): Promise<Scores> {
  const { plans, ports } = plansIn(root, scoring);
  const runs = await playWithEvidence(plans, ports, { ...scoring.calling, mode: "live" });
  const pairs = runs.flatMap(({ trials }) => trials.map(({ evidence }) => evidence));
  const tests = { passed: 0, skipped: 0 };
  for (const run of await Promise.all(pairs.map((pair) => pair.testRun()))) {
    if (isUnevaluable(run)) continue;
    tests.passed += run.result.passed;
    tests.skipped += run.result.skipped;
  }
  return { results: runs.flatMap((run) => run.results), tests };
}
