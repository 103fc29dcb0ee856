// Runs an app for real, and watches what it asks of the outside.

import { CallError } from "../../core/basics/errors.js";
import { type Json, ownValue } from "../../core/basics/json.js";
import type { AdmitRequest } from "../../core/call.js";
import type { ModelUsage, Usage } from "../../core/cost/usage.js";
import type { Variables } from "../../core/ports.js";
import { liveChance } from "../../host/app/chance.js";
import { type Effect, type FileView, outside, type Surroundings, within } from "../../host/app/surroundings.js";
import { runCase, withTurnHook } from "../output/conversation/run-turns.js";
import type { App, RunScope } from "../output/run-app.js";
import { reportedFigures } from "../output/usage.js";
import type { AppSettings } from "./app-player.js";
import { describeEffect, isIgnored, isRepeated } from "./effects.js";
import { serviceRule } from "./exchanges/asked.js";
import type { ProjectApps } from "./project-apps.js";
import { createRecorder } from "./recorder.js";
import type { RecordedTape } from "./tape.js";
import { isSecret, PLACEHOLDER } from "./variables.js";

export interface LiveRun {
  output: Json;
  tape: RecordedTape;
  /** The effects that a replay could not stand in for. */
  effects: Effect[];
  pins: Json | undefined;
  /** The variables that the app found set, also while it was imported. Those of the suite's `env` are left out. */
  variables: Map<string, string>;
  /** The origins of the models that it asked. */
  origins: Set<string>;
  reported: Usage | undefined;
  /** The app read the case's id. */
  usesId: boolean;
}

export interface Watching {
  apps: ProjectApps;
  settings: AppSettings;
  files?: FileView;
  onVariable?(name: string): void;
  /** The variables that the app may have read before anyone watched. Those that show in a request count as read. */
  unseen?: Variables;
  admitRequest: AdmitRequest;
  reports: ModelUsage[];
}

export async function runLive(app: App, scope: RunScope, watching: Watching): Promise<LiveRun> {
  const { apps, settings, files, onVariable, admitRequest, reports } = watching;
  const { env = {}, services = {} } = settings;
  const variables = new Map<string, string>();
  function note(name: string, value: string | undefined): void {
    if (value && !Object.hasOwn(env, name)) variables.set(name, value);
  }
  for (const [name, value] of apps.readAtImport) note(name, value);
  const unseen = (watching.unseen ?? []).filter(([name, value]) => isSecret(name, value) || /^https?:/.test(value));
  const credentials = () => [...variables].filter(([name, value]) => isSecret(name, value));
  const recorder = createRecorder({ ...scope, services, credentials }, admitRequest);
  const effects = new Map<string, Effect>();
  const origins = new Set<string>();
  const chance = liveChance();
  let usesId = false;
  let unset: string | undefined;

  const surroundings: Surroundings = {
    async answer(request, forward) {
      const sent = `${request.url} ${Object.values(request.headers)}`;
      for (const [name, value] of unseen) if (sent.includes(value)) note(name, value);
      if (!sent.includes(PLACEHOLDER)) {
        if (!serviceRule(request.url, services)) origins.add(request.url.origin);
        return recorder.answer(request, forward);
      }
      // The app's client was made with a placeholder while it was imported, since the variable is not set.
      unset = [...variables].find(([, value]) => value.includes(PLACEHOLDER) && sent.includes(value))?.[0] ?? "a key";
      return { status: 401, headers: {}, body: new Uint8Array() };
    },
    allows(effect) {
      if (!isRepeated(effect, settings) && !isIgnored(effect, settings)) effects.set(describeEffect(effect), effect);
      return true;
    },
    chance,
    files,
    variables: {
      added: () => Object.keys(env),
      get(name, real, listing) {
        if (listing !== "names") onVariable?.(name);
        if (!listing) note(name, real);
        return ownValue(env, name) ?? real;
      },
    },
  };
  const [ran] = await Promise.allSettled([
    runCase(withTurnHook(app, recorder.startTurn), scope, {
      reports,
      onId() {
        usesId = true;
      },
      // What the action does is recorded by its result, so it keeps only the app's variables.
      recorded: (name, input, action) =>
        outside(() =>
          recorder.recorded(
            name,
            input,
            typeof action === "function" ? () => within({ variables: unwatched(env) }, action) : action,
          ),
        ),
      start: (run) => within(surroundings, run),
    }),
  ]);
  scope.redactor.refresh();
  const tape = recorder.finish();
  if (unset) throw new CallError(`the app needs ${unset}, which is not set. Set it in the environment or in .env`);
  if (ran.status === "rejected") throw ran.reason;
  if (tape.failure) throw new CallError(tape.failure);
  return {
    output: ran.value,
    reported: reportedFigures(reports),
    usesId,
    tape,
    effects: [...effects.values()],
    pins: chance.pins(),
    variables,
    origins,
  };
}

const unwatched = (env: Readonly<Record<string, string>>): Surroundings["variables"] => ({
  added: () => Object.keys(env),
  get: (name, real) => ownValue(env, name) ?? real,
});
