// Suites that check how good a project's tests are.
import { resolve } from "node:path";
import type { Pair } from "../assertions/pair.js";
import type { Plan, PlannedCase } from "../core/plan.js";
import type { Ports } from "../core/ports.js";
import { createRedactor } from "../core/redact.js";
import { reject } from "../core/rules.js";
import { isFile } from "../host/disk.js";
import { normalizePath } from "../host/files.js";
import { findPairs, homeOf } from "../tools/find-pairs.js";
import { type ImportGraph, importGraph } from "../tools/import-graph.js";
import type { ToolOptions } from "../tools/runner.js";
import { detectRunner, RUNNER_NAMES } from "../tools/runners.js";
import { dependencyInputs, planOf } from "./common.js";
import { pairEvidence } from "./pair-case.js";
import { criteriaOf } from "./pair-criteria.js";
import { type CheckedTestSuite, testSuite } from "./test-spec.js";

function pairsOf(
  suite: CheckedTestSuite,
  root: string,
  ports: Ports,
  graph: ImportGraph,
  notes: string[],
): [string, string[]][] {
  if (suite.pairs === "auto") {
    const { pairs, gaps } = findPairs(root, graph);
    notes.push(...gaps);
    return Object.entries(pairs);
  }
  const absent = (path: string): never =>
    reject("pairs:", `"${path}" is not a file. Paths start at the project's root.`);
  return Object.entries(suite.pairs).map(([given, patterns]) => {
    const source = normalizePath(root, given);
    if (!isFile(resolve(root, source))) absent(given);
    for (const pattern of patterns)
      if (!pattern.startsWith("!") && ports.files.glob([pattern]).length === 0) absent(pattern);
    const tests = ports.files.glob(patterns);
    if (tests.length === 0 || tests.includes(source))
      reject("pairs:", `"${given}" needs a test file other than itself.`);
    return [source, tests];
  });
}

export function planTestSuite(given: unknown, context: { root: string; ports: Ports; tools: ToolOptions }): Plan {
  const { root, ports, tools } = context;
  const suite = testSuite(given, "");
  const graph = importGraph((file) => homeOf(root, file));
  const notes = suite.judge ? [] : ["no judge is configured, so there are no semantic criteria"];
  const assertions = criteriaOf(suite);
  const dependencies = dependencyInputs(suite.dependsOn, ports);

  const cases = pairsOf(suite, root, ports, graph, notes).map(([source, tests]): PlannedCase<Pair> => {
    const files = { source: resolve(root, source), tests: tests.map((test) => resolve(root, test)) };
    const home = homeOf(root, files.source);
    const runner = suite.runner ?? detectRunner(home, files.tests);
    if (!runner) reject("", `cannot tell what runs ${tests[0]}. Set "runner" to one of: ${RUNNER_NAMES.join(", ")}.`);
    const job = { root, home, ...files, nodeArgs: suite.nodeArgs, tools };
    return {
      id: source,
      tags: suite.tags ?? [],
      assertions,
      gather: async (scope) => ({ evidence: pairEvidence({ suite, job, runner, graph, dependencies }, scope) }),
    };
  });
  if (cases.length === 0) reject("pairs", 'has no source with a test. Write them as { "src/a.js": "test/a.test.js" }.');
  return planOf(suite, ports, {
    sort: "test",
    cases: cases as PlannedCase[],
    notes,
    redactor: createRedactor(ports.variables, suite.redact),
    timeout: 120,
  });
}
