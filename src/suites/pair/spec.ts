// The validator of a test suite's keys. `define-test-suite.ts` has the same keys as a documented type.
import { isRecord } from "../../core/basics/json.js";
import { escapeRegex } from "../../core/basics/text.js";
import {
  described,
  either,
  falseOr,
  flag,
  isString,
  listOf,
  mapOf,
  named,
  numberIn,
  oneOf,
  oneOrSome,
  optional,
  refine,
  reject,
  seconds,
  shape,
  text,
  type Validator,
  wholeFrom,
  withSchema,
} from "../../core/basics/validate.js";
import { TOP_SCORE } from "../../judges/answer.js";
import { REPORT } from "../../tools/imported/report-commands.js";
import { OUTPUT } from "../../tools/imported/report-run.js";
import { isPin, USUAL_STRYKER } from "../../tools/javascript/stryker/version.js";
import { TESTS } from "../../tools/job.js";
import { ALL_RUNNERS } from "../../tools/runner-names.js";
import type { RunnerChoice } from "../../tools/toolchain.js";
import { COMMON_MEMBERS } from "../common.js";

/** Validates a key that takes `true`, `false` or options, and is on by default. It gives the options, or `false`. */
function switchOrOptions<T>(options: Validator<T>): Validator<T | false> {
  return withSchema({ anyOf: [flag, options] }, (value = true, where) =>
    isRecord(value) ? options(value, where) : flag(value, where) && options({}, where),
  );
}

const percentage = optional(numberIn(0, 100));
const limits = optional(
  named(
    "limits",
    shape({
      mutation: percentage,
      lines: percentage,
      branches: percentage,
      judge: optional(numberIn(0, TOP_SCORE)),
      combined: percentage,
    }),
  ),
);
const weight = optional(numberIn(0, 1000));

const runnerCommand = refine(
  text,
  (command, where) =>
    command.includes(TESTS)
      ? command
      : reject(where, `must hold ${TESTS}, so that only a pair's own tests count for it.`),
  { pattern: escapeRegex(TESTS) },
);

const runner: Validator<RunnerChoice> = either(isRecord, shape({ command: runnerCommand }), oneOf(ALL_RUNNERS));

const strykerVersion = withSchema(
  { type: ["string", "integer"], description: "The version that records." },
  (value, where) =>
    isPin(String(value))
      ? String(value)
      : reject(where, `must be a version of Stryker such as "${USUAL_STRYKER}", or "9" or "10".`),
);

/** A name needs a letter, since stars alone would make an assertion of every call. */
const FUNCTION_NAME = /^(?=.*[\w$])[\w$*]+(?:\.[\w$*]+)*$/;

const functionName = refine(
  text,
  (name, where) =>
    FUNCTION_NAME.test(name)
      ? name
      : reject(where, 'must be the name of a function, such as "checkCart" or "t.plan*".'),
  { pattern: FUNCTION_NAME.source },
);

const REPORT_MEMBERS = {
  report: optional(described("A report to import.", text)),
  command: optional(described("Writes that report.", text)),
};

const mutationOptions = shape({
  stryker: optional(strykerVersion),
  config: optional(falseOr(text)),
  excludedMutations: optional(listOf(text)),
  decorated: optional(described("In Python: false leaves decorated functions unmutated.", flag)),
  concurrency: optional(wholeFrom(1)),
  timeout: optional(seconds),
  ...REPORT_MEMBERS,
});

/** A command and its `report` must agree on where the report is written. */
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

const coverage = refine(shape({ ...REPORT_MEMBERS, timeout: optional(seconds) }), checkReport);

const mutation = refine(refine(mutationOptions, checkReport), (options, where) => {
  const unused =
    options.command &&
    (["config", "excludedMutations", "decorated", "stryker", "concurrency"] as const).find(
      (key) => options[key] !== undefined,
    );
  if (unused) reject(`${where}.${unused}`, 'has no effect on a "command". Remove one of them.');
  const idle =
    options.report && (["config", "excludedMutations", "decorated"] as const).find((key) => options[key] !== undefined);
  return idle ? reject(`${where}.${idle}`, 'has no effect on an imported "report". Remove one of them.') : options;
});

export const testSuite = shape({
  ...COMMON_MEMBERS,
  pairs: described("Each source file with its tests.", either(isString, oneOf(["auto"]), mapOf(oneOrSome(text)))),
  include: optional(described('With "auto": only these sources.', oneOrSome(text))),
  exclude: optional(described('With "auto": not these sources and tests.', oneOrSome(text))),
  runner: optional(runner),
  python: optional(described("A program, or a virtual environment's folder.", text)),
  nodeArgs: optional(listOf(text)),
  dotnet: optional(shape({ project: optional(text), testProject: optional(text), framework: optional(text) })),
  assertionFunctions: optional(listOf(functionName)),
  blockOn: optional(
    described(
      "Ids or kinds of static criteria whose every finding blocks, also those that are advice by default.",
      listOf(text),
    ),
  ),
  mutation: switchOrOptions(mutation),
  coverage: switchOrOptions(coverage),
  thresholds: limits,
  tolerance: limits,
  weights: optional(shape({ judge: weight, mutation: weight, coverage: weight })),
});

export type CheckedTestSuite = ReturnType<typeof testSuite>;
