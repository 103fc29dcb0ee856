// Gives each output suite the player that records and replays its app. The hooks that watch an app slow every command
// down, so they are installed before a suite's import only where the command is live or the store has used them.
import { once } from "../core/basics/memo.js";
import type { Ports } from "../core/ports.js";
import type { AppPlayerFor } from "../suites/app/app-player.js";
import type { ProjectApps } from "../suites/app/project-apps.js";
import { importSuites } from "../suites/import-suites.js";
import { isCommand } from "../suites/output/external-app.js";
import type { ToolOptions } from "../tools/job.js";

export interface WatchContext {
  root: string;
  ports: Ports;
  tools: ToolOptions;
  /** The command may call an app for real. */
  isLive?: boolean | undefined;
  /** It is made when the first suite needs it. */
  apps?: ProjectApps;
}

async function installedApps(context: WatchContext): Promise<ProjectApps> {
  const { projectApps } = await import("../suites/app/project-apps.js");
  context.apps ??= projectApps({ ...context, notify: context.tools.notify });
  return context.apps;
}

export async function importWatched(file: string, context: WatchContext): Promise<unknown> {
  const isWatched = context.apps || context.isLive || context.ports.storage.list("apps").length > 0;
  const load = (): Promise<unknown> => importSuites(file, context);
  return isWatched ? (await installedApps(context)).load(load) : load();
}

async function functionPlayer(file: string, context: WatchContext): Promise<AppPlayerFor> {
  const [apps, { appPlayer }] = [await installedApps(context), await import("../suites/app/player.js")];
  return (settings, redactor) => appPlayer(apps, file, settings, redactor);
}

/** Loads the real player only once a recording needs it. A stored output of the first release never does. */
const latePlayer =
  (file: string, context: WatchContext): AppPlayerFor =>
  (settings, redactor) => {
    const player = once(async () => (await functionPlayer(file, context))(settings, redactor));
    return {
      perform: async (...given) => (await player()).perform(...given),
      recheck: async (app, stored, ...rest) =>
        stored || settings.replay === "app" ? (await player()).recheck(app, stored, ...rest) : undefined,
      outdated: () => undefined,
    };
  };

/** A function is replayed unless its suite says otherwise, and a command only where its suite asks for that. */
export async function playerFor(
  { run, replay }: Record<string, unknown>,
  file: string,
  context: WatchContext,
): Promise<AppPlayerFor | undefined> {
  if (isCommand(run) && replay === "app") {
    const { commandPlayer } = await import("../suites/app/command/player.js");
    return (settings) => commandPlayer(context.root, settings);
  }
  if (typeof run !== "function") return undefined;
  return context.apps ? functionPlayer(file, context) : latePlayer(file, context);
}
