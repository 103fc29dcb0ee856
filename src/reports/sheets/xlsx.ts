import { groupBy } from "../../core/basics/text.js";
import type { RunReport } from "../../core/report.js";
import { groupKeyText } from "../../core/result.js";
import type { Status } from "../../core/verdict.js";
import { nextStep, reportTone, stepText, verdictLine } from "../next-step.js";
import { remarksOf, remarkText, TOPICS, withVariant } from "../remarks.js";
import { inSections, type Row, rowsOf } from "../rows.js";
import type { Cell } from "./cells.js";
import { COLUMNS } from "./csv.js";
import { type Archive, headerRow, type Sheet, type Style, type StyledCell, workbookOf } from "./workbook.js";

const STYLES: Record<Status, Style> = { pass: "good", fail: "bad", unevaluable: "doubtful" };
const STATUSES = Object.keys(STYLES) as Status[];

const titleOf = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** Down, so that nothing short of everything reads as 1. */
const rounded = (score: number): number => Math.floor(score * 1e4 + 1e-7) / 1e4;

const TALLY = [...STATUSES.map(titleOf), "Blocking"];
const tally = (rows: readonly Row[]): number[] => [
  ...STATUSES.map((status) => rows.filter(({ result }) => result?.status === status).length),
  rows.filter((row) => row.blocks).length,
];

function resultsSheet(rows: readonly Row[]): Sheet {
  const columns: Record<string, (row: Row) => StyledCell> = {
    ...COLUMNS,
    status: (row) => ({ value: COLUMNS.status(row), style: row.result && STYLES[row.result.status] }),
    score: ({ result }) => result?.score && rounded(result.score),
    blocks: (row) => ({ value: COLUMNS.blocks(row), style: row.blocks ? "bad" : undefined }),
  };
  const cells = rows.map((row) => Object.values(columns).map((cellOf) => cellOf(row)));
  return { name: "Results", rows: [Object.keys(columns).map(titleOf), ...cells], hasFilter: true };
}

function summarySheet(report: RunReport, rows: readonly Row[], selection: string): Sheet {
  const { exitCode, summary, base } = report;
  const next = nextStep(report, selection);
  return {
    name: "Summary",
    rows: [
      ["Item", "Value"],
      ["Verdict", { value: verdictLine(report, rows), style: STYLES[reportTone(report)] }],
      ["Exit code", exitCode],
      ...STATUSES.map((status) => [titleOf(status), summary[status]]),
      ...(base ? [["Base", base.ref]] : []),
      ...(next ? [["Next", stepText(next)]] : []),
      ...remarksOf(report).flatMap(({ topic, lines }) =>
        lines.map((line) => [topic === "notes" ? "Note" : TOPICS[topic], remarkText(line)]),
      ),
      [],
      headerRow(["Section", "Assertions"]),
      ...inSections(rows).map((section) => [section.title, section.rows.length]),
      [],
      headerRow(["Suite", "Cases", ...TALLY]),
      ...[...groupBy(rows, (row) => withVariant(row.suite, row))].map(([suite, some]) => [
        suite,
        new Set(some.map((row) => row.case)).size,
        ...tally(some),
      ]),
    ],
  };
}

/** The mean and the lowest. With a result that could not be evaluated, neither is known. */
function scoresOf(rows: readonly Row[]): Cell[] {
  const scores = rows.flatMap(({ result }) => result?.score ?? []);
  if (scores.length === 0 || rows.some(({ result }) => result?.status === "unevaluable")) return [];
  return [scores.reduce((a, b) => a + b) / scores.length, scores.reduce((a, b) => Math.min(a, b))].map(rounded);
}

function criteriaSheet(rows: readonly Row[]): Sheet {
  const groups = groupBy(rows, (row) => `${groupKeyText(row)}\0${row.assertion}\0${row.kind}`);
  const criteria = [...groups.values()].map((some) => {
    const row = some[0] as Row;
    return [withVariant(row.suite, row), row.assertion, row.kind, ...tally(some), ...scoresOf(some)];
  });
  const titles = ["Suite", "Assertion", "Kind", ...TALLY, "Mean score", "Lowest score"];
  return { name: "Criteria", rows: [titles, ...criteria], hasFilter: true };
}

export function formatXlsx(report: RunReport, { selection = "" }: { selection?: string } = {}): Archive {
  const rows = rowsOf(report);
  const pressingFirst = inSections(rows).flatMap((section) => section.rows);
  return workbookOf([resultsSheet(pressingFirst), summarySheet(report, rows, selection), criteriaSheet(rows)]);
}
