// Keeps the outputs that a report may have to show, as the cases of a run end. The others are freed with their cases.
import type { AssertionOn } from "../../core/assertion.js";
import type { CaseOutput } from "../../core/attachment.js";
import type { Plan } from "../../core/plan.js";
import type { CaseVariantKey, Result } from "../../core/result.js";
import { trialSlot } from "../../core/trials.js";
import type { Verdict } from "../../core/verdict.js";
import type { EndedCase } from "../engine.js";

export interface PlayedTrial extends CaseOutput {
  /** The trial's number, from 0. */
  trial: number;
  isReplayed: boolean;
  /** There is one verdict for each of the case's results. */
  verdicts: Verdict[];
}

/** One case in one variant, with those of its trials that gave an output. */
export interface PlayedOutput {
  plan: Plan;
  at: CaseVariantKey;
  /** There is one result for each assertion, in their order. */
  assertions: readonly AssertionOn<object>[];
  results: Result[];
  trials: PlayedTrial[];
}

function playedIn({ plan, planned: { assertions }, run, trials: all }: EndedCase): PlayedOutput[] {
  const variants = [...new Set(run.results.map(({ variant }) => variant))];
  return variants.flatMap((variant) => {
    const trials = all.flatMap(({ scope: { trialKey = { trial: 0 } }, gathered, evaluations }): PlayedTrial[] => {
      const { output, isReplayed = false } = gathered;
      if (!output || trialKey.variant !== variant) return [];
      const verdicts = evaluations.map(({ verdict }) => verdict);
      return [{ ...output, slot: trialSlot(trialKey, output.slot), trial: trialKey.trial, isReplayed, verdicts }];
    });
    const at = { suite: run.suite, case: run.case, ...(variant !== undefined && { variant }) };
    const results = run.results.filter((result) => result.variant === variant);
    return trials.length > 0 ? [{ plan, at, assertions, results, trials }] : [];
  });
}

/** Gives a listener for the engine, which puts the cases that `isWanted` picks into `played`. */
export function outputKeeper(isWanted: (ended: EndedCase) => boolean) {
  const played: PlayedOutput[] = [];
  function onTrials(ended: EndedCase): void {
    if (ended.trials.some(({ gathered }) => gathered.output) && isWanted(ended)) played.push(...playedIn(ended));
  }
  return { played, onTrials };
}
