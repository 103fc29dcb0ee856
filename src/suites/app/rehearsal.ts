// Finds out, straight after a live run, whether the case can be replayed.
import { canonical } from "../../core/basics/json.js";
import { isUnevaluable } from "../../core/verdict.js";
import type { App, RunScope } from "../output/run-app.js";
import type { Replayable } from "./app-player.js";
import { describeEffect, remedyFor } from "./effects.js";
import type { LiveRun } from "./live-run.js";
import type { Elsewhere } from "./replay-elsewhere.js";
import type { ReplayOrder } from "./replay-run.js";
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

/** A failed rehearsal may leave a rejected promise in the app's cache, but starting a new process for each is slow. */
const MOST_RESTARTS = 3;

export function rehearser({ replay, restart }: Elsewhere, findInOthers: OtherCases["find"]) {
  let restarts = 0;
  return async function rehearse(
    app: App,
    scope: RunScope,
    live: LiveRun,
    order: Omit<ReplayOrder, keyof Replayable>,
  ): Promise<Replayable | Obstacle> {
    async function attempt(pins: Replayable["pins"]): Promise<Replayable | Obstacle> {
      const borrowed = new Map<string, Exchange>();
      const { exchanges } = live.tape;
      const replayed = await replay(app, scope, { ...order, exchanges, pins }, async (key) => {
        const found = await findInOthers(key);
        if (found) borrowed.set(key, found);
        return found;
      });
      if (isUnevaluable(replayed)) {
        if (restarts++ < MOST_RESTARTS) restart();
        return { why: `in a rehearsal, ${replayed.why}`, remedy: replayed.effect && remedyFor(replayed.effect) };
      }
      if (canonical(replayed.output) !== canonical(live.output))
        return { why: "in a rehearsal, the same responses gave another output" };
      // The case that made a shared request may turn out not to be replayable, so this one keeps a copy.
      return { exchanges: [...exchanges, ...borrowed.values()], pins };
    }
    const plain = await attempt(undefined);
    return "why" in plain && live.pins !== undefined ? attempt(live.pins) : plain;
  };
}
