// Plays the calls of one case. This is the one place that chooses whether a call is made, and replay never makes one.

import { InputError } from "./basics/errors.js";
import type { Json } from "./basics/json.js";
import { shellWord } from "./basics/text.js";
import type { Call, Performed, Play, Stored } from "./call.js";
import type { Prices } from "./cost/prices.js";
import type { ModelUsage } from "./cost/usage.js";
import { performCall } from "./perform.js";
import { isWanted, recordCall } from "./record.js";
import type { Redactor } from "./redaction/redact.js";
import type { Session } from "./session.js";
import { caseRecordings, type PlayedCase } from "./store/case-recordings.js";
import type { Recording } from "./store/recording.js";
import { askToRecord, isUnevaluable, lacksRecording, type Unevaluable } from "./verdict.js";

export interface Player extends Stored {
  /** Plays each slot once. A second call for the same slot gets the first one's outcome. */
  play: Play;
  /** The slots that were played. `--prune` deletes the others. */
  played: ReadonlyMap<string, unknown>;
  /** Gives what each call to a judge used in this variant, according to its recording. */
  judged(variant: string | undefined): Promise<ModelUsage[][]>;
  /** Hashes the played slots' recordings and inputs. `--base` uses it to see if the base was stale in the same way. */
  state(): string | undefined;
}

type Outcome = Promise<Recording | Unevaluable>;

export function createPlayer(
  session: Session,
  playedCase: PlayedCase,
  redactor: Redactor,
  howToRecord: string,
  prices?: Prices,
): Player {
  const context = { session, key: { suite: playedCase.suite, case: playedCase.case }, redactor, prices };
  const recordings = caseRecordings(session.ports, playedCase, session.fromCode);
  const played = new Map<string, Outcome>();
  const calls: Call<unknown>[] = [];
  let failedRecheck = false;

  async function replay(call: Call<unknown>): Outcome {
    if (recordings.isConflicted()) {
      throw new InputError(`${recordings.path()} has a merge conflict. Run: replaygate record --stale`);
    }
    const found = recordings.find(call);
    if (isUnevaluable(found)) return askToRecord(found, howToRecord);
    const recheck = call.freshness?.recheck;
    if (!recheck) return found;
    const today = await session.lanes.app(() => recheck(found.result, false));
    if (!isUnevaluable(today)) return { ...found, result: today.result as Json };
    failedRecheck = true;
    return lacksRecording(today) ? askToRecord(today, howToRecord) : today;
  }

  function playInMode(call: Call<unknown>): Outcome {
    if (session.mode === "record") return recordCall(context, recordings, call);
    return session.mode === "live" ? performCall(context, call) : replay(call);
  }

  async function peek(call: Call<unknown>): Promise<Recording | Unevaluable | undefined> {
    if (session.mode === "live") return undefined;
    const found = recordings.find(call);
    if (session.mode === "replay" || !isWanted(session, call)) return found;
    if (isUnevaluable(found) || session.redo === "all") return undefined;
    return (await call.freshness?.outdated?.(found.result, found.provenance)) === undefined ? found : undefined;
  }

  function judged(variant: string | undefined): Promise<ModelUsage[][]> {
    const ofJudges = calls.filter(({ kind, trialKey }) => kind === "judge" && trialKey?.variant === variant);
    return Promise.all(
      ofJudges.map(async ({ slot, billing = {} }) => {
        const outcome = await (played.get(slot) as Outcome);
        return isUnevaluable(outcome) ? [] : (billing.usage?.(outcome.result) ?? [{ model: billing.model }]);
      }),
    );
  }

  return {
    played,
    judged,
    hasWhole: recordings.hasWhole,
    peek: peek as Stored["peek"],
    // The inputs do not show what made a recheck fail, so nothing can say that the base failed in the same way.
    state: () => (failedRecheck ? undefined : recordings.state(calls)),
    play<R>(call: Call<R>) {
      if (!played.has(call.slot)) calls.push(call);
      const outcome = played.get(call.slot) ?? playInMode(call);
      played.set(call.slot, outcome);
      return outcome as Promise<Performed<R> | Unevaluable>;
    },
  };
}

/** Gives the advice to record one case, in a form that can be pasted into a shell. */
export function recordHint(caseId: string): string {
  return `Run: replaygate record --case${caseId.startsWith("-") ? "=" : " "}${shellWord(caseId)}`;
}
