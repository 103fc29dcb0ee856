// Runs the cases of plans, each in all of its variants and trials.
import { nameAssertions } from "./assertion.js";
import type { ShownEvidence } from "./attachment.js";
import { mapPooled } from "./basics/concurrency.js";
import { caseUsage } from "./cost/case-usage.js";
import type { CaseUsage } from "./cost/usage.js";
import type { Gathered } from "./evaluate.js";
import { type Plan, type PlannedCase, variantsOf } from "./plan.js";
import type { CaseVariantKey, Result } from "./result.js";
import { type Evaluation, runTrial, startCase, type Trial } from "./run-trial.js";
import type { Session } from "./session.js";
import type { CaseKey } from "./store/case-file.js";
import { resultMaker } from "./trial-results.js";
import { type Samples, sampler } from "./trial-samples.js";
import { isUnevaluable, type Verdict } from "./verdict.js";

/** What running one case gave. It is plain data, and holds no evidence. */
export interface CaseRun extends CaseKey {
  results: Result[];
  usage: CaseUsage[];
  /** The notes on its evidence, if it has any. */
  notes?: string[];
  /** The samples for each of the suite's metrics, in each variant. */
  samples?: Samples[];
  /** The slots that the case uses. They are unknown after an unevaluable result, as one call can wait for another. */
  slots: string[] | undefined;
  /** A hash of a stale case's recordings and inputs, by which `--base` sees if the base was stale in the same way. */
  staleAs?: string | undefined;
  /** The evidence that a report shows for each variant: its first trial that did not pass, or else its first trial. */
  shown: (ShownEvidence & { at: CaseVariantKey })[];
}

export const isStale = ({ cause }: Result): boolean => cause === "stale" || cause === "stale-import";

const hasVerdict = ({ evaluations }: Trial, test: (verdict: Verdict) => boolean): boolean =>
  evaluations.some(({ verdict }) => test(verdict));

function caseRunner<S extends Gathered<object>>(plan: Plan<object, S>, session: Session) {
  const resultOf = resultMaker(plan, session.ports);
  const samplesOf = sampler(plan);
  return async (planned: PlannedCase<object, S>): Promise<{ run: CaseRun; trials: Trial<S>[] }> => {
    const { player, scopeOf } = startCase(plan, planned, session);
    const named = nameAssertions(planned.assertions, plan.redactor);
    const variants = variantsOf(planned);
    const { trials: times = 1 } = planned;
    const started: Promise<Trial<S>>[] = [];
    for (const variant of variants) {
      for (let trial = 0; trial < times; trial++) started.push(runTrial(planned, named, scopeOf({ variant, trial })));
    }
    const all = await Promise.all(started);
    const run: CaseRun = { suite: plan.name, case: planned.id, results: [], usage: [], slots: undefined, shown: [] };
    for (const [index, variant] of variants.entries()) {
      const trials = all.slice(index * times, (index + 1) * times);
      const at: CaseVariantKey = { suite: plan.name, case: planned.id };
      if (variant !== undefined) at.variant = variant;
      named.forEach((each, position) => {
        const evaluations = trials.map(({ evaluations }) => evaluations[position] as Evaluation);
        run.results.push(resultOf(planned, variant, each, evaluations));
      });
      const subjects = trials.map(({ gathered }) => gathered);
      run.usage.push(...caseUsage(plan, at, subjects, plan.prices ? await player.judged(variant) : []));
      if (session.attach) {
        const telling =
          trials.find((trial) => hasVerdict(trial, ({ status }) => status !== "pass")) ?? (trials[0] as Trial);
        run.shown.push({ at, ...(await telling.gathered.show?.(session.attach)) });
      }
      if (samplesOf) run.samples = [...(run.samples ?? []), ...(await samplesOf(planned, variant, named, trials))];
    }
    const notes = all.flatMap(({ gathered }) => gathered.note ?? []);
    if (notes.length > 0) run.notes = notes;
    if (!all.some((trial) => hasVerdict(trial, isUnevaluable))) run.slots = [...player.played.keys()];
    else if (session.mode === "replay" && run.results.some(isStale))
      run.staleAs = player.state()?.concat(all[0]?.gathered.state?.() ?? "");
    return { run, trials: all };
  };
}

/**
 * Plays every case of the plans, and evaluates its assertions. `keep` says what is returned for a case. Whatever it
 * leaves out of the trials is freed as the case ends, so a large suite need not hold all of its evidence.
 */
export function runPlans<S extends Gathered<object>, Kept>(
  plans: readonly Plan<object, S>[],
  session: Session,
  keep: (run: CaseRun, trials: Trial<S>[]) => Kept,
): Promise<Kept[]> {
  const tasks = plans.flatMap((plan) => {
    const run = caseRunner(plan, session);
    return plan.cases.map((planned) => () => run(planned));
  });
  // More cases are open than calls may run, so that cases waiting for the judge do not leave the app idle.
  return mapPooled(tasks, session.concurrency * 4, async (task) => {
    const { run, trials } = await task();
    session.onCase?.(run);
    return keep(run, trials);
  });
}
