// Gives a case of an output suite its evidence: the output that the suite stores, or that of the `output` call, which
// runs the user's app.
//
// A recording holds only the redacted output. Where redaction changed it, the recording also has `hidden`, the verdicts
// on the raw output; see `core/redaction/raw-verdicts.ts`. This file imports nothing from Node.

import { comparedIn } from "../../assertions/judge/shared-markers.js";
import type { Output } from "../../assertions/output/output.js";
import type { NamedAssertion, Scope } from "../../core/assertion.js";
import { shortValueHash } from "../../core/basics/hash.js";
import { canonical, isRecord, type Json } from "../../core/basics/json.js";
import type { AdmitRequest, Call, PerformContext, Tracer } from "../../core/call.js";
import type { ModelUsage } from "../../core/cost/usage.js";
import { hashesAcrossCleaning, withEarlierDigest } from "../../core/redaction/cleaning.js";
import { compareWithRaw, type RawVerdicts, restoreVerdict, withoutEdited } from "../../core/redaction/raw-verdicts.js";
import { MARKER, type Redactor } from "../../core/redaction/redact.js";
import { isUnevaluable, unevaluable, type Verdict } from "../../core/verdict.js";
import type { ModelActivity } from "../../formats/model-apis/activity.js";
import { acrossEvents } from "../../formats/responses/stream-events.js";
import { withoutTransport } from "../../formats/responses/transport.js";
import type { AppOutput, AppPlayer, ReplayedOutput, StoredApp } from "../app/app-player.js";
import { redactExchanges } from "../app/exchanges/redact.js";
import { isExchange } from "../app/exchanges/stored-response.js";
import { hasStaleVerdict } from "../gathering.js";
import type { GatheredOutput } from "../sorts.js";
import { splitTurns } from "./conversation/evidence.js";
import { answerIn, runCase, withTurnHook } from "./conversation/run-turns.js";
import {
  copyOutput,
  describeShape,
  gatherOutput,
  hashParsedMarkers,
  type OutputSource,
  parseOutput,
} from "./parse-output.js";
import type { App } from "./run-app.js";
import {
  askedModel,
  type Reported,
  summarizeReports,
  summarizeTurns,
  type TurnStart,
  underPricedName,
  usageByModel,
  withRequests,
} from "./usage.js";

export interface AppCall extends OutputSource, App {
  tracer?: Tracer;
  /** It is absent where the app's requests cannot be watched, as in a browser or for an endpoint. */
  player?: AppPlayer | undefined;
  /** The suite has no `dependsOn`. */
  unpinned: boolean;
}

interface RecordedOutput extends Reported, AppOutput {
  hidden?: RawVerdicts | undefined;
  app?: StoredApp | undefined;
  byTurn?: Reported[] | undefined;
  /** A hash of the answers that a conversation's later turns were given, where the app is not run again to see that. */
  history?: string | undefined;
}

export const UNPINNED_NOTE = "no dependsOn, so nothing shows that the app is unchanged since its outputs were recorded";
const FALLBACK_NOTE = "some cases cannot be replayed, so their stored outputs were checked. record --force says why";

const isUnpinned = ({ unpinned }: AppCall, { app }: RecordedOutput): boolean =>
  unpinned && (app === undefined || ("trace" in app && app.isUnpinned === true));

const isStoredApp = (app: unknown): boolean =>
  app === undefined ||
  (isRecord(app) && (Array.isArray(app.exchanges) ? app.exchanges.every(isExchange) : typeof app.trace === "string"));

/** Gives the parts of a recording that the assertions read. */
const evidenceIn = ({ output, activity }: AppOutput): AppOutput => ({ output, activity });

/** A case that took an answer from the app's cache still owns the tool calls in it, which only its recording shows. */
function withCachedCalls({ output, activity, cached }: ReplayedOutput, recorded: RecordedOutput): AppOutput {
  if (!cached || !recorded.activity) return { output, activity };
  const isRedacted = canonical(recorded.activity).search(MARKER) >= 0;
  const lost = isRedacted && { hasLostCall: true as const };
  const turns = recorded.activity.turns?.map((turn) => ({ ...turn, ...lost }));
  return { output, activity: { ...recorded.activity, ...lost, ...(turns && { turns }) } };
}

const redactActivity = (activity: ModelActivity, redactor: Redactor): ModelActivity => ({
  ...activity,
  toolCalls: redactor.json(activity.toolCalls) as ModelActivity["toolCalls"],
  ...(activity.turns && { turns: activity.turns.map((turn) => redactActivity(turn, redactor)) }),
});

const redactEvidence = ({ output, activity }: AppOutput, redactor: Redactor): AppOutput => ({
  output: redactor.json(acrossEvents(output, redactor.text)),
  activity: activity && redactActivity(activity, redactor),
});

const redactModels = <R extends Reported>(reported: R, redactor: Redactor): R => ({
  ...reported,
  byModel: reported.byModel?.map((each) => ({ ...each, model: each.model && redactor.text(each.model) })),
});

/** `parse` decides what goes into the history, so an edit to it can make a stored conversation stale. */
async function historyHash(app: AppCall, { output, app: kept }: RecordedOutput, scope: Scope) {
  const turns = kept && "exchanges" in kept ? undefined : splitTurns(output, app)?.slice(0, -1);
  const answers = turns?.map(([raw]) => answerIn(raw as Json, app, scope));
  return answers && shortValueHash(scope.ports, await Promise.all(answers));
}

/** Runs the app live. What it used goes to `spend` even if it fails. */
async function callApp(app: AppCall, scope: Scope, context: PerformContext<unknown>): Promise<RecordedOutput> {
  const reports: ModelUsage[] = [];
  const requests: ModelUsage[] = [];
  const admitRequest: AdmitRequest = async (model) => {
    const admission = await context.admitRequest(model);
    if ("refused" in admission) return admission;
    return {
      settle(used, hasFailed) {
        requests.push(...used);
        admission.settle(
          used.map((each) => underPricedName(each, scope.prices)),
          hasFailed,
        );
      },
    };
  };
  const reported = (): Reported => summarizeReports(withRequests(reports, requests));
  const starts: TurnStart[] = [];
  const watched = withTurnHook(app, () => starts.push([reports.length, requests.length]));
  try {
    const ran = app.player
      ? await app.player.perform(watched, scope, { ...context, admitRequest, reports })
      : { output: await runCase(watched, scope, { reports }) };
    // A rehearsal in this process starts the turns again.
    const byTurn = app.userTurns && summarizeTurns(starts, reports, requests).slice(0, app.userTurns.length);
    return { ...ran, ...reported(), byTurn };
  } finally {
    if (reports.length + requests.length > 0)
      for (const used of usageByModel(
        null,
        {
          ...app,
          ...reported(),
          activity: requests.length > 0 ? { requests: requests.length, toolCalls: [] } : undefined,
        },
        scope.prices,
      ))
        context.spend(used);
  }
}

async function gatherRecorded(
  recorded: RecordedOutput,
  app: AppCall,
  scope: Scope,
  assertions: readonly NamedAssertion<Output>[],
): Promise<GatheredOutput> {
  const { output, activity, usage, byModel, byTurn, hidden, app: kept } = recorded;
  const stored = await gatherOutput(
    copyOutput(output),
    { ...app, activity, usage, byModel, byTurn, isRedacted: true, compared: hidden?.compared },
    scope,
  );
  // Only the models' responses can differ by chance. What today's code makes of the same responses is never noise.
  const isReplayed = kept !== undefined && "exchanges" in kept;
  const digest = shortValueHash(scope.ports, isReplayed ? [app.inputs.input, kept] : output);
  const fallback = kept && "trace" in kept && kept.isFallback ? FALLBACK_NOTE : undefined;
  const gathered = { ...stored, digest, isReplayed, note: isUnpinned(app, recorded) ? UNPINNED_NOTE : fallback };
  if (!hidden) return gathered;
  const reached = await hashParsedMarkers(output, app, scope);
  const known = await withoutEdited(hidden, assertions, scope);
  return { ...gathered, settle: (check, verdict): Verdict => restoreVerdict(known, reached, check, verdict, scope) };
}

/** `onAltered` is called if a replay of the app gives another output than the stored one. */
function outputCall(
  app: AppCall,
  scope: Scope,
  assertions: readonly NamedAssertion<Output>[],
  onAltered: () => void,
): Call<RecordedOutput> {
  /**
   * Works out a recording's `hidden` while the raw output is at hand. `stored` is given where that output comes from an
   * older recording which is being cleaned.
   */
  async function rawVerdicts(
    { output, activity, hidden: earlier }: RecordedOutput,
    safe: AppOutput,
    stored?: GatheredOutput,
  ): Promise<RawVerdicts> {
    const raw = await parseOutput(copyOutput(output), { ...app, activity, compared: earlier?.compared }, scope);
    const redacted = await parseOutput(
      copyOutput(safe.output),
      { ...app, activity: safe.activity, isRedacted: true },
      scope,
    );
    const sameShape = earlier?.sameShape !== false && describeShape(raw) === describeShape(redacted);
    const sides = { raw, redacted, stored, sameShape, reached: await hashParsedMarkers(safe.output, app, scope) };
    return { ...(await compareWithRaw(assertions, sides, scope)), compared: comparedIn(assertions, raw, scope) };
  }
  const hiddenIn = async (raw: AppOutput, safe: AppOutput): Promise<RawVerdicts | undefined> =>
    canonical(safe) === canonical(evidenceIn(raw)) ? undefined : rawVerdicts(raw, safe);

  async function recheck(recorded: RecordedOutput, isRecording: boolean) {
    if (recorded.history !== (await historyHash(app, recorded, scope)))
      return unevaluable("stale", "recording is stale (parse gives the later turns another history)");
    const replayed = await app.player?.recheck(app, recorded.app, scope, isRecording);
    if (replayed && isUnevaluable(replayed)) {
      // Reports group the cases by `why`, since each message gets its own advice.
      const why = scope.redactor.text(replayed.why ?? replayed.message);
      return { ...unevaluable(replayed.cause, replayed.message), why };
    }
    const today = replayed && withCachedCalls(replayed, recorded);
    // An output that is the same as the stored one has nothing to hide, which spares redacting it.
    if (!today || (!recorded.hidden && canonical(today) === canonical(evidenceIn(recorded))))
      return { result: recorded };
    const safe = redactEvidence(today, scope.redactor);
    if (canonical(safe.output) !== canonical(recorded.output)) onAltered();
    const result = { ...recorded, ...safe, hidden: await hiddenIn(today, safe) };
    return { result: canonical(result) === canonical(recorded) ? recorded : result };
  }

  const redactTape = (kept: StoredApp | undefined, redactor: Redactor): StoredApp | undefined =>
    kept && "exchanges" in kept ? { ...kept, exchanges: redactExchanges(kept.exchanges, redactor) } : kept;
  const recordedUsage = ({ output, activity, usage, byModel, byTurn }: RecordedOutput): ModelUsage[] => {
    const source = { ...app, activity, usage, byModel, byTurn };
    return (splitTurns(output, source) ?? [[output, source]]).flatMap(([raw, own]) =>
      usageByModel(raw, own, scope.prices),
    );
  };
  return {
    kind: "output",
    slot: "output",
    inputs: app.inputs,
    freshness: {
      tracer: app.tracer,
      isUnpinned: (recorded) => isUnpinned(app, recorded),
      recheck: (app.player ?? app.userTurns) && recheck,
      async outdated(recorded) {
        const retry = app.player?.outdated(recorded.app);
        if (retry) return retry;
        if (app.recordLatency && recorded.usage?.latency === undefined) return "the recording has no latency";
        if (!recorded.hidden) return undefined;
        const gathered = await gatherRecorded(recorded, app, scope, assertions);
        if (recorded.hidden.compared && !comparedIn(assertions, gathered.evidence, scope))
          return "a judge's reference has not been compared with the output before redaction";
        const isStale = await hasStaleVerdict(assertions, gathered, scope);
        return isStale ? "an assertion has not seen the output before redaction" : undefined;
      },
    },
    stored: {
      isResult: (result) => isRecord(result) && result.output !== undefined && isStoredApp(result.app),
      redact: (result, redactor) => ({
        ...redactModels(result, redactor),
        ...redactEvidence(result, redactor),
        app: redactTape(result.app, redactor),
        byTurn: result.byTurn?.map((turn) => redactModels(turn, redactor)),
      }),
      async clean(stored) {
        const safe = redactEvidence({ ...stored, output: withoutTransport(stored.output) }, scope.redactor);
        const tape = redactTape(stored.app, scope.redactor);
        if (canonical({ ...stored, ...safe, app: tape }) === canonical(stored)) return undefined;
        const before = await gatherRecorded(stored, app, scope, assertions);
        const history = await historyHash(app, { ...stored, ...safe }, scope);
        const result = { ...stored, ...safe, history, app: tape, hidden: await rawVerdicts(stored, safe, before) };
        const after = await gatherRecorded(result, app, scope, assertions);
        return { result, pairs: await hashesAcrossCleaning(assertions, { before, after }, scope) };
      },
    },
    billing: { model: askedModel(app), usage: recordedUsage, hasRequests: app.player !== undefined },
    async perform(context) {
      const result = await callApp(app, scope, context);
      scope.redactor.refresh();
      const safe = redactEvidence(result, scope.redactor);
      const history = await historyHash(app, { ...result, ...safe }, scope);
      return { result: { ...result, history, hidden: await hiddenIn(result, safe) } };
    },
  };
}

/** Records or replays the app's output. */
export async function playOutput(
  app: AppCall,
  scope: Scope,
  assertions: readonly NamedAssertion<Output>[],
): Promise<GatheredOutput> {
  let isAltered = false;
  const call = outputCall(app, scope, assertions, () => {
    isAltered = true;
  });
  // An error in a call counts as the app's failure. One in writing a trace or the placeholders must stop the command.
  let unwritable: unknown;
  const outcome = await scope.play({
    ...call,
    perform: (context) =>
      call.perform(context).catch((error) => {
        if (error?.isStoreError) unwritable = error;
        throw error;
      }),
  });
  if (unwritable) throw unwritable;
  if (isUnevaluable(outcome)) return { evidence: outcome };
  const gathered = withEarlierDigest(await gatherRecorded(outcome.result, app, scope, assertions), outcome);
  return isAltered && gathered.output ? { ...gathered, output: { ...gathered.output, isAltered } } : gathered;
}
