import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type InstalledPackage, installedPackage } from "../../../host/typescript/resolve.js";
import type { Job } from "../../job.js";
import { cachedPackages } from "../../tool-cache.js";
import { packageOf } from "../runners/runner.js";
import { isAtLeast, meetsPin, versionToInstall } from "./version.js";

const CORE = "@stryker-mutator/core";

export interface StrykerSetup {
  plugin?: string;
  newestTen?: string;
  borrows?: string;
  config: Record<string, unknown>;
}

export interface Stryker extends InstalledPackage {
  plugins: string[];
  isOwn: boolean;
}

export const ownStryker = (home: string): InstalledPackage | undefined => installedPackage(CORE, home);

/**
 * A plugin imports its runner from beside itself, and it must be the project's own, which alone finds the project's
 * loaders. A link in the shared cache would race with other projects, so a copy of the plugin gets the link.
 */
function pluginBeside(runner: string, plugin: string, cache: string, job: Job, scratch: string): string {
  const copy = join(scratch, "tools", "plugin");
  cpSync(join(cache, "node_modules", plugin), copy, { recursive: true });
  symlinkSync(join(cache, "node_modules"), join(scratch, "tools", "node_modules"), "junction");
  mkdirSync(join(copy, "node_modules"), { recursive: true });
  symlinkSync(packageOf(runner, job).folder, join(copy, "node_modules", runner), "junction");
  return pathToFileURL(createRequire(join(copy, "package.json")).resolve(plugin)).href;
}

/** The project's own Stryker where it has the plugin, fits the runner and meets the pin, or else one from the cache. */
export async function findStryker(
  job: Job,
  setup: StrykerSetup & { least: string | undefined },
  pin: string | undefined,
  scratch: string,
): Promise<Stryker> {
  const plugins = setup.plugin === undefined ? [] : [setup.plugin];
  const inProject = ownStryker(job.home);
  const isComplete = plugins.every((name) => installedPackage(name, job.home));
  const fits = (version: string): boolean =>
    isAtLeast(version, setup.least ?? "0") && meetsPin(version, pin ?? version);
  if (inProject && isComplete && fits(inProject.version)) return { ...inProject, plugins, isOwn: true };
  const version = versionToInstall(pin, setup.newestTen, setup.least);
  const packages = [CORE, ...plugins].map((name) => `${name}@${version}`);
  const cache = await cachedPackages(packages, job.tools);
  const { borrows } = setup;
  const loaded = plugins.map((plugin) => (borrows ? pluginBeside(borrows, plugin, cache, job, scratch) : plugin));
  return { ...(installedPackage(CORE, cache) as InstalledPackage), isOwn: false, plugins: loaded };
}
