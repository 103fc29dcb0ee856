import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { CallError } from "../../../core/basics/errors.js";
import { once } from "../../../core/basics/memo.js";
import { type InstalledPackage, installedPackage } from "../../../host/typescript/resolve.js";
import type { Job } from "../../job.js";
import { cachedPackages } from "../../tool-cache.js";
import { packageOf } from "../runners/runner.js";
import { isAtLeast, meetsPin, versionToInstall } from "./version.js";

const CORE = "@stryker-mutator/core";

/** The oldest Stryker whose instrumenter takes ignorers. */
const OLDEST = "7.3";

/** What a runner asks of Stryker. */
export interface Wanted {
  /** The package of its plugin. A command has none. */
  plugin?: string;
  /** The newest Stryker 10 that has the plugin, if that is not the usual one. Core and plugin must be of one version. */
  newestTen?: string;
  /** The project's package that the plugin imports. */
  borrows?: string;
  least?: string | undefined;
}

export interface Stryker extends InstalledPackage {
  /** Gives the address of the plugin's module. */
  plugin(): string;
  isOwn: boolean;
}

export const ownStryker = (home: string): InstalledPackage | undefined => installedPackage(CORE, home);

/** The plugin of jest gives `require` another module, so its entry is not looked up. */
const addressOf = (plugin: string): string => pathToFileURL(join(plugin, "dist", "src", "index.js")).href;

/**
 * A plugin imports its runner from beside itself, and it must be the project's own, which alone finds the project's
 * loaders. A link in the shared cache would race with other projects, so a copy of the plugin gets the link.
 */
function pluginBeside(runner: string, plugin: string, cache: string, job: Job, scratch: string): string {
  const copy = join(scratch, "tools", "plugin");
  cpSync(join(cache, "node_modules", plugin), copy, { recursive: true, filter: (path) => !/\.(?:map|ts)$/.test(path) });
  symlinkSync(join(cache, "node_modules"), join(scratch, "tools", "node_modules"), "junction");
  mkdirSync(join(copy, "node_modules"), { recursive: true });
  symlinkSync(packageOf(runner, job).folder, join(copy, "node_modules", runner), "junction");
  return addressOf(copy);
}

/** The project's own Stryker where it has the plugin, fits the runner and meets the pin, or else one from the cache. */
export async function findStryker(
  job: Job,
  wanted: Wanted,
  pin: string | undefined,
  scratch: string,
): Promise<Stryker> {
  const { plugin = CORE, borrows, least = OLDEST } = wanted;
  const own = ownStryker(job.home);
  if (
    own &&
    installedPackage(plugin, job.home) &&
    isAtLeast(own.version, least) &&
    meetsPin(own.version, pin ?? own.version)
  )
    return { ...own, isOwn: true, plugin: () => addressOf(packageOf(plugin, job).folder) };
  if (pin?.includes(".") && !isAtLeast(pin, OLDEST))
    throw new CallError(`Stryker ${pin} is too old. Set "mutation": { "stryker": "9" }`);
  const version = versionToInstall(pin, wanted.newestTen, wanted.least);
  const packages = [...new Set([CORE, plugin])].map((name) => `${name}@${version}`);
  const cache = await cachedPackages(packages, job.tools);
  return {
    ...(installedPackage(CORE, cache) as InstalledPackage),
    isOwn: false,
    plugin: once(() =>
      borrows ? pluginBeside(borrows, plugin, cache, job, scratch) : addressOf(join(cache, "node_modules", plugin)),
    ),
  };
}
