import type { TestFacts } from "../assertions/pair.js";
import type { Performed } from "../core/call.js";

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
  tools: ToolOptions;
}

export interface StrykerSetup {
  /** The runner plugin's package. */
  plugin: string;
  /** The Stryker to install where the project has none that fits. */
  version: string;
  /** Packages to install beside it. */
  peers: string[];
  /** Whether the project's own Stryker gives right answers with this runner. */
  fits(version: string): boolean;
  config: Record<string, unknown>;
}

/** A test runner. */
export interface Runner {
  /** Whether a project uses it, by its `package.json` and by what its tests import. */
  isUsed(project: { script: string; dependencies: readonly string[]; testImports: readonly string[] }): boolean;
  /** Globs, from the package's folder, for its configuration files. */
  configFiles: readonly string[];
  /** Its keys in `package.json`. */
  manifestKeys: readonly string[];
  /** Whether it takes Node flags from the test script. */
  takesNodeArgs: boolean;
  runTests(job: Job, options: { coverage: boolean; seconds: number; scratch: string }): Promise<Performed<TestFacts>>;
  stryker(job: Job): StrykerSetup;
}

/** A path as a glob that matches only itself, in the dialects of Node, Stryker and vitest. */
export const literalGlob = (path: string): string => path.replace(/[[(*?]/g, "[$&]");
