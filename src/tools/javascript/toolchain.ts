// The toolchain of JavaScript and TypeScript: the runners of `runners/`, and Stryker.

import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { isCode, modulesIn } from "../../analysis/javascript/imports.js";
import { memoize } from "../../core/basics/memo.js";
import { pathFrom } from "../../host/disk.js";
import { isOwn, resolveAnywhere } from "../../host/typescript/resolve.js";
import type { Job } from "../job.js";
import { secondsFor } from "../record-duration.js";
import type { PairJob, Project, Toolchain } from "../toolchain.js";
import { importGraph, importRenamer } from "./import-graph.js";
import { pairTracer } from "./inputs.js";
import { pairLikeness } from "./likeness.js";
import { reachTools } from "./reach/reach.js";
import { runTests } from "./runners/run-tests.js";
import { runnerDetector, runnerOf } from "./runners/runners.js";
import { strykerConfigGlobs, strykerTools } from "./stryker/stryker.js";
import { homeOf, testHomes } from "./survey/homes.js";
import { surveyJavaScript } from "./survey/survey.js";
import { testScript, variablesIn } from "./test-script.js";

const withEnv = (job: PairJob): Job => ({ ...job, env: variablesIn(testScript(job.home), runnerOf(job.runner)) });

export function openJavaScript(project: Project): Toolchain {
  const { root } = project;
  const graph = importGraph((file) => homeOf(root, file));
  const stryker = strykerTools(project);
  const homeOfTest = testHomes(root);
  const modulesOf = memoize((file) => (isCode(file) ? modulesIn(project.files.text(pathFrom(root, file)) ?? "") : []));
  const importsOf = (tests: readonly string[]): string[] => tests.flatMap(modulesOf);
  const detectorAt = memoize(runnerDetector);

  /** Most pairs have the same settings among their inputs, and a name's hash depends on the runner, not on the pair. */
  const rehashers = new Map<string, (name: string) => string>();

  return {
    homeOf: (file) => homeOf(root, file),
    homeOfTest,
    survey: (filter, runner) => surveyJavaScript({ ...project, graph, homeOfTest }, filter, runner),
    detectRunner: (home, tests) => detectorAt(home)(importsOf(tests)),
    resolve: (specifier, from) =>
      (resolveAnywhere(specifier, dirname(from), graph.tsconfigIn(dirname(from))) ?? []).filter(isOwn),
    importRenamer: (file) => importRenamer(graph, file),
    secondsFor: ({ source, tests, runner }) =>
      secondsFor(readFileSync(source, "utf8"), [source, ...tests], runnerOf(runner)),
    trace(job, { ports, hashes, settings, configGlobs, isTestRun }) {
      const own = pairTracer(ports, graph, job, runnerOf(job.runner), configGlobs);
      const runner = JSON.stringify(job.runner);
      const tracer = { ...own, rehash: rehashers.get(runner) ?? memoize(own.rehash) };
      rehashers.set(runner, tracer.rehash);
      const isPinned = isTestRun && runnerOf(job.runner).filtersFiles === true;
      return { tracer, likeness: pairLikeness(ports, { job, graph, hashes, tracer, settings, isPinned }) };
    },
    runTests: (job, options) => runTests(runnerOf(job.runner), withEnv(job), options),
    byFunction: { ...reachTools(project, graph), ...stryker },
    mutator: ({ home }) => ({
      configGlobs: strykerConfigGlobs(project, home),
      outdated: stryker.outdated,
    }),
  };
}
