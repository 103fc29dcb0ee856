// The work that a job's process can do.

import { scoreRows } from "../../features/score/scorer.js";
import type { ScoreRequest } from "../score-request.js";
import { checkOutput } from "./check.js";
import { evaluateSubmission } from "./evaluate.js";
import { listFindings } from "./findings.js";
import { runGate } from "./gate.js";
import type { JobContext } from "./job.js";
import { recordStale } from "./record.js";

/** Scores generated tests as `score --filter` does, but one at a time, so that `--max-jobs` bounds what runs. */
async function scoreSubmission({ rows, unfence }: ScoreRequest, { settings }: JobContext): Promise<object> {
  return { results: await scoreRows(rows, { unfence, isolation: settings.isolation, concurrency: 1 }) };
}

const JOBS = {
  evaluate: evaluateSubmission,
  score: scoreSubmission,
  check: checkOutput,
  gate: runGate,
  findings: listFindings,
  record: recordStale,
};

export type JobName = keyof typeof JOBS;
type JobOf<N extends JobName> = (typeof JOBS)[N];
export type JobInput<N extends JobName> = Parameters<JobOf<N>>[0];
export type JobResult<N extends JobName> = Awaited<ReturnType<JobOf<N>>>;

export async function doJob(name: string, input: unknown, context: JobContext): Promise<unknown> {
  return JOBS[name as JobName](input as never, context);
}
