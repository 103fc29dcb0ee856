// What `replaygate score` prints: the means for each variant and level, and why tests did not count.

import { PART_NAMES, type PartName, SCORE_PARTS, type Scored } from "../../assertions/generated-tests/parts.js";
import { count, groupBy, listSome, percent } from "../../core/basics/text.js";
import { exitCodeOf } from "../../core/gate/exit-code.js";
import { mean, sum } from "../../core/gate/statistics.js";
import { rounded } from "../../core/trials.js";
import { type Cause, EPSILON } from "../../core/verdict.js";
import { tableLines } from "../columns.js";
import { painter, printable } from "../terminal.js";
import { indented, titled } from "../text-blocks.js";

interface Place {
  variant?: string | undefined;
  level?: number | undefined;
}

export type ScoredSample = Place & { task: string; trial: number } & (Scored | { error: string; cause: Cause });

export interface ScoreSummary extends Place {
  samples: number;
  unevaluable: number;
  /** Means in which each task counts once. They are absent if any sample is unevaluable. */
  score?: number;
  partsScore?: number;
  parts?: Record<PartName, number>;
  bugs?: { caught: number; total: number };
}

export interface ScoreReport {
  formatVersion: 1;
  exitCode: 0 | 1 | 3;
  /** For each variant its total, which has no level, and then its levels. */
  summaries: ScoreSummary[];
  samples: ScoredSample[];
  notes: string[];
}

function summaryOf(place: Place, samples: readonly ScoredSample[]): ScoreSummary {
  const scored = samples.filter((sample) => "score" in sample);
  const counts = { ...place, samples: samples.length, unevaluable: samples.length - scored.length };
  if (counts.unevaluable > 0) return counts;
  const tasks = [...groupBy(scored, ({ task }) => task).values()];
  const meanOf = (figure: (each: Scored) => number): number =>
    rounded(mean(tasks.map((trials) => mean(trials.map(figure)))));
  const parts = PART_NAMES.map((name) => [name, meanOf((each) => each.parts[name].score)]);
  const caught = sum(scored.map(({ bugs }) => bugs.caught.length));
  return {
    ...counts,
    score: meanOf(({ score }) => score),
    partsScore: meanOf(({ partsScore }) => partsScore),
    parts: Object.fromEntries(parts) as Record<PartName, number>,
    bugs: { caught, total: caught + sum(scored.map(({ bugs }) => bugs.missed.length)) },
  };
}

/** `min` is for the mean score of each variant. */
export function scoreReport(samples: ScoredSample[], notes: string[], min = 0): ScoreReport {
  const summaries = [...groupBy(samples, ({ variant = "" }) => variant).values()].flatMap((some) => {
    const variant = some[0]?.variant;
    const levels = [...new Set(some.flatMap(({ level }) => level ?? []))].sort();
    const atLevel = (level: number): ScoredSample[] => some.filter((sample) => sample.level === level);
    const byLevel = levels.map((level) => summaryOf({ variant, level }, atLevel(level)));
    return [summaryOf({ variant }, some), ...(levels.length > 1 ? byLevel : [])];
  });
  const isLow = summaries.some(
    ({ level, score }) => level === undefined && score !== undefined && score + EPSILON < min,
  );
  const exitCode = exitCodeOf({ isBlocked: isLow, isUndecided: summaries.some(({ unevaluable }) => unevaluable > 0) });
  const warnings = isLow ? [`a score is below the minimum of ${percent(min)}`] : [];
  return { formatVersion: 1, exitCode, summaries, samples, notes: [...notes, ...warnings] };
}

function table(summaries: readonly ScoreSummary[]): string[] {
  const rows = [
    ["", "samples", "score", "five parts", ...PART_NAMES.map((name) => SCORE_PARTS[name].id), "bugs caught"],
    ["", "", "heuristic", "heuristic", ...PART_NAMES.map((name) => SCORE_PARTS[name].kind), "exact"],
    ...summaries.map(({ variant = "all", level, samples, unevaluable, score, partsScore, parts, bugs }) => [
      level === undefined ? printable(variant) : `  level ${level}`,
      unevaluable > 0 ? `${samples - unevaluable} of ${samples}` : String(samples),
      ...[score, partsScore, ...PART_NAMES.map((name) => parts?.[name])].map((share) =>
        share === undefined ? "–" : percent(share),
      ),
      bugs ? `${bugs.caught} of ${bugs.total}` : "–",
    ]),
  ];
  return tableLines(rows, { isRight: (column) => column > 0 });
}

const MOST_SHOWN = 10;

export function formatScores({ summaries, samples, notes }: ScoreReport, verbose: boolean, colour = false): string {
  const nameOf = ({ task, variant, trial }: ScoredSample): string =>
    `${task}${variant === undefined ? "" : ` [${variant}]`}${trial > 0 ? ` trial ${trial + 1}` : ""}`;
  const errors = [...groupBy(samples, (sample) => ("error" in sample ? sample.error : ""))].filter(
    ([error]) => error !== "",
  );
  const remarks = samples.flatMap((sample) => {
    if ("error" in sample || (sample.reasons.length === 0 && !verbose)) return [];
    const missed = sample.bugs.missed.length > 0 ? [`missed: ${sample.bugs.missed.join(", ")}`] : [];
    return [[`${nameOf(sample)}: ${percent(sample.score)}`, ...sample.reasons, ...missed].join("; ")];
  });
  const hidden = verbose ? 0 : remarks.length - MOST_SHOWN;
  if (hidden > 0) remarks.splice(MOST_SHOWN, hidden, `and ${count(hidden, "more sample")}. --verbose lists all`);
  const blocks = titled(painter(colour), [
    [verbose ? "Samples" : "Tests that did not count", indented(remarks)],
    ["Unevaluable", indented(errors.map(([error, some]) => `${listSome(some.map(nameOf), 3)}: ${error}`))],
    ["Notes", indented(notes)],
  ]);
  return `${[...blocks, table(summaries).join("\n")].join("\n\n")}\n`;
}
