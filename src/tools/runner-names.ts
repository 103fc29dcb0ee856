// The names that a suite's `runner` can have, by language. This file imports nothing from Node.
import { JAVASCRIPT_RUNNERS } from "./javascript/runners/names.js";

export const RUNNER_NAMES = {
  javascript: JAVASCRIPT_RUNNERS,
  python: ["pytest", "unittest"],
  csharp: ["dotnet"],
} as const;

export const ALL_RUNNERS = Object.values(RUNNER_NAMES).flat();
