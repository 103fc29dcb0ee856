import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Performed } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { own } from "../core/json.js";
import type { Ports } from "../core/ports.js";
import { STORE_FOLDER } from "../core/stored-json.js";
import {
  type MutationFacts,
  mutationFacts,
  parseStrykerReport,
  type StrykerReport,
} from "../formats/stryker-report.js";
import { isFile, pathFrom } from "../host/disk.js";
import { errorLines, runProcess, toolEnvironment } from "../host/process.js";
import { findStryker, type Stryker } from "./find-stryker.js";
import { type Job, type Limits, literalGlob, type Runner, type StrykerSetup } from "./runner.js";
import { sandboxParent } from "./sandbox.js";

export interface MutationOptions extends Limits {
  excludedMutations: readonly string[] | undefined;
  /** Files that the pair needs, even if they are named like tests or lie outside its package. Absolute. */
  needed: readonly string[];
}

function configOf(job: Job, setup: StrykerSetup, options: MutationOptions, leaked: readonly string[]): object {
  const anchored = (file: string): string => `/${literalGlob(pathFrom(job.home, file))}`;
  const ignored = (setup.config.ignorePatterns ?? []) as string[];
  const kept = ignored.length === 0 ? [] : options.needed.filter((file) => !pathFrom(job.home, file).startsWith("../"));
  return {
    ...setup.config,
    mutate: [literalGlob(pathFrom(job.home, job.source))],
    mutator: { excludedMutations: options.excludedMutations ?? [] },
    ignorePatterns: [STORE_FOLDER, ...ignored, ...kept.map((file) => `!${anchored(file)}`), ...leaked.map(anchored)],
    reporters: ["json", "progress-append-only"],
    jsonReporter: { fileName: join(options.scratch, "report.json") },
    // A time-out counts as a kill, and with the default of 5 s a busy machine kills survivors.
    timeoutMS: 30_000,
    // With a tsconfig.json, Stryker needs a TypeScript 5 beside it, only to rewrite paths that leave the project.
    tsconfigFile: "none",
    allowConsoleColors: false,
  };
}

async function runOnce(job: Job, stryker: Stryker, config: object, options: MutationOptions): Promise<StrykerReport> {
  const { scratch, seconds } = options;
  const [configFile, report] = [join(scratch, "stryker.json"), join(scratch, "report.json")];
  writeFileSync(configFile, JSON.stringify({ ...config, plugins: stryker.plugins }));
  const source = pathFrom(job.root, job.source);
  const { code, log } = await runProcess({
    name: "Stryker",
    program: process.execPath,
    args: [join(stryker.folder, "bin", "stryker.js"), "run", configFile],
    cwd: job.home,
    env: { ...toolEnvironment(), ...job.env },
    seconds,
    onOutput(bytes) {
      const progress = /(\d+\/\d+) tested/.exec(bytes.toString())?.[1];
      if (progress) job.tools.notify(`  ${source}: ${progress} mutants tested`);
    },
  });
  // One mutant that does not parse, such as \V for \v under the u flag, breaks the whole instrumented file.
  if (code !== 0 && /SyntaxError: Invalid regular expression/.test(log)) {
    throw new CallError(
      'Stryker made a regular expression that does not parse. Set "mutation": { "excludedMutations": ["Regex"] }',
    );
  }
  if (code !== 0 || !isFile(report)) throw new CallError(`Stryker failed: ${errorLines(log, scratch)}`);
  // The report would be empty, which also means "nothing to mutate".
  if (/did not result in any files|No files found for mutation/.test(log))
    throw new CallError(`Stryker did not find ${source}`);
  return parseStrykerReport(readFileSync(report, "utf8"));
}

export async function runStryker(
  ports: Ports,
  job: Job,
  runner: Runner,
  options: MutationOptions,
): Promise<Performed<MutationFacts>> {
  const setup = await runner.stryker(job, options);
  const stryker = await findStryker(job, setup, options.scratch);
  const tempDirName = sandboxParent(job, options.needed, options.scratch);
  const run = (leaked: readonly string[]): Promise<StrykerReport> =>
    runOnce(job, stryker, { ...configOf(job, setup, options, leaked), tempDirName }, options);
  const othersIn = ({ testFiles = {} }: StrykerReport): string[] =>
    Object.keys(testFiles)
      // The command runner names no file.
      .filter((file) => file !== "")
      .map((file) => resolve(job.home, file))
      .filter((file) => !job.tests.includes(file));

  let report = await run([]);
  // Only the pair's own tests count. Tests with unusual names get past the patterns, and are then left out by name.
  if (othersIn(report).length > 0) report = await run(othersIn(report));
  const [other] = othersIn(report);
  if (other) throw new CallError(`Stryker also ran ${pathFrom(job.root, other)}, which is not one of the pair's tests`);

  const file = own(report.files, pathFrom(job.home, job.source));
  if (!file && Object.keys(report.files).length > 0)
    throw new CallError("Stryker's report is about another file", "malformed");
  return {
    result: file ? mutationFacts(ports, file) : { mutants: [] },
    provenance: `stryker ${stryker.version} ${setup.config.testRunner}`,
  };
}
