// `replaygate run`, for an agent.

import { groupBy } from "../../core/basics/text.js";
import type { RunReport } from "../../core/report.js";
import type { Filters } from "../../core/selection.js";
import { lacksRecording } from "../../core/verdict.js";
import { gateProject } from "../../project/run.js";
import { withSameTrouble } from "../../reports/alerts.js";
import { verdictLine } from "../../reports/next-step.js";
import { remarksOf, remarkText } from "../../reports/remarks.js";
import { findingsOf, lacksVerdict, messagesOf, type Row, rowsOf, sectionOf, stateOf } from "../../reports/rows.js";
import { briefFinding, briefText, firstOf, ONLY_A_PERSON } from "../brief.js";
import type { JobContext } from "./job.js";

function problemOf(alike: readonly Row[]): object {
  const row = alike[0] as Row;
  return {
    suite: row.suite,
    case: row.case,
    variant: row.variant,
    assertions: alike.map(({ assertion }) => assertion),
    state: stateOf(row),
    message: briefText(messagesOf(row).join("; ") || undefined),
    reason: briefText(row.result?.reason),
    ...firstOf("findings", findingsOf(row), 5, briefFinding),
  };
}

function nextOf({ exitCode, diff }: RunReport, undecided: readonly Row[]): string {
  const steps = [
    undecided.some(({ result }) => result && lacksRecording(result)) && "Call record_stale, then run_gate again.",
    exitCode === 1 && `Fix what blocks; list_findings has all the findings of a file. ${ONLY_A_PERSON}`,
  ].filter(Boolean);
  if (steps.length > 0) return steps.join(" ");
  if (exitCode !== 0) return "This is no pass. Fix what could not be evaluated, then call run_gate again.";
  return diff.some(({ change }) => change !== "known")
    ? "Nothing blocks. A person can keep these results with: replaygate run --update-baseline"
    : "Nothing to do.";
}

export async function runGate(filters: Filters, { settings, host, calling }: JobContext): Promise<object> {
  const { report } = await gateProject(settings.path, { ...filters, ...calling }, host);
  const rows = rowsOf(report);
  const undecided = rows.filter((row) => !row.blocks && lacksVerdict(row, report.policy));
  const pressing = new Set([...rows.filter(({ blocks }) => blocks), ...undecided]);
  const others = rows.filter((row) => !pressing.has(row));
  const remarks = remarksOf(report).flatMap(({ lines }) => lines.map(remarkText));
  return {
    exitCode: report.exitCode,
    verdict: verdictLine(report, rows),
    summary: report.summary,
    ...firstOf("problems", withSameTrouble([...pressing]), 15, problemOf),
    notBlocking: Object.fromEntries([...groupBy(others, sectionOf)].map(([section, some]) => [section, some.length])),
    ...firstOf("notes", remarks, 5, briefText),
    next: nextOf(report, undecided),
  };
}
