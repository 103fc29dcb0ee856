// Turns a test suite, which checks how good a project's tests are, into a plan with one case for each source file.
import { resolve } from "node:path";
import { labelledLanguageOf } from "../../analysis/languages.js";
import { adviceUnder, STATIC_NAMES } from "../../assertions/pair/static-criteria.js";
import { memoize } from "../../core/basics/memo.js";
import { reject } from "../../core/basics/validate.js";
import type { Ports } from "../../core/ports.js";
import { createRedactor, redactedId } from "../../core/redaction/redact.js";
import { isFile } from "../../host/disk.js";
import { codeHashes } from "../../tools/code-hashes.js";
import { TESTS, type ToolOptions } from "../../tools/job.js";
import { openToolchains } from "../../tools/toolchains.js";
import { completePlan, dependencyInputs } from "../common.js";
import { requireMatch } from "../known-names.js";
import type { PlanOfSort } from "../sorts.js";
import { baselineFitter } from "./fit-baseline.js";
import { gatedShareNotes } from "./gated-share.js";
import { withCriteriaFile } from "./judged-criteria.js";
import type { FunctionsOf } from "./move-functions.js";
import { codeReader } from "./reach/code.js";
import { lineIdsOf } from "./reach/coverage-pieces.js";
import { type CheckedTestSuite, testSuite } from "./spec.js";
import { suiteCases } from "./suite-cases.js";
import { findSuiteFiles } from "./suite-files.js";

/** Gives the notes that tell a report's reader what this suite does not measure, or measures loosely. */
function limitationNotes(suite: CheckedTestSuite): string[] {
  const imported = (["mutation", "coverage"] as const).flatMap((tool) => {
    const { report, command } = suite[tool] || {};
    const from = command === undefined ? report : !command.includes(TESTS) && `a command without ${TESTS}`;
    return from ? [`${tool} comes from ${from}, where every test of that run counts for a pair`] : [];
  });
  return [...(suite.judge ? [] : ["no judge is configured, so there are no semantic criteria"]), ...imported];
}

export interface TestSuiteContext {
  root: string;
  ports: Ports;
  tools: ToolOptions;
  /**
   * `false` is for a suite with neither mutation nor coverage. Its tests are then only read: it has no `tests-pass`, and
   * its `runner`, if any, only names the framework to the judge.
   */
  runsTests?: boolean;
  /** A stranger sent the files, so the assertions read nothing that they import from outside the root. */
  isConfined?: boolean;
}

export function planTestSuite(given: unknown, context: TestSuiteContext): PlanOfSort["test"] {
  const { root, ports, tools, runsTests = true, isConfined } = context;
  const suite = testSuite(withCriteriaFile(given, context), "");
  const { config } = suite.mutation || {};
  if (config && !isFile(resolve(root, config)))
    reject("mutation.config", `"${config}" is not a file. Paths start at the project's root.`);
  requireMatch("blockOn", suite.blockOn ?? [], STATIC_NAMES, "static criterion or kind");
  const toolchains = openToolchains({ root, files: ports.files, suite });
  const files = findSuiteFiles(suite, toolchains, { runsTests });
  if (files.pairs.length === 0) {
    const why = files.gaps.map((gap) => ` (${gap})`).join("");
    reject("pairs", `has no source with a test${why}. Write them as { "src/a.js": "test/a.test.js" }.`);
  }
  const redactor = createRedactor(ports.variables, suite.redact);
  const read = codeReader(ports, (name) => redactedId(name, redactor, ports));
  const hashes = codeHashes(root, ports, (file) => toolchains.ofFile(file).importRenamer?.(file));
  const dependencies = dependencyInputs(suite.dependsOn, ports);
  const setup = { root, ports, tools, suite, read, hashes, dependencies, runsTests, isConfined };
  const { cases, sharedRecordings, byFunction } = suiteCases(setup, files);
  // The result is not needed. `project/open.ts` lists every file that a suite has globbed, and no report may overwrite
  // those.
  ports.files.glob(cases.flatMap((planned) => planned.files?.app ?? []));
  const plan = completePlan(suite, ports, {
    sort: "test",
    cases,
    notes: [
      ...limitationNotes(suite),
      ...(files.survey ? gatedShareNotes(files.survey, (path) => ports.files.text(path) ?? "") : []),
      ...files.gaps,
    ],
    redactor,
    timeout: 120,
  });
  const functionsIn: FunctionsOf = memoize((path) => {
    if (!labelledLanguageOf(path)) return undefined;
    const file = read(path);
    return file.units().map((unit) => ({
      name: redactedId(unit.name, plan.redactor, ports),
      code: unit.code,
      lineIds: () => lineIdsOf(ports, file, unit),
    }));
  });
  const functionsOf = (source: string) => (byFunction.has(source) ? functionsIn(source) : undefined);
  const fitBaseline = baselineFitter({
    root,
    ports,
    notify: tools.notify,
    cases,
    functionsOf,
    functionsIn,
    leftOut: files.survey?.leftOut,
  });
  return { ...plan, sharedRecordings, fitBaseline, advice: adviceUnder(suite.blockOn) };
}
