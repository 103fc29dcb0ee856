// What scoring needs from a language, and what its worker is asked.
import type { ScoreTask } from "./task.js";

/** In bytes, for one run of the tests on one version of the code. */
export const LIMITS = { memory: 1024 ** 3, file: 16 * 1024 ** 2, printed: 1024 ** 2, report: 8 * 1024 ** 2 };

/** A run is never told which version it has, so nothing that the tests could read says whether to fail. */
export interface Run {
  code: string;
  tests: string;
  files: Readonly<Record<string, string>>;
  /** Of the processor. */
  seconds: number;
  /** Only read the tests. */
  inspect?: true;
  /** Every function of the code does nothing, and returns a meaningless value of this sort. */
  hollow?: "truthy" | "falsy";
  /** Names of tests. */
  skip?: readonly string[];
}

export interface Inspection {
  syntaxError?: string | undefined;
  /** The rule that the tests broke. */
  stop?: string | undefined;
  /** Why the task's own code does not load. */
  broken?: string | undefined;
}

export interface Prepared extends Inspection {
  /** The fields of a run on this version of the code. */
  runOn(code: string): Pick<Run, "code" | "tests">;
}

export interface Engine {
  /** Such as `Python 3.11`. */
  name: string;
  /** Absolute, with no link in it. */
  program: string;
  /** The folder whose `lib` the program needs. */
  prefix: string;
  /** They start a worker, which answers each line of its input with one line. */
  args: readonly string[];
  /** The files that the worker needs in its working folder, by their paths. It sees no other file of ours. */
  files?: Readonly<Record<string, string>>;
  prepare(
    task: ScoreTask,
    tests: string,
    inspect: (run: Omit<Run, "seconds">) => Promise<Inspection>,
  ): Promise<Prepared>;
}
