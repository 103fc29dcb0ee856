// What a JavaScript test runner is, and what the runners share. `runners.ts` lists them.

import { join } from "node:path";
import { CallError } from "../../../core/basics/errors.js";
import { shellWord } from "../../../core/basics/text.js";
import { readConfig } from "../../../host/disk.js";
import { type Command, type Finished, runProcess, toolEnvironment } from "../../../host/processes/process.js";
import { type InstalledPackage, installedPackage } from "../../../host/typescript/resolve.js";
import type { Job, Limits, TestOptions, TestRun } from "../../job.js";

export interface StrykerSetup {
  /** The runner plugin's package. The command runner has none. */
  plugin?: string;
  /** The newest Stryker 10 that has the plugin, if that is not the usual one. Core and plugin must be of one version. */
  newestTen?: string;
  /** The project's package that the plugin imports. */
  borrows?: string;
  config: Record<string, unknown>;
  env?: NodeJS.ProcessEnv;
}

/** A test runner. */
export interface Runner {
  package: string;
  /** Whether a project uses it, by its test script and by what its tests import. */
  isUsed(project: { script: string; testImports: readonly string[] }): boolean;
  /** Globs, from the package's folder, for its configuration files. */
  configFiles: readonly string[];
  /** Its keys in `package.json`. */
  manifestKeys: readonly string[];
  /** The flags in a test script that decide how tests load. Recordings hold their hash, so the form must not change. */
  flagsIn(script: string): string[];
  /** Files beside the tests that it loads without being told to. */
  companions?(job: Pick<Job, "home" | "tests">): string[];
  /** Globs, from the package's folder, for further files that its configuration loads. */
  supportGlobs?(home: string): string[];
  /** No test file can affect another, and Stryker's report says which test met which mutant. */
  isolatesFiles?: boolean;
  /** For `init`'s estimate: on two cores, with quick tests. */
  secondsPerMutant: number;
  /** Its configuration can keep it from running a test file that it is given. */
  filtersFiles?: true;
  /** It fails a file that declares no test, where other runners take a plain script of assertions for a test. */
  needsDeclaredTests?: true;
  /** How it says that a test passed the runner's own time limit. Such a mutant is tried again. */
  timeoutMessage?: RegExp;
  /** The command that runs all of a project's tests. By default it is `npx` and the package. */
  plainCommand?: string;
  /** The key of Stryker's configuration that holds the settings of its plugin. A project's own value is kept. */
  strykerKey?: string;
  /** The major versions of it with which `@stryker-mutator/PACKAGE-runner` gives right answers, if there is one. */
  pluginMajors?: { least: number; most?: number };
  /** The oldest Stryker that gives right answers with the project's version of the runner. */
  leastStryker?(home: string): string | undefined;
  runTests(job: Job, options: TestOptions): Promise<TestRun>;
  /** With `related`, it may run only those tests that import the mutated file. */
  stryker(job: Job, options: Limits & { related: boolean }): Promise<StrykerSetup>;
}

type Tool = Omit<Command, "program" | "cwd" | "env"> & Partial<Pick<Command, "program" | "env">>;

/** A tool, by default Node, in the package's folder, with the variables of its test script and then those of `env`. */
export function runTool(job: Job, { env, ...command }: Tool): Promise<Finished> {
  const all = { ...toolEnvironment(job.root), ...job.env, ...env };
  return runProcess({ program: process.execPath, ...command, cwd: job.home, env: all });
}

export function packageOf(name: string, job: Job): InstalledPackage {
  const found = installedPackage(name, job.home);
  if (!found) throw new CallError(`${name} is not installed. Install the project's dependencies first`);
  return found;
}

export function binOf({ folder }: InstalledPackage, name: string): string {
  const { bin } = readConfig(join(folder, "package.json"));
  return join(folder, typeof bin === "string" ? bin : String((bin as Record<string, string>)[name]));
}

/** Says whether Stryker's plugin for a runner works with this version of the runner. */
export function pluginFits({ pluginMajors }: Runner, version: string): boolean {
  const major = Number.parseInt(version, 10);
  return pluginMajors !== undefined && major >= pluginMajors.least && major <= (pluginMajors.most ?? major);
}

/** For a version of a runner that Stryker has no plugin for. */
export const commandSetup = (words: readonly string[]): StrykerSetup => ({
  config: { testRunner: "command", commandRunner: { command: words.map(shellWord).join(" ") } },
});
