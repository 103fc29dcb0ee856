// What every writer says about whole suites: their trials, their paired tests, and their notes.

import { count, groupBy, listSome, percent } from "../core/basics/text.js";
import { whyNoCost } from "../core/cost/prices.js";
import { type CaseUsage, totalBill } from "../core/cost/usage.js";
import { valueText } from "../core/gate/metric.js";
import type { PairedTest } from "../core/gate/noise-tests.js";
import { sum } from "../core/gate/statistics.js";
import type { TrialSummary } from "../core/gate/trial-summary.js";
import type { RunReport } from "../core/report.js";
import { type GroupKey, groupKeyText, type Result } from "../core/result.js";
import { intervalText } from "../core/trials.js";
import { type MetricResult, metricResults, sparkline } from "./trends.js";

export const TOPICS = {
  outputs: "Changed outputs",
  metrics: "Metrics",
  trials: "Trials",
  statistics: "Paired tests",
  unmeasured: "Not measured",
  notes: "Notes",
};

/** Both hold users' text, not yet escaped. */
export interface Remark {
  subject: string;
  text: string;
}

export const remarkText = ({ subject, text }: Remark): string => `${subject}: ${text}`;

export const withVariant = (name: string, { variant }: Pick<GroupKey, "variant">): string =>
  variant === undefined ? name : `${name} [${variant}]`;

const points = (share: number): string => count(Number((Math.abs(share) * 100).toFixed(1)), "point");

function trialLines(summary: TrialSummary, mostNames: number): Remark[] {
  const { cases, unmeasured, passRate, interval, passAtK = {}, passHatK = {}, flaky } = summary;
  const name = withVariant(summary.suite, summary);
  // Rounded, as published tables are, but never up to 1.
  const figure = (value: number): string => (value < 1 ? Math.min(value, 0.999) : value).toFixed(3);
  const byK = (mark: string, figures: Record<string, number>): string =>
    Object.entries(figures)
      .map(([k, value]) => `pass${mark}${k} ${figure(value)}`)
      .join(", ");
  const rate =
    passRate === undefined || interval === undefined
      ? `no pass rate, since ${unmeasured} of ${count(cases, "case")} could not be evaluated`
      : `${percent(passRate)} pass over ${count(cases, "case")} (${intervalText(interval)})`;
  return [
    rate,
    ...(Object.keys(passAtK).some((k) => k !== "1") ? [byK("^", passHatK), byK("@", passAtK)] : []),
    ...(flaky.length > 0 ? [`${count(flaky.length, "flaky case")}: ${listSome(flaky, mostNames)}`] : []),
  ].map((text) => ({ subject: name, text }));
}

const VERDICTS = {
  regression: "regression",
  "no-regression": "no regression",
  "too-few": "too few cases to rule out a regression",
  undecided: "cannot tell a regression from noise",
};

/** Says what would settle a test that is undecided. */
const settlingAdvice = ({ trialsNeeded }: PairedTest): string =>
  trialsNeeded === undefined
    ? "The baseline has too few trials for more of today's to settle it, so read the flips, and raise trials before you accept them"
    : `To settle it, set trials: ${trialsNeeded} and record again`;

export function testLine(test: PairedTest): Remark {
  const { verdict, cases, worse, better, unevaluable, change, p, alpha, detectable, collapsed, dropped, masked } = test;
  const moved = change === 0 ? "no change" : `${change < 0 ? "down" : "up"} ${points(change)}`;
  const sentences = [
    VERDICTS[verdict],
    `Of ${count(cases, "case")}, ${worse} got worse and ${better} better: ${moved} (p = ${Number(p.toPrecision(2))}, blocks at ${Number(alpha.toPrecision(2))})`,
    unevaluable > 0 && `${count(unevaluable, "case")} could not be evaluated in full`,
    collapsed.length > 0 && `Collapsed: ${listSome(collapsed)}`,
    dropped && `Worse across the cases: ${listSome(dropped)}`,
    masked && "The cases that got worse fell by more than noise, whatever the others gained",
    verdict === "undecided" && settlingAdvice(test),
    (verdict === "no-regression" || verdict === "too-few") &&
      (detectable === undefined
        ? "No drop over so few cases could have blocked, so add cases or trials"
        : `A drop of ${points(detectable)} would have blocked`),
  ];
  return { subject: withVariant(test.suite, test), text: sentences.filter(Boolean).join(". ") };
}

function metricLine(result: MetricResult): Remark {
  const { suite, metric, cause, message } = result;
  const text = [metric.name, cause ? valueText(metric) : message, sparkline(metric)].filter(Boolean).join(" ");
  return { subject: withVariant(suite, result), text };
}

function unpricedLines(usage: readonly CaseUsage[]): Remark[] {
  return [...groupBy(usage, ({ suite }) => suite)].flatMap(([subject, cases]) => {
    const bill = totalBill(cases.flatMap((each) => [each, each.judge ?? {}]));
    return bill.unpriced ? [{ subject, text: whyNoCost(bill) }] : [];
  });
}

/** Sums up over a suite's sources what its mutation scores leave out. */
function unmeasuredLines(results: readonly Result[], verbose: boolean): Remark[] {
  const partial = results.filter(({ deferred, unsteady }) => deferred || unsteady);
  return [...groupBy(partial, ({ suite }) => suite)].flatMap(([subject, some]) => {
    const deferred = some.flatMap((result) => result.deferred || []);
    const flaky = [...new Set(some.flatMap(({ unsteady = [] }) => unsteady))];
    const texts = [
      deferred.length > 0 &&
        `not measured yet: the mutants of ${count(sum(deferred), "function")} in ${count(deferred.length, "source")}. Run: replaygate record --only mutation`,
      flaky.length > 0 &&
        `${count(flaky.length, "flaky or order-dependent test")} cannot detect a mutant: ${listSome(flaky, verbose ? flaky.length : 5)}`,
    ];
    return texts.flatMap((text) => (text ? [{ subject, text }] : []));
  });
}

/** This follows the subject of a sentence about regressions that have `mayBeNoise`. */
export const NOISE_HINT = 'came with a new recording, and may be noise. gate: "statistical" or trials would tell';

/** Says once for each suite that its regressions may be noise. */
function noiseLines(diff: RunReport["diff"]): Remark[] {
  const doubtful = diff.filter(({ mayBeNoise, accepted }) => mayBeNoise && !accepted);
  return [...groupBy(doubtful, ({ suite }) => suite)].map(([subject, some]) => ({
    subject,
    text: `${count(some.length, "regression")} ${NOISE_HINT}`,
  }));
}

/** Counts the cases of each suite and variant whose output is another than before. */
function outputLines(results: readonly Result[], verbose: boolean): Remark[] {
  const marked = results.filter(({ outputChange }) => outputChange);
  return [...groupBy(marked, groupKeyText).values()].flatMap((some) => {
    const first = some[0] as Result;
    return [...groupBy(some, ({ outputChange }) => outputChange as string)].map(([change, alike]) => {
      const ids = [...new Set(alike.map((result) => result.case))];
      const names = listSome(ids, verbose ? ids.length : 5);
      const text =
        change === "changed"
          ? `${count(ids.length, "output")} changed: ${names}`
          : `${count(ids.length, "new output")} cannot be compared, as git has no earlier recording: ${names}`;
      return { subject: withVariant(first.suite, first), text };
    });
  });
}

export function remarksOf(report: RunReport, verbose = false): { topic: keyof typeof TOPICS; lines: Remark[] }[] {
  const { trials = [], statistics = [], usage = [], notes } = report;
  const groups: ReturnType<typeof remarksOf> = [
    { topic: "outputs", lines: outputLines(report.results, verbose) },
    { topic: "metrics", lines: metricResults(report.results).map(metricLine) },
    { topic: "trials", lines: trials.flatMap((summary) => trialLines(summary, verbose ? summary.cases : 10)) },
    { topic: "statistics", lines: statistics.map(testLine) },
    { topic: "unmeasured", lines: unmeasuredLines(report.results, verbose) },
    {
      topic: "notes",
      lines: [
        ...notes.map(({ suite, message }) => ({ subject: suite, text: message })),
        ...noiseLines(report.diff),
        ...unpricedLines(usage),
      ],
    },
  ];
  return groups.filter(({ lines }) => lines.length > 0);
}
