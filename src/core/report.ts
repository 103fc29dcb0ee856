import { type ExitCode, exitCodeOf, type Policy, type ReportedChange } from "./gate.js";
import type { Plan } from "./plan.js";
import { compareCases, type Result } from "./result.js";
import type { CaseRun } from "./run.js";
import { compareText } from "./text.js";
import type { Status } from "./verdict.js";

export interface Note {
  suite: string;
  message: string;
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
}

export function resultsOf(runs: readonly CaseRun[]): Result[] {
  return runs.flatMap((run) => run.results).sort(compareCases);
}

export function notesOf(plans: readonly Plan[]): Note[] {
  const notes = plans.flatMap((plan) => plan.notes.map((message) => ({ suite: plan.name, message })));
  return notes.sort((a, b) => compareText(a.suite, b.suite));
}

export function buildReport(parts: Pick<RunReport, "results" | "diff" | "notes" | "policy">): RunReport {
  const { results, diff, notes, policy } = parts;
  const summary = { pass: 0, fail: 0, unevaluable: 0 };
  for (const { status } of results) summary[status]++;
  return { formatVersion: 1, exitCode: exitCodeOf(results, diff, policy), summary, results, diff, notes, policy };
}
