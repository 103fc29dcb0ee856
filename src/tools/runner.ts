import { join } from "node:path";
import type { TestFacts } from "../assertions/pair/pair.js";
import { CallError } from "../core/basics/errors.js";
import { shellWord } from "../core/basics/text.js";
import type { Performed } from "../core/call.js";
import { readConfig } from "../host/disk.js";
import { type Command, type Finished, runProcess, toolEnvironment } from "../host/processes/process.js";
import { type InstalledPackage, installedPackage } from "../host/typescript/resolve.js";

/** What `record` lets the tools do, and how they tell the user. */
export interface ToolOptions {
  /** Whether a missing tool may be installed into the per-user cache. */
  install: boolean;
  notify(message: string): void;
}

/** One pair, as the tools see it. All paths are absolute. */
export interface Job {
  root: string;
  /** The folder of the package that owns the pair. The tools run there. */
  home: string;
  source: string;
  tests: readonly string[];
  /** Flags for Node that the suite gives in place of those in the test script. */
  nodeArgs: readonly string[] | undefined;
  /** The variables that the test script sets for the runner. */
  env: Readonly<Record<string, string>>;
  tools: ToolOptions;
}

export interface StrykerSetup {
  /** The runner plugin's package. The command runner has none. */
  plugin?: string;
  /** The project's package that the plugin imports. */
  borrows?: string;
  config: Record<string, unknown>;
  env?: NodeJS.ProcessEnv;
}

export interface Limits {
  seconds: number;
  /** A folder for reports and the like. It is removed afterwards. */
  scratch: string;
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
  /** The oldest Stryker that gives right answers with the project's version of the runner. */
  leastStryker?(home: string): string | undefined;
  runTests(job: Job, options: Limits & { coverage: boolean }): Promise<Performed<TestFacts>>;
  /** With `related`, it may run only those tests that import the mutated file. */
  stryker(job: Job, options: Limits & { related: boolean }): Promise<StrykerSetup>;
}

/** A tool, by default Node, in the package's folder, with the variables of its test script and then those of `env`. */
export function runTool(
  job: Job,
  {
    env,
    ...command
  }: Omit<Command, "program" | "cwd" | "env"> & { program?: string; env?: NodeJS.ProcessEnv | undefined },
): Promise<Finished> {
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

/** For a version of a runner that Stryker has no plugin for. */
export const commandSetup = (words: readonly string[]): StrykerSetup => ({
  config: { testRunner: "command", commandRunner: { command: words.map(shellWord).join(" ") } },
});

/** A path as a glob that matches only itself, in the dialects of Node, Stryker and the runners. */
export const literalGlob = (path: string): string => path.replace(/[[(*?]/g, "[$&]");
