// What `metrics` prints.

import { groupBy } from "../../core/basics/text.js";
import { limitText, referenceText, valueText } from "../../core/gate/metric.js";
import type { RunReport } from "../../core/report.js";
import { groupKeyText } from "../../core/result.js";
import { type TableCell, tableLines } from "../columns.js";
import { withVariant } from "../remarks.js";
import { type Row, rowsOf, stateOf, toneOf } from "../rows.js";
import { COLOURS, painter, printable } from "../terminal.js";
import { sparkline } from "../trends.js";

const TITLES = ["Metric", "Now", "Against", "Limit", "Trend", "State"];

function cellsOf(row: Row): TableCell[] {
  const metric = row.result?.metric;
  const figures = metric
    ? [metric.name, valueText(metric), referenceText(metric), limitText(metric), sparkline(metric)]
    : [row.assertion, "", "", "", ""];
  return [
    ...figures.map(printable),
    { text: stateOf(row), colour: row.result || row.blocks ? COLOURS[toneOf(row)] : "green" },
  ];
}

export function formatTrends(report: RunReport, colour: boolean): string {
  const paint = painter(colour);
  const tables = [...groupBy(rowsOf(report), groupKeyText).values()].map((rows) => {
    const [titles, ...figures] = tableLines([TITLES, ...rows.map(cellsOf)], { paint });
    const lines = rows.flatMap((row, at) => [
      `  ${figures[at]}`,
      ...(row.result?.cause ? [`    ${printable(row.result.message ?? "")}`] : []),
    ]);
    const title = printable(withVariant((rows[0] as Row).suite, rows[0] as Row));
    return [paint("bold", title), paint("dim", `  ${titles}`), ...lines].join("\n");
  });
  return `${tables.join("\n\n")}\n`;
}
