// Records and replays one suite's app. app-player.ts tells the rule whole.

import type { Scope } from "../../core/assertion.js";
import { CallError } from "../../core/basics/errors.js";
import { shortValueHash } from "../../core/basics/hash.js";
import { canonical } from "../../core/basics/json.js";
import { once } from "../../core/basics/memo.js";
import { listSome } from "../../core/basics/text.js";
import { describeError } from "../../core/redaction/describe-error.js";
import { firstRevisionId, type Redactor } from "../../core/redaction/redact.js";
import { unevaluable } from "../../core/verdict.js";
import type { ModelActivity } from "../../formats/model-apis/activity.js";
import { isDotenv } from "../../host/app/cloned-files.js";
import type { App } from "../output/run-app.js";
import type { AppPlayer, AppSettings, StoredApp } from "./app-player.js";
import { reachesOutside } from "./effects.js";
import { type LiveRun, runLive } from "./live-run.js";
import { suiteExchanges } from "./other-cases.js";
import type { ProjectApps } from "./project-apps.js";
import { IMPORT_IN_RUN } from "./project-apps.js";
import { type Obstacle, obstacleIn, type Rehearsed, rehearseElsewhere } from "./rehearsal.js";
import { replayElsewhere } from "./replay-elsewhere.js";
import { activityOf, replayHere, staleFor } from "./replay-run.js";
import { createTracer } from "./trace.js";
import { forgetVariable, placeholdersFor, readVariables, storeVariables } from "./variables.js";

/** These are set on every machine, so a rehearsal does not fail for want of them. */
const USUAL_VARIABLE = /^(?:PATH|HOME|TMPDIR|TE?MP|LANG|LC_\w+|TZ|NODE_\w+|TERM\w*|\w*COLOR\w*|CI|USER|SHELL|PWD)$/i;

const OUTSIDE_CASE: Obstacle = { why: "the app asked a model outside any case", remedy: IMPORT_IN_RUN };

export function appPlayer(apps: ProjectApps, file: string, given: AppSettings, redactor: Redactor): AppPlayer {
  const { root, ports } = apps;
  const suite = firstRevisionId(given.name, redactor, ports);
  const settings = { ...given, name: suite };
  const { replay, services, env = {} } = settings;
  const settingsHash = shortValueHash(ports, { replay, services });
  const others = suiteExchanges(ports, suite);
  const tracer = once(() => createTracer({ root, file, suiteName: given.name, ports, redactor }));
  const checking = replayElsewhere({ root, file, settings });
  const rehearse = rehearseElsewhere(() => replayElsewhere({ root, file, settings }), others.live);
  const stored = once(() => readVariables(ports, suite));
  const told = new Set<string>();
  const markAsWatched = once(() => storeVariables(ports, suite, stored(), env));

  for (const name of Object.keys(env)) apps.declared.add(name);

  /** Finds a variable that an import got from the store although no suite's `env` has it any more. */
  const undeclared = (): string | undefined => [...apps.supplied].find((name) => !apps.declared.has(name));

  /** Gives the values of `env` that were read while the suite was imported, and one that was read as something else. */
  function envAtImport(): { read: Record<string, string>; missed: string | undefined } {
    const variables = apps.readAtImport;
    const read = Object.entries(env).filter(([name]) => variables.has(name));
    return {
      read: Object.fromEntries(read),
      missed: read.find(([name, value]) => variables.get(name) !== value)?.[0] ?? undeclared(),
    };
  }

  function keepVariables(placeholders: Record<string, string>): void {
    const known = stored();
    const added = { placeholders: { ...known.placeholders, ...placeholders }, env: envAtImport().read };
    if (canonical(added) === canonical(known)) return;
    storeVariables(ports, suite, added, env);
    Object.assign(known, added);
  }

  /** Names what the live run had that a fresh clone lacks, as the likely cause of a failed rehearsal. */
  function missingInClone({ variables }: LiveRun): string | undefined {
    const names = [...variables.keys()].filter(
      (name) => !USUAL_VARIABLE.test(name) && !Object.hasOwn(stored().placeholders, name),
    );
    const files = tracer().ignoredReads();
    const remedies = [
      names.length > 0 && `It read ${listSome(names)}, which CI will not have. Put what it needs under the suite's env`,
      files.length > 0 && `It read ${listSome(files)}, which git ignores. Commit what it needs`,
    ];
    return remedies.filter(Boolean).join(". ") || undefined;
  }

  async function tryToReplay(app: App, scope: Scope, live: LiveRun): Promise<Rehearsed | Obstacle> {
    const obstacle = apps.askedOutsideCase ? OUTSIDE_CASE : obstacleIn(live);
    if (obstacle) return obstacle;
    const rehearsed = await rehearse(app, scope, live, { settings, placeholders: stored().placeholders });
    return "why" in rehearsed ? { ...rehearsed, remedy: rehearsed.remedy ?? missingInClone(live) } : rehearsed;
  }

  async function toStore(app: App, scope: Scope, live: LiveRun): Promise<{ app: StoredApp; activity?: ModelActivity }> {
    // With a placeholder, such a suite could not even be imported on replay.
    keepVariables(apps.askedOutsideCase ? {} : placeholdersFor(live, stored().placeholders));
    const tried = replay === "outputs" ? undefined : await tryToReplay(app, scope, live);
    if (tried && "exchanges" in tried) {
      const { activity, ...replayable } = tried;
      if (tried.exchanges.length > 0 || tried.pins) markAsWatched();
      return { app: { ...replayable, reported: live.reported }, ...(activity && { activity }) };
    }
    if (tried) {
      const reason = describeError([tried.why, tried.remedy].filter(Boolean).join(". "), ports, redactor);
      if (replay === "app") throw new CallError(`the case cannot be replayed: ${reason}`);
      // One cause can name many files or ports, and a suite tells of each cause once.
      const cause = tried.remedy ?? tried.why;
      if (!told.has(cause))
        apps.notify(`${suite}: "${scope.case}" cannot be replayed, so run will use its stored output: ${reason}.`);
      told.add(cause);
    }
    const { requests, exchanges, unlisted } = live.tape;
    // A trace leaves out what git ignores, such as a build, so an edit behind that would not show.
    const readsIgnored = tracer()
      .ignoredReads()
      .some((path) => !isDotenv(path));
    const isUnpinned =
      readsIgnored ||
      apps.askedOutsideCase ||
      requests === 0 ||
      exchanges.length > requests ||
      unlisted.length > 0 ||
      live.effects.some(reachesOutside);
    const id = live.usesId ? shortValueHash(ports, app.id) : undefined;
    return {
      app: {
        trace: await tracer().save(app.id),
        settings: settingsHash,
        id,
        isFallback: tried && true,
        ...(isUnpinned && { isUnpinned }),
      },
    };
  }

  return {
    async perform(app, scope, { admitRequest, isStored, reports }) {
      const { missed } = envAtImport();
      if (missed !== undefined) {
        if (isStored) {
          keepVariables({});
          forgetVariable(ports, undeclared());
        }
        throw new CallError(
          `${missed} was read while the suite was imported, and was not as in its env. Run replaygate record again, with ${missed} not set in the shell`,
        );
      }
      const { files, noteVariable: onVariable } = tracer();
      const running = runLive(app, scope, { apps, settings, files, onVariable, admitRequest, reports });
      others.add(running.then(({ tape }) => tape.exchanges));
      const live = await running;
      for (const { key } of live.tape.exchanges) apps.answered.add(key);
      const ran = { output: live.output, activity: activityOf(live.tape) };
      return isStored ? { ...ran, ...(await toStore(app, scope, live)) } : ran;
    },
    async recheck(app, kept, scope, isRecording) {
      if (!kept || "trace" in kept) {
        if (replay === "app")
          return unevaluable("stale", 'recording is stale (it has no requests, and replay is "app")');
        if (kept?.id && kept.id !== shortValueHash(ports, app.id))
          return staleFor("the app read the case's id, which changed");
        return kept && tracer().check(kept.trace, app.id);
      }
      if (replay === "outputs") return unevaluable("stale", 'recording is stale (replay has changed to "outputs")');
      const { missed } = envAtImport();
      const order = { ...kept, settings, placeholders: stored().placeholders };
      const replayed = missed
        ? staleFor(`${missed} was read while the suite was imported, and was not as in env`)
        : await (isRecording ? checking.replay : replayHere(apps))(app, scope, order, others.stored);
      return replayed;
    },
    outdated: (kept) =>
      kept && "trace" in kept && kept.settings !== settingsHash ? "replay or services has changed" : undefined,
  };
}
