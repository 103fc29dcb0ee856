// What every tool is given to work on, whatever its language.

import type { TestFacts } from "../assertions/pair/pair.js";
import type { Performed } from "../core/call.js";
import { pathFrom } from "../host/disk.js";

/** How far one suite's recording has come in one stage. `total` may be an estimate, which later reports correct. */
export interface Progress {
  suite: string;
  of: "test files" | "mutants";
  done: number;
  total: number;
}

/** What `record` lets the tools do, and how they tell the user. */
export interface ToolOptions {
  /** Whether a missing tool may be installed into the per-user cache. */
  install: boolean;
  notify(message: string): void;
  /** It is told how far a long piece of a tool's work has come. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Gives a file's text at the git ref of `record --since`. Functions that are the same there need not be mutated yet. */
  textSince?: ((path: string) => string | undefined) | undefined;
  /** Says whether the gate can give a verdict while the mutants of a source's function with this code are left for later. */
  mayDefer?: ((suite: string, source: string, code: string) => boolean) | undefined;
}

/** A suite's `runner`. */
export type RunnerChoice = string | { command: string };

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

export interface Limits {
  seconds: number;
  /** A folder for reports and the like. It is removed afterwards. */
  scratch: string;
}

/** What a run of a pair's tests is asked for, and what it gives. */
export type TestOptions = Limits & { coverage: boolean };
export type TestRun = Performed<TestFacts>;

/** In a command, this stands for the test files of a pair. */
export const TESTS = "{tests}";

/** A path as a glob that matches only itself, in the dialects of Node, Stryker and the runners. */
export const literalGlob = (path: string): string => path.replace(/[[(*?]/g, "[$&]");

/** Gives a file as such a glob, from the folder of the pair's package. */
export const globFor = ({ home }: Pick<Job, "home">, file: string): string => literalGlob(pathFrom(home, file));
