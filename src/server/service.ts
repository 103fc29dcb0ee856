import { createLimiter } from "../core/cost/limits.js";
import { namedCriteria } from "../features/evaluate/criteria.js";
import { type Caller, runJob } from "./job-process.js";
import type { JobInput, JobName, JobResult } from "./jobs/table.js";
import { jobQueue } from "./queue.js";
import { type Refusal, refusalOf } from "./refusal.js";
import type { Settings } from "./settings.js";
import { submissionOf } from "./submission.js";

export interface Log {
  tell(line: string): void;
  redact(text: string): string;
}

export type Service = ReturnType<typeof createService>;

/** These may run what a stranger sent, so their processes inherit no credentials. */
const STRANGERS: readonly JobName[] = ["evaluate", "score"];

export function createService(settings: Settings, log: Log) {
  const { version, judge, criteria, allowCode, allowPaid, limits } = settings;
  const queue = jobQueue(limits);
  const limiter = createLimiter(settings.spending ?? {});
  function perform<N extends JobName>(job: N, input: JobInput<N>, caller: Caller): Promise<JobResult<N>> {
    const order = { job, input, settings, isStrangers: STRANGERS.includes(job) };
    return queue.run(() => runJob(order, caller, limiter), caller.signal) as Promise<never>;
  }
  return {
    settings,
    log,
    perform,
    health: () => ({
      status: "ok",
      version,
      criteria: namedCriteria(criteria).length,
      allows: { judge: judge !== undefined, code: allowCode, paid: allowPaid },
      limits: { ...limits },
      jobs: queue.load(),
    }),
    evaluate: async (body: unknown, caller: Caller) => perform("evaluate", submissionOf(body, settings), caller),
    /** Redacted, since it may quote the request or a suite's error. */
    explain(error: unknown): Refusal {
      const { code, message, field } = refusalOf(error, log.tell);
      return { code, message: log.redact(message), ...(field && { field: log.redact(field) }) };
    },
  };
}
