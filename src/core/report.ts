import type { CaseKey } from "./case-file.js";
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

/** Redacted text for the HTML report to show. */
export interface Attachments {
  /** The source of each pair, with the lines that no test ran. Its mutants are among the findings. */
  sources?: (CaseKey & { file: string; text: string; uncovered: number[] })[];
  /** The output of each case that changed or did not pass. `before` is absent where no earlier one is known. */
  outputs?: (CaseKey & { before?: string; after?: string })[];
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
}

export function resultsOf(runs: readonly CaseRun[]): Result[] {
  return runs.flatMap((run) => run.results).sort(compareCases);
}

export function notesOf(plans: readonly Plan[]): Note[] {
  const notes = plans.flatMap((plan) => plan.notes.map((message) => ({ suite: plan.name, message })));
  return notes.sort((a, b) => compareText(a.suite, b.suite));
}

export function buildReport(parts: Omit<RunReport, "formatVersion" | "exitCode" | "summary">): RunReport {
  const { results, diff, notes, policy, suites, base, attachments } = parts;
  const summary = { pass: 0, fail: 0, unevaluable: 0 };
  for (const { status } of results) summary[status]++;
  return {
    formatVersion: 1,
    exitCode: exitCodeOf(results, diff, policy, base?.weakenings),
    summary,
    results,
    diff,
    notes,
    policy,
    ...(suites && { suites }),
    ...(base && { base }),
    ...(attachments && { attachments }),
  };
}
