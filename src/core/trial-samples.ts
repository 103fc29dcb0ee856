// Takes the samples that a case's trials give to the metrics of its suite. `gate/measure.ts` folds them.
import type { NamedAssertion } from "./assertion.js";
import { caseUsage } from "./cost/case-usage.js";
import { excuseFinder } from "./gate/excuses.js";
import type { Plan, PlannedCase, Sample } from "./plan.js";
import type { Evaluation, Trial } from "./run-trial.js";
import { countedVerdict } from "./trial-results.js";

/** One metric's sample from each trial of a case, in one variant. */
export interface Samples {
  metric: string;
  variant: string | undefined;
  trials: Sample[];
}

type Sampler = (
  planned: PlannedCase,
  variant: string | undefined,
  named: NamedAssertion<object>[],
  trials: Trial[],
) => Promise<Samples[]>;

/** Gives nothing for a suite with no metrics. */
export function sampler(plan: Plan): Sampler | undefined {
  const { metrics } = plan;
  if (!metrics) return undefined;
  const excuseOf = excuseFinder(plan);
  return (planned, variant, named, trials) => {
    const seen = trials.map(({ scope, gathered, evaluations }) => {
      const checks = named.map(({ path, assertion }, index) => ({
        assertion: path,
        verdict: countedVerdict((evaluations[index] as Evaluation).verdict, plan, planned, variant),
        isExcused: excuseOf(planned.id, path, assertion.kind) !== undefined,
      }));
      const [usage = {}] = caseUsage(plan, { suite: plan.name, case: planned.id }, [gathered], []);
      return { scope, trial: { case: planned.id, evidence: gathered.evidence, usage, checks } };
    });
    return Promise.all(
      metrics.map(async ({ rule, sample }) => ({
        metric: rule.name,
        variant,
        trials: await Promise.all(seen.map(({ trial, scope }) => sample(trial, scope))),
      })),
    );
  };
}
