// What `metrics` prints.

import { groupBy } from "../../core/basics/text.js";
import { limitText, referenceText, valueText } from "../../core/gate/metric.js";
import type { RunReport } from "../../core/report.js";
import { groupKeyOf } from "../../core/result.js";
import { withVariant } from "../remarks.js";
import { type Row, rowsOf, stateOf } from "../rows.js";
import { type Colour, painter, printable } from "../terminal.js";
import { sparkline } from "../trends.js";

const TITLES = ["Metric", "Now", "Against", "Limit", "Trend", "State"];

function cellsOf(row: Row): string[] {
  const metric = row.result?.metric;
  const figures = metric
    ? [metric.name, valueText(metric), referenceText(metric), limitText(metric), sparkline(metric)]
    : [row.assertion, "", "", "", ""];
  return [...figures, stateOf(row)].map(printable);
}

function colourOf({ result, blocks }: Row): Colour {
  if (result?.status === "unevaluable") return "yellow";
  return blocks || result?.status === "fail" ? "red" : "green";
}

export function formatTrends(report: RunReport, colour: boolean): string {
  const paint = painter(colour);
  const tables = [...groupBy(rowsOf(report), groupKeyOf).values()].map((rows) => {
    const all = [TITLES, ...rows.map(cellsOf)];
    const widths = TITLES.map((_, at) => Math.max(...all.map((cells) => (cells[at] as string).length)));
    const figures = (cells: string[]): string =>
      cells
        .slice(0, -1)
        .map((cell, at) => cell.padEnd(widths[at] as number))
        .join("  ");
    const lines = rows.flatMap((row) => [
      `  ${figures(cellsOf(row))}  ${paint(colourOf(row), stateOf(row))}`,
      ...(row.result?.cause ? [`    ${printable(row.result.message ?? "")}`] : []),
    ]);
    const title = printable(withVariant((rows[0] as Row).suite, rows[0] as Row));
    return [paint("bold", title), paint("dim", `  ${figures(TITLES)}  State`), ...lines].join("\n");
  });
  return `${tables.join("\n\n")}\n`;
}
