// What the operator decided when the server was started. No request changes any of it.
import type { Json } from "../core/basics/json.js";
import type { Limits as SpendingLimits } from "../core/cost/limits.js";
import type { Prices } from "../core/cost/prices.js";
import type { JudgeSettings } from "../judges/providers.js";
import type { IsolationName } from "../tools/sandbox/isolation.js";

export interface Limits {
  /** Of one request or message. */
  bytes: number;
  pairs: number;
  /** For one job, from its start. */
  seconds: number;
  /** How many run at once, and how many may wait. */
  jobs: number;
  queue: number;
}

export const USUAL_LIMITS: Limits = { bytes: 2 * 1024 * 1024, pairs: 20, seconds: 600, jobs: 2, queue: 32 };

/** Plain data, since each job's process gets a copy. Paths are absolute. */
export interface Settings {
  version: string;
  root: string;
  /** The project's suites lie below it. */
  path: string;
  /** For inline pairs and outputs. */
  judge: JudgeSettings | undefined;
  /** What a criteria file holds. */
  criteria: Json | undefined;
  /** Code that a request holds may be run. */
  allowCode: boolean;
  /** For generated tests. Without it, they run only where the system can isolate them. */
  isolation?: IsolationName | undefined;
  /** The project's app, judge and agents may be called. */
  allowPaid: boolean;
  install: boolean;
  limits: Limits;
  /** For the paid calls of all jobs together. */
  spending?: SpendingLimits;
  /** The prices of the judge for inline pairs and outputs. */
  prices?: Prices | undefined;
}

export const TOKEN_VARIABLE = "REPLAYGATE_TOKEN";
