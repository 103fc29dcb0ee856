// `replaygate record --stale`, for an agent.

import { count } from "../../core/basics/text.js";
import { CALL_KINDS, isPaid } from "../../core/call-kinds.js";
import type { Filters } from "../../core/selection.js";
import type { CallEvent } from "../../core/session.js";
import { recordCalls } from "../../project/record.js";
import { briefText, firstOf } from "../brief.js";
import type { JobContext } from "./job.js";

const FREE = CALL_KINDS.filter((kind) => !isPaid(kind));

const briefCall = ({ suite, case: id, slot, message }: CallEvent): object => ({
  suite,
  case: id,
  call: slot,
  message: briefText(message),
});

export async function recordStale(
  options: Filters & { dryRun?: boolean | undefined },
  { settings, host, calling }: JobContext,
): Promise<object> {
  const only = settings.allowPaid ? undefined : FREE;
  const wanted = { ...options, ...calling, ...settings.spending, only, stale: true };
  const { calls, unrecorded } = await recordCalls(settings.path, wanted, host);
  const at = (step: CallEvent["step"]): CallEvent[] => calls.filter((call) => call.step === step);
  const [failed, planned, [stopped]] = [at("failed"), at("planned"), at("skipped")];

  function next(): string {
    if (planned.length > 0) return "Call this without dryRun to make those calls.";
    if (stopped) return `Some calls were not made: ${stopped.message}. Only a person can change that.`;
    if (failed.length > 0) return "Mend the cause of each failure, then call this again.";
    if (unrecorded === 0) return "Call run_gate.";
    const left = `${count(unrecorded, "assertion")} cannot be evaluated yet.`;
    return only
      ? `${left} This server makes no paid calls, so ask a person to run: replaygate record --stale`
      : `${left} run_gate says why.`;
  }

  return {
    recorded: at("done").length,
    stillFresh: at("kept").length,
    ...firstOf("wouldCall", planned, 15, briefCall),
    ...firstOf("failed", failed, 10, briefCall),
    unrecorded,
    next: next(),
  };
}
