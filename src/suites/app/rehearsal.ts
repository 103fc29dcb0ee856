// Finds out, straight after a live run, whether the case can be replayed.

import { canonical } from "../../core/basics/json.js";
import { isUnevaluable } from "../../core/verdict.js";
import type { ModelActivity } from "../../formats/model-apis/activity.js";
import { isPins, LONG_AGO, readsDate } from "../../host/app/pins.js";
import type { App, RunScope } from "../output/run-app.js";
import type { AppOutput, Replayable } from "./app-player.js";
import { describeEffect, remedyFor } from "./effects.js";
import type { LiveRun } from "./live-run.js";
import type { Elsewhere } from "./replay-elsewhere.js";
import type { Replay, ReplayOrder } from "./replay-run.js";
import type { Exchange, OtherCases } from "./tape.js";

/** Says why a case cannot be replayed, and what would mend that if it is known. */
export interface Obstacle {
  why: string;
  remedy?: string | undefined;
}

/** Finds what the live run did that rules out a rehearsal. */
export function obstacleIn(live: LiveRun): Obstacle | undefined {
  const [effect] = live.effects;
  const [host] = live.tape.unlisted;
  if (host !== undefined) {
    const remedy = `Add services: { "${host}": "record" }, or "ignore" if the app does not need its answers`;
    return { why: `the app called ${host}, which is not a model API`, remedy };
  }
  if (effect) return { why: describeEffect(effect), remedy: remedyFor(effect) };
  if (live.tape.obstacle) return { why: live.tape.obstacle };
  return undefined;
}

export interface Rehearsed extends Replayable {
  /** What the models did, where the case rests on more requests than its live run made. */
  activity?: ModelActivity | undefined;
}

/** A failed rehearsal may leave a rejected promise in the app's cache, but starting a new process for each is slow. */
const MOST_RESTARTS = 3;

type Order = Omit<ReplayOrder, keyof Replayable>;
type Rehearse = (app: App, scope: RunScope, live: LiveRun, order: Order) => Promise<Rehearsed | Obstacle>;

/** The attempts to replay one live run. They gather which requests the app makes only once in a process. */
function attemptsOn(app: App, scope: RunScope, live: LiveRun, order: Order, findInOthers: OtherCases["find"]) {
  const borrowed = new Map<string, Exchange>();
  const cached = new Set<string>();
  const asOnce = (exchange: Exchange): Exchange => ({ ...exchange, once: true });

  async function find(key: string): Promise<Exchange | undefined> {
    const found = await findInOthers(key);
    if (found) borrowed.set(key, asOnce(found));
    return found;
  }

  return {
    async attempt(replay: Replay, pins: Replayable["pins"]): Promise<AppOutput | Obstacle> {
      const replayed = await replay(
        app,
        scope,
        { ...order, reported: live.reported, exchanges: live.tape.exchanges.map(asOnce), pins },
        find,
      );
      if (isUnevaluable(replayed))
        return { why: `in a rehearsal, ${replayed.why}`, remedy: replayed.effect && remedyFor(replayed.effect) };
      if (canonical(replayed.output) !== canonical(live.output))
        return { why: "in a rehearsal, the same responses gave another output" };
      for (const key of replayed.cached ?? []) cached.add(key);
      return replayed;
    },
    /** The case that made a shared request may turn out not to be replayable, so this one keeps a copy. */
    exchanges: (): Exchange[] => [
      ...live.tape.exchanges.map((each) => (cached.has(each.key) ? asOnce(each) : each)),
      ...borrowed.values(),
    ],
  };
}

/** Rehearses in the process that ran the app live, so one attempt already shows what the app has cached. */
export const rehearseHere =
  (replay: Replay, findInOthers: OtherCases["find"]): Rehearse =>
  async (app, scope, live, order) => {
    const { attempt, exchanges } = attemptsOn(app, scope, live, order, findInOthers);
    if (!("why" in (await attempt(replay, undefined)))) return { exchanges: exchanges() };
    const pinned = await attempt(replay, live.pins);
    return "why" in pinned ? pinned : { exchanges: exchanges(), pins: live.pins };
  };

/** Rehearses in child processes, of which `start` gives a new one. */
export function rehearseElsewhere(start: () => Elsewhere, findInOthers: OtherCases["find"]): Rehearse {
  const [usual, inThePast] = [start(), start()];
  let restarts = 0;
  /** The first steps of the rehearsals that are under way, and the cached requests that called tools. */
  const underWay = new Set<Promise<unknown>>();
  const cachedCalls = new Set<string>();

  return async (app, scope, live, order) => {
    const { attempt, exchanges } = attemptsOn(app, scope, live, order, findInOthers);

    async function attemptIn(child: Elsewhere, pins: Replayable["pins"]): Promise<Obstacle | undefined> {
      const tried = await attempt(child.replay, pins);
      if (!("why" in tried)) return undefined;
      if (restarts++ < MOST_RESTARTS) child.restart();
      return tried;
    }

    /** A test such as "older than 30 days" may agree with the live run at one far date, but not at both. */
    async function choosePins(): Promise<Pick<Replayable, "pins"> | Obstacle> {
      const { pins } = live;
      const failed = await attemptIn(usual, undefined);
      if (!isPins(pins)) return failed ?? {};
      if (!failed && !(readsDate(pins) && (await attemptIn(inThePast, LONG_AGO)))) return {};
      const failedWithPins = await attemptIn(usual, pins);
      return failedWithPins ? (failed ? failedWithPins : {}) : { pins };
    }

    async function firstSteps(): Promise<Pick<Replayable, "pins"> | Obstacle> {
      const chosen = await choosePins();
      if ("why" in chosen || live.tape.exchanges.length === 0) return chosen;
      // What a second run in the same process does not ask for again, the app has cached.
      const again = await attempt(usual.replay, chosen.pins);
      if (!("why" in again) && (again.activity?.toolCalls.length ?? 0) < live.tape.toolCalls.length)
        for (const { key, once } of exchanges()) if (once) cachedCalls.add(key);
      return chosen;
    }

    const steps = firstSteps();
    underWay.add(steps);
    const chosen = await steps.finally(() => underWay.delete(steps));
    if ("why" in chosen) return chosen;
    await Promise.allSettled(underWay);
    const own = new Set(live.tape.exchanges.map(({ key }) => key));
    if ([...cachedCalls].every((key) => own.has(key))) return { ...chosen, exchanges: exchanges() };
    // Another case has cached tool calls. Only a process in which no other case has run shows if they are this one's too.
    const alone = start();
    const tried = await attempt(alone.replay, chosen.pins).finally(alone.restart);
    return "why" in tried ? tried : { ...chosen, exchanges: exchanges(), activity: tried.activity };
  };
}
