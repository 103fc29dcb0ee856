// The table of JavaScript test runners, and how to tell which one a project uses.
import { join } from "node:path";
import { isRecord } from "../../../core/basics/json.js";
import { readConfig } from "../../../host/disk.js";
import type { RunnerChoice } from "../../job.js";
import { TESTS } from "../../job.js";
import { testScript } from "../test-script.js";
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

/** By what the tests import, else by the test script, else by the only runner among the dependencies. */
export function detectRunner(home: string, testImports: readonly string[]): RunnerChoice | undefined {
  const manifest = readConfig(join(home, "package.json"));
  const dependencies = [manifest.dependencies, manifest.devDependencies].filter(isRecord).flatMap(Object.keys);
  const choices: RunnerChoice[] = [...JAVASCRIPT_RUNNERS, ...COMMANDS];
  const installed = choices.filter((choice) => dependencies.includes(runnerOf(choice).package));
  const script = testScript(home);
  return (
    JAVASCRIPT_RUNNERS.find((name) => RUNNERS[name].isUsed({ script: "", testImports })) ??
    choices.find((choice) => runnerOf(choice).isUsed({ script, testImports: [] })) ??
    COMMANDS.find((choice) => testImports.includes(runnerOf(choice).package)) ??
    (installed.length === 1 ? installed[0] : undefined)
  );
}
