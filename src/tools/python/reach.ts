// Runs one Python test file, and learns what it loads, executes and reads.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Reach } from "../function-tools.js";
import type { Limits } from "../job.js";
import type { ToolKeys } from "../toolchain.js";
import { watchAccess } from "./access-times.js";
import { makeSandbox, type PythonJob } from "./project-copy.js";
import type { ReachInputs } from "./reach-inputs.js";
import { coverageFor, provenanceOf, requireRunner, runIn } from "./run-tests.js";
import WATCH_SCRIPT from "./scripts/watch.py?raw";
import { mayTakeTests } from "./survey.js";
import { readNotes } from "./watched.js";
import { installWatcher } from "./watcher.js";

export async function reach(job: PythonJob, suite: ToolKeys, inputs: ReachInputs, limits: Limits): Promise<Reach> {
  const { scratch, seconds } = limits;
  requireRunner(job);
  // A suite that measures nothing needs no coverage.py. All that its tests load then counts as executed.
  const meter = suite.mutation === false && suite.coverage === false ? undefined : await coverageFor(job);
  const watcher = installWatcher(job, scratch, WATCH_SCRIPT);
  const sandbox = makeSandbox(job, scratch, { ...watcher, last: meter?.path });
  const accessed = watchAccess(sandbox);
  // A listed test runs even if the project's settings ignore it, as it does when pytest is given its path.
  const request = { coverage: meter !== undefined, obeysIgnores: suite.pairs === "auto" };
  const { facts, answer } = await runIn(job, sandbox, request, seconds);
  const arcs = new Map(Object.entries(answer?.arcs ?? {}).map(([file, steps]) => [sandbox.original(file), steps]));
  const text = readFileSync(job.tests[0] as string, "utf8");
  // A file may only seem to have doctests or imported tests. The runner does not fail for that.
  const isInDoubt = job.doctestsOnly.length > 0 || (suite.pairs === "auto" && mayTakeTests(text));
  const hasNone = isInDoubt && facts.passed + facts.failures.length === 0;
  return {
    facts: hasNone ? { ...facts, skipped: 0 } : facts,
    ...((answer?.isLeftOut || hasNone) && { isLeftOut: true }),
    provenance: provenanceOf(job, meter),
    ...inputs.of(job, readNotes(join(watcher.first, "notes"), sandbox.original), arcs, accessed()),
  };
}
