// Installs the tools that replaygate is compared with, and measures a command with only loopback in reach.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { isFolder } from "../../host/disk.js";
import { withScratchFolder } from "../../host/processes/cleanup.js";
import { toolEnvironment } from "../../host/processes/process.js";

const REPO = fileURLToPath(new URL("../../..", import.meta.url));
export const BIN = join(REPO, "dist/bin.js");

export interface Cost {
  code: number;
  seconds: number;
  /** The seconds of processor time. */
  processor: number;
  /** The peak memory of the largest process. */
  mebibytes: number;
}

/** Runs Node with `words` in a network namespace. It gets no variables of this process but `PATH`. */
export function cost(folder: string, variables: Record<string, string>, words: readonly string[]): Cost {
  const script = 'ip link set lo up && exec bash -c "$0" "$@"';
  const timed =
    'a=$EPOCHREALTIME; /usr/bin/time -qf "%x %M %U %S" -o used "$0" "$@" >log 2>&1; echo $a $EPOCHREALTIME $(<used)';
  const env = { PATH: process.env.PATH, HOME: folder, ...variables };
  const args = ["-rn", "sh", "-c", script, timed, process.execPath, ...words];
  const printed = execFileSync("unshare", args, { cwd: folder, env, encoding: "utf8" });
  const [start = 0, end = 0, code = 0, kibibytes = 0, user = 0, system = 0] = printed.split(" ").map(Number);
  return { code, seconds: end - start, processor: user + system, mebibytes: kibibytes / 1024 };
}

/** Works on a copy of a fixture. Its packages are installed once, in the user's cache. */
export function inFixture(name: string, action: (folder: string) => void | Promise<void>): Promise<void> {
  const [fixture, cache] = [join(REPO, "fixtures", name), join(homedir(), ".cache/replaygate", name)];
  const link = join(cache, "node_modules/replaygate");
  if (!isFolder(link)) {
    cpSync(fixture, cache, { recursive: true });
    const env = { ...toolEnvironment(), PATH: `${dirname(process.execPath)}:${process.env.PATH}` };
    if (spawnSync("npm", ["install", "--no-audit"], { cwd: cache, env, stdio: ["ignore", 2, 2] }).status !== 0)
      throw new Error("the peers could not be installed");
  }
  // Another checkout may have made the link.
  rmSync(link, { force: true });
  symlinkSync(REPO, link);
  return withScratchFolder(async (folder) => {
    cpSync(fixture, folder, { recursive: true });
    symlinkSync(join(cache, "node_modules"), join(folder, "node_modules"));
    await action(folder);
  });
}
