// Does the work of `calibrate`, which shows how much a judge's score is worth: it damages what the judge reads in known
// ways, and sees whether the score falls.
import { mapPooled } from "../../core/basics/concurrency.js";
import { InputError } from "../../core/basics/errors.js";
import { compareText, groupBy, suggest } from "../../core/basics/text.js";
import type { Limits } from "../../core/cost/limits.js";
import { excuseFinder } from "../../core/gate/excuses.js";
import { exitCodeOf } from "../../core/gate/exit-code.js";
import type { Plan } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import type { CallEvent } from "../../core/session.js";
import { EPSILON } from "../../core/verdict.js";
import { type LiveCalls, openLiveCalls } from "../../project/engine.js";
import { type CalibrationReport, type CriterionTally, type Trial, tallyOf } from "../../reports/features/calibrate.js";
import { calibrateCase, countCalls } from "./calibrate-case.js";
import { type Choice, type ChosenCases, chooseCases, isCriterion } from "./choose-cases.js";
import { judgedIn } from "./criteria.js";

export interface CalibrateOptions extends Choice, Limits {
  /** How often the undamaged text is judged again. */
  repeats: number;
  /** The least share of the damage that must be noticed, from 0 to 1. */
  min?: number | undefined;
  dryRun?: boolean | undefined;
  concurrency?: number | undefined;
  /** Hears how many calls will be made, before the first of them. */
  onPlanned?: ((calls: number) => void) | undefined;
  onCall?: ((event: CallEvent) => void) | undefined;
}

function checkChoice(plans: readonly Plan[], { criteria = [] }: Choice): void {
  const judged = plans.flatMap((plan) => plan.cases.flatMap((planned) => judgedIn(plan, planned)));
  const ids = [...new Set(judged.map(({ check }) => check.path))];
  if (ids.length === 0) throw new InputError("calibrate needs a suite that asks a judge, and the selection has none.");
  const stray = criteria.find((glob) => !ids.some(isCriterion(glob)));
  if (stray !== undefined)
    throw new InputError(`--criterion "${stray}" matches no criterion. ${suggest(stray, ids.slice(0, 200))}`);
}

async function criteriaOf({ plan, cases }: ChosenCases, calls: LiveCalls, repeats: number): Promise<CriterionTally[]> {
  const { name: suite, redactor } = plan;
  const excuseOf = excuseFinder(plan);
  const byCase = await mapPooled(cases, calls.concurrency, async (chosen) => {
    const { id } = chosen.planned;
    return (await calibrateCase(chosen, repeats, () => calls.playFor(plan, id))).map(({ check, top, trial }) => {
      const { blocked, message, reason } = trial;
      const isExcused = blocked && excuseOf(id, top.path, top.assertion.kind);
      const shown: Trial = {
        case: id,
        ...trial,
        ...(isExcused && { blocked: false, excused: true }),
        ...(message && { message: redactor.text(message) }),
        ...(reason && { reason: redactor.text(reason) }),
      };
      return { criterion: check.path, shown };
    });
  });
  return [...groupBy(byCase.flat(), ({ criterion }) => criterion)].map(([criterion, some]) => {
    const trials = some.map(({ shown }) => shown);
    return { suite, criterion, ...tallyOf(trials), trials };
  });
}

export async function calibratePlans(
  all: readonly Plan[],
  ports: Ports,
  options: CalibrateOptions,
): Promise<CalibrationReport> {
  const { repeats, min, dryRun, concurrency, maxCost, maxCalls } = options;
  const plans = all.toSorted((a, b) => compareText(a.name, b.name));
  checkChoice(plans, options);
  const samples: ChosenCases[] = [];
  const cases: CalibrationReport["cases"] = [];
  for (const plan of plans) {
    const sample = await chooseCases(plan, ports, options);
    samples.push(sample);
    for (const chosen of sample.cases)
      cases.push({ suite: plan.name, case: chosen.planned.id, calls: await countCalls(chosen, repeats) });
  }
  const calls = { planned: cases.reduce((sum, each) => sum + each.calls, 0), answered: 0, failed: 0 };
  const unevaluable = samples.flatMap((sample) => sample.unevaluable);
  const notes = samples.flatMap((sample) => sample.notes);

  const criteria: CriterionTally[] = [];
  const failures: CalibrationReport["failures"] = [];
  function onCall(event: CallEvent): void {
    const { suite, slot, step, message = "" } = event;
    if (step === "done") calls.answered++;
    if (step === "failed") failures.push({ suite, case: event.case, slot, message });
    options.onCall?.(event);
  }
  if (!dryRun) {
    const live = openLiveCalls(plans, ports, { concurrency, onCall, maxCost, maxCalls });
    options.onPlanned?.(calls.planned);
    for (const sample of samples) criteria.push(...(await criteriaOf(sample, live, repeats)));
  }
  calls.failed = failures.length;
  failures.sort((a, b) => compareText(a.suite, b.suite) || compareText(a.case, b.case) || compareText(a.slot, b.slot));

  const summary = tallyOf(criteria.flatMap(({ trials }) => trials));
  const { tried, noticed, failed } = summary.damaged;
  // An outage is no verdict on the judge, unless even the answers that did not come could not have saved it.
  const isBelow = min !== undefined && tried > 0 && (noticed + failed) / tried + EPSILON < min;
  const gaps = unevaluable.length + failures.length + failed + summary.repeated.failed;
  return {
    formatVersion: 1,
    exitCode: exitCodeOf({ isBlocked: isBelow, isUndecided: gaps > 0 || calls.planned === 0 }),
    ...(dryRun && { dryRun }),
    ...(tried > 0 && { score: noticed / tried }),
    ...(min !== undefined && { min }),
    calls,
    cases,
    summary,
    criteria,
    failures,
    unevaluable,
    notes,
  };
}
