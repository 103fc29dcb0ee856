// Which file a path leads to, through links.
import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { statOf } from "../../host/disk.js";

function attempt(action: () => string): string | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const MOST_LINKS = 40;

/** Where a write would land, through links, whether or not the file is there yet. */
export function landing(file: string, links = 0): string {
  const real = attempt(() => realpathSync.native(file));
  if (real !== undefined || dirname(file) === file) return real ?? resolve(file);
  const folder = landing(dirname(file), links);
  const target = links < MOST_LINKS ? attempt(() => readlinkSync(file)) : undefined;
  return target === undefined ? join(folder, basename(file)) : landing(resolve(folder, target), links + 1);
}

/** The same for every name of one file. */
export function identityOf(file: string): string {
  const stats = statOf(file);
  if (stats?.isFile() && stats.ino > 0 && Number.isSafeInteger(stats.ino)) return `${stats.dev}:${stats.ino}`;
  return process.platform === "linux" ? landing(file) : landing(file).toLowerCase();
}
