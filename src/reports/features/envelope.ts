// What `evaluate` gives. A figure that could not be measured is null or absent, and never zero.
import type { Json } from "../../core/basics/json.js";
import type { Result } from "../../core/result.js";
import type { Finding } from "../../core/verdict.js";

export const METRICS = ["lines", "functions", "branches", "statements"] as const;
export type Metric = (typeof METRICS)[number];

export interface CriterionScore {
  criterion: string;
  analysis_target: string;
  /** From 0 to 5. */
  score: number | null;
  reasoning: string | null;
  error?: string;
}

/** A metric that the tool does not count is null, and so is the percentage of 0 of 0. */
export type CoverageFigures = Record<Metric, { total: number; covered: number; percentage: number | null } | null>;

export interface MutationFigures {
  /** Null where there is nothing to mutate. */
  mutationScore: number | null;
  /** With those that timed out. */
  killed: number;
  survived: number;
  noCoverage: number;
  /** The sum of those three. */
  totalMutants: number;
}

export type OtherCheck = Pick<
  Result,
  "assertion" | "kind" | "status" | "advisory" | "score" | "cause" | "message" | "findings"
>;

/** A part that was not asked for is absent, and one that failed is null. */
export interface Evaluation {
  sourceFile: string;
  testFile: string;
  scores: CriterionScore[];
  averageScore?: number;
  coverage?: CoverageFigures | null;
  mutation?: (MutationFigures & { findings: Finding[] }) | null;
  combinedScore?: number;
  /** Why each failed part failed. */
  error?: string;
  checks: OtherCheck[];
}

export interface RunDetails {
  timestamp: string;
  /** Null, as `model` and `criteria` are, from a server that has no judge. */
  provider: string | null;
  model: string | null;
  criteria: Json;
  mutationEnabled: boolean;
  mutationError: string | null;
  coverageError: string | null;
  scoringWeights: { llmScore: number; mutationScore: number; coverageScore: number };
  temperature: number | null;
  judgeRuns: number;
  elapsedMs: number;
  tokenUsage: { prompt: number; completion: number; total: number } | null;
  telemetry?: Json;
}

export interface Averages {
  criteriaAverages: Record<string, number>;
  coverageAverages?: Record<Metric, number | null>;
  mutationAverages?: MutationFigures;
  overallAverage?: number;
  combinedOverallScore?: number;
}

export interface Envelope {
  results: Averages & { evaluations: Evaluation[]; totalEvaluations: number; metadata: RunDetails };
  metadata: { timestamp: string; pairCount: number; durationMs: number };
}
