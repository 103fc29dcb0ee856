// Works out the figures that `evaluate` prints. Each average comes from unrounded values, and from every pair or not at
// all.
import { groupBy, listSome } from "../../core/basics/text.js";
import { mean, sum } from "../../core/gate/statistics.js";
import { EPSILON } from "../../core/verdict.js";
import type { FileCoverage, Tally } from "../../formats/tool-reports/coverage.js";
import type { Mutant, MutantStatus } from "../../formats/tool-reports/stryker-report.js";
import { TOP_SCORE } from "../../judges/answer.js";
import {
  type Averages,
  type CoverageFigures,
  type Evaluation,
  METRICS,
  type Metric,
  type MutationFigures,
} from "../../reports/features/envelope.js";
import type { NamedCriterion } from "./criteria.js";
import { type Failed, isFailed, type Measures } from "./measures.js";

export interface MeasuredPair extends Measures {
  sourceFile: string;
  testFile: string;
}

/** Puts a fraction on a scale, to two decimals. A fraction below 1 is never rounded up to the top. */
function outOf(top: number, fraction: number): number {
  const hundredths = Math.round(fraction * top * 100);
  return (fraction < 1 - EPSILON ? Math.min(hundredths, top * 100 - 1) : hundredths) / 100;
}

function meanOutOf(top: number, fractions: readonly (number | undefined)[]): number | undefined {
  const known = fractions.filter((each) => each !== undefined);
  return known.length === 0 || known.length < fractions.length ? undefined : outOf(top, mean(known));
}

/** Gives the mean of the tallies' shares. A tally of 0 of 0 has no share, and is left out. */
function percentageOf(tallies: readonly (Tally | undefined)[]): number | null {
  const shares = tallies.filter((each) => each?.total !== 0).map((each) => each && each.covered / each.total);
  return meanOutOf(100, shares) ?? null;
}

const scoreOf = (part: Measures["judged"][number] | undefined): number | undefined =>
  part && !isFailed(part) ? part.score : undefined;

function judgeMean({ judged }: Measures, criteria: readonly NamedCriterion[]): number | undefined {
  if (judged.length === 0 || judged.some(isFailed)) return undefined;
  const weighted = criteria.map(({ weight }, index) => weight * (scoreOf(judged[index]) as number));
  return sum(weighted) / sum(criteria.map(({ weight }) => weight));
}

const byMetric = <T>(of: (metric: Metric) => T): Record<Metric, T> =>
  Object.fromEntries(METRICS.map((metric) => [metric, of(metric)])) as Record<Metric, T>;

const coverageFigures = (coverage: FileCoverage): CoverageFigures =>
  byMetric((metric) => {
    const tally = coverage[metric];
    return tally ? { total: tally.total, covered: tally.covered, percentage: percentageOf([tally]) } : null;
  });

/** Gives the mean of the files' scores, and the sums of their counts. */
function mutationFigures(files: readonly { mutants: readonly Mutant[] }[]): MutationFigures {
  const counted = (mutants: readonly Mutant[], ...wanted: MutantStatus[]): number =>
    mutants.filter(({ status }) => wanted.includes(status)).length;
  const tallies = files.map(({ mutants }) => ({
    covered: counted(mutants, "detected"),
    total: counted(mutants, "detected", "survived", "uncovered"),
  }));
  const all = files.flatMap(({ mutants }) => mutants);
  return {
    mutationScore: percentageOf(tallies),
    killed: counted(all, "detected"),
    survived: counted(all, "survived"),
    noCoverage: counted(all, "uncovered"),
    totalMutants: sum(tallies.map(({ total }) => total)),
  };
}

/** Gives each different error once, after the names of the parts that met it. */
export function describeFailures(parts: readonly (readonly [name: string, part: object | undefined])[]): string | null {
  const failed = parts.flatMap(([name, part]) => (part && isFailed(part) ? [{ name, error: part.error }] : []));
  const sentences = [...groupBy(failed, ({ error }) => error)].map(
    ([error, some]) => `${listSome([...new Set(some.map(({ name }) => name))])}: ${error}`,
  );
  return sentences.join("; ") || null;
}

export function evaluationOf(pair: MeasuredPair, criteria: readonly NamedCriterion[]): Evaluation {
  const { sourceFile, testFile, judged, coverage, mutation, combined, others } = pair;
  const scores = criteria.map(({ name, target }, index) => {
    const part = judged[index] as Measures["judged"][number];
    const answer = isFailed(part)
      ? { score: null, reasoning: null, error: part.error }
      : { score: outOf(TOP_SCORE, part.score), reasoning: part.reason };
    return { criterion: name, analysis_target: target, ...answer };
  });
  const parts = judged.map((part) => ["judge", part] as const);
  return {
    sourceFile,
    testFile,
    scores,
    averageScore: meanOutOf(TOP_SCORE, [judgeMean(pair, criteria)]),
    coverage: coverage && (isFailed(coverage) ? null : coverageFigures(coverage)),
    mutation: mutation && (isFailed(mutation) ? null : { ...mutationFigures([mutation]), findings: mutation.findings }),
    combinedScore: meanOutOf(100, [combined]),
    error: describeFailures([...parts, ["coverage", coverage], ["mutation", mutation]]) ?? undefined,
    checks: others.map(({ assertion, kind, status, advisory, score, cause, message, findings }) => {
      return { assertion, kind, status, advisory, score, cause, message, findings };
    }),
  };
}

/** Gives the parts that were asked for, or nothing if there is none or one failed. */
function complete<T extends object>(parts: readonly (T | Failed | undefined)[]): T[] | undefined {
  const asked = parts.filter((part) => part !== undefined);
  return asked.length === 0 || asked.some(isFailed) ? undefined : (asked as T[]);
}

export function averagesOf(pairs: readonly Measures[], criteria: readonly NamedCriterion[]): Averages {
  const across = (top: number, of: (pair: Measures) => number | undefined): number | undefined =>
    meanOutOf(top, pairs.map(of));
  const byCriterion = criteria.flatMap(({ name }, index) => {
    const average = across(TOP_SCORE, ({ judged }) => scoreOf(judged[index]));
    return average === undefined ? [] : [[name, average]];
  });
  const covered = complete(pairs.map(({ coverage }) => coverage));
  const mutated = complete(pairs.map(({ mutation }) => mutation));
  return {
    criteriaAverages: Object.fromEntries(byCriterion),
    coverageAverages: covered && byMetric((metric) => percentageOf(covered.map((file) => file[metric]))),
    mutationAverages: mutated && mutationFigures(mutated),
    overallAverage: across(TOP_SCORE, (pair) => judgeMean(pair, criteria)),
    combinedOverallScore: across(100, ({ combined }) => combined),
  };
}
