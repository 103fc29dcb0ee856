// The validator of a test suite's keys. `define-test-suite.ts` has the same keys as a documented type.
import { isRecord } from "../../core/basics/json.js";
import { escapeRegex } from "../../core/basics/text.js";
import * as v from "../../core/basics/validate.js";
import { TOP_SCORE } from "../../judges/answer.js";
import { REPORT } from "../../tools/imported/report-commands.js";
import { OUTPUT } from "../../tools/imported/report-run.js";
import { isPin, USUAL_STRYKER } from "../../tools/javascript/stryker/version.js";
import type { RunnerChoice } from "../../tools/job.js";
import { TESTS } from "../../tools/job.js";
import { ALL_RUNNERS } from "../../tools/runner-names.js";
import { COMMON_MEMBERS } from "../common.js";

/** Validates a key that takes `true`, `false` or options, and is on by default. It gives the options, or `false`. */
function switchOrOptions<T>(options: v.Validator<T>): v.Validator<T | false> {
  return v.withSchema({ anyOf: [v.flag, options] }, (value = true, where) =>
    isRecord(value) ? options(value, where) : v.flag(value, where) && options({}, where),
  );
}

const percentage = v.optional(v.numberIn(0, 100));
const limits = v.optional(
  v.named(
    "limits",
    v.shape({
      mutation: percentage,
      lines: percentage,
      branches: percentage,
      judge: v.optional(v.numberIn(0, TOP_SCORE)),
      combined: percentage,
    }),
  ),
);
const weight = v.optional(v.numberIn(0, 1000));

const runnerCommand = v.refine(
  v.text,
  (command, where) =>
    command.includes(TESTS)
      ? command
      : v.reject(where, `must hold ${TESTS}, so that only a pair's own tests count for it.`),
  { pattern: escapeRegex(TESTS) },
);

const runner: v.Validator<RunnerChoice> = v.either(isRecord, v.shape({ command: runnerCommand }), v.oneOf(ALL_RUNNERS));

const strykerVersion = v.withSchema(
  { type: ["string", "integer"], description: "The version that records." },
  (value, where) =>
    isPin(String(value))
      ? String(value)
      : v.reject(where, `must be a version of Stryker such as "${USUAL_STRYKER}", or "9" or "10".`),
);

/** A name needs a letter, since stars alone would make an assertion of every call. */
const FUNCTION_NAME = /^(?=.*[\w$])[\w$*]+(?:\.[\w$*]+)*$/;

const functionName = v.refine(
  v.text,
  (name, where) =>
    FUNCTION_NAME.test(name)
      ? name
      : v.reject(where, 'must be the name of a function, such as "checkCart" or "t.plan*".'),
  { pattern: FUNCTION_NAME.source },
);

const REPORT_MEMBERS = {
  report: v.optional(v.described("A report to import.", v.text)),
  command: v.optional(v.described("Writes that report.", v.text)),
};

const mutationOptions = v.shape({
  stryker: v.optional(strykerVersion),
  config: v.optional(v.falseOr(v.text)),
  excludedMutations: v.optional(v.listOf(v.text)),
  decorated: v.optional(v.described("In Python: false leaves decorated functions unmutated.", v.flag)),
  concurrency: v.optional(v.wholeFrom(1)),
  timeout: v.optional(v.seconds),
  ...REPORT_MEMBERS,
});

/** A command and its `report` must agree on where the report is written. */
function checkReport<T extends { command?: string; report?: string }>(options: T, where: string): T {
  const { command, report } = options;
  if (report?.includes(OUTPUT) && !(report.startsWith(`${OUTPUT}/`) && command?.includes(OUTPUT)))
    v.reject(`${where}.report`, `can hold ${OUTPUT}/ only at its start, and with a "command" that holds it too.`);
  if (command !== undefined && command.includes(REPORT) === (report !== undefined))
    v.reject(
      `${where}.command`,
      `must either hold ${REPORT}, a new file to write to, or go with a "report" that names what it writes.`,
    );
  return options;
}

const coverage = v.refine(v.shape({ ...REPORT_MEMBERS, timeout: v.optional(v.seconds) }), checkReport);

const mutation = v.refine(v.refine(mutationOptions, checkReport), (options, where) => {
  const firstGiven = (...keys: (keyof typeof options)[]) => keys.find((key) => options[key] !== undefined);
  const unused = options.command && firstGiven("config", "excludedMutations", "decorated", "stryker", "concurrency");
  if (unused) v.reject(`${where}.${unused}`, 'has no effect on a "command". Remove one of them.');
  const idle = options.report && firstGiven("config", "excludedMutations", "decorated");
  return idle ? v.reject(`${where}.${idle}`, 'has no effect on an imported "report". Remove one of them.') : options;
});

export const testSuite = v.shape({
  ...COMMON_MEMBERS,
  pairs: v.described(
    "Each source file with its tests.",
    v.either(v.isString, v.oneOf(["auto"]), v.mapOf(v.oneOrSome(v.text))),
  ),
  include: v.optional(v.described('With "auto": only these sources.', v.oneOrSome(v.text))),
  exclude: v.optional(v.described('With "auto": not these sources and tests.', v.oneOrSome(v.text))),
  runner: v.optional(runner),
  python: v.optional(v.described("A program, or a virtual environment's folder.", v.text)),
  nodeArgs: v.optional(v.listOf(v.text)),
  dotnet: v.optional(
    v.shape({ project: v.optional(v.text), testProject: v.optional(v.text), framework: v.optional(v.text) }),
  ),
  assertionFunctions: v.optional(v.listOf(functionName)),
  blockOn: v.optional(
    v.described(
      "Ids or kinds of static criteria whose every finding blocks, also those that are advice by default.",
      v.listOf(v.text),
    ),
  ),
  mutation: switchOrOptions(mutation),
  coverage: switchOrOptions(coverage),
  thresholds: limits,
  tolerance: limits,
  weights: v.optional(v.shape({ judge: weight, mutation: weight, coverage: weight })),
});

export type CheckedTestSuite = ReturnType<typeof testSuite>;
