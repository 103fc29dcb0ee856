// The report of a run. Every writer and the exit code are made from it.

import type { Attachment, Attachments } from "./attachment.js";
import { compareText } from "./basics/text.js";
import type { CaseUsage } from "./cost/usage.js";
import { type ExitCode, exitCodeOf } from "./gate/exit-code.js";
import { gateOutcome, type Policy, type ReportedChange } from "./gate/gate.js";
import { isMetric } from "./gate/metric.js";
import { applyPairedTests, type PairedTest, pairedTests } from "./gate/noise-tests.js";
import type { TrialChange } from "./gate/trial-changes.js";
import { type TrialSummary, trialSummaries } from "./gate/trial-summary.js";
import type { BaseComparison } from "./gate/weakening.js";
import type { Plan } from "./plan.js";
import { compareCases, type Result } from "./result.js";
import type { CaseRun } from "./run.js";
import type { Status } from "./verdict.js";

export interface Note {
  suite: string;
  message: string;
}

/** The changes of the trials against today's baseline (`run`), and against the baseline at `--base` (`base`). */
export interface TrialChanges {
  run: TrialChange[];
  base: TrialChange[];
}

/** Says which part of a sharded run a report covers, with what `merge` needs to join the parts. */
export interface ShardOfRun {
  /** The shard's number, from 1. */
  index: number;
  count: number;
  /** A hash that all shards of one run share. */
  run: string;
  /** The input of the statistical gate, which `merge` applies once it has all shards. */
  pairings?: TrialChanges;
  /** The path and filters as they were typed, and what `--attach` asked for. */
  typed?: { selection: string; attach: readonly Attachment[] };
}

/** Everything that a run found. `--format json` prints it as it is. */
export interface RunReport {
  formatVersion: 1;
  exitCode: ExitCode;
  summary: Record<Status, number>;
  results: Result[];
  diff: ReportedChange[];
  notes: Note[];
  policy: Policy;
  /** The suites, each with its file's path from the root. A suite that is run from code has no file. */
  suites?: { name: string; file?: string; k?: readonly number[] }[];
  trials?: TrialSummary[];
  /** One paired test for each suite and variant under the statistical gate that has a new recording. */
  statistics?: PairedTest[];
  /** The usage of each case and variant whose calls reported any. */
  usage?: CaseUsage[];
  base?: BaseComparison;
  attachments?: Attachments;
  shard?: ShardOfRun;
}

export function resultsOf(runs: readonly CaseRun[]): Result[] {
  const results: Result[] = [];
  // The cases are sorted first because they are fewer. Sorting their results then takes a single pass.
  for (const run of [...runs].sort(compareCases)) for (const result of run.results) results.push(result);
  return results.sort(compareCases);
}

export function usageOf(runs: readonly CaseRun[]): CaseUsage[] {
  return runs.flatMap((run) => run.usage).sort(compareCases);
}

export function notesOf(plans: readonly Plan[], runs: readonly CaseRun[] = []): Note[] {
  return plans.flatMap(({ name, notes }) => {
    const ofCases = runs.flatMap((run) => (run.suite === name && run.notes) || []);
    return [...new Set([...notes, ...ofCases])].map((message) => ({ suite: name, message }));
  });
}

type Derived = "formatVersion" | "exitCode" | "summary" | "trials";

const nonEmpty = <T>(items: T[] | undefined): T[] | undefined => (items?.length ? items : undefined);

/**
 * Builds a report, and applies the statistical gate to it. A shard leaves that gate to `merge`, which sees all cases.
 */
export function buildReport(
  parts: Omit<RunReport, Derived>,
  pairings: TrialChanges = { run: [], base: [] },
): RunReport {
  const { results, notes, policy, suites, usage, attachments, shard } = parts;
  const tests = shard ? [] : pairedTests(pairings.run);
  const diff = applyPairedTests(parts.diff, tests);
  const base = parts.base && {
    ...parts.base,
    weakenings: applyPairedTests(parts.base.weakenings, shard ? [] : pairedTests(pairings.base)),
  };
  const summary = { pass: 0, fail: 0, unevaluable: 0 };
  for (const { status } of results) summary[status]++;
  const optional = {
    suites,
    trials: nonEmpty(
      trialSummaries(
        results.filter((result) => !isMetric(result)),
        (suite) => suites?.find(({ name }) => name === suite)?.k,
      ),
    ),
    statistics: nonEmpty(parts.statistics ?? tests),
    usage: nonEmpty(usage),
    base,
    attachments,
    shard: shard && { ...shard, pairings: shard.pairings ?? pairings },
  };
  return {
    formatVersion: 1,
    exitCode: exitCodeOf(gateOutcome(results, diff, policy, base?.weakenings)),
    summary,
    results,
    diff,
    notes: [...notes].sort((a, b) => compareText(a.suite, b.suite) || compareText(a.message, b.message)),
    policy,
    ...Object.fromEntries(Object.entries(optional).filter(([, value]) => value !== undefined)),
  };
}
