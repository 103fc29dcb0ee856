import { ownValue } from "../../core/basics/json.js";
import { type Envelope, type Evaluation, METRICS } from "../features/envelope.js";
import type { Cell } from "./cells.js";
import { envelopeTable, judgedColumns } from "./envelope-csv.js";
import { type Archive, headerRow, type Sheet, type StyledCell, workbookOf } from "./workbook.js";

/** On the judge's scale, 3 is adequate. */
const judged = (value: Cell): StyledCell =>
  typeof value === "number" ? { value, style: value >= 4 ? "good" : value >= 3 ? "doubtful" : "bad" } : value;

function evaluationsSheet(envelope: Envelope): Sheet {
  const [titles = [], ...rows] = envelopeTable(envelope);
  const isJudged = titles.map((title) => judgedColumns(envelope).includes(title));
  const coloured = rows.map((cells) => cells.map((cell, column) => (isJudged[column] ? judged(cell) : cell)));
  return { name: "Test Evaluations", rows: [titles, ...coloured] };
}

/** Ranks by the combined score, or by the judge's where only that was asked for. Equal scores share a rank. */
function ranking(evaluations: readonly Evaluation[]): StyledCell[][] {
  const isByJudge = evaluations.every(({ coverage, mutation, combinedScore }) =>
    [coverage, mutation, combinedScore].every((part) => part === undefined),
  );
  const figureOf = (pair: Evaluation): number | undefined => (isByJudge ? pair.averageScore : pair.combinedScore);
  const sorted = [...evaluations].sort((a, b) => (figureOf(b) ?? -1) - (figureOf(a) ?? -1));
  return sorted.map((pair) => [
    pair.sourceFile,
    figureOf(pair) === undefined ? "not ranked" : sorted.findIndex((each) => figureOf(each) === figureOf(pair)) + 1,
    pair.combinedScore,
    judged(pair.averageScore),
  ]);
}

function summarySheet({ results }: Envelope): Sheet {
  const { evaluations, coverageAverages, mutationAverages, criteriaAverages, metadata } = results;
  const criteria = evaluations[0]?.scores.map(({ criterion }) => criterion) ?? [];
  return {
    name: "Summary",
    rows: [
      ["Item", "Value"],
      ["Pairs", results.totalEvaluations],
      ["Not fully evaluated", evaluations.filter(({ error }) => error !== undefined).length],
      ["Overall average (0 to 5)", judged(results.overallAverage)],
      ["Combined score (0 to 100)", results.combinedOverallScore],
      ...(coverageAverages ? METRICS.map((metric) => [`Coverage of ${metric} %`, coverageAverages[metric]]) : []),
      ...(mutationAverages ? [["Mutation score %", mutationAverages.mutationScore]] : []),
      ["Provider", metadata.provider],
      ["Model", metadata.model],
      ["Time", metadata.timestamp],
      [],
      headerRow(["Criterion", "Average Score"]),
      ...criteria.map((criterion) => [criterion, judged(ownValue(criteriaAverages, criterion))]),
      [],
      headerRow(["Source File", "Rank", "Combined Score", "Average Score"]),
      ...ranking(evaluations),
    ],
  };
}

function detailsSheet({ results }: Envelope): Sheet {
  const rows = results.evaluations.flatMap(({ sourceFile, testFile, scores }) =>
    scores.map((each) => [
      each.criterion,
      each.analysis_target,
      sourceFile,
      testFile,
      judged(each.score),
      each.reasoning,
      each.error,
    ]),
  );
  const titles = ["Criterion", "Analysis Target", "Source File", "Test File", "Score", "Reasoning", "Error"];
  return { name: "Criteria Details", rows: [titles, ...rows], hasFilter: true };
}

export const envelopeXlsx = (envelope: Envelope): Archive =>
  workbookOf([evaluationsSheet(envelope), summarySheet(envelope), detailsSheet(envelope)]);
