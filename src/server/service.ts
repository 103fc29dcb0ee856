// What both protocols offer.
import type { JsonObject } from "../core/basics/json.js";
import { createLimiter } from "../core/cost/limits.js";
import { namedCriteria } from "../features/evaluate/criteria.js";
import type { Envelope } from "../reports/features/envelope.js";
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

export interface Service {
  settings: Settings;
  log: Log;
  health(): JsonObject;
  evaluate(body: unknown, caller: Caller): Promise<Envelope>;
  perform<N extends JobName>(job: N, input: JobInput<N>, caller: Caller): Promise<JobResult<N>>;
  /** Redacted, since it may quote the request or a suite's error. */
  explain(error: unknown): Refusal;
}

/** These may run what a stranger sent, so their processes inherit no credentials. */
const STRANGERS: readonly JobName[] = ["evaluate", "score"];

export function createService(settings: Settings, log: Log): Service {
  const { version, judge, criteria, allowCode, allowPaid, limits } = settings;
  const queue = jobQueue(limits);
  const limiter = createLimiter(settings.spending ?? {});
  const perform: Service["perform"] = (job, input, caller) => {
    const order = { job, input, settings, isStrangers: STRANGERS.includes(job) };
    return queue.run(() => runJob(order, caller, limiter), caller.signal) as Promise<never>;
  };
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
    evaluate: async (body, caller) => perform("evaluate", submissionOf(body, settings), caller),
    explain(error) {
      const { code, message, field } = refusalOf(error, log.tell);
      return { code, message: log.redact(message), ...(field && { field: log.redact(field) }) };
    },
  };
}
