// Finds where a project lies in its repository, and how a CI job installs it and starts the gate.
import { dirname, join } from "node:path";
import { InputError } from "../../core/basics/errors.js";
import { isRecord } from "../../core/basics/json.js";
import { shellWord } from "../../core/basics/text.js";
import { STORE_FOLDER } from "../../core/store/stored-json.js";
import { findUp, isFile, isInside, pathFrom, readConfig, readUserText, upwards } from "../../host/disk.js";
import type { Location } from "../../host/project-root.js";
import { suiteFiles } from "../../project/load.js";
import { PYTHON_REMARK, pythonInstall, replaysPython, standalone } from "./ci-python.js";

export interface Layout {
  /** The top of the repository, absolute. The other paths start there. */
  top: string;
  /** Names the files, jobs and branch, so that each project of a repository has its own. */
  name: string;
  store: string;
  /** Node's major version. */
  node: number;
  /** The shell lines that install the packages and build the app, and the lockfile's folder, in which they run. */
  install: { folder: string; lines: string[] };
  /** The shell lines that set up a Python project, and their folder. */
  python: { folder: string; lines: string[] } | undefined;
  /** The folder of the nearest `package.json`, since some package managers start a program there in any case. */
  home: string;
  /** Gives the shell line that runs replaygate in `home`. */
  command(name: "record" | "run"): string;
  remarks: string[];
}

interface Manager {
  lockfiles: string[];
  install(lockfile: string, node: number): string[];
  /** Starts an installed program, and never fetches one: whatever a registry has under our name is not ours. */
  start: string;
  build: string;
}

/** Node ships Corepack up to version 24. */
const corepack = (node: number): string[] => [
  ...(node > 24 ? ["npm install --global --force corepack"] : []),
  "corepack enable",
];

const NPX = "npx --no --";
const NPM_BUILD = "npm run build";

/** A build may be slow or need secrets, so a job runs it only where a suite names a file that is usually built. */
const BUILT_FILE = /[\s"'`[](?:\.\.?\/)*(?:dist|build|out)\/[\w/.-]+\.[cm]?js\b/;
const BUILD_REMARK = "The jobs do not run the build script. Add it after the install if your app loads built files.";
const RUNS_APP = /\brun["']?\s*[:(,]/;

const MANAGERS: Record<string, Manager> = {
  pnpm: {
    lockfiles: ["pnpm-lock.yaml"],
    install: (_, node) => [...corepack(node), "pnpm install --frozen-lockfile"],
    start: "pnpm exec",
    build: "pnpm run build",
  },
  yarn: {
    lockfiles: ["yarn.lock"],
    install: (lockfile, node) => [
      ...corepack(node),
      `yarn install ${/^__metadata:/m.test(readUserText(lockfile)) ? "--immutable" : "--frozen-lockfile"}`,
    ],
    start: "yarn run",
    build: "yarn run build",
  },
  bun: {
    lockfiles: ["bun.lock", "bun.lockb"],
    install: () => ["npm install --global bun", "bun install --frozen-lockfile"],
    start: "bun run",
    build: "bun run build",
  },
  npm: {
    lockfiles: ["package-lock.json", "npm-shrinkwrap.json"],
    install: () => ["npm ci"],
    start: NPX,
    build: NPM_BUILD,
  },
};

/** Lists the lockfiles in a folder. That of the manager which `package.json` names comes first. */
function lockfileIn(folder: string): { file: string; manager: Manager }[] {
  const found = Object.entries(MANAGERS).flatMap(([name, manager]) =>
    manager.lockfiles.map((file) => ({ name, file: join(folder, file), manager })).filter(({ file }) => isFile(file)),
  );
  const named = String(readConfig(join(folder, "package.json")).packageManager).split("@")[0];
  return [...found.filter(({ name }) => name === named), ...found];
}

function dependencyRemarks(folders: readonly string[], top: string): string[] {
  for (const folder of folders) {
    const manifest = readConfig(join(folder, "package.json"));
    const [source] = [manifest.devDependencies, manifest.dependencies].flatMap((each) =>
      isRecord(each) && typeof each.replaygate === "string" ? [each.replaygate] : [],
    );
    if (source === undefined) continue;
    if (/^(?:[\s\d^~<>=*]|latest$|$)/.test(source) && !source.startsWith("~/"))
      return ["package.json takes replaygate from a registry, where it is not published. Use a tarball or a git URL."];
    const path = /^(?:file:|link:|(?=[./~]))(.*)/.exec(source)?.[1];
    if (path === undefined) return [];
    return /^[/~]/.test(path) || !isInside(top, join(folder, path))
      ? ["CI cannot install replaygate from outside the repository. Commit its tarball, or use a git URL."]
      : [];
  }
  return ["The jobs fail until replaygate is among the devDependencies, as a committed tarball or a git URL."];
}

export function layoutOf({ root, path }: Location, node: number): Layout {
  const top = dirname(findUp(root, ".git") ?? join(root, ".git"));
  const target = pathFrom(top, join(root, path));
  // Both services expand `$` in places where no quoting stops them.
  if (/[$\p{Cc}\u2028\u2029]/u.test(target))
    throw new InputError("--ci cannot name a folder with $ or a control character in a CI file. Rename the folder.");
  const folders = upwards(root).slice(0, upwards(root).indexOf(top) + 1);
  const manifestFolder = folders.find((folder) => isFile(join(folder, "package.json")));
  const home = manifestFolder ?? root;
  const suites = suiteFiles({ root, path }).map((file) => readUserText(join(root, file)));
  const python = pythonInstall(root, suites, folders);
  const alone = python && !manifestFolder ? standalone(root, folders) : undefined;
  const [lock] = folders.flatMap(lockfileIn);
  const start = alone ? "" : `${lock?.manager.start ?? NPX} `;
  const inside = pathFrom(home, join(root, path));
  // A Python app is started by name, so it finds its packages only if the job's environment comes first.
  const venv = suites.some(replaysPython)
    ? `PATH="$PWD"/${shellWord(pathFrom(home, join(root, ".venv/bin")))}:"$PATH" `
    : "";
  const installed = lock ? dirname(lock.file) : home;
  const { scripts } = readConfig(join(home, "package.json"));
  const apps = isRecord(scripts) && scripts.build ? suites.filter((suite) => RUNS_APP.test(suite)) : [];
  const isBuilt = apps.some((suite) => BUILT_FILE.test(suite));
  const build = lock?.manager.build ?? NPM_BUILD;
  const buildLine = home === installed ? build : `(cd ${shellWord(`./${pathFrom(installed, home)}`)} && ${build})`;
  const installLines = lock?.manager.install(lock.file, node) ?? alone?.lines ?? ["npm install"];
  const fromTop = (folder: string): string => pathFrom(top, folder) || ".";
  const slug = target.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const ascii = slug.map((word) => encodeURIComponent(word).replaceAll("%", "").toLowerCase());
  return {
    top,
    name: ["replaygate", ...ascii].join("-").slice(0, 100),
    store: fromTop(join(root, STORE_FOLDER)),
    node,
    install: { folder: fromTop(installed), lines: [...installLines, ...(isBuilt ? [buildLine] : [])] },
    python: python && { folder: fromTop(root), lines: python },
    home: fromTop(home),
    command: (name) => `${venv}${start}replaygate ${name}${inside && ` ${shellWord(`./${inside}`)}`}`,
    remarks: [
      ...(lock || alone ? [] : ["No lockfile was found, so the jobs use npm install."]),
      ...(alone?.remarks ?? dependencyRemarks(folders, top)),
      ...(python ? [PYTHON_REMARK] : []),
      ...(apps.length > 0 && !isBuilt ? [BUILD_REMARK] : []),
    ],
  };
}
