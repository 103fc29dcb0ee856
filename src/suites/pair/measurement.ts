// What the coverage and mutation calls of a pair have in common.
import { extname, resolve } from "node:path";
import type { Anchors } from "../../analysis/anchors.js";
import { isCode } from "../../analysis/javascript/imports.js";
import { isCallError } from "../../core/basics/errors.js";
import { hashValue } from "../../core/basics/hash.js";
import { canonical } from "../../core/basics/json.js";
import type { Freshness, Hashes } from "../../core/call.js";
import type { Ports } from "../../core/ports.js";
import { pathFrom } from "../../host/disk.js";
import type { CodeHashes } from "../../tools/code-hashes.js";
import type { ImportedReports } from "../../tools/imported/imported-reports.js";
import { commandInputs, type ReportCommands } from "../../tools/imported/report-commands.js";
import type { PairJob, Toolchain } from "../../tools/language.js";
import type { CheckedTestSuite } from "./spec.js";

export interface PairSetup {
  suite: Pick<CheckedTestSuite, "mutation" | "coverage">;
  job: PairJob;
  toolchain: Toolchain;
  hashes: CodeHashes;
  dependencies: Hashes;
  reports: ImportedReports;
  commands: ReportCommands;
}

export interface ToolCall {
  inputs: Hashes;
  freshness: Freshness;
  /** The source's exact hash. Where a result has another, its places are found again by their anchors. */
  layout: string;
  anchors(): Anchors | undefined;
  /** Every file that is an input. Absolute. */
  needed(): string[];
}

/** `options` are the suite's for this tool, and `configGlobs` name its own configuration files from the root. */
export function toolCall(
  setup: PairSetup,
  ports: Ports,
  options: Record<string, unknown> & { command?: string | undefined; report?: string | undefined },
  configGlobs: readonly string[] = [],
): ToolCall {
  const { job, toolchain, hashes, dependencies } = setup;
  const short = (file: string): string => pathFrom(job.root, file);
  const settings = {
    runner: hashValue(ports, { name: job.runner, nodeArgs: job.nodeArgs }),
    options: hashValue(ports, options),
    ...dependencies,
    ...commandInputs(options, job.root, ports),
  };
  const traced = toolchain.trace(job, { ports, hashes, settings, configGlobs, isTestRun: "coverage" in options });
  const { tracer } = traced;
  const files = (): string[] => tracer.files().map(short);
  const { mutation, coverage } = setup.suite;
  const mayBuild = typeof job.runner === "object" || (coverage && coverage.command !== undefined);
  function rewrites(path: string): boolean {
    // A mutation tool may work in place, tests may write their data again, and a command may build what they import.
    if (mutation && mutation.command !== undefined) return true;
    if ([job.source, ...job.tests].map(short).includes(path) || `file:${path}` in dependencies) return false;
    return mayBuild || !(isCode(path) || extname(path) === extname(job.source));
  }
  return {
    inputs: { ...settings, tests: hashValue(ports, job.tests.map(short)) },
    freshness: { ...traced, files, rewrites },
    layout: ports.files.hash(short(job.source)),
    anchors: () => hashes.anchorsIn(short(job.source)),
    needed: () => [
      ...tracer.files(),
      ...Object.keys(dependencies).map((name) => resolve(job.root, name.slice("file:".length))),
    ],
  };
}

/** A report that is absent, or that does not fit today's files, is no reason to drop a fresh recording. */
export function differs(recorded: unknown, reported: () => unknown): boolean {
  try {
    return canonical(reported() ?? null) !== canonical(recorded ?? null);
  } catch (error) {
    if (isCallError(error)) return false;
    throw error;
  }
}
