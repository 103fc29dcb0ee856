import { join } from "node:path";
import { referencesIn } from "../analysis/imports.js";
import { isRecord } from "../core/json.js";
import { readConfig, readUserText } from "../host/disk.js";
import { jest } from "./jest.js";
import { mocha } from "./mocha.js";
import { nodeTest } from "./node-test.js";
import type { Runner } from "./runner.js";
import { testScript } from "./test-script.js";
import { vitest } from "./vitest.js";

export const RUNNERS = { vitest, jest, mocha, node: nodeTest } satisfies Record<string, Runner>;
export type RunnerName = keyof typeof RUNNERS;
export const RUNNER_NAMES = Object.keys(RUNNERS) as RunnerName[];

/** By what the tests import, else by the test script, else by the only runner among the dependencies. */
export function detectRunner(home: string, tests: readonly string[]): RunnerName | undefined {
  const manifest = readConfig(join(home, "package.json"));
  const dependencies = [manifest.dependencies, manifest.devDependencies].filter(isRecord).flatMap(Object.keys);
  const testImports = tests.flatMap((test) => referencesIn(readUserText(test)).modules);
  const installed = RUNNER_NAMES.filter((name) => dependencies.includes(RUNNERS[name].package));
  return (
    RUNNER_NAMES.find((name) => RUNNERS[name].isUsed({ script: "", testImports })) ??
    RUNNER_NAMES.find((name) => RUNNERS[name].isUsed({ script: testScript(home), testImports: [] })) ??
    (installed.length === 1 ? installed[0] : undefined)
  );
}
