// What a JavaScript test runner is, and what the runners share. `runners.ts` lists them.

import { join } from "node:path";
import type { TestFacts } from "../../../assertions/pair/pair.js";
import { CallError } from "../../../core/basics/errors.js";
import type { LineReport } from "../../../formats/tool-reports/coverage.js";
import { isInside, readConfig } from "../../../host/disk.js";
import { type Command, type Finished, runProcess, toolEnvironment } from "../../../host/processes/process.js";
import { type InstalledPackage, installedPackage } from "../../../host/typescript/resolve.js";
import type { Job, Limits } from "../../job.js";

/** Test files for one start of a runner. A `source` in TypeScript tells node:test that it needs a loader. */
export type RunJob = Omit<Job, "source"> & { source?: string | undefined };

export interface RunOptions extends Limits {
  /** The files whose coverage is wanted. Without them, none is measured. */
  sources?: readonly string[] | undefined;
  /** It is given where the job's variables load reach/watch.ts. `forget` drops what an abandoned start has logged. */
  watcher?: { forget(): void };
}

/** Says whether coverage is wanted of a file outside the runner's folder. Most tools pass over those unless told. */
export const measuresOutside = ({ home }: RunJob, sources: readonly string[] = []): boolean =>
  sources.some((source) => !isInside(home, source));

/** What one start of a runner showed. */
export interface Ran {
  facts: TestFacts;
  /** The test files that the runner passed over, and the key of its configuration that is likely the reason. */
  leftOut?: { files: string[]; key: string };
  /** The coverage by absolute path, with the tool that measured it if that is not the runner. */
  measured?: { files: LineReport; tool?: string } | undefined;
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
  companions?(job: Pick<RunJob, "home" | "tests">): string[];
  /** Globs, from the package's folder, for further files that its configuration loads. */
  supportGlobs?(home: string): string[];
  /** For `init`'s estimate: on two cores, with quick tests. */
  secondsPerMutant: number;
  /** Its configuration can keep it from running a test file that it is given. */
  filtersFiles?: true;
  /** It fails a file that declares no test, where other runners take a plain script of assertions for a test. */
  needsDeclaredTests?: true;
  /** The command that runs all of a project's tests. By default it is `npx` and the package. */
  plainCommand?: string;
  /** Gives its name and version. Recordings hold this text, so the form must not change. */
  describe(job: RunJob): string;
  run(job: RunJob, options: RunOptions): Promise<Ran>;
}

type Tool = Omit<Command, "program" | "cwd" | "env"> & Partial<Pick<Command, "program" | "env">>;

/** A tool, by default Node, in the package's folder, with the variables of its test script and then those of `env`. */
export function runTool(job: RunJob, { env, ...command }: Tool): Promise<Finished> {
  const all = { ...toolEnvironment(job.root), ...job.env, ...env };
  return runProcess({ program: process.execPath, ...command, cwd: job.home, env: all });
}

export function packageOf(name: string, job: RunJob): InstalledPackage {
  const found = installedPackage(name, job.home);
  if (!found) throw new CallError(`${name} is not installed. Install the project's dependencies first`);
  return found;
}

export function binOf({ folder }: InstalledPackage, name: string): string {
  const { bin } = readConfig(join(folder, "package.json"));
  return join(folder, typeof bin === "string" ? bin : String((bin as Record<string, string>)[name]));
}
