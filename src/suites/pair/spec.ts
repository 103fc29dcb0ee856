// The keys of a test suite.
import { isRecord } from "../../core/basics/json.js";
import {
  flag,
  listOf,
  mapOf,
  numberIn,
  oneOf,
  oneOrSome,
  optional,
  reject,
  seconds,
  shape,
  text,
  type Validator,
  wholeFrom,
} from "../../core/basics/validate.js";
import { TOP_SCORE } from "../../judges/answer.js";
import { REPORT } from "../../tools/imported/report-commands.js";
import { OUTPUT } from "../../tools/imported/report-run.js";
import { TESTS } from "../../tools/javascript/runners/command.js";
import { isPin, USUAL_STRYKER } from "../../tools/javascript/stryker/version.js";
import type { RunnerChoice } from "../../tools/language.js";
import { ALL_RUNNERS } from "../../tools/languages.js";
import { COMMON_RULES } from "../common.js";

/** `true`, `false` or options. Gives the options, or `false`. */
function switched<T>(options: Validator<T>): Validator<T | false> {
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

const runner: Validator<RunnerChoice> = (value, where) => {
  if (!isRecord(value)) return oneOf(ALL_RUNNERS)(value, where);
  const { command } = shape({ command: text })(value, where);
  if (!command.includes(TESTS))
    reject(`${where}.command`, `must hold ${TESTS}, so that only a pair's own tests count for it.`);
  return { command };
};

const pin: Validator<string> = (value, where) =>
  isPin(String(value))
    ? String(value)
    : reject(where, `must be a version of Stryker such as "${USUAL_STRYKER}", or "9" or "10".`);

/** Stars alone would make an assertion of every call. */
const functionName: Validator<string> = (value, where) => {
  const name = text(value, where);
  return /^[\w$*]+(?:\.[\w$*]+)*$/.test(name) && /[\w$]/.test(name)
    ? name
    : reject(where, 'must be the name of a function, such as "checkCart" or "t.plan*".');
};

const mutationOptions = shape({
  stryker: optional(pin),
  config: optional((value, where): string | false => value !== false && text(value, where)),
  excludedMutations: optional(listOf(text)),
  decorated: optional(flag),
  concurrency: optional(wholeFrom(1)),
  timeout: optional(seconds),
  report: optional(text),
  command: optional(text),
});

/** A command and its report must agree on where that is written. */
function checkReport<T extends { command?: string | undefined; report?: string | undefined }>(
  options: T,
  where: string,
): T {
  const { command, report } = options;
  if (report?.includes(OUTPUT) && !(report.startsWith(`${OUTPUT}/`) && command?.includes(OUTPUT)))
    reject(`${where}.report`, `can hold ${OUTPUT}/ only at its start, and with a "command" that holds it too.`);
  if (command !== undefined && command.includes(REPORT) === (report !== undefined))
    reject(
      `${where}.command`,
      `must either hold ${REPORT}, a new file to write to, or go with a "report" that names what it writes.`,
    );
  return options;
}

const coverageOptions = shape({ report: optional(text), command: optional(text), timeout: optional(seconds) });

const mutation: Validator<ReturnType<typeof mutationOptions>> = (value, where) => {
  const options = checkReport(mutationOptions(value, where), where);
  const unused =
    options.command &&
    (["config", "excludedMutations", "decorated", "stryker", "concurrency"] as const).find(
      (key) => options[key] !== undefined,
    );
  if (unused) reject(`${where}.${unused}`, 'has no effect on a "command". Remove one of them.');
  const idle =
    options.report && (["config", "excludedMutations", "decorated"] as const).find((key) => options[key] !== undefined);
  return idle ? reject(`${where}.${idle}`, 'has no effect on an imported "report". Remove one of them.') : options;
};

export const testSuite = shape({
  ...COMMON_RULES,
  pairs: (value, where) => (typeof value === "string" ? oneOf(["auto"])(value, where) : pairMap(value, where)),
  include: optional(oneOrSome(text)),
  exclude: optional(oneOrSome(text)),
  runner: optional(runner),
  python: optional(text),
  nodeArgs: optional(listOf(text)),
  dotnet: optional(shape({ project: optional(text), testProject: optional(text), framework: optional(text) })),
  assertionFunctions: optional(listOf(functionName)),
  blockOn: optional(listOf(text)),
  mutation: switched(mutation),
  coverage: switched((value, where) => checkReport(coverageOptions(value, where), where)),
  thresholds: limits,
  tolerance: limits,
  weights: optional(shape({ judge: weight, mutation: weight, coverage: weight })),
});

export type CheckedTestSuite = ReturnType<typeof testSuite>;
