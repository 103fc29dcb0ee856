import { blocks, type ReportedChange } from "../core/gate.js";
import type { RunReport } from "../core/report.js";
import { compareCases, keyOf, type Result, type ResultKey } from "../core/result.js";
import type { Finding, Kind } from "../core/verdict.js";

/** A result with its change. A removed assertion has only the change. */
export interface Row extends ResultKey {
  kind: Kind;
  result: Result | undefined;
  change: ReportedChange | undefined;
  blocks: boolean;
}

export function rowsOf({ results, diff, policy }: RunReport): Row[] {
  const changes = new Map(diff.map((entry) => [keyOf(entry), entry]));
  const row = (subject: Result | ReportedChange, result?: Result, change?: ReportedChange): Row => ({
    suite: subject.suite,
    case: subject.case,
    assertion: subject.assertion,
    kind: subject.kind,
    result,
    change,
    blocks: change !== undefined && blocks(change, policy),
  });
  const present = results.map((result) => row(result, result, changes.get(keyOf(result))));
  const removed = diff.filter(({ change }) => change === "removed").map((entry) => row(entry, undefined, entry));
  return removed.length === 0 ? present : present.concat(removed).sort(compareCases);
}

export function findingLines({ file, line, message, diff = [] }: Finding): string[] {
  const located = file === undefined ? message : `${file}${line === undefined ? "" : `:${line}`}  ${message}`;
  return [located, ...diff.map((each) => `  ${each}`)];
}

/** The new findings where there are some, or else those of a failure. */
export function findingsOf({ result, change }: Row): Finding[] {
  if (change?.findings.length) return change.findings;
  return result?.status === "fail" ? (result.findings ?? []) : [];
}
