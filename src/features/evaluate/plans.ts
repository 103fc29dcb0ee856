// Turns a request to `evaluate` into plans of test suites.
import type { Weights } from "../../assertions/pair/combined-score.js";
import { InputError } from "../../core/basics/errors.js";
import { oneOf } from "../../core/basics/validate.js";
import type { Ports } from "../../core/ports.js";
import { pathFrom } from "../../host/disk.js";
import { createFiles } from "../../host/files.js";
import { planTestSuite } from "../../suites/pair/plan.js";
import type { PlanOfSort } from "../../suites/sorts.js";
import type { RunnerChoice, ToolOptions } from "../../tools/job.js";
import { ALL_RUNNERS } from "../../tools/runner-names.js";
import { describeRunner, hasRunnableTests, openToolchains } from "../../tools/toolchains.js";
import type { EvaluationRequest, FilePair } from "./request.js";

const MUTATION_SECONDS = 600;

/** Gives the weights, scaled to add up to 1 over the parts that are asked for. */
export function weightsOf({ weights, judge, mutation, coverage }: EvaluationRequest): Weights {
  const usual = mutation ? { judge: 0.4, mutation: 0.4, coverage: 0.2 } : { judge: 0.6, mutation: 0, coverage: 0.4 };
  const of = (part: keyof Weights, isOn: unknown): number => (isOn ? (weights?.[part] ?? usual[part]) : 0);
  const given = { judge: of("judge", judge), mutation: of("mutation", mutation), coverage: of("coverage", coverage) };
  const whole = given.judge + given.mutation + given.coverage;
  if (whole === 0 && !judge && !weights) return given;
  if (whole === 0) throw new InputError("the weights are 0 for every part that is measured. Give one a weight.");
  return { judge: given.judge / whole, mutation: given.mutation / whole, coverage: given.coverage / whole };
}

function refuseUnrunnable({ pairs, mutation, folder }: EvaluationRequest): void {
  const other = pairs.find((pair) => !hasRunnableTests(pair));
  if (other === undefined) return;
  const [part, flag] = mutation ? ["mutation testing", "--mutation"] : ["coverage", "--coverage-dir"];
  throw new InputError(
    `there is no ${part} for ${pathFrom(folder, other.source)}: its tests cannot be run. Leave out ${flag}, and the judge still rates them.`,
  );
}

/** Lists each runner that a pair seems to have, once. */
function runnersOf({ pairs, root }: EvaluationRequest): (RunnerChoice | undefined)[] {
  const toolchains = openToolchains({ root, files: createFiles(root), suite: {} });
  const detected = ({ source, tests }: FilePair): RunnerChoice | undefined => {
    const toolchain = toolchains.ofFile(source);
    return hasRunnableTests({ source, tests }) ? toolchain.detectRunner(toolchain.homeOf(source), tests) : undefined;
  };
  return [...new Set(pairs.map(detected))];
}

/** Gives the suite's `runner`, or nothing where each pair is to use its own. */
function chooseRunner(request: EvaluationRequest, { notify }: ToolOptions): string | undefined {
  if (request.runner !== undefined) return request.runner;
  const found = runnersOf(request);
  const known = found.filter((choice) => choice !== undefined);
  if (known.length === 0) {
    notify("No test runner was detected, so jest is assumed. --test-runner names another.");
    return "jest";
  }
  if (known.length < found.length)
    throw new InputError("cannot tell what runs the tests of every pair. Name it with --test-runner.");
  notify(`Detected ${known.map(describeRunner).join(" and ")} as the test runner. --test-runner names another.`);
  return undefined;
}

function frameworkOf(request: EvaluationRequest): string | undefined {
  if (request.runner !== undefined) return request.runner;
  const [only, ...more] = runnersOf(request);
  return typeof only === "string" && more.length === 0 ? only : undefined;
}

export const isMutated = ({ mutation }: EvaluationRequest, source: string): boolean =>
  mutation !== undefined && (mutation.sources?.includes(source) ?? true);

/** Gives one plan, and a second for any pairs that are left out of mutation. */
export function plansOf(request: EvaluationRequest, ports: Ports): PlanOfSort["test"][] {
  const { root, judge, criteria, coverage, mutation } = request;
  const tools = { install: request.install ?? true, notify: request.onNotice ?? (() => {}) };
  const short = (file: string): string => pathFrom(root, file);
  if (request.runner !== undefined) oneOf(ALL_RUNNERS)(request.runner, "--test-runner");
  const isRun = coverage !== undefined || mutation !== undefined;
  if (isRun) refuseUnrunnable(request);
  const runner = isRun ? chooseRunner(request, tools) : undefined;
  const weights = weightsOf(request);
  const { report, config, concurrency, timeout = MUTATION_SECONDS } = mutation ?? {};
  const stryker = report ? { report: short(report) } : { config: config ? short(config) : false, concurrency, timeout };

  return [true, false].flatMap((mutates) => {
    const pairs = request.pairs.filter(({ source }) => isMutated(request, source) === mutates);
    if (pairs.length === 0) return [];
    const isWhole = judge !== undefined && mutates === (mutation !== undefined);
    const runsTests = mutates || coverage !== undefined;
    const suite = {
      name: "evaluate",
      pairs: Object.fromEntries(pairs.map(({ source, tests }) => [short(source), tests.map(short)])),
      runner: runsTests ? runner : frameworkOf(request),
      dotnet: request.dotnet,
      judge: judge && { ...judge, criteria },
      mutation: mutates && stryker,
      coverage: coverage !== undefined && { report: coverage.report && short(coverage.report) },
      weights: isWhole ? weights : undefined,
    };
    return [planTestSuite(suite, { root, ports, tools, runsTests, isConfined: Boolean(request.operatorRoot) })];
  });
}
