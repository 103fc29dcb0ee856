import type { TestFacts } from "../assertions/pair.js";
import type { Performed } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { type InstalledPackage, installedPackage } from "../host/resolve.js";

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

/** The newest that runs on Node 20. */
export const STRYKER_VERSION = "9.6.1";

export interface StrykerSetup {
  /** The runner plugin's package. The command runner has none. */
  plugin?: string;
  /** The Stryker to install where the project has none that fits. */
  version: string;
  /** The project's package that the plugin imports. */
  borrows?: string;
  /** Whether the project's own Stryker gives right answers with this runner. */
  fits?(version: string): boolean;
  config: Record<string, unknown>;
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
  runTests(job: Job, options: Limits & { coverage: boolean }): Promise<Performed<TestFacts>>;
  stryker(job: Job, limits: Limits): Promise<StrykerSetup>;
}

export function packageOf(name: string, job: Job): InstalledPackage {
  const found = installedPackage(name, job.home);
  if (!found) throw new CallError(`${name} is not installed. Install the project's dependencies first`);
  return found;
}

/** A path as a glob that matches only itself, in the dialects of Node, Stryker and the runners. */
export const literalGlob = (path: string): string => path.replace(/[[(*?]/g, "[$&]");
