// What running generated tests showed. Recordings hold this, and the scores are worked out from it on every replay.
import { isRecord } from "../../core/basics/json.js";

export const OUTCOMES = ["passed", "failed", "skipped"] as const;

export const EDGES = ["null", "empty", "single", "zero", "negative", "large", "unusual-text", "error"] as const;

export const CHECK_FORMS = ["equal", "truth", "order", "member", "type", "close", "match", "raises", "mock"] as const;

/** One test on the correct code. Lists are words with spaces between, which keeps a recording short. */
export interface GeneratedTest {
  name: string;
  outcome: (typeof OUTCOMES)[number];
  /** The type of what it threw. */
  error?: string;
  /** The forms of the assertions that it ran. */
  checks: string;
  /** The edge values that it gave to the code. */
  edges: string;
  /** Its calls of the code. Equal calls have the same number. */
  calls: string;
  /** Indexes into `points`. */
  reached: string;
  /** It makes the same calls and assertions as an earlier test. */
  repeats?: true;
  /** It also passes when every function of the code does nothing and returns a meaningless value. */
  passesHollow?: true;
}

export interface Execution {
  /** Why the text is no program. */
  syntaxError?: string;
  /** The module or name whose import keeps the tests from running. */
  missingModule?: string;
  /** Why none of the tests count: they broke a rule or a limit. */
  stopped?: string;
  /** The line of each statement and branch in the code's functions. */
  points: string;
  tests: GeneratedTest[];
  /** `failing` has the tests that failed or hung on that version, and did not fail on the correct code. */
  bugs: { id: string; failing: string[] }[];
}

export const wordsIn = (list: string): string[] => (list === "" ? [] : list.split(" "));

export const isExecution = (value: unknown): boolean =>
  isRecord(value) && typeof value.points === "string" && Array.isArray(value.tests) && Array.isArray(value.bugs);
