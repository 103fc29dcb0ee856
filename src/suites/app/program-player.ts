// Records and replays an app that a program hands over as a function, as `runSuite` and `replayed` do. There is no suite
// file for another process to import, so everything happens in this one, where the app's modules keep their state.
// Three rules keep replayed data out of a live run:
//
// - Recording never tries the old tape first. It always runs the app live.
// - A rehearsal gets only the responses that the live run has just had, and that run's clock.
// - Once the app has had a tape from elsewhere, or has failed a rehearsal, this process does not run it live again.

import type { Scope } from "../../core/assertion.js";
import { CallError } from "../../core/basics/errors.js";
import { memoize, once } from "../../core/basics/memo.js";
import type { Ports } from "../../core/ports.js";
import { describeError } from "../../core/redaction/describe-error.js";
import { firstRevisionId } from "../../core/redaction/redact.js";
import { isUnevaluable } from "../../core/verdict.js";
import { isPins, onlyClocks } from "../../host/app/pins.js";
import type { App } from "../output/run-app.js";
import type { AppPlayerFor, Replayable } from "./app-player.js";
import { type LiveRun, runLive } from "./live-run.js";
import { suiteExchanges } from "./other-cases.js";
import { projectApps } from "./project-apps.js";
import { type Obstacle, obstacleIn, rehearseHere } from "./rehearsal.js";
import { activityOf, type Replay, type ReplayOrder, replayHere, staleFor } from "./replay-run.js";
import { placeholdersFor, readVariables, storeVariables } from "./variables.js";

export interface ProgramApp {
  root: string;
  ports: Ports;
  isLive: boolean;
  /** Stands for the app from one call to the next. */
  owner: object;
  /** Says how to do without the rehearsal. Where it is absent, there is none. */
  toSkipRehearsal: string | undefined;
}

const SET_UP = 'If that is a model\'s address, import "replaygate/setup" before the app';
const notify = (message: string): void => void process.stderr.write(`${message}\n`);

/** Why each app may hold replayed data. */
const tainted = new WeakMap<object, string>();
/** The keys of the requests that have been made live in this process. */
const madeLive = new Set<string>();
/** The keys that each project's app has had answered, live or not. */
const answeredIn = memoize((_root) => new Set<string>());

export const programPlayer =
  ({ root, ports, isLive, owner, toSkipRehearsal }: ProgramApp): AppPlayerFor =>
  (given, redactor) => {
    const suite = firstRevisionId(given.name, redactor, ports);
    const settings = { ...given, name: suite };
    const { replay } = settings;
    const apps = once(() =>
      Object.assign(projectApps({ root, ports, isLive, notify }), { answered: answeredIn(root) }),
    );
    const others = suiteExchanges(ports, suite);
    const stored = once(() => readVariables(ports, suite));
    const tracer = once(async () =>
      (await import("./trace.js")).createTracer({ root, file: "", suiteName: given.name, ports }),
    );
    const tell = memoize((reason) =>
      notify(`${suite}: a case cannot be replayed, so its output is stored: ${reason}.`),
    );

    async function rehearse(app: App, scope: Scope, live: LiveRun): Promise<Replayable | Obstacle> {
      if (toSkipRehearsal === undefined) return { exchanges: live.tape.exchanges, pins: live.pins };
      // A far-off date would stay in the app's caches and rate limits, and the next live run would wait for it.
      const clocks = isPins(live.pins) ? onlyClocks(live.pins) : undefined;
      const withClocks: Replay = (each, within, order, find) =>
        replayHere(apps())(each, within, { ...order, pins: order.pins ?? clocks }, find);
      const order = { settings, placeholders: stored().placeholders };
      const tried = await rehearseHere(withClocks, others.live)(app, scope, live, order);
      if ("exchanges" in tried) return { ...tried, pins: tried.pins ?? clocks };
      const remedy = `A rehearsal calls the function again, so make what keeps state inside it, or ${toSkipRehearsal}`;
      tainted.set(owner, `the rehearsal of "${scope.case}" has failed. ${remedy}`);
      return { ...tried, remedy: tried.remedy ?? remedy };
    }

    async function toStore(app: App, scope: Scope, live: LiveRun): Promise<Replayable | undefined> {
      if (replay === "outputs") return undefined;
      const found = obstacleIn(live);
      // A function that asked nothing of the outside may be a stand-in that counts its calls, so it is not run again.
      if (!found && live.tape.exchanges.length === 0)
        return replay === "app" ? { exchanges: [], reported: live.reported } : undefined;
      Object.assign(stored().placeholders, placeholdersFor(live, stored().placeholders));
      const tried = found ?? (await rehearse(app, scope, live));
      if ("exchanges" in tried) {
        if (tried.exchanges.length > 0 || tried.pins) storeVariables(ports, suite, stored(), settings.env ?? {});
        return { ...tried, reported: live.reported };
      }
      const advice = live.effects[0]?.sort === "socket" && SET_UP;
      const reason = describeError([tried.why, advice, tried.remedy].filter(Boolean).join(". "), ports, redactor);
      if (replay === "app") throw new CallError(`the app cannot be replayed: ${reason}`);
      tell(reason);
      return undefined;
    }

    return {
      async perform(app, scope, { admitRequest, isStored, reports }) {
        const why = tainted.get(owner);
        if (why) throw new CallError(`the app is not run live, as it may hold replayed data: ${why}`);
        const running = runLive(app, scope, {
          apps: apps(),
          settings,
          admitRequest,
          reports,
          unseen: ports.variables(),
        });
        others.add(running.then(({ tape }) => tape.exchanges));
        const live = await running;
        for (const { key } of live.tape.exchanges) for (const keys of [madeLive, apps().answered]) keys.add(key);
        const ran = { output: live.output, activity: activityOf(live.tape) };
        const kept = isStored && (await toStore(app, scope, live));
        return kept ? { ...ran, app: kept } : ran;
      },
      async recheck(app, kept, scope, isRecording) {
        if (!kept || "trace" in kept) {
          if (replay === "app") return staleFor('it has no requests, and replay is "app"');
          return kept && (await tracer()).check(kept.trace);
        }
        if (replay === "outputs") return staleFor('replay has changed to "outputs"');
        if (isRecording) return staleFor("a program records its app anew each time");
        const order: ReplayOrder = { ...kept, settings, placeholders: stored().placeholders };
        if (kept.exchanges.some(({ key }) => !madeLive.has(key)))
          tainted.set(owner, "this process has replayed it. Record in a process that replays nothing");
        const replayed = await replayHere(apps())(app, scope, order, others.stored);
        const isSocket = isUnevaluable(replayed) && replayed.effect?.sort === "socket";
        return isSocket ? { ...replayed, message: `${replayed.message}. ${SET_UP}` } : replayed;
      },
      outdated: () => undefined,
    };
  };
