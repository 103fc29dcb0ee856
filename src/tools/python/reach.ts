// Runs one Python test file, and learns what it loads, executes and reads.

import { join } from "node:path";
import { writeWithFolders } from "../../host/disk.js";
import type { Reach } from "../function-tools.js";
import type { Limits } from "../job.js";
import type { ToolKeys } from "../toolchain.js";
import { makeSandbox, type PythonJob } from "./project-copy.js";
import type { ReachInputs } from "./reach-inputs.js";
import { coverageFor, provenanceOf, requireRunner, runIn } from "./run-tests.js";
import WATCH_SCRIPT from "./scripts/watch.py?raw";
import { readNotes } from "./watched.js";

export async function reach(job: PythonJob, suite: ToolKeys, inputs: ReachInputs, limits: Limits): Promise<Reach> {
  const { scratch, seconds } = limits;
  requireRunner(job);
  // A suite that measures nothing needs no coverage.py. All that its tests load then counts as executed.
  const meter = suite.mutation === false && suite.coverage === false ? undefined : await coverageFor(job);
  const first = join(scratch, "watch");
  writeWithFolders(join(first, "sitecustomize.py"), WATCH_SCRIPT);
  const variables = { REPLAYGATE_WATCH: JSON.stringify([join(scratch, "copy"), job.root]) };
  const sandbox = makeSandbox(job, scratch, { first, last: meter?.path, variables });
  // A listed test runs even if the project's settings ignore it, as it does when pytest is given its path.
  const request = { coverage: meter !== undefined, obeysIgnores: suite.pairs === "auto" };
  const { facts, answer } = await runIn(job, sandbox, request, seconds);
  const arcs = new Map(Object.entries(answer?.arcs ?? {}).map(([file, steps]) => [sandbox.original(file), steps]));
  return {
    facts,
    ...(answer?.isLeftOut && { isLeftOut: true }),
    provenance: provenanceOf(job, meter),
    ...inputs.of(job, readNotes(join(first, "notes"), sandbox.original), arcs),
  };
}
