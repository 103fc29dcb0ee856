// JSON Schemas of what the servers take and give, for the OpenAPI document and the MCP tools.
// Requests are checked by the rules in submission.ts, whose errors say more. A test holds the two equal.
import { CAUSES, KINDS } from "../core/verdict.js";
import { METRICS } from "../reports/features/envelope.js";
import { ALL_RUNNERS } from "../tools/languages.js";
import { STATUSES } from "./refusal.js";

export interface Schema {
  type?: string | string[];
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  [keyword: string]: unknown;
}

const typed =
  (type: string) =>
  (description?: string): Schema => ({ type, ...(description && { description }) });
export const [string, number, integer, boolean] = [
  typed("string"),
  typed("number"),
  typed("integer"),
  typed("boolean"),
];
export const choice = (words: readonly string[], description?: string): Schema => ({
  ...string(description),
  enum: words,
});
export const list = (items: Schema, description?: string): Schema => ({ ...typed("array")(description), items });
export const map = (values: Schema, description?: string): Schema => ({
  ...typed("object")(description),
  additionalProperties: values,
});
const orNull = (schema: Schema): Schema => ({ ...schema, type: [schema.type as string, "null"] });

/** A key that ends in `?` is optional. */
export function object(keys: Record<string, Schema>, description?: string): Schema {
  const required = Object.keys(keys).filter((key) => !key.endsWith("?"));
  const properties = Object.fromEntries(Object.entries(keys).map(([key, value]) => [key.replace(/\?$/, ""), value]));
  return {
    ...typed("object")(description),
    properties,
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
}

export const EVALUATE_REQUEST = object({
  pairs: {
    ...list(
      object({
        codeFileName: string("The source's path, such as src/cart.ts. JavaScript, TypeScript, Python or C#"),
        sourceCode: string("The text of the source"),
        testCode: string("The text of its test file"),
        "testFileName?": string("The test's path. Default: beside the source, such as src/cart.test.ts"),
      }),
    ),
    minItems: 1,
  },
  "files?": map(string(), "Further code that the pairs import, as text by path"),
  "options?": object({
    "mutation?": boolean("Run mutation testing. The server must allow running code"),
    "coverage?": boolean("Run the tests and measure coverage. The server must allow running code"),
    "testRunner?": choice(ALL_RUNNERS, "Default: by what the tests import"),
  }),
  "coverage?": object({ "summary?": object({}) }, "Only an empty summary is taken"),
});

const FINDING = object({
  id: string("Does not depend on line numbers"),
  "file?": string(),
  "line?": integer(),
  message: string(),
  "diff?": list(string(), "For a mutant, its lines before and after"),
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
