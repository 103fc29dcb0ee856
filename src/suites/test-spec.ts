// The keys of a test suite.
import { TOP_SCORE } from "../assertions/judge.js";
import { isRecord } from "../core/json.js";
import {
  flag,
  listOf,
  mapOf,
  numberIn,
  oneOf,
  oneOrSome,
  optional,
  type Rule,
  seconds,
  shape,
  text,
} from "../core/rules.js";
import { RUNNER_NAMES } from "../tools/runners.js";
import { COMMON_RULES } from "./common.js";

/** `true`, `false` or options. Gives the options, or `false`. */
function switched<T>(options: Rule<T>): Rule<T | false> {
  return (value = true, where) => (isRecord(value) ? options(value, where) : flag(value, where) && options({}, where));
}

const percentage = optional(numberIn(0, 100));
const limits = optional(
  shape({
    mutation: percentage,
    lines: percentage,
    branches: percentage,
    judge: optional(numberIn(0, TOP_SCORE)),
    combined: percentage,
  }),
);
const weight = optional(numberIn(0, 1000));
const pairMap = mapOf(oneOrSome(text));

export const testSuite = shape({
  ...COMMON_RULES,
  pairs: (value, where) => (typeof value === "string" ? oneOf(["auto"])(value, where) : pairMap(value, where)),
  runner: optional(oneOf(RUNNER_NAMES)),
  nodeArgs: optional(listOf(text)),
  mutation: switched(shape({ excludedMutations: optional(listOf(text)), timeout: optional(seconds) })),
  coverage: switched(shape({ timeout: optional(seconds) })),
  thresholds: limits,
  tolerance: limits,
  weights: optional(shape({ judge: weight, mutation: weight, coverage: weight })),
});

export type CheckedTestSuite = ReturnType<typeof testSuite>;
