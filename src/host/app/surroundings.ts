// What the app sees of the world while one case runs. The hooks in this folder are installed once, before any user
// code loads, and they last. Each asks `current()` whose code is running, and does nothing outside a case.
import { AsyncLocalStorage } from "node:async_hooks";
import type { Answerer } from "../../formats/model-apis/http.js";

/** Something that replay cannot stand in for, or should not repeat. */
export interface Effect {
  sort: "socket" | "process" | "worker" | "addon" | "write";
  /** The host and port, the program, or the file. */
  what: string;
}

/** The code that has called a hook. */
export interface Caller {
  /** The files of the functions that are running, the innermost first. Node's own are left out. */
  files: string[];
  /** The package that acts, or `app` for the project's own code. */
  name: string;
  /** The file of the module that is being evaluated, if any. That happens once for all cases. */
  loading?: string | undefined;
}

/** Stands between the app and the clock and the random numbers. */
export interface Chance {
  /** Gives the value that the app gets from a source such as `Date.now`. `real` reads the source itself. */
  read<T extends number | string>(source: string, real: () => T, caller?: () => Caller): T;
}

/** What the app finds in `process.env`. */
export interface VariableView {
  /**
   * `real` is the value in the process's own environment. With `listing` the app has not asked for this variable by
   * name: it is copying all the `values`, or it looks only at `names`, as `dotenv` does before it sets one.
   */
  get(name: string, real: string | undefined, listing?: "names" | "values"): string | undefined;
  /** The names that the view adds to those of the real environment. */
  added(): readonly string[];
}

/**
 * What the app does with a path. A `probe` asks whether it exists, and an `entry` is a name in a folder's listing. To
 * `run` is to hand a script to a child process or a worker, from which nothing can be hidden.
 */
export interface FileAccess {
  use: "read" | "list" | "probe" | "entry" | "run";
  /** It can be asked only while the view runs. */
  caller(): Caller;
}

/** Hears of each file that the app reads, by its absolute path. A file that is not visible looks absent. */
export type FileView = (path: string, access: FileAccess) => { isVisible: boolean };

/** A member that is left out leaves that part of the world as it is. */
export interface Surroundings {
  answer?: Answerer | undefined;
  /** Hears of an effect before it happens. If it is not allowed, the app gets an error in its place. */
  allows?: ((effect: Effect) => boolean) | undefined;
  chance?: Chance | undefined;
  variables?: VariableView | undefined;
  files?: FileView | undefined;
}

interface Shared {
  storage: AsyncLocalStorage<Surroundings>;
  /** These hold outside every case. Only the process that rehearses has any. */
  ambient?: Surroundings;
  installed: Set<string>;
}

// The ES module build and the CommonJS build can both be loaded, and they must share one set of hooks.
const KEY = Symbol.for("replaygate.surroundings");
const holder = process as { [KEY]?: Shared };
holder[KEY] ??= { storage: new AsyncLocalStorage(), installed: new Set() };
const shared: Shared = holder[KEY];

const UNTOUCHED: Surroundings = {};

export const current = (): Surroundings => shared.storage.getStore() ?? shared.ambient ?? UNTOUCHED;

/** Runs the action, and all that it starts, in these surroundings. */
export const within = <T>(surroundings: Surroundings, action: () => T): T => shared.storage.run(surroundings, action);

/** Runs our own code, which must see the real world even where the app has called it. */
export const outside = <T>(action: () => T): T => within(UNTOUCHED, action);

export const isUntouched = (surroundings: Surroundings): boolean => surroundings === UNTOUCHED;

export function setAmbient(surroundings: Surroundings): void {
  shared.ambient = surroundings;
}

/** Runs `install` unless this process has a hook of that name already. */
export function installOnce(name: string, install: () => void): void {
  if (shared.installed.has(name)) return;
  shared.installed.add(name);
  install();
}
