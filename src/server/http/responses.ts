// The JSON Schemas of the REST responses, for the OpenAPI document. Those of requests come from their validators.

import { PART_NAMES } from "../../assertions/generated-tests/parts.js";
import { type Schema, schemaOf } from "../../core/basics/schema-of.js";
import { CAUSES, KINDS } from "../../core/verdict.js";
import { METRICS } from "../../reports/features/envelope.js";
import { ISOLATIONS } from "../../tools/sandbox/isolation.js";
import { STATUSES } from "../refusal.js";
import { rowId } from "../score-request.js";

const typed =
  (type: string) =>
  (description?: string): Schema => ({ type, ...(description && { description }) });
const [string, number, integer, boolean] = [typed("string"), typed("number"), typed("integer"), typed("boolean")];
const choice = (words: readonly string[]): Schema => ({ type: "string", enum: words });
const list = (items: Schema, description?: string): Schema => ({ ...typed("array")(description), items });
const map = (values: Schema): Schema => ({ type: "object", additionalProperties: values });
const orNull = (schema: Schema): Schema => ({ ...schema, type: [schema.type as string, "null"] });

/** A key that ends in `?` is optional. */
function object(keys: Record<string, Schema>): Schema {
  const required = Object.keys(keys).filter((key) => !key.endsWith("?"));
  const properties = Object.fromEntries(Object.entries(keys).map(([key, value]) => [key.replace(/\?$/, ""), value]));
  return { type: "object", properties, ...(required.length > 0 && { required }), additionalProperties: false };
}

const FINDING = object({
  id: string("Does not depend on line numbers"),
  "file?": string(),
  "line?": integer(),
  message: string(),
  "diff?": list(string(), "For a mutant, its lines before and after"),
  "mutator?": string("For a mutant, the tool's name for its kind of change"),
  "function?": string("The function that holds the mutant, line or branch"),
  "test?": string("The closest test file that executes the code"),
  "advisory?": boolean("The finding may be a false alarm, and would not block a run"),
  "since?": integer("The revision of the criterion that first found such a fault"),
});

const percentage = orNull(number("From 0 to 100. Null for 0 of 0"));
const MUTATION = {
  mutationScore: percentage,
  killed: integer(),
  survived: integer(),
  noCoverage: integer(),
  totalMutants: integer(),
};
const byMetric = (figure: Schema): Schema => object(Object.fromEntries(METRICS.map((metric) => [metric, figure])));

const EVALUATION = object({
  sourceFile: string(),
  testFile: string(),
  scores: list(
    object({
      criterion: string(),
      analysis_target: string(),
      score: orNull(number("From 0 to 5")),
      reasoning: orNull(string()),
      "error?": string(),
    }),
    "The judge's. Empty where the server has no judge",
  ),
  "averageScore?": number("From 0 to 5"),
  "coverage?": orNull(byMetric(orNull(object({ total: integer(), covered: integer(), percentage })))),
  "mutation?": orNull(object({ ...MUTATION, findings: list(FINDING, "The undetected mutants") })),
  "combinedScore?": number("From 0 to 100"),
  "error?": string("Why a part that was asked for is null or has no score"),
  checks: list(
    object({
      assertion: string(),
      kind: choice(KINDS),
      status: choice(["pass", "fail", "unevaluable"]),
      "advisory?": boolean("The result is advice, and would not block a run"),
      "score?": number("From 0 to 1"),
      "cause?": choice(CAUSES),
      "message?": string(),
      "findings?": list(FINDING),
    }),
    "The static criteria, and whether the tests pass",
  ),
});

export const ENVELOPE = object({
  results: object({
    evaluations: list(EVALUATION),
    criteriaAverages: map(number()),
    "coverageAverages?": byMetric(percentage),
    "mutationAverages?": object(MUTATION),
    "overallAverage?": number("Absent unless every pair has one"),
    "combinedOverallScore?": number("Absent unless every pair has one"),
    totalEvaluations: integer(),
    metadata: object({
      timestamp: string(),
      provider: orNull(string()),
      model: orNull(string()),
      criteria: orNull(map({})),
      mutationEnabled: boolean(),
      mutationError: orNull(string()),
      coverageError: orNull(string()),
      scoringWeights: object({ llmScore: number(), mutationScore: number(), coverageScore: number() }),
      temperature: orNull(number()),
      judgeRuns: integer(),
      elapsedMs: integer(),
      tokenUsage: orNull(object({ prompt: integer(), completion: integer(), total: integer() })),
    }),
  }),
  metadata: object({ timestamp: string(), pairCount: integer(), durationMs: integer() }),
});

const PART = object({ score: number("From 0 to 1"), weight: number(), kind: choice(KINDS), message: string() });

export const SCORES = object({
  results: list(
    object({
      "id?": schemaOf(rowId, "id"),
      task: string(),
      "score?": number("From 0 to 1. Absent where there is an error"),
      "partsScore?": number("The weighted sum of the five parts, without the bugs"),
      "parts?": object(Object.fromEntries(PART_NAMES.map((name) => [name, PART]))),
      "bugs?": object({ caught: list(string()), missed: list(string()) }),
      "reasons?": list(string(), "Why tests did not count"),
      "missingModule?": string("A module that the tests import, and that is not there"),
      "isolation?": object({ by: choice(ISOLATIONS), notIsolated: list(string()) }),
      "error?": string("Why the row could not be scored"),
      "cause?": choice([...CAUSES, "bad-input"]),
    }),
    "One for each row, in order",
  ),
});

export const HEALTH = object({
  status: choice(["ok"]),
  version: string(),
  criteria: integer("How many the judge has"),
  allows: object({
    judge: boolean("Inline pairs and outputs are judged"),
    code: boolean("Code that is sent may be run"),
    paid: boolean("The project's app, judge and agents may be called"),
  }),
  limits: object({ bytes: integer(), pairs: integer(), seconds: number(), jobs: integer(), queue: integer() }),
  jobs: object({ running: integer(), waiting: integer() }),
});

export const CRITERIA = object({
  "$schema?": string(),
  "description?": string(),
  criteria: list({ type: ["object", "string"] }, "As in a criteria file"),
});

export const ERROR = object({
  error: object({
    code: choice(Object.keys(STATUSES)),
    message: string(),
    "field?": string("The part of the request that is at fault, such as pairs[0].testCode"),
  }),
});
