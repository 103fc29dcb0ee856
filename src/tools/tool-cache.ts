import { mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { CallError } from "../core/basics/errors.js";
import { isFolder } from "../host/disk.js";
import { withScratchFolder } from "../host/processes/cleanup.js";
import { errorLines, runProcess, toolEnvironment } from "../host/processes/process.js";
import type { ToolOptions } from "./job.js";

function cacheFolder(): string {
  const { REPLAYGATE_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return REPLAYGATE_CACHE_DIR || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), ".cache"), "replaygate");
}

interface Cached {
  /** Its name in the cache. */
  folder: string;
  /** For messages: what it holds, and the command by which a user would install that. */
  names: string;
  command: string;
  /** Fills the empty folder `draft`, which lies in `scratch`. */
  install(draft: string, scratch: string): Promise<void>;
}

/** A per-user folder with a tool in it. It appears whole or not at all. */
export async function cachedFolder(
  { names, command, install, ...cached }: Cached,
  tools: ToolOptions,
): Promise<string> {
  const folder = resolve(cacheFolder(), cached.folder);
  const isThere = (): boolean => isFolder(folder) && readdirSync(folder).some((name) => isFolder(join(folder, name)));
  if (isThere()) return folder;
  if (!tools.install) throw new CallError(`a tool is missing, and --no-install is set. Run: ${command}`);
  tools.notify(`Installing ${names} into ${folder}. This happens once, and leaves the project as it is.`);
  mkdirSync(cacheFolder(), { recursive: true });
  await withScratchFolder(async (scratch) => {
    const draft = join(scratch, "packages");
    mkdirSync(draft);
    await install(draft, scratch);
    try {
      renameSync(draft, folder);
    } catch (error) {
      // Another `record` may have finished the same install first.
      if (!isThere()) throw error;
    }
  }, cacheFolder());
  return folder;
}

const NPM_FLAGS = ["--legacy-peer-deps", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];

/** A per-user folder in which these exact npm packages are installed. */
export function cachedPackages(packages: readonly string[], tools: ToolOptions): Promise<string> {
  const names = packages.join(" ");
  async function install(draft: string, scratch: string): Promise<void> {
    const dependencies = Object.fromEntries(packages.map((name) => name.split(/(?<=.)@/)));
    writeFileSync(join(draft, "package.json"), JSON.stringify({ private: true, dependencies }));
    const args = ["install", "--prefix=.", ...NPM_FLAGS];
    const [env, shell] = [toolEnvironment(), process.platform === "win32"];
    const { code, log } = await runProcess({ name: "npm", program: "npm", args, cwd: draft, env, seconds: 600, shell });
    if (code !== 0) throw new CallError(`npm could not install ${names}: ${errorLines(log, scratch)}`);
  }
  const folder = packages.map((name) => name.replace(/^@[^/]+\//, "")).join("+");
  return cachedFolder({ folder, names, command: `npm i -D ${names}`, install }, tools);
}
