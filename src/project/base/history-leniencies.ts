// Finds edits to a metric's history that loosen its limit. The baselines do not show them.
import { isInputError } from "../../core/basics/errors.js";
import { isWorse, type MetricRule, withReferenceAndLimit } from "../../core/gate/metric.js";
import type { Leniency } from "../../core/gate/since-base.js";
import type { Result } from "../../core/result.js";
import { type HistoryLine, historyPath, parseHistory, readHistory, seriesIn } from "../../core/store/metric-history.js";
import { STORE_FOLDER } from "../../core/store/stored-json.js";
import { filesAt } from "../../host/git/git.js";
import type { Project } from "../open.js";

/** Parses one line of the base's history. A damaged line is ignored, so that fixing it does not count as a rewrite. */
function parseLine(line: string): HistoryLine[] {
  try {
    return parseHistory(line, "", true);
  } catch (error) {
    if (isInputError(error)) return [];
    throw error;
  }
}

/** Says how today's series of values lets the metric be worse than the base's series would, if it does. */
function loosening(rule: MetricRule, before: number[], now: readonly number[]): string | undefined {
  // A merge may put other values between the base's.
  let kept = 0;
  const isAdded = now.map((value) => {
    const isKept = value === before[kept];
    if (isKept) kept++;
    return !isKept;
  });
  if (kept < before.length) return "its history lacks values that it had at the base";
  const { limit } = withReferenceAndLimit(rule, before);
  if (rule.window === undefined || limit === undefined) return undefined;
  // The last value is left out, since it is the baseline's and is compared with the base there.
  const isDragged = now
    .map((value, at) => isAdded[at] && isWorse(value, limit, rule.direction))
    .slice(-rule.window, -1)
    .includes(true);
  return isDragged ? "its rolling mean takes in a value that the base would have blocked" : undefined;
}

/**
 * Gives a function that finds the leniencies of a metric's result. It reads today's history only when it is called,
 * which is after any update.
 */
export function historyLeniencies(
  { ports, measured }: Project,
  base: { root: string; commit: string },
): (result: Result) => Leniency[] {
  const fileOf = (suite: string): string => `${STORE_FOLDER}/${historyPath(ports, suite)}`;
  const paths = measured.map(({ plan }) => fileOf(plan.name));
  const files = filesAt(base.root, base.commit, paths);
  const earlier = new Map([...files].map(([file, content]) => [file, content.split("\n").flatMap(parseLine)]));
  return ({ suite, variant, metric }) => {
    if (!metric) return [];
    const { limit: _limit, ...rule } = metric;
    const before = seriesIn(earlier.get(fileOf(suite)) ?? [], rule, variant);
    const message = loosening(rule, before, seriesIn(readHistory(ports, suite, true), rule, variant));
    return message === undefined ? [] : [{ sort: "history", message }];
  };
}
