// The project's own configuration of Stryker. `Config` lists the keys that are used. The others choose files, reports
// and thresholds, or reuse old results, or would edit the project in place.
import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { isCode } from "../../../analysis/javascript/imports.js";
import { CallError } from "../../../core/basics/errors.js";
import { isRecord } from "../../../core/basics/json.js";
import { isFile, pathFrom, readConfig, readJsonIfThere } from "../../../host/disk.js";
import { errorLines } from "../../../host/processes/process.js";
import { filesAt } from "../../../host/typescript/resolve.js";
import type { Job, Limits } from "../../job.js";
import { importGraph } from "../import-graph.js";
import { runTool } from "../runners/runner.js";
import COPY_CONFIG from "./scripts/copy-config.mjs?raw";

export interface Config {
  buildCommand?: string;
  checkers?: string[];
  checkerNodeArgs?: string[];
  concurrency?: number | string;
  coverageAnalysis?: string;
  disableTypeChecks?: boolean | string;
  dryRunTimeoutMinutes?: number;
  ignorePatterns?: string[];
  ignorers?: string[];
  ignoreStatic?: boolean;
  maxTestRunnerReuse?: number;
  mutator?: { excludedMutations?: string[] };
  testRunnerNodeArgs?: string[];
  timeoutFactor?: number;
  timeoutMS?: number;
  /** The sections of plugins. */
  [section: string]: unknown;
}

export const STRYKER_CONFIG = "{,.}stryker.{conf,config}.{json,js,mjs,cjs}";

const TYPES: [keys: string, expected: string, fits: (value: unknown) => boolean][] = [
  ["checkers checkerNodeArgs ignorePatterns ignorers testRunnerNodeArgs", "a list", Array.isArray],
  ["dryRunTimeoutMinutes maxTestRunnerReuse timeoutFactor timeoutMS", "a number", (value) => typeof value === "number"],
  ["concurrency", "a number or a percentage", (value) => /^[1-9]\d*%?$/.test(String(value))],
  ["buildCommand coverageAnalysis", "a text", (value) => typeof value === "string"],
  ["mutator", "an object", isRecord],
];

/** A file of code is loaded in a process of its own, which sees no provider's key. */
async function load(file: string, job: Job, { scratch, seconds }: Limits): Promise<Config> {
  if (file.endsWith(".json")) return readConfig(file);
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

export async function readOwnConfig(file: string | undefined, job: Job, limits: Limits): Promise<Config> {
  if (file === undefined) return {};
  const config = await load(file, job, limits);
  for (const [keys, expected, fits] of TYPES) {
    const wrong = keys.split(" ").find((key) => config[key] !== undefined && !fits(config[key]));
    if (wrong) throw new CallError(`${pathFrom(job.root, file)}: "${wrong}" must be ${expected}`);
  }
  return config;
}

/** Objects are merged, and other values replaced. */
export function overlay(below: Config, above: Config): Config {
  const merged = { ...below };
  for (const [key, value] of Object.entries(above)) {
    const old = merged[key];
    if (value !== undefined) merged[key] = isRecord(old) && isRecord(value) ? overlay(old, value) : value;
  }
  return merged;
}

/**
 * Gives the files that a configuration imports, that its commands name, or that it names as a tool's settings. It also
 * lists sources and tests, and those are left out.
 */
export function filesBehind(config: string, home: string): string[] {
  const text = readFileSync(config, "utf8");
  const named = (part: string): string[] =>
    (part.match(/[\w@./-]*\w\.\w+|\.\/[\w@./-]+/g) ?? []).flatMap((word) => filesAt(resolve(home, word)));
  const commands = text.match(/buildCommand.*|testRunnerNodeArgs[^\]]*/g) ?? [];
  const settings = named(text).filter((file) => /conf|set-?up|register|rc\b/i.test(basename(file)));
  const starts = [config, ...named(commands.join()).filter(isCode), ...settings];
  return [...importGraph(() => home).reach(starts, ({ imported }) => imported)].filter(isFile);
}
