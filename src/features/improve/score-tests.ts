// Scores the tests in a worktree. The original is recorded afresh into memory, and an attempt records again what its
// patch has made stale. So they meet the same tools, and the user's recordings are neither read nor written.
import type { TestFacts } from "../../assertions/pair/pair.js";
import type { Prices } from "../../core/cost/prices.js";
import type { Ports } from "../../core/ports.js";
import type { Result } from "../../core/result.js";
import { memoryStorage } from "../../core/store/memory-storage.js";
import { isUnevaluable } from "../../core/verdict.js";
import { nodePorts } from "../../host/node-ports.js";
import { type PlayOptions, playPlans, playWithEvidence } from "../../project/engine.js";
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
  recordings: Recordings;
}

/** The files of a store in memory, by path. */
type Recordings = Map<string, string>;

function portsIn(root: string, { variables, judge, deadline }: Ports, recordings?: Recordings): Ports {
  return { ...nodePorts(root), variables, judge, deadline, storage: memoryStorage(recordings) };
}

export function plansIn(root: string, { affected, ports: own, tools, prices }: Scoring, recordings?: Recordings) {
  const ports = portsIn(root, own, recordings);
  const plans = affected.map(({ spec, cases, settings }) => {
    const plan = planTestSuite(spec, { root, ports, tools });
    const allPrices = { ...settings.prices, ...prices };
    return { ...plan, ...settings, prices: allPrices, cases: plan.cases.filter(({ id }) => cases.includes(id)) };
  });
  return { plans, ports };
}

/** Adds the other sources that the tests execute, in the suites where every test counts for every source. */
export async function withExecutedSources(
  root: string,
  scoring: Scoring,
  tests: readonly string[],
): Promise<{ scoring: Scoring; recordings: Recordings }> {
  const recordings: Recordings = new Map();
  const ports = portsIn(root, scoring.ports, recordings);
  const affected: AffectedSuite[] = [];
  for (const suite of scoring.affected) {
    const cases = new Set(suite.cases);
    if (suite.spec.pairs === "auto") {
      const plan = planTestSuite(suite.spec, { root, ports, tools: scoring.tools });
      const asking = plan.cases.map((planned): typeof planned => ({
        ...planned,
        assertions: [],
        async gather(scope, named) {
          const gathered = await planned.gather(scope, named);
          if ((await gathered.evidence.executedBy?.())?.some((test) => tests.includes(test))) cases.add(planned.id);
          return gathered;
        },
      }));
      await playPlans([{ ...plan, cases: asking }], ports, { ...scoring.calling, mode: "record" });
    }
    affected.push({ ...suite, cases: [...cases] });
  }
  return { scoring: { ...scoring, affected }, recordings };
}

/** It starts from a copy of `earlier`, so no attempt sees the recordings of another. */
export async function scoreTests(root: string, scoring: Scoring, earlier: Recordings): Promise<Scores> {
  const recordings = new Map(earlier);
  const { plans, ports } = plansIn(root, scoring, recordings);
  const runs = await playWithEvidence(plans, ports, { ...scoring.calling, mode: "record" });
  const pairs = runs.flatMap(({ trials }) => trials.map(({ evidence }) => evidence));
  const tests = { passed: 0, skipped: 0 };
  for (const run of await Promise.all(pairs.map((pair) => pair.testRun()))) {
    if (isUnevaluable(run)) continue;
    tests.passed += run.result.passed;
    tests.skipped += run.result.skipped;
  }
  return { results: runs.flatMap((run) => run.results), tests, recordings };
}
