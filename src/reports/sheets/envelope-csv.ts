import { ownValue } from "../../core/basics/json.js";
import { type Envelope, type Evaluation, METRICS, type Metric, type MutationFigures } from "../features/envelope.js";
import { type Cell, csvOf } from "./cells.js";

/** By column. */
type Row = Record<string, Cell>;

const MUTATION_COLUMNS: Record<keyof MutationFigures, string> = {
  mutationScore: "Mutation Score",
  killed: "Killed",
  survived: "Survived",
  noCoverage: "No Coverage",
  totalMutants: "Total Mutants",
};

const scoreColumn = (criterion: string): string => `${criterion} (score)`;

/** The titles of the columns that hold a judge's score. */
export const judgedColumns = ({ results }: Envelope): Cell[] => [
  "Average Score",
  ...(results.evaluations[0]?.scores ?? []).map(({ criterion }) => scoreColumn(criterion)),
];

const coverageCells = (percentage: (metric: Metric) => Cell): Row =>
  Object.fromEntries(
    METRICS.map((metric) => [`${metric.charAt(0).toUpperCase()}${metric.slice(1)} Coverage %`, percentage(metric)]),
  );

const mutationCells = (figures: MutationFigures | null | undefined): Row =>
  Object.fromEntries(
    Object.entries(MUTATION_COLUMNS).map(([key, column]) => [column, figures?.[key as keyof MutationFigures]]),
  );

function rowOf(evaluation: Evaluation): Row {
  const scores = evaluation.scores.flatMap(({ criterion, score, reasoning }) => [
    [scoreColumn(criterion), score],
    [`${criterion} (reasoning)`, reasoning],
  ]);
  return {
    "Source File": evaluation.sourceFile,
    "Test File": evaluation.testFile,
    ...Object.fromEntries(scores),
    "Average Score": evaluation.averageScore,
    ...coverageCells((metric) => evaluation.coverage?.[metric]?.percentage),
    ...mutationCells(evaluation.mutation),
    "COMBINED SCORE": evaluation.combinedScore,
    Error: evaluation.error,
  };
}

/** A row for each pair, then the averages, each under its own column. What was not measured is an empty cell. */
export function envelopeTable({ results }: Envelope): Cell[][] {
  const pairs = results.evaluations.map(rowOf);
  const columns = Object.keys(pairs[0] ?? {});
  const averages: Record<string, Row> = {
    "CRITERIA AVERAGES": Object.fromEntries(
      Object.entries(results.criteriaAverages).map(([criterion, score]) => [scoreColumn(criterion), score]),
    ),
    "COVERAGE AVERAGES": coverageCells((metric) => results.coverageAverages?.[metric]),
    "MUTATION AVERAGES": mutationCells(results.mutationAverages),
    "OVERALL AVERAGE": { "Average Score": results.overallAverage, "COMBINED SCORE": results.combinedOverallScore },
  };
  const rows: Row[] = [...pairs, ...Object.entries(averages).map(([label, row]) => ({ "Source File": label, ...row }))];
  return [columns, ...rows.map((row) => columns.map((column) => ownValue(row, column)))];
}

export const envelopeCsv = (envelope: Envelope): string => csvOf(envelopeTable(envelope));
