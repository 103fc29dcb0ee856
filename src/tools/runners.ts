import { join } from "node:path";
import { referencesIn } from "../analysis/imports.js";
import { isRecord } from "../core/json.js";
import { readConfig, readUserText } from "../host/disk.js";
import { nodeTest } from "./node-test.js";
import type { Runner } from "./runner.js";
import { testScript } from "./test-script.js";
import { vitest } from "./vitest.js";

export const RUNNERS = { vitest, node: nodeTest } satisfies Record<string, Runner>;
export type RunnerName = keyof typeof RUNNERS;
export const RUNNER_NAMES = Object.keys(RUNNERS) as RunnerName[];

/** What the tests import says more than the package's scripts do. */
export function detectRunner(home: string, tests: readonly string[]): RunnerName | undefined {
  const manifest = readConfig(join(home, "package.json"));
  const dependencies = [manifest.dependencies, manifest.devDependencies].filter(isRecord).flatMap(Object.keys);
  const testImports = tests.flatMap((test) => referencesIn(readUserText(test)).modules);
  return (
    RUNNER_NAMES.find((name) => RUNNERS[name].isUsed({ script: "", dependencies: [], testImports })) ??
    RUNNER_NAMES.find((name) => RUNNERS[name].isUsed({ script: testScript(home), dependencies, testImports: [] }))
  );
}
