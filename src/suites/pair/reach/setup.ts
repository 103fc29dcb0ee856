// This folder gates a suite's sources by the functions that its tests execute. It has three sorts of recording.
//
// 1. Each test file is run by itself (reach-call.ts). Its recording says how its tests did and which functions it
//    executed, and is stale when any code that it depends on has changed (dependencies.ts).
// 2. A source's coverage (coverage-call.ts) has a piece for each function. A piece holds while the function is the same
//    and its tests cover the same parts of it. Stale pieces come from one run of all the tests that execute them.
// 3. A source's mutation (mutation-call.ts) has a piece for each function, which lists its mutants, and a piece for
//    each test file, which says what it did on them (mutant-pieces.ts) and into which other functions they sent
//    it (detours.ts). Only what no piece answers is tried again.
//
// No recording has a hash of a whole source, so edits to functions that no test file shares touch different lines of
// the store. This file defines what the three have in common.
import { resolve } from "node:path";
import { compareText } from "../../../core/basics/text.js";
import type { Hashes } from "../../../core/call.js";
import type { Ports } from "../../../core/ports.js";
import type { FunctionTools, TestsJob } from "../../../tools/function-tools.js";
import type { RunnerChoice, ToolOptions } from "../../../tools/job.js";
import type { CheckedTestSuite } from "../spec.js";
import type { CodeReader } from "./code.js";

/** Where and how tests are started. Test files with the same `key` can run together. */
export interface Launch {
  key: string;
  /** The absolute path of the folder in which the runner starts. */
  home: string;
  runner: RunnerChoice;
  byFunction: FunctionTools;
}

export interface TestFile {
  /** The path starts at the project's root. */
  path: string;
  launch: Launch;
  /** The slot of its recording. A listed test has one for each package whose sources it is listed for. */
  slot: string;
  /** The sources that the suite lists it for. */
  listedFor: string[];
  /** Lists the project's files that its imports lead to, by their paths from the root. */
  mayLoad(): readonly string[];
}

export interface ReachSetup {
  root: string;
  ports: Ports;
  tools: ToolOptions;
  suite: Pick<CheckedTestSuite, "name" | "mutation" | "coverage" | "nodeArgs">;
  /** The files that the suite's `dependsOn` matches. */
  dependencies: Hashes;
  read: CodeReader;
}

export function jobOf(
  { root, suite, tools }: ReachSetup,
  { home, runner }: Launch,
  tests: readonly string[],
): TestsJob {
  return { root, home, runner, tools, nodeArgs: suite.nodeArgs, tests: tests.map((test) => resolve(root, test)) };
}

/** Sorts pieces as the store does. In another order they would count as changed, and `record` would write them again. */
export const inStoredOrder = <P extends { name: string }>(pieces: readonly P[]): P[] =>
  pieces.toSorted((a, b) => compareText(a.name, b.name));

/** Gives the time limit in seconds for one run of tests. */
export function testSeconds({ suite }: ReachSetup): number {
  const { timeout = 600 } = suite.coverage || {};
  return timeout;
}
