// Starts Stryker, and gives its report or the reason why there is none.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { CallError } from "../../../core/basics/errors.js";
import { listSome } from "../../../core/basics/text.js";
import { parseStrykerReport, type StrykerReport } from "../../../formats/tool-reports/stryker-report.js";
import { isFile, pathFrom } from "../../../host/disk.js";
import { errorLines, type Finished } from "../../../host/processes/process.js";
import { globFor, type Job, type Limits } from "../../job.js";
import type { MutationKeys } from "../../mutation-keys.js";
import { type Runner, runTool } from "../runners/runner.js";
import { anchored, type Config, configOf, listAt, overlay, readOwnConfig } from "./config.js";
import { findStryker } from "./find.js";
import { sandboxParent } from "./sandbox.js";

/** What a suite and its project say about mutation. */
export interface MutationSettings extends MutationKeys {
  /** The project's Stryker configuration. Absolute. */
  configFile: string | undefined;
  seconds: number;
}

export interface Target {
  /** With all of the tests that are to run. */
  job: Job;
  sources: readonly string[];
  /** Files that they need, even if they lie outside the package. Absolute. */
  needed: readonly string[];
  /** Each test is for one source only, so the runner may pick a mutant's tests by their imports. */
  related: boolean;
}

export interface Launcher {
  provenance: string;
  config: Config;
  /** Runs it with these changes to the configuration. Only the job's tests have run. */
  run(changes?: Config): Promise<StrykerReport>;
}

export async function prepareStryker(
  target: Target,
  runner: Runner,
  settings: MutationSettings,
  scratch: string,
): Promise<Launcher> {
  const { job, sources, needed, related } = target;
  const limits: Limits = { scratch, seconds: settings.seconds };
  const setup = await runner.stryker(job, { ...limits, related });
  const least = runner.leastStryker?.(job.home);
  const stryker = await findStryker(job, { ...setup, least }, settings.stryker, scratch);
  const own = await readOwnConfig(settings.configFile, job, limits);
  const [configFile, reportFile] = [join(scratch, "stryker.json"), join(scratch, "report.json")];
  let config = overlay(configOf(job, { own, setup, stryker, needed, excludedMutations: settings.excludedMutations }), {
    mutate: sources.map((source) => globFor(job, source)),
    concurrency: settings.concurrency,
    jsonReporter: { fileName: reportFile },
    tempDirName: sandboxParent(job, needed, scratch),
  });
  const paths = sources.map((source) => pathFrom(job.root, source));
  const names = listSome(paths, 2);

  function start(changes: Config): Promise<Finished> {
    writeFileSync(configFile, JSON.stringify(overlay(config, changes)));
    rmSync(reportFile, { force: true });
    return runTool(job, {
      name: "Stryker",
      args: [join(stryker.folder, "bin", "stryker.js"), "run", configFile],
      env: setup.env,
      seconds: settings.seconds,
      onOutput(bytes) {
        const progress = /(\d+\/\d+) tested/.exec(bytes.toString())?.[1];
        if (progress) job.tools.notify(`  ${names}: ${progress} mutants tested`);
      },
    });
  }

  async function reportOf(changes: Config): Promise<StrykerReport> {
    const { code, log } = await start(changes);
    const excluded = listAt(config.mutator, "excludedMutations");
    // One mutant that does not parse, such as \V for \v under the u flag, breaks the whole instrumented file.
    if (code !== 0 && /Invalid regular expression/.test(log) && sources.length === 1 && !excluded.includes("Regex")) {
      job.tools.notify(
        `  ${names}: Stryker made a regular expression that does not parse. Going on without its Regex mutants.`,
      );
      config = overlay(config, { mutator: { excludedMutations: [...excluded, "Regex"] } });
      return reportOf(changes);
    }
    if (code !== 0 || !isFile(reportFile)) throw new CallError(`Stryker failed: ${errorLines(log, scratch)}`);
    // The report would be empty, which also means "nothing to mutate".
    if (/did not result in any files|No files found for mutation/.test(log))
      throw new CallError(`Stryker did not find ${names}`);
    return parseStrykerReport(readFileSync(reportFile, "utf8"));
  }

  const othersIn = ({ testFiles = {} }: StrykerReport): string[] =>
    Object.keys(testFiles)
      // Some runners name no file.
      .filter((file) => file !== "")
      .map((file) => resolve(job.home, file))
      .filter((file) => !job.tests.includes(file));

  async function run(changes: Config = {}): Promise<StrykerReport> {
    let report = await reportOf(changes);
    // Tests with unusual names get past the patterns, and are then left out by name.
    if (othersIn(report).length > 0) {
      const leaked = othersIn(report).map((file) => anchored(job, file));
      config = { ...config, ignorePatterns: [...listAt(config, "ignorePatterns"), ...leaked] };
      report = await reportOf(changes);
    }
    const [other] = othersIn(report);
    if (other)
      throw new CallError(`Stryker also ran ${pathFrom(job.root, other)}, which is not one of the pair's tests`);
    return report;
  }

  return { provenance: `stryker ${stryker.version} ${setup.config.testRunner}`, config, run };
}
