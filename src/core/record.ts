// What `record` does with one call: it keeps the recording if that still holds, and performs the call if not.

import { ownValue, toJson } from "./basics/json.js";
import type { Call, Hashes } from "./call.js";
import { reachesApp } from "./call-kinds.js";
import { type CaseContext, performCall, reportStep } from "./perform.js";
import type { Session } from "./session.js";
import type { CaseRecordings } from "./store/case-recordings.js";
import { cleanRecording, type Recording, seal } from "./store/recording.js";
import { isUnevaluable, type Unevaluable } from "./verdict.js";

type Found = Recording | Unevaluable;

/** Says whether `--only` lets the call be made. */
export function isWanted({ only }: Session, { kind, neededBy, billing }: Call<unknown>): boolean {
  return (
    only?.some((each) => each === kind || each === neededBy || (each === "request" && billing?.hasRequests)) ?? true
  );
}

/** Also redacts the stored recording by today's rules, which needs no call. */
export async function recordCall(
  context: CaseContext,
  recordings: CaseRecordings,
  call: Call<unknown>,
): Promise<Found> {
  const { session, redactor } = context;
  const stored = recordings.find(call);
  if (!session.dryRun) {
    await recordings.whenFree();
    recordings.cleanFailure(call, redactor.text);
  }
  const found = await session.lanes.cleaning(async () =>
    isUnevaluable(stored) ? stored : cleanRecording(session.ports, call, stored, redactor),
  );
  const outcome = await keepOrPerform(context, recordings, call, found);
  if (isUnevaluable(stored) || found === stored || outcome !== found || session.dryRun) return outcome;
  const remember = (sameAs: Hashes): void => recordings.remember(call, sameAs);
  return Object.assign({ uncleaned: { result: stored.result, remember } }, found);
}

async function keepOrPerform(
  context: CaseContext,
  recordings: CaseRecordings,
  call: Call<unknown>,
  stored: Found,
): Promise<Found> {
  const { session } = context;
  const { freshness = {} } = call;
  const wanted = isWanted(session, call);
  const found = wanted && session.redo === "all" ? stored : await forToday(stored);

  /** Gives the recording with the result that today's code makes of it. */
  async function forToday(recording: Found): Promise<Found> {
    const { recheck } = freshness;
    if (isUnevaluable(recording) || !recheck) return recording;
    const today = await session.lanes.app(() => recheck(recording.result, true));
    if (isUnevaluable(today)) return today;
    const isSame = today.result === recording.result;
    return isSame ? recording : seal(session.ports, call.slot, { ...recording, result: toJson(today.result) });
  }

  async function reasonToPerform(): Promise<string | undefined> {
    if (isUnevaluable(found)) return found.message;
    if (session.redo === "all") return "forced";
    if (recordings.predatesCode(call, found)) return "its code has changed since the recording was committed";
    const isUnpinned = freshness.isUnpinned?.(found.result) && session.redo !== "stale";
    const outdated = await freshness.outdated?.(found.result, found.provenance, session.redo === "stale");
    return outdated ?? (isUnpinned ? "the suite has no dependsOn" : undefined);
  }

  const why = wanted ? await reasonToPerform() : undefined;
  if (session.dryRun) survey(context, call, recordings.intact(call), why !== undefined);
  else if (!isUnevaluable(found)) recordings.rewriteIfChanged(call, found);
  if (why === undefined) {
    if (wanted) reportStep(context, call, "kept");
    return found;
  }
  if (session.dryRun) {
    reportStep(context, call, "planned", { message: why });
    return found;
  }
  const keepsFile = isUnevaluable(found) && !isUnevaluable(stored);
  const outcome = await performCall(context, call, { recordings, why, found, keepsFile });
  return isUnevaluable(outcome) && !reachesApp(call.kind) && !isUnevaluable(found) ? found : outcome;
}

/** Tells a dry run's observer about the call, so that it can estimate the cost. */
function survey({ session, key }: CaseContext, call: Call<unknown>, last: Recording | undefined, isNew: boolean): void {
  const { kind, inputs, trialKey, billing = {} } = call;
  const before = last &&
    call.stored.isResult(last.result) && {
      earlier: billing.usage?.(last.result),
      changed: Object.keys(inputs).filter((name) => ownValue(last.inputs, name) !== inputs[name]),
    };
  session.onSurvey?.({ ...key, trial: 0, ...trialKey, kind, model: billing.model, isNew, ...before });
}
