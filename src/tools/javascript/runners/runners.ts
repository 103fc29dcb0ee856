// The table of JavaScript test runners, and how to tell which one a project uses.
import { join } from "node:path";
import { readConfig } from "../../../host/disk.js";
import type { RunnerChoice } from "../../job.js";
import { TESTS } from "../../job.js";
import { dependenciesOf, testScript } from "../test-script.js";
import { commandRunner } from "./command.js";
import { jasmine } from "./jasmine.js";
import { jest } from "./jest.js";
import { mocha } from "./mocha.js";
import { JAVASCRIPT_RUNNERS } from "./names.js";
import { nodeTest } from "./node-test.js";
import type { Runner } from "./runner.js";
import { vitest } from "./vitest.js";

type RunnerName = (typeof JAVASCRIPT_RUNNERS)[number];

export const RUNNERS: Record<RunnerName, Runner> = { vitest, jest, mocha, jasmine, node: nodeTest };

/** Runners that need nothing but a command line. Recordings hold its hash, so these must not change. */
const COMMANDS = ["ava --tap", "tape", "qunit"].map((start) => ({ command: `${start} ${TESTS}` }));

export const runnerOf = (choice: RunnerChoice): Runner =>
  typeof choice === "string" ? RUNNERS[choice as RunnerName] : commandRunner(choice.command);

const CHOICES: RunnerChoice[] = [...JAVASCRIPT_RUNNERS, ...COMMANDS];

/** Lists the runners that a script starts. */
export const runnersIn = (script: string): RunnerChoice[] =>
  CHOICES.filter((choice) => runnerOf(choice).isUsed({ script, testImports: [] }));

/** Lists the runners among a package's dependencies. */
export function installedRunners(home: string): RunnerChoice[] {
  const dependencies = dependenciesOf(readConfig(join(home, "package.json")));
  return CHOICES.filter((choice) => dependencies.includes(runnerOf(choice).package));
}

/** Finds the runner that a test imports, among those that cannot run each other's tests. */
export const importedRunner = (testImports: readonly string[]): RunnerChoice | undefined =>
  JAVASCRIPT_RUNNERS.find((name) => RUNNERS[name].isUsed({ script: "", testImports }));

/**
 * Gives a function that finds the runner of a package's tests. It goes by what they import, else by the test script,
 * else by the only runner among the dependencies.
 */
export function runnerDetector(home: string): (testImports: readonly string[]) => RunnerChoice | undefined {
  const [[scripted], installed] = [runnersIn(testScript(home)), installedRunners(home)];
  return (testImports) =>
    importedRunner(testImports) ??
    scripted ??
    COMMANDS.find((choice) => testImports.includes(runnerOf(choice).package)) ??
    (installed.length === 1 ? installed[0] : undefined);
}

export const detectRunner = (home: string, testImports: readonly string[]): RunnerChoice | undefined =>
  runnerDetector(home)(testImports);
