// Runs today's app against a tape, in this process, with the network closed.

import { setImmediate } from "node:timers/promises";
import { canonical, type Json, ownValue } from "../../core/basics/json.js";
import type { ModelUsage } from "../../core/cost/usage.js";
import { verdictOfError } from "../../core/error-verdict.js";
import { describeError } from "../../core/redaction/describe-error.js";
import { isUnevaluable, type Unevaluable, unevaluable } from "../../core/verdict.js";
import type { ModelActivity } from "../../formats/model-apis/activity.js";
import { isPins, replayedChance } from "../../host/app/chance.js";
import { type Effect, outside, type Surroundings, within } from "../../host/app/surroundings.js";
import { runCase, withTurnHook } from "../output/conversation/run-turns.js";
import type { App, RunScope } from "../output/run-app.js";
import { reportedFigures } from "../output/usage.js";
import type { AppSettings, Replayable, ReplayedOutput } from "./app-player.js";
import { describeEffect, isIgnored, isRepeated } from "./effects.js";
import { showsRedacted } from "./exchanges/stored-response.js";
import type { ProjectApps } from "./project-apps.js";
import { createReplayer } from "./replayer.js";
import type { OtherCases, ReplayedTape } from "./tape.js";
import { isSecret, PLACEHOLDER, SECRET_NAME } from "./variables.js";

/** What a replay is given. It is plain data, as it may go to another process. */
export interface ReplayOrder extends Replayable {
  settings: AppSettings;
  placeholders: Record<string, string>;
}

/** `why` says why a replay gave no output. It is redacted. */
export type Replayed = ReplayedOutput | (Unevaluable & { why: string; effect?: Effect });

export type Replay = (app: App, scope: RunScope, order: ReplayOrder, find: OtherCases["find"]) => Promise<Replayed>;

export function activityOf(tape: ModelActivity): ModelActivity | undefined {
  const { requests, sideRequests, toolCalls, hasLostCall, turns } = tape;
  const rare = { ...(sideRequests && { sideRequests }), ...(hasLostCall && { hasLostCall }), ...(turns && { turns }) };
  return requests > 0 ? { requests, toolCalls, ...rare } : undefined;
}

export const staleFor = (why: string): Unevaluable & { why: string } => ({
  ...unevaluable("stale", `recording is stale (${why})`),
  why,
});

/** Says what a replay came to, from what the app did and what it asked of the tape. */
export function replayOutcome(ran: PromiseSettledResult<Json>, tape: ReplayedTape, scope: RunScope): Replayed {
  if (tape.mismatch && (ran.status === "fulfilled" || tape.hasMissed))
    return staleFor(describeError(tape.mismatch, scope.ports, scope.redactor));
  if (ran.status === "rejected") {
    const verdict = verdictOfError(ran.reason, "the app", scope);
    return { ...verdict, why: verdict.message };
  }
  if (tape.failure) return { ...unevaluable("call-failed", tape.failure), why: tape.failure };
  const today = {
    output: ran.value,
    activity: activityOf(tape),
    ...(tape.cached.length > 0 && { cached: tape.cached }),
  };
  // An assertion against leaks would pass on the placeholder, where the real output holds the key.
  if (canonical(today).includes(PLACEHOLDER)) return staleFor("the output now holds a key or a model's address");
  const showsMarker = tape.hasMarkers && showsRedacted(canonical(today));
  return showsMarker ? staleFor("the output depends on a value that is redacted in a response") : today;
}

export const replayHere =
  (apps: ProjectApps): Replay =>
  async (app, scope, { exchanges, pins, reported, settings, placeholders }, find) => {
    const { ports, redactor } = scope;
    const { env = {}, services = {} } = settings;
    const credentials = () => Object.entries(placeholders);
    const replayer = createReplayer({ ports, redactor, services, credentials }, exchanges, {
      find,
      answered: apps.answered,
    });
    // Cases that run together must not get the same ids, and a case must get the same ones after it is renamed.
    const seed = JSON.stringify([
      app.inputs.input,
      app.inputs.metadata,
      scope.trialKey?.variant,
      scope.trialKey?.trial,
    ]);
    let refused: Effect | undefined;
    let newSecret: string | undefined;
    const reports: ModelUsage[] = [];
    const surroundings: Surroundings = {
      answer: replayer.answer,
      allows(effect) {
        if (isRepeated(effect, settings)) return true;
        if (!isIgnored(effect, settings)) refused ??= effect;
        return false;
      },
      chance: replayedChance(isPins(pins) ? pins : undefined, seed),
      files: apps.cloned,
      variables: {
        added: () => Object.keys({ ...env, ...placeholders }),
        get(name, real, listing) {
          const value = ownValue(env, name) ?? ownValue(placeholders, name);
          if (value !== undefined) return value;
          // The live run would have given it a placeholder, so this reading is new, and the real app gets a value.
          if (!listing && SECRET_NAME.test(name) && apps.isInDotenv(name)) newSecret ??= name;
          const inClone = apps.inClone(name, real);
          return inClone && isSecret(name, inClone) ? undefined : inClone;
        },
      },
    };
    apps.hasReplayed = true;
    const [ran] = await Promise.allSettled([
      runCase(withTurnHook(app, replayer.startTurn), scope, {
        reports,
        recorded: (...given) => outside(() => replayer.recorded(...given)),
        start: (run) => within(surroundings, run),
      }),
    ]);
    // A promise that the app did not await, and that has been rejected, would end a real process. Node reports it now.
    await setImmediate();
    // The app may have put a credential of its own into the environment.
    redactor.refresh();
    const tape = replayer.finish();
    // A miss or a refusal counts even if the app caught the error, and it explains whatever the app threw after it.
    if (refused) return { ...staleFor(describeError(describeEffect(refused), ports, redactor)), effect: refused };
    const outcome = replayOutcome(ran, tape, scope);
    if (isUnevaluable(outcome)) return outcome;
    if (newSecret) return staleFor(`the app now reads ${newSecret}`);
    const isReportedAlike = canonical(reportedFigures(reports) ?? null) === canonical(reported ?? null);
    return isReportedAlike ? outcome : staleFor("what the app reports of its tokens or cost changed");
  };
