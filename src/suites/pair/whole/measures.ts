// The tests, the coverage and the mutants of a pair that is measured as a whole.
import { coverageOfRun, type Measures, unlessGreen } from "../../../assertions/pair/pair.js";
import type { Scope } from "../../../core/assertion.js";
import { once } from "../../../core/basics/memo.js";
import type { Performed } from "../../../core/call.js";
import { isUnevaluable, type Unevaluable } from "../../../core/verdict.js";
import { pathFrom } from "../../../host/disk.js";
import { wholeCoverage } from "./coverage-call.js";
import { isImported, type PairSetup, type WholeCall } from "./measurement.js";
import { wholeMutation } from "./mutation-call.js";

export async function playWhole<R>(
  { call, forToday }: WholeCall<R>,
  scope: Scope,
): Promise<Performed<R> | Unevaluable> {
  const outcome = await scope.play(call);
  return isUnevaluable(outcome) ? outcome : { ...outcome, result: forToday(outcome.result) };
}

export function wholeMeasures(setup: PairSetup, scope: Scope): Measures {
  const testRun = once(() => playWhole(wholeCoverage(setup, scope), scope));
  return {
    testRun,
    coverage: async () => coverageOfRun(await testRun(), pathFrom(setup.job.root, setup.job.source)),
    mutation: once(async () => unlessGreen(await testRun()) ?? playWhole(wholeMutation(setup, scope), scope)),
  };
}

/** Says whether the store has recordings of the pair as a whole that `record` would keep, or that `run` must go by. */
export async function hasWholeRecordings(setup: PairSetup, scope: Scope): Promise<boolean> {
  const { stored } = scope;
  if (!stored?.hasWhole("coverage") || !(await stored.peek(wholeCoverage(setup, scope).call))) return false;
  const { mutation } = setup.suite;
  // Imported coverage is always stored whole, so it does not show how the mutants are stored.
  if (mutation && isImported(setup.suite, "coverage") && !stored.hasWhole("mutation")) return false;
  return !mutation || (await stored.peek(wholeMutation(setup, scope).call)) !== undefined;
}
