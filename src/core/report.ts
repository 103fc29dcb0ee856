import type { Attachment, Attachments } from "./attachment.js";
import { type ExitCode, exitCodeOf, type Policy, type ReportedChange } from "./gate.js";
import type { Plan } from "./plan.js";
import { compareCases, type Result } from "./result.js";
import type { CaseRun } from "./run.js";
import { compareText } from "./text.js";
import type { Status } from "./verdict.js";
import type { BaseComparison } from "./weakening.js";

export interface Note {
  suite: string;
  message: string;
}

export interface ShardOfRun {
  /** From 1. */
  index: number;
  count: number;
  /** The same for all shards of one run. */
  run: string;
  /** For `merge`: the path and filters as they were typed, and what `--attach` asked for. */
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
  /** The file of each suite, from the root. Suites that are run from code have none. */
  suites?: { name: string; file: string }[];
  base?: BaseComparison;
  attachments?: Attachments;
  shard?: ShardOfRun;
}

export function resultsOf(runs: readonly CaseRun[]): Result[] {
  return runs.flatMap((run) => run.results).sort(compareCases);
}

export function notesOf(plans: readonly Plan[]): Note[] {
  return plans.flatMap((plan) => plan.notes.map((message) => ({ suite: plan.name, message })));
}

export function buildReport(parts: Omit<RunReport, "formatVersion" | "exitCode" | "summary">): RunReport {
  const { results, diff, notes, policy, suites, base, attachments, shard } = parts;
  const summary = { pass: 0, fail: 0, unevaluable: 0 };
  for (const { status } of results) summary[status]++;
  return {
    formatVersion: 1,
    exitCode: exitCodeOf(results, diff, policy, base?.weakenings),
    summary,
    results,
    diff,
    notes: [...notes].sort((a, b) => compareText(a.suite, b.suite)),
    policy,
    ...(suites && { suites }),
    ...(base && { base }),
    ...(attachments && { attachments }),
    ...(shard && { shard }),
  };
}
