import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { CallError } from "../core/errors.js";
import { withScratchFolder } from "../host/cleanup.js";
import { isFolder } from "../host/disk.js";
import { errorLines, runProcess, toolEnvironment } from "../host/process.js";
import type { ToolOptions } from "./runner.js";

function cacheFolder(): string {
  const { REPLAYGATE_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return REPLAYGATE_CACHE_DIR || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), ".cache"), "replaygate");
}

/** A per-user folder in which these exact packages are installed. It appears whole or not at all. */
export async function cachedPackages(packages: readonly string[], tools: ToolOptions): Promise<string> {
  const folder = join(cacheFolder(), packages.map((name) => name.replace(/^@[^/]+\//, "")).join("+"));
  if (isFolder(join(folder, "node_modules"))) return folder;
  const names = packages.join(" ");
  if (!tools.install) throw new CallError(`a tool is missing, and --no-install is set. Run: npm i -D ${names}`);
  tools.notify(`Installing ${names} into ${folder}. This happens once, and leaves the project as it is.`);
  mkdirSync(cacheFolder(), { recursive: true });
  await withScratchFolder(async (scratch) => {
    const draft = join(scratch, "packages");
    mkdirSync(draft);
    const dependencies = Object.fromEntries(packages.map((name) => name.split(/(?<=.)@/)));
    writeFileSync(join(draft, "package.json"), JSON.stringify({ private: true, dependencies }));
    const { code, log } = await runProcess({
      name: "npm",
      program: "npm",
      args: [
        "install",
        "--prefix=.",
        "--legacy-peer-deps",
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
        "--loglevel=error",
      ],
      cwd: draft,
      env: toolEnvironment(),
      seconds: 600,
      shell: process.platform === "win32",
    });
    if (code !== 0) throw new CallError(`npm could not install ${names}: ${errorLines(log, scratch)}`);
    try {
      renameSync(draft, folder);
    } catch (error) {
      // Another `record` may have finished the same install first.
      if (!isFolder(join(folder, "node_modules"))) throw error;
    }
  }, cacheFolder());
  return folder;
}
