// Suites that check how good a project's tests are.
import { resolve } from "node:path";
import { combinedScore, type Weights } from "../assertions/combined-score.js";
import { TOP_SCORE } from "../assertions/judge.js";
import { coverage, type Limits, mutationScore, type Pair, testsPass } from "../assertions/pair.js";
import { judgedCriteria } from "../assertions/test-criteria.js";
import type { AssertionOn } from "../core/assertion.js";
import { isRecord } from "../core/json.js";
import type { Plan, PlannedCase } from "../core/plan.js";
import type { Ports } from "../core/ports.js";
import { createRedactor } from "../core/redact.js";
import {
  flag,
  listOf,
  mapOf,
  numberIn,
  oneOf,
  oneOrSome,
  optional,
  type Rule,
  reject,
  seconds,
  shape,
  text,
} from "../core/rules.js";
import { isFile } from "../host/disk.js";
import { normalizePath } from "../host/files.js";
import { findPairs, homeOf } from "../tools/find-pairs.js";
import { type ImportGraph, importGraph } from "../tools/import-graph.js";
import type { ToolOptions } from "../tools/runner.js";
import { detectRunner, RUNNER_NAMES } from "../tools/runners.js";
import { COMMON_RULES, dependencyInputs, planOf } from "./common.js";
import { pairEvidence } from "./pair-case.js";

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

type CheckedTestSuite = ReturnType<typeof testSuite>;

const THRESHOLDS = { mutation: 60, lines: 80, branches: 70, judge: 3 };
const TOLERANCE = { mutation: 2, lines: 2, branches: 2, judge: 1 };

function criteriaOf(suite: CheckedTestSuite): AssertionOn<Pair>[] {
  const limitsOf = (name: keyof typeof THRESHOLDS, top = 100): Limits => ({
    threshold: (suite.thresholds?.[name] ?? THRESHOLDS[name]) / top,
    tolerance: (suite.tolerance?.[name] ?? TOLERANCE[name]) / top,
  });
  const parts = {
    mutation: suite.mutation ? [mutationScore(limitsOf("mutation"), suite.mutation.excludedMutations)] : [],
    coverage: suite.coverage ? [coverage("lines", limitsOf("lines")), coverage("branches", limitsOf("branches"))] : [],
    judge: suite.judge ? judgedCriteria(limitsOf("judge", TOP_SCORE)) : [],
  };
  const scoredParts = Object.values(parts).flat();
  if (scoredParts.length === 0) return [testsPass()];
  const weights = suite.weights as Partial<Weights> | undefined;
  if (Object.entries(parts).every(([part, checks]) => checks.length === 0 || weights?.[part as keyof Weights] === 0)) {
    reject("weights", "are 0 for every part that is measured. Give one a weight.");
  }
  const fraction = (value: number | undefined): number | undefined => (value === undefined ? undefined : value / 100);
  const combined = {
    weights,
    threshold: fraction(suite.thresholds?.combined),
    tolerance: fraction(suite.tolerance?.combined),
  };
  return [testsPass(), ...scoredParts, combinedScore(parts, combined)];
}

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
