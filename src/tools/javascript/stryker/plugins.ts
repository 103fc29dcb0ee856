// What is known about Stryker's plugin for each test runner.
import { ownValue } from "../../../core/basics/json.js";
import { installedPackage } from "../../../host/typescript/resolve.js";
import type { RunnerChoice } from "../../job.js";
import { isAtLeast, STRYKER_TEN } from "./version.js";

/** The major versions of each runner with which `@stryker-mutator/RUNNER-runner` gives right answers. */
const MAJORS: Record<string, { least: number; most?: number }> = {
  jest: { least: 22 },
  vitest: { least: 2 },
  mocha: { least: 8, most: 11 },
  jasmine: { least: 4, most: 6 },
};

/** Says whether Stryker has a plugin for this version of a runner, or for any version if none is given. */
export function pluginFits(runner: string, version: string | undefined): boolean {
  const majors = ownValue(MAJORS, runner);
  if (majors === undefined || version === undefined) return majors !== undefined;
  const major = Number.parseInt(version, 10);
  return major >= majors.least && major <= (majors.most ?? major);
}

/**
 * Gives the oldest Stryker that is right with the project's runner. Before 10.1, Stryker runs no test inside a
 * `describe` of vitest 5, and reports survivors.
 */
export const leastStryker = (runner: RunnerChoice, home: string): string | undefined =>
  runner === "vitest" && isAtLeast(installedPackage("vitest", home)?.version ?? "0", "5") ? STRYKER_TEN : undefined;
