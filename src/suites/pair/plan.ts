// Turns a test suite, which checks how good a project's tests are, into a plan with one case for each source file.
import { resolve } from "node:path";
import { type Pair, testsPass } from "../../assertions/pair/pair.js";
import { adviceUnder, appliesTo, STATIC_NAMES } from "../../assertions/pair/static-criteria.js";
import { shortHash } from "../../core/basics/hash.js";
import { reject } from "../../core/basics/validate.js";
import type { PlannedCase } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import { createRedactor } from "../../core/redaction/redact.js";
import { isFile } from "../../host/disk.js";
import { codeHashes } from "../../tools/code-hashes.js";
import { importedReports } from "../../tools/imported/imported-reports.js";
import { reportCommands } from "../../tools/imported/report-commands.js";
import { TESTS, type ToolOptions } from "../../tools/job.js";
import { openToolchains } from "../../tools/toolchains.js";
import { completePlan, dependencyInputs } from "../common.js";
import { requireMatch } from "../known-names.js";
import type { GatheredPair, PlanOfSort } from "../sorts.js";
import { withCriteriaFile } from "./judged-criteria.js";
import { gatherPair } from "./pair-case.js";
import { testSuiteAssertions } from "./pair-criteria.js";
import { type CheckedTestSuite, testSuite } from "./spec.js";
import { findSuitePairs } from "./suite-pairs.js";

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
  const { root, ports, tools, runsTests = true } = context;
  const suite = testSuite(withCriteriaFile(given, context), "");
  const { config } = suite.mutation || {};
  if (config && !isFile(resolve(root, config)))
    reject("mutation.config", `"${config}" is not a file. Paths start at the project's root.`);
  requireMatch("blockOn", suite.blockOn ?? [], STATIC_NAMES, "static criterion or kind");
  const assertions = testSuiteAssertions(suite).filter(({ id }) => runsTests || id !== testsPass().id);
  const dependencies = dependencyInputs(suite.dependsOn, ports);
  const toolchains = openToolchains({ root, files: ports.files, suite });
  const hashes = codeHashes(root, ports, (file) => toolchains.ofFile(file).importRenamer?.(file));
  const shared = { suite, hashes, dependencies, reports: importedReports(root), commands: reportCommands(root) };
  const { pairs, gaps } = findSuitePairs(suite, toolchains, { runsTests });
  if (pairs.length === 0) {
    const why = gaps.map((gap) => ` (${gap})`).join("");
    reject("pairs", `has no source with a test${why}. Write them as { "src/a.js": "test/a.test.js" }.`);
  }
  // The result is not needed. `project/open.ts` lists every file that a suite has globbed, and no report may overwrite
  // those.
  ports.files.glob(pairs.flatMap(({ source, tests }) => [source, ...tests]));

  const cases = pairs.map(({ source, tests, home, runner, toolchain }): PlannedCase<Pair, GatheredPair> => {
    const files = { source: resolve(root, source), tests: tests.map((test) => resolve(root, test)) };
    const setup = { ...shared, toolchain, job: { root, home, ...files, runner, nodeArgs: suite.nodeArgs, tools } };
    return {
      id: source,
      tags: suite.tags ?? [],
      assertions: assertions.filter(({ id }) => appliesTo(id, { source, tests })),
      files: { app: [source, ...tests], tests },
      identity: () => [[source], tests].map((paths) => shortHash(ports, paths.map(hashes.toPaths).join())).join("/"),
      gather: async (scope) => gatherPair(setup, scope, context.isConfined),
    };
  });
  const plan = completePlan(suite, ports, {
    sort: "test",
    cases,
    notes: [...limitationNotes(suite), ...gaps],
    redactor: createRedactor(ports.variables, suite.redact),
    timeout: 120,
  });
  return { ...plan, advice: adviceUnder(suite.blockOn) };
}
