// The configuration of one Stryker run: the project's own, under what makes the run about one pair.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { CallError } from "../../../core/basics/errors.js";
import { isRecord } from "../../../core/basics/json.js";
import { STORE_FOLDER } from "../../../core/store/stored-json.js";
import { isInside, pathFrom, readConfig, readJsonIfThere } from "../../../host/disk.js";
import { errorLines } from "../../../host/processes/process.js";
import { globFor, type Job, type Limits } from "../../job.js";
import { runTool } from "../runners/runner.js";
import COPY_CONFIG from "./copy-config.mjs?raw";
import type { Stryker, StrykerSetup } from "./find.js";

export type Config = Record<string, unknown>;

export const STRYKER_CONFIG = "{,.}stryker.{conf,config}.{json,js,mjs,cjs}";

/** The rest choose files, reports and thresholds, or reuse old results, or would edit the project in place. */
const RESPECTED = [
  ...["buildCommand", "concurrency", "coverageAnalysis", "disableTypeChecks", "dryRunTimeoutMinutes", "ignoreStatic"],
  ...["maxTestRunnerReuse", "mutator", "testRunnerNodeArgs", "timeoutFactor", "timeoutMS"],
  ...["jest", "vitest", "mochaOptions"],
];
/** These load plugins, which only the project's own Stryker finds. */
const WITH_PLUGINS = ["checkers", "checkerNodeArgs", "ignorers", "typescriptChecker", "tsconfigFile", "appendPlugins"];

/** A file of code is loaded in a process of its own, which sees no provider's key. */
export async function readOwnConfig(file: string | undefined, job: Job, { scratch, seconds }: Limits): Promise<Config> {
  if (file === undefined || file.endsWith(".json")) return readConfig(file);
  const copy = join(scratch, "own-config.json");
  const { log } = await runTool(job, {
    name: "Stryker's configuration",
    args: ["--input-type=module", "--eval", COPY_CONFIG, pathToFileURL(file).href, copy],
    seconds,
  });
  const config = readJsonIfThere(copy);
  if (isRecord(config)) return config;
  const why = config === null ? "it exports no object" : errorLines(log, scratch);
  throw new CallError(`cannot load ${pathFrom(job.root, file)}: ${why}`);
}

/** Lists are replaced, and objects merged. An empty list of Node flags says nothing. */
export function overlay(below: Config, above: Config): Config {
  const merged = { ...below };
  for (const [key, value] of Object.entries(above)) {
    const isSilent = value === undefined || (key === "testRunnerNodeArgs" && String(value) === "");
    const old = merged[key];
    if (!isSilent) merged[key] = isRecord(old) && isRecord(value) ? overlay(old, value) : value;
  }
  return merged;
}

export const listAt = (config: unknown, key: string): string[] =>
  isRecord(config) && Array.isArray(config[key]) ? config[key] : [];

export interface ConfigParts {
  own: Config;
  setup: StrykerSetup;
  stryker: Stryker;
  excludedMutations: readonly string[] | undefined;
  /** Files that the tests need, even if they are named like other tests. Absolute. */
  needed: readonly string[];
}

export const anchored = (job: Job, file: string): string => `/${globFor(job, file)}`;

export function configOf(job: Job, { own, setup, stryker, excludedMutations = [], needed }: ConfigParts): Config {
  const plugged = [...listAt(own, "checkers"), ...listAt(own, "ignorers")];
  const usesPlugins = plugged.length > 0 && stryker.isOwn;
  if (plugged.length > 0 && !usesPlugins) {
    job.tools.notify(
      `Stryker's configuration names ${plugged.join(", ")}, which only the project's own Stryker can load. Going on without.`,
    );
  }
  const taken = [...RESPECTED, ...(usesPlugins ? WITH_PLUGINS : [])].map((key) => [key, own[key]]);
  const ignored = listAt(setup.config, "ignorePatterns");
  const kept = ignored.length === 0 ? [] : needed.filter((file) => isInside(job.home, file));
  return overlay(overlay(Object.fromEntries(taken), setup.config), {
    mutator: { excludedMutations: [...listAt(own.mutator, "excludedMutations"), ...excludedMutations] },
    ignorePatterns: [
      ...listAt(own, "ignorePatterns"),
      STORE_FOLDER,
      // Tests that call `replayed`, `runSuite` or `assertOutput` need their recordings and placeholders.
      ...["recordings", "apps"].map((folder) => `!/${STORE_FOLDER}/${folder}`),
      ...ignored,
      ...kept.map((file) => `!${anchored(job, file)}`),
    ],
    plugins: usesPlugins ? (own.plugins ?? ["@stryker-mutator/*"]) : stryker.plugins,
    reporters: ["json", "progress-append-only"],
    // With a tsconfig.json, Stryker needs a TypeScript 5 beside it, only to rewrite paths that leave the project.
    tsconfigFile: usesPlugins ? undefined : "none",
    allowConsoleColors: false,
  });
}
