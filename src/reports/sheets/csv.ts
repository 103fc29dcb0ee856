import type { RunReport } from "../../core/report.js";
import { findingLines, findingsOf, messagesOf, type Row, rowsOf, sectionOf } from "../rows.js";
import { type Cell, csvOf } from "./cells.js";

/** The workbook has the same ones. Scripts may go by position, so add at the end. */
export const COLUMNS = {
  suite: (row) => row.suite,
  case: (row) => row.case,
  assertion: (row) => row.assertion,
  kind: (row) => row.kind,
  status: ({ result }) => result?.status ?? "gone",
  score: ({ result }) => result?.score,
  cause: ({ result }) => result?.cause,
  change: ({ change }) => change?.change,
  from: ({ change }) => change?.from,
  weakening: ({ weakening }) => weakening?.change,
  blocks: (row) => (row.blocks ? "yes" : "no"),
  section: sectionOf,
  message: (row) => messagesOf(row).join("\n"),
  reason: ({ result }) => result?.reason,
  findings(row) {
    const pressing = findingsOf(row);
    const findings = pressing.length > 0 ? pressing : (row.result?.findings ?? []);
    return findings.map((finding) => findingLines(finding)[0]).join("\n");
  },
  variant: (row) => row.variant,
} satisfies Record<string, (row: Row) => Cell>;

export function formatCsv(report: RunReport): string {
  const columns = Object.values(COLUMNS);
  return csvOf([Object.keys(COLUMNS), ...rowsOf(report).map((row) => columns.map((cellOf) => cellOf(row)))]);
}
