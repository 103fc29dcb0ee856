// This folder measures a source and its tests as a whole, where ../reach/ cannot go by functions: for C#, and for a report
// that is imported or that a command writes. It also checks such recordings of other pairs, which older stores hold.
//
// A measurement is a pair's coverage call or its mutation call. This file works out what both need: the inputs that
// make a recording stale, and the means to find recorded places in a source that was reformatted since.
import { extname, resolve } from "node:path";
import { isCode } from "../../../analysis/javascript/imports.js";
import { isCallError } from "../../../core/basics/errors.js";
import { hashValue } from "../../../core/basics/hash.js";
import { canonical } from "../../../core/basics/json.js";
import type { Call, Hashes } from "../../../core/call.js";
import type { Ports } from "../../../core/ports.js";
import { pathFrom } from "../../../host/disk.js";
import type { CodeHashes } from "../../../tools/code-hashes.js";
import type { ImportedReports } from "../../../tools/imported/imported-reports.js";
import { commandInputs, type ReportCommands } from "../../../tools/imported/report-commands.js";
import type { PairJob, Toolchain } from "../../../tools/toolchain.js";
import type { CheckedTestSuite } from "../spec.js";

/** Everything that the calls of one pair need. All but `job` and `toolchain` is shared by the whole suite. */
export interface PairSetup {
  suite: Pick<CheckedTestSuite, "mutation" | "coverage">;
  job: PairJob;
  toolchain: Toolchain;
  hashes: CodeHashes;
  dependencies: Hashes;
  reports: ImportedReports;
  commands: ReportCommands;
  /** A report need not have the source, since no test executes it or it has no code of its own. */
  mayBeUnreported?: boolean;
}

/** Says whether a suite takes this tool's figures from a report or from a command. */
export function isImported(suite: PairSetup["suite"], tool: "mutation" | "coverage"): boolean {
  const { report, command } = suite[tool] || {};
  return (report ?? command) !== undefined;
}

export interface WholeCall<R> {
  call: Call<R>;
  /** Gives a result with its places as they are in today's source. */
  forToday(result: R): R;
}

export type Measurement = ReturnType<typeof prepareMeasurement>;

/**
 * `options` are the suite's settings for this tool. `configGlobs` match the tool's own configuration files, from the
 * project's root.
 */
export function prepareMeasurement(
  setup: PairSetup,
  ports: Ports,
  options: Record<string, unknown> & { command?: string | undefined; report?: string | undefined },
  configGlobs: readonly string[] = [],
) {
  const { job, toolchain, hashes, dependencies } = setup;
  const fromRoot = (file: string): string => pathFrom(job.root, file);
  const settings = {
    runner: hashValue(ports, { name: job.runner, nodeArgs: job.nodeArgs }),
    options: hashValue(ports, options),
    ...dependencies,
    ...commandInputs(options, job.root, ports),
  };
  const traced = toolchain.trace(job, { ports, hashes, settings, configGlobs, isTestRun: "coverage" in options });
  const { tracer } = traced;
  const files = (): string[] => tracer.files().map(fromRoot);
  const { mutation, coverage } = setup.suite;
  const mayBuild = typeof job.runner === "object" || (coverage && coverage.command !== undefined);
  function rewrites(path: string): boolean {
    // A mutation command may edit any file in place, as Stryker's `--inPlace` does
    // (https://github.com/stryker-mutator/stryker/commit/2685a7eb86c808c363aad3151f2c67f273bdf314). Apart from that,
    // tests may write their data files again, and a command may build the code that they import.
    if (mutation && mutation.command !== undefined) return true;
    if ([job.source, ...job.tests].map(fromRoot).includes(path) || `file:${path}` in dependencies) return false;
    return mayBuild || !(isCode(path) || extname(path) === extname(job.source));
  }
  return {
    inputs: { ...settings, tests: hashValue(ports, job.tests.map(fromRoot)) },
    freshness: { ...traced, files, rewrites },
    /**
     * The hash of the source's exact text. A fresh recording with another `layout` was made before a cosmetic edit, so
     * its lines and columns must be found again through `anchors`.
     */
    layout: ports.files.hash(fromRoot(job.source)),
    anchors: () => hashes.anchorsIn(fromRoot(job.source)),
    /** Gives the absolute path of every file that is an input. */
    needed: () => [
      ...tracer.files(),
      ...Object.keys(dependencies).map((name) => resolve(job.root, name.slice("file:".length))),
    ],
  };
}

/**
 * Says whether an imported report now has other figures than the recording. A report that is absent, or that does not
 * fit today's files, counts as no difference, since it is no reason to drop a fresh recording.
 */
export function reportDiffers(recorded: unknown, reported: () => unknown): boolean {
  try {
    return canonical(reported() ?? null) !== canonical(recorded ?? null);
  } catch (error) {
    if (isCallError(error)) return false;
    throw error;
  }
}
