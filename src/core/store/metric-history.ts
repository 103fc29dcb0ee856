// The history of a suite's metrics: the values that baseline updates accepted, oldest first, in a JSON Lines file.

import { InputError, isInputError } from "../basics/errors.js";
import type { Hasher } from "../basics/hash.js";
import { number, optional, reject, shape, text } from "../basics/validate.js";
import { judgeMetric, type Measured, type MetricRule } from "../gate/metric.js";
import type { Ports } from "../ports.js";
import type { Result } from "../result.js";
import { parseStored, STORE_FOLDER, safeFileName } from "./stored-json.js";

export interface HistoryLine {
  metric: string;
  variant?: string | undefined;
  measure: string;
  value: number;
}

const storedLine = shape({
  formatVersion: number,
  measure: text,
  metric: text,
  value: number,
  variant: optional(text),
});

export const historyPath = (ports: Hasher, suite: string): string => `history/${safeFileName(ports, suite)}.jsonl`;

function parseLine(line: string, path: string): HistoryLine {
  const stored = parseStored(line, path);
  try {
    return storedLine(stored ?? reject("", "it is not JSON with a formatVersion."), "");
  } catch (error) {
    if (!isInputError(error)) throw error;
    throw new InputError(`${STORE_FOLDER}/${path} is damaged: ${error.message} Restore it from git.`);
  }
}

/** With `mayMerge`, both sides of a git conflict are read, one after the other. Without it, a conflict is an error. */
export function parseHistory(content: string, path: string, mayMerge: boolean): HistoryLine[] {
  let section = "";
  return content.split("\n").flatMap((line, index) => {
    const at = `${path}:${index + 1}`;
    if (!/^(?:<{7}|\|{7}|={7}|>{7})/.test(line))
      return line.trim() === "" || section === "|" ? [] : [parseLine(line, at)];
    if (!mayMerge)
      throw new InputError(`${STORE_FOLDER}/${at} has a merge conflict. Run: replaygate run --update-baseline`);
    section = line.charAt(0);
    return [];
  });
}

export function readHistory(ports: Ports, suite: string, mayMerge: boolean): HistoryLine[] {
  const path = historyPath(ports, suite);
  return parseHistory(ports.storage.read(path) ?? "", path, mayMerge);
}

/** Lists the values of one metric in one variant, leaving out those that were measured in another way. */
export function seriesIn(
  lines: readonly HistoryLine[],
  { name, measure }: Pick<MetricRule, "name" | "measure">,
  variant: string | undefined,
): number[] {
  const series = lines.filter((line) => line.metric === name && line.measure === measure && line.variant === variant);
  return series.map(({ value }) => value);
}

/** A value that repeats the last one adds no line. */
const isNew = (value: number | undefined, history: readonly number[]): value is number =>
  value !== undefined && value !== history.at(-1);

/** Gives a metric's result as the next run will see it, once its value is in the history. */
export function onceAccepted(result: Result): Result {
  const { metric } = result;
  if (!metric || result.status === "unevaluable" || !isNew(metric.value, metric.history)) return result;
  return { ...result, ...judgeMetric(metric, metric.value, [...metric.history, metric.value]) };
}

const formatLine = ({ measure, metric, value, variant }: HistoryLine): string =>
  `${JSON.stringify({ formatVersion: 1, measure, metric, value, variant })}\n`;

/** Adds the values of these metrics' results to the history, and resolves any merge conflict in the file. */
export function appendHistory(ports: Ports, suite: string, accepted: readonly Result[]): void {
  const path = historyPath(ports, suite);
  ports.storage.update(path, (content) => {
    const lines = parseHistory(content ?? "", path, true);
    for (const { metric, variant } of accepted) {
      const { name, measure, value } = metric as Measured;
      if (isNew(value, seriesIn(lines, { name, measure }, variant)))
        lines.push({ metric: name, variant, measure, value });
    }
    return lines.length > 0 ? lines.map(formatLine).join("") : content;
  });
}
