// What the apps of this process have read and loaded. A module is loaded once and may keep what it has read, for every
// case and every suite. So the notes belong to the process, and suites/app/trace.ts picks those of one suite.
import { createRequire } from "node:module";
import { dirname, isAbsolute, join } from "node:path";
import { memoize, once } from "../../core/basics/memo.js";
import { isOwn } from "../typescript/resolve.js";
import { scriptPath } from "./callers.js";
import { type Caller, current, type FileAccess, type FileView, isUntouched } from "./surroundings.js";

export interface Reading extends Omit<Caller, "name"> {
  path: string;
  use: Exclude<FileAccess["use"], "entry">;
  /** The real time, in milliseconds, of its first reading in the latest run that made it. */
  at: number;
}

export interface Heard {
  /** The real time before any of the project's modules was loaded. */
  since: number;
  /** The readings in order, with each only once for the same callers. */
  readings: Reading[];
  variables: Set<string>;
  files: FileView;
  /** Says that another run begins. What that reads again counts as read then, so an edit between runs is no race. */
  beginRun(): void;
}

/** Its functions must be called outside any surroundings, as those of a view are. */
export const heardIn = memoize((_root): Heard => {
  const readings: Reading[] = [];
  const [known, ofThisRun] = [new Map<string, Reading>(), new Set<string>()];
  const files: FileView = (given, access) => {
    // The entries of a recursive listing show which folders it has entered.
    const [path, use] = access.use === "entry" ? [dirname(given), "list" as const] : [given, access.use];
    if (isOwn(path)) {
      const { files, loading } = access.caller();
      const reading = { path, use, files: [...new Set(files.filter(isOwn))], loading };
      const key = JSON.stringify(reading);
      const earlier = known.get(key);
      if (!earlier) {
        const first = { ...reading, at: Date.now() };
        readings.push(first);
        known.set(key, first);
      } else if (!ofThisRun.has(key)) earlier.at = Date.now();
      ofThisRun.add(key);
    }
    return { isVisible: true };
  };
  return { since: Date.now(), readings, variables: new Set(), files, beginRun: () => ofThisRun.clear() };
});

/** Begins a run, and gives the view that notes what is read in a project. A suite file must be imported with it. */
export function beginTracing(root: string): FileView {
  const heard = heardIn(root);
  heard.beginRun();
  return heard.files;
}

export function noteVariable(root: string, name: string): void {
  heardIn(root).variables.add(name);
}

/** The modules that replaygate has imported for a suite which names them in a text, by who has used them. */
export const namedModules = once(() => ({ ofApps: new Set<string>(), ofChecks: new Set<string>() }));

/** Notes a use of such a module, by its real path. Only an app runs in surroundings. */
export function noteNamedModule(path: string): void {
  namedModules()[isUntouched(current()) ? "ofChecks" : "ofApps"].add(path);
}

const load = createRequire(join(process.execPath, "any.js"));

/**
 * Asks the debugger for each script that V8 has or gets. Nothing else shows ES modules on Node 20, whose loader hooks
 * run on another thread, and it shows them under every TypeScript loader.
 */
const parsedScripts = once((): Set<string> | undefined => {
  if (!process.features.inspector) return undefined;
  const scripts = new Set<string>();
  const session = new (load("node:inspector") as typeof import("node:inspector")).Session();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params: { url } }) => {
    if (url.startsWith("file:///") || isAbsolute(url)) scripts.add(scriptPath(url));
  });
  session.post("Debugger.enable");
  session.post("Debugger.setSkipAllPauses", { skip: true });
  return scripts;
});

/** Lists the files of the modules that this process has loaded. A Node that has no debugger shows only some. */
export function loadedModules(): { files: Set<string>; isComplete: boolean } {
  const scripts = parsedScripts();
  // V8 forgets a script that has left no function behind, and JSON is no script.
  return { files: new Set([...(scripts ?? []), ...Object.keys(load.cache)]), isComplete: scripts !== undefined };
}
