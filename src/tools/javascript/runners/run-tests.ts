// Runs several test files together with the project's own coverage tool.
import { CallError } from "../../../core/basics/errors.js";
import { pathFrom } from "../../../host/disk.js";
import type { Job, TestOptions, TestRun } from "../../job.js";
import type { Ran, RunJob, Runner } from "./runner.js";

export const provenanceOf = (runner: Runner, job: RunJob, { measured }: Ran): string =>
  [runner.describe(job), ...(measured?.tool ? [measured.tool] : [])].join(" ");

/** Runs a pair's tests. One that the runner passed over would count as nothing, so that is an error. */
export async function runTests(runner: Runner, job: Job, { coverage, ...limits }: TestOptions): Promise<TestRun> {
  const ran = await runner.run(job, { ...limits, sources: coverage ? [job.source] : undefined });
  const { facts, leftOut, measured } = ran;
  if (leftOut?.files[0] !== undefined) {
    const test = pathFrom(job.root, leftOut.files[0]);
    throw new CallError(`${runner.package} did not run ${test}: check "${leftOut.key}" in its configuration`);
  }
  if (facts.failures.length === 0) facts.coverage = measured?.files.get(job.source)?.coverage;
  return { result: facts, provenance: provenanceOf(runner, job, ran) };
}
