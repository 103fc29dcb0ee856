// `replaygate/node`: the commands as functions.

import type { Comparison } from "./core/gate/ranking.js";
import type { RunReport } from "./core/report.js";
import { type CompareOptions, compareOptions, compareSuites } from "./features/compare/compare.js";
import type { ScoreOptions, ScoreResult, ScoreRow } from "./features/score/scorer.js";
import { scoreRows } from "./features/score/scorer.js";
import { takingBackVariables } from "./host/dotenv.js";
import type { CollectedEval, RunEvalsOptions } from "./project/library/evals.js";
import { collectEvalsBelow, playEvals } from "./project/library/evals.js";
import { recordOptions, runOptions } from "./project/library/project-options.js";
import { type RecordOptions, type RecordSummary, recordCalls } from "./project/record.js";
import { gateProject, type RunOptions } from "./project/run.js";
import type { EvalSpec } from "./suites/agent/builder.js";

export type {
  CollectedEval,
  CompareOptions,
  Comparison,
  RecordOptions,
  RecordSummary,
  RunEvalsOptions,
  RunOptions,
  ScoreOptions,
  ScoreResult,
  ScoreRow,
};

/**
 * `replaygate record`. Bad input rejects with an error whose `code` is `REPLAYGATE_INPUT`.
 *
 * @example const { exitCode } = await recordProject(".", { stale: true })
 */
export async function recordProject(path = ".", options: RecordOptions = {}): Promise<RecordSummary> {
  return takingBackVariables(() => recordCalls(path, recordOptions(options, "recordProject: options")));
}

/**
 * `replaygate run`. Bad input rejects with an error whose `code` is `REPLAYGATE_INPUT`.
 *
 * @example const { exitCode, diff } = await runProject(".", { suite: ["unit"] })
 */
export async function runProject(path = ".", options: RunOptions = {}): Promise<RunReport> {
  return (await takingBackVariables(() => gateProject(path, runOptions(options, "runProject: options")))).report;
}

/**
 * `replaygate compare`. Bad input rejects with an error whose `code` is `REPLAYGATE_INPUT`.
 *
 * @example const { rankings } = await compareProject(".", { ref: ["main"] })
 */
export async function compareProject(path = ".", options: CompareOptions = {}): Promise<Comparison> {
  return takingBackVariables(() => compareSuites(path, compareOptions(options, "compareProject: options")));
}

/**
 * `replaygate score --filter`: a result for each row, in order. A row that cannot be scored gets an `error` and no
 * `score`. Bad options reject with an error whose `code` is `REPLAYGATE_INPUT`.
 *
 * @example const [{ score }] = await scoreTests([{ task: "clamp", tests: "assert clamp(9, 1, 5) == 5" }])
 */
export async function scoreTests(rows: readonly ScoreRow[], options: ScoreOptions = {}): Promise<ScoreResult[]> {
  return scoreRows(rows, options);
}

/**
 * The evals below a path, as data, each with its `file`.
 *
 * @example const smoke = (await collectEvals("evals")).filter(({ tags }) => tags?.includes("smoke"))
 */
export async function collectEvals(path = "."): Promise<CollectedEval[]> {
  return collectEvalsBelow(path);
}

/**
 * Plays evals that were collected or built, and evaluates them, with no baseline.
 *
 * @example const { exitCode } = await runEvals(await collectEvals("evals"), { mode: "record" })
 */
export async function runEvals(evals: readonly EvalSpec[], options: RunEvalsOptions = {}): Promise<RunReport> {
  return playEvals(evals, options);
}
