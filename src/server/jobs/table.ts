// The work that a job's process can do. Each loads only its own code.
import type { JobContext } from "./job.js";

const JOBS = {
  evaluate: async () => (await import("./evaluate.js")).evaluateSubmission,
  score: async () => (await import("./score.js")).scoreSubmission,
  check: async () => (await import("./check.js")).checkOutput,
  gate: async () => (await import("./gate.js")).runGate,
  findings: async () => (await import("./findings.js")).listFindings,
  record: async () => (await import("./record.js")).recordStale,
};

export type JobName = keyof typeof JOBS;
type JobOf<N extends JobName> = Awaited<ReturnType<(typeof JOBS)[N]>>;
export type JobInput<N extends JobName> = Parameters<JobOf<N>>[0];
export type JobResult<N extends JobName> = Awaited<ReturnType<JobOf<N>>>;

export async function doJob(name: string, input: unknown, context: JobContext): Promise<unknown> {
  return (await JOBS[name as JobName]())(input as never, context);
}
