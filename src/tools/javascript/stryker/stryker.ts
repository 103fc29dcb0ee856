// Mutation testing of JavaScript, by function.
import { resolve } from "node:path";
import { isTypeScript } from "../../../analysis/javascript/imports.js";
import { pathFrom } from "../../../host/disk.js";
import { withScratchFolder } from "../../../host/processes/cleanup.js";
import type { FunctionTools, MutateOptions, MutationRequest, TestsJob, Tried } from "../../function-tools.js";
import { configGlobsFor, MUTATION_SECONDS } from "../../mutation-keys.js";
import type { Project } from "../../toolchain.js";
import { runnerOf } from "../runners/runners.js";
import { testScript, variablesIn } from "../test-script.js";
import { filesBehind, STRYKER_CONFIG } from "./config.js";
import { type Mutated, mutate } from "./mutate.js";
import { meetsPin } from "./version.js";

/** Gives the globs, from the root, for the configuration file itself. */
export const strykerConfigGlobs = ({ root, suite }: Project, home: string): string[] =>
  configGlobsFor(suite.mutation || {}, [pathFrom(root, home), ""], STRYKER_CONFIG);

export function strykerTools(project: Project): Pick<FunctionTools, "mutate" | "mutationConfig" | "outdated"> {
  const { root, files, suite } = project;
  const keys = suite.mutation || {};

  function configFileOf(home: string): string | undefined {
    const [found] = strykerConfigGlobs(project, home).flatMap((glob) => files.glob([glob]));
    return found && resolve(root, found);
  }

  function together(
    { runner, ...tests }: TestsJob,
    requests: readonly MutationRequest[],
    options: MutateOptions,
  ): Promise<Mutated> {
    // A source in TypeScript tells node:test that it needs a loader.
    const source = [...requests.map((each) => each.source), ...options.needed].find(isTypeScript) ?? "";
    const job = { ...tests, source, env: variablesIn(testScript(tests.home), runnerOf(runner)) };
    const run = {
      ...options,
      job,
      runner,
      keys,
      configFile: configFileOf(job.home),
      seconds: keys.timeout ?? MUTATION_SECONDS,
    };
    return withScratchFolder((scratch) => mutate(requests, { ...run, scratch }));
  }

  /**
   * A probe, or one source's instrumented code, can break a test file that other sources need. Each of those then gets
   * a run of its own, with no probes.
   */
  async function mutateAll(
    job: TestsJob,
    requests: readonly MutationRequest[],
    options: MutateOptions,
  ): Promise<Tried> {
    const { failing, broken, ...tried } = await together(job, requests, options);
    if (requests.length === 1 && options.watched.length === 0) return tried;
    for (const file of broken) tried.unsteady.delete(file);
    for (const request of requests.filter(({ source }) => failing.includes(source))) {
      const { mutants, unsteady } = await together(job, [request], { ...options, watched: [], onProgress() {} });
      for (const [source, result] of mutants) tried.mutants.set(source, result);
      for (const [file, names] of unsteady)
        tried.unsteady.set(file, [...new Set([...(tried.unsteady.get(file) ?? []), ...names])].sort());
    }
    return tried;
  }

  return {
    mutate: mutateAll,
    mutationConfig(home) {
      const file = configFileOf(home);
      const behind = file === undefined ? [] : filesBehind(file, home).filter((each) => each !== file);
      return [...strykerConfigGlobs(project, home), ...behind.map((each) => pathFrom(root, each))];
    },
    outdated(provenance) {
      const used = provenance.split(" ")[1] ?? "";
      if (keys.stryker === undefined || meetsPin(used, keys.stryker)) return undefined;
      return `it was made by Stryker ${used}, and the suite pins ${keys.stryker}`;
    },
  };
}
