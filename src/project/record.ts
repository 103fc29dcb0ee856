// Does the work of `record`: it makes the calls whose recordings are missing or out of date, and stores them.
import type { ShownOutput } from "../core/attachment.js";
import { InputError } from "../core/basics/errors.js";
import { compareText } from "../core/basics/text.js";
import type { CallKind } from "../core/call-kinds.js";
import { wasPaidFor } from "../core/call-kinds.js";
import type { Limits } from "../core/cost/limits.js";
import { type Bill, totalBill } from "../core/cost/usage.js";
import { exitCodeOf } from "../core/gate/exit-code.js";
import { METRICS_CASE } from "../core/gate/metric.js";
import type { Plan } from "../core/plan.js";
import type { CaseRun } from "../core/run.js";
import { suitesToPlay } from "../core/selection.js";
import type { CallEvent, Observer, SurveyedCall } from "../core/session.js";
import { moveRecordings } from "../core/store/moves.js";
import { type Pruned, prune, unusedRecordings } from "../core/store/prune.js";
import { lacksRecording } from "../core/verdict.js";
import { APP_LISTS, pruneLists, storedTestLists } from "../suites/hash-lists.js";
import { requireJudgePrices } from "./budget.js";
import { playPlans } from "./engine.js";
import { type Estimate, estimateCost } from "./estimate-cost.js";
import { type Host, openProject, type ProjectOptions } from "./open.js";
import { watchReplacedOutputs } from "./outputs/of-record.js";

export interface RecordOptions extends ProjectOptions, Limits {
  /** The kinds of call to record. The others are left as they are. */
  only?: readonly CallKind[] | undefined;
  /** Redoes fresh recordings too. */
  force?: boolean | undefined;
  /** Redoes only missing and stale recordings, also in a suite with no `dependsOn`. */
  stale?: boolean | undefined;
  /**
   * A git ref. Only functions that differ from the merge base with it, or that were measured before, are mutated. The
   * others are not measured yet, until a `record` with neither `since` nor `stale`.
   */
  since?: string | undefined;
  /** No call starts after this many minutes. Those under way finish. */
  maxMinutes?: number | undefined;
  /** Says what would be called and pruned, and does neither. */
  dryRun?: boolean | undefined;
  /** Deletes the recordings inside the selection that nothing uses. */
  prune?: boolean | undefined;
}

export interface RecordSummary {
  /** It is 3 when a call failed, or a limit stopped one. `maxMinutes` counts only where no fresh recording is left. */
  exitCode: 0 | 3;
  /** How each call ended. */
  calls: CallEvent[];
  pruned: Pruned[];
  /** How many assertions still have no usable recording. */
  unrecorded: number;
  /** The outputs that differ from those in the recordings that they replaced, as redacted text. */
  changedOutputs: ShownOutput[];
  /** The total of the paid calls that were made. A figure that one of them lacks is absent. */
  spent: Bill & { calls: number };
  /** What the calls would cost. Only a dry run has it. */
  estimate?: Estimate;
}

/** The hooks by which a terminal lets a person pick cases and watch their progress. */
export interface TerminalHooks {
  /** Narrows the selection. */
  pick?: ((plans: readonly Plan[]) => Promise<Plan[]>) | undefined;
  watch?: (<T>(plans: readonly Plan[], play: (observer: Observer) => Promise<T>) => Promise<T>) | undefined;
}

export async function recordCalls(
  path: string,
  options: RecordOptions,
  { pick, watch, ...host }: Host & TerminalHooks = {},
): Promise<RecordSummary> {
  const { only, force, stale, since, dryRun, concurrency, maxCost, maxCalls, maxMinutes } = options;
  if (force && stale) throw new InputError("--force redoes every recording and --stale only some. Give one of them.");
  if (force && since !== undefined)
    throw new InputError("--force redoes every recording and --since only what changed. Give one of them.");
  const endsAt = performance.now() + (maxMinutes ?? Number.POSITIVE_INFINITY) * 60_000;
  const outOfTime = `--max-minutes ${maxMinutes} is reached`;
  const project = await openProject(path, options, { mayMerge: true, isLive: true, since, ...host });
  const calls: CallEvent[] = [];
  /** Says why each call was started. The summary keeps that where the app asked a model. */
  const reasons = new Map<string, string | undefined>();
  const surveyed: SurveyedCall[] = [];
  const redo = force ? "all" : stale ? "stale" : undefined;
  const isForMetrics = options.case?.includes(METRICS_CASE) && !project.shard;
  const selected = (isForMetrics ? suitesToPlay(project) : project.suites).map(({ plan }) => plan);
  const plans = pick ? await pick(selected) : selected;
  const withJudges = only?.includes("judge") ?? true;
  if (maxCost !== undefined && withJudges) requireJudgePrices(plans);
  if (!dryRun) for (const plan of plans) moveRecordings(project.ports, plan);
  // Only lists that are there already may be deleted afterwards, since another `record` may be about to use a new one.
  const earlierLists =
    plans.some(({ sharedRecordings }) => sharedRecordings) || options.prune ? storedTestLists(project.ports) : [];
  const replacing = watchReplacedOutputs(project.ports);
  function play(observer: Observer): Promise<CaseRun[]> {
    return playPlans(plans, replacing.ports, {
      ...{ mode: "record", only, redo, dryRun, concurrency, maxCost, maxCalls, ...observer },
      shared: host.limiter,
      whyTooLate: () => (performance.now() >= endsAt ? outOfTime : undefined),
      onTrials: replacing.onTrials,
      onSurvey: (call) => surveyed.push(call),
      onCall(event) {
        const key = JSON.stringify([event.suite, event.case, event.slot]);
        if (event.step === "started") reasons.set(key, event.message);
        else calls.push(event.step === "done" && event.requests ? { ...event, message: reasons.get(key) } : event);
        observer.onCall?.(event);
        options.onCall?.(event);
      },
    });
  }
  const runs = await (watch ? watch(plans, play) : play({}));
  const pruned = options.prune ? unusedRecordings(project.ports, { ...project, runs }) : [];
  if (!dryRun) prune(project.ports, pruned);
  if (!dryRun)
    pruneLists(project.ports, [...earlierLists, ...(options.prune ? project.ports.storage.list(APP_LISTS) : [])]);
  calls.sort((a, b) => compareText(a.suite, b.suite) || compareText(a.case, b.case) || compareText(a.slot, b.slot));
  const unrecorded = runs.flatMap((run) => run.results).filter(lacksRecording).length;
  const whole = project.loaded.map(({ plan }) => plan);
  const bills = calls.filter(wasPaidFor).map(({ usage = {} }) => usage);
  // A scheduled job measures for as long as it may. Running out of time is no failure if the gate has all it needs.
  const mayWait = ({ fresh, message }: CallEvent): boolean => fresh === true && message === outOfTime;
  const isUndecided = calls.some((call) => call.step === "failed" || (call.step === "skipped" && !mayWait(call)));
  return {
    exitCode: exitCodeOf({ isUndecided }),
    calls,
    pruned,
    unrecorded,
    changedOutputs: await replacing.changedOutputs(),
    spent: { calls: bills.length, ...(bills.length > 0 ? totalBill(bills) : { cost: 0 }) },
    ...(dryRun && { estimate: await estimateCost(project.ports, whole, surveyed, withJudges) }),
  };
}
