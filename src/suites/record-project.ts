import type { CallKind } from "../core/call.js";
import { InputError } from "../core/errors.js";
import { moveRecordings } from "../core/moves.js";
import { type Pruned, prune, unusedRecordings } from "../core/prune.js";
import { runPlans } from "../core/run.js";
import { type CallEvent, createSession } from "../core/session.js";
import { compareText } from "../core/text.js";
import { type Host, openProject, type ProjectOptions } from "./open-project.js";

export interface RecordOptions extends ProjectOptions {
  /** Kinds of call. The others are left as they are. */
  only?: readonly CallKind[] | undefined;
  /** Redoes fresh recordings too. */
  force?: boolean | undefined;
  /** Redoes only missing and stale recordings, also in a suite with no `dependsOn`. */
  stale?: boolean | undefined;
  /** Says what would be called and pruned, and does neither. */
  dryRun?: boolean | undefined;
  /** Deletes the recordings inside the selection that nothing uses. */
  prune?: boolean | undefined;
}

export interface RecordSummary {
  /** 3 when a call failed. */
  exitCode: 0 | 3;
  /** How each call ended. */
  calls: CallEvent[];
  pruned: Pruned[];
  /** How many assertions still have no usable recording. */
  unrecorded: number;
}

const LACKS_RECORDING = ["missing", "stale", "stale-import", "corrupt"];

export async function recordCalls(path: string, options: RecordOptions, host: Host = {}): Promise<RecordSummary> {
  const { only, force, stale, dryRun, concurrency } = options;
  if (force && stale) throw new InputError("--force redoes every recording and --stale only some. Give one of them.");
  const project = await openProject(path, options, { mayMerge: true, ...host });
  const calls: CallEvent[] = [];
  const onCall = (event: CallEvent): void => {
    if (event.step !== "started") calls.push(event);
    options.onCall?.(event);
  };
  const redo = force ? "all" : stale ? "stale" : undefined;
  const session = createSession(project.ports, { mode: "record", only, redo, dryRun, concurrency, onCall });
  const plans = project.suites.map(({ plan }) => plan);
  if (!dryRun) for (const plan of plans) moveRecordings(project.ports, plan);
  const runs = await runPlans(plans, session);
  const pruned = options.prune ? unusedRecordings(project.ports, { ...project, runs }) : [];
  if (!dryRun) prune(project.ports, pruned);
  calls.sort((a, b) => compareText(a.suite, b.suite) || compareText(a.case, b.case) || compareText(a.slot, b.slot));
  const unrecorded = runs
    .flatMap((run) => run.results)
    .filter(({ cause }) => LACKS_RECORDING.includes(cause ?? "")).length;
  return { exitCode: calls.some(({ step }) => step === "failed") ? 3 : 0, calls, pruned, unrecorded };
}
