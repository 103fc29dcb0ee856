import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type InstalledPackage, installedPackage } from "../host/resolve.js";
import { type Job, packageOf, type StrykerSetup } from "./runner.js";
import { cachedPackages } from "./tool-cache.js";

const CORE = "@stryker-mutator/core";

export interface Stryker extends InstalledPackage {
  plugins: string[];
}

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

/** The project's own Stryker where it has the plugin and fits the runner, or else one from the cache. */
export async function findStryker(job: Job, setup: StrykerSetup, scratch: string): Promise<Stryker> {
  const plugins = setup.plugin === undefined ? [] : [setup.plugin];
  const inProject = installedPackage(CORE, job.home);
  const isComplete = plugins.every((name) => installedPackage(name, job.home));
  if (inProject && isComplete && (setup.fits?.(inProject.version) ?? true)) return { ...inProject, plugins };
  const cache = await cachedPackages(
    [CORE, ...plugins].map((name) => `${name}@${setup.version}`),
    job.tools,
  );
  const { borrows } = setup;
  return {
    ...(installedPackage(CORE, cache) as InstalledPackage),
    plugins:
      borrows === undefined ? plugins : plugins.map((plugin) => pluginBeside(borrows, plugin, cache, job, scratch)),
  };
}
