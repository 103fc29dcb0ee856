// What the apps of one project share: the hooks, and the surroundings in which suite files are imported.

import { join } from "node:path";
import { ownValue } from "../../core/basics/json.js";
import { once } from "../../core/basics/memo.js";
import type { Ports } from "../../core/ports.js";
import { modelRequest } from "../../formats/model-apis/apis.js";
import { readRequestBody } from "../../formats/model-apis/request-body.js";
import { lackingInClone } from "../../host/app/cloned-files.js";
import { clonedFiles } from "../../host/app/files.js";
import { installNetworkHooks } from "../../host/app/network.js";
import { type FileView, type Surroundings, within } from "../../host/app/surroundings.js";
import { beginTracing, noteVariable } from "../../host/app/trace.js";
import { installWorldHooks } from "../../host/app/world.js";
import { dotenvOf, lendVariable, otherDotenvsOf, withoutLoaded } from "../../host/dotenv.js";
import { refusal } from "./exchanges/asked.js";
import { readVariables } from "./variables.js";

export interface AppProject {
  root: string;
  ports: Ports;
  /** The command may call the app for real, so the app gets `.env`. */
  isLive?: boolean | undefined;
  /** This process rehearses, and so takes nothing from a `.env` that git does not have. */
  isClone?: boolean;
  notify(message: string): void;
}

export interface ProjectApps extends AppProject {
  /** Imports a suite file. Whatever that starts, such as a timer or a queue, keeps the same surroundings. */
  load<T>(action: () => Promise<T>): Promise<T>;
  /** The variables that were read while suite files were imported. */
  readAtImport: Map<string, string | undefined>;
  /** The names among those whose values came from the stored copy of a suite's `env`. */
  supplied: Set<string>;
  /** The names that the loaded suites have under `env`. */
  declared: Set<string>;
  /** Says whether a `.env` file sets the variable. */
  isInDotenv(name: string): boolean;
  /** Shows only the files that a fresh clone has. */
  cloned: FileView;
  /** Gives the value that a variable would have in a fresh clone, given its value here. */
  inClone(name: string, real: string | undefined): string | undefined;
  /** The keys of the requests that have been answered in this process. See `OtherCases`. */
  answered: Set<string>;
  /** Once the app has had replayed data, nothing that a suite file started may reach the network, as to upload it. */
  hasReplayed: boolean;
  /** A model was asked while a suite file was imported, or by something that the import had started. */
  askedOutsideCase: boolean;
}

export const IMPORT_IN_RUN =
  "If it does that while it is imported, import it inside run: run: async (input) => (await import(...))";

/** `closed` adds to the surroundings of an import, in the process that rehearses. */
export function projectApps(project: AppProject, closed: Surroundings = {}): ProjectApps {
  const { root, ports, isLive, isClone } = project;
  installWorldHooks(root);
  installNetworkHooks();
  const stored = readVariables(ports);
  const atStart = withoutLoaded(root);
  const dotenv = Object.fromEntries(dotenvOf(root));
  const fromFiles = [...Object.entries(dotenv), ...otherDotenvsOf(root)];
  const cloned = clonedFiles(root);
  const committed = once(() => (fromFiles.length > 0 && !lackingInClone(root)(join(root, ".env")) ? dotenv : {}));
  // The real environment takes them, as it would from `dotenv`, since a suite's own evaluators need them too.
  for (const [name, value] of Object.entries(dotenv)) {
    const isWanted =
      isLive || (!isClone && Object.hasOwn(stored.placeholders, name)) || Object.hasOwn(committed(), name);
    if (isWanted && !Object.hasOwn(stored.env, name)) lendVariable(name, value);
  }

  const hasPlaceholders = Object.keys(stored.placeholders).length > 0;
  const loading: Surroundings = {
    async answer(request, forward) {
      const isModel = modelRequest(request, readRequestBody(request, ports)) !== undefined;
      apps.askedOutsideCase ||= isModel;
      // Where we supplied the key, or the app has been replayed, a request must not go live.
      const isClosed = isClone || apps.hasReplayed || (isModel && hasPlaceholders && !isLive);
      return isClosed ? refusal(`the app sent a request outside any case. ${IMPORT_IN_RUN}`) : forward();
    },
    allows: ({ sort }) => sort !== "socket" || !apps.hasReplayed,
    files: beginTracing(root),
    variables: {
      added: () => Object.keys({ ...stored.env, ...stored.placeholders }),
      get(name, real, listing) {
        if (listing !== "names") noteVariable(root, name);
        const value = real || (ownValue(stored.env, name) ?? ownValue(stored.placeholders, name) ?? real);
        if (!listing) apps.readAtImport.set(name, value);
        if (listing !== "names" && !real && Object.hasOwn(stored.env, name)) apps.supplied.add(name);
        return value;
      },
    },
    ...closed,
  };
  const apps: ProjectApps = {
    ...project,
    load: (action) => within(loading, action),
    readAtImport: new Map(),
    supplied: new Set(),
    declared: new Set(),
    isInDotenv: (name) => Boolean(ownValue(dotenv, name)),
    cloned,
    inClone(name, real) {
      const wasLoaded = real !== atStart[name] && fromFiles.some(([each, value]) => each === name && value === real);
      return (wasLoaded ? atStart[name] : real) ?? ownValue(committed(), name);
    },
    answered: new Set(),
    hasReplayed: false,
    askedOutsideCase: false,
  };
  return apps;
}
