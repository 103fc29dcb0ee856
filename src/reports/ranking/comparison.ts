// The report of `compare`, in each of its formats.
import type { Comparison, Ranking } from "../../core/gate/ranking.js";
import { columnWidths, GAP, tableLines, widthOfColumns } from "../columns.js";
import { documentOf } from "../html/document.js";
import { html } from "../html/markup.js";
import { rankingCharts } from "../html/ranking.js";
import { formatJson } from "../json.js";
import { code, prose } from "../markdown-text.js";
import { type Paint, painter, printable, widthOf } from "../terminal.js";
import { COLUMNS, caveatsOf, findingOf, footnotesOf, headingOf, nameOf, rankOf } from "./ranking.js";

const WIDTH = 100;

/** At spaces, and inside a word that is longer than a line. No break may put a CI command at the start of one. */
function wrapped(text: string, width = WIDTH): string[] {
  const lines: string[] = [];
  let line = "";
  for (const word of printable(text).split(/(?= )/)) {
    for (const piece of widthOf(word) > width ? word : [word]) {
      if (widthOf(line + piece) <= width) line += piece;
      else {
        lines.push(line);
        line = piece.trimStart();
      }
    }
  }
  return [...lines, line].map(printable);
}

function table(ranking: Ranking, paint: Paint): string[] {
  const rows = [
    ["#", headingOf(ranking), ...Object.keys(COLUMNS)],
    ...ranking.entries.map((entry) => [
      rankOf(entry),
      printable(nameOf(entry)),
      ...Object.values(COLUMNS).map((cellOf) => cellOf(entry)),
    ]),
  ];
  const [rankWidth = 0, , ...figureWidths] = columnWidths(rows);
  const indent = rankWidth + GAP.length;
  // A long name gets lines of its own above its figures. Cut short, it could read like another.
  const isLong = (name = ""): boolean => widthOf(name) > WIDTH - indent - widthOfColumns(figureWidths);
  const aligned = tableLines(
    rows.map((row) => (isLong(row[1]) ? ["", "", ...row.slice(2)] : row)),
    { least: [rankWidth], isRight: (column) => column !== 1 },
  );
  return rows.flatMap(([rank, name = ""], index) => {
    const nameLines = (isLong(name) ? wrapped(name, WIDTH - indent) : []).map(
      (part, at) => (at === 0 ? rank + GAP : "").padStart(indent) + part,
    );
    const lines = [...nameLines, aligned[index] as string];
    return index === 0 ? lines.map((line) => paint("dim", line)) : lines;
  });
}

function pretty(comparison: Comparison, colour?: boolean): string {
  const paint = painter(colour);
  const blocks = comparison.rankings.map((ranking) => [
    ...wrapped(`${ranking.suite}: ${findingOf(ranking)}`).map((line) => paint("bold", line)),
    ...table(ranking, paint),
    ...caveatsOf(ranking)
      .flatMap((text) => wrapped(text))
      .map((line) => paint("yellow", line)),
  ]);
  const footnotes = footnotesOf(comparison).flatMap((text) => wrapped(text));
  return `${[...blocks, footnotes.map((line) => paint("dim", line))].map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

/** A bar ends a cell even in code, unless it has a backslash. One more before that would undo it in some parsers. */
const nameCell = (name: string): string => code(name.replace(/\\(?=\|)/g, "\\ ")).replaceAll("|", "\\|");

function markdown(comparison: Comparison): string {
  const row = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  const blocks = comparison.rankings.flatMap((ranking) => [
    `### ${code(ranking.suite)}`,
    prose(findingOf(ranking)),
    [
      row(["Rank", headingOf(ranking), ...Object.keys(COLUMNS)]),
      row(["--:", "---", ...Object.keys(COLUMNS).map(() => "--:")]),
      ...ranking.entries.map((entry) =>
        row([rankOf(entry), nameCell(nameOf(entry)), ...Object.values(COLUMNS).map((cellOf) => cellOf(entry))]),
      ),
    ].join("\n"),
    ...caveatsOf(ranking).map(prose),
  ]);
  return `${[...blocks, ...footnotesOf(comparison).map(prose)].join("\n\n")}\n`;
}

function page(comparison: Comparison): string {
  const title = comparison.refs?.map(({ ref }) => ref).join(" against ") ?? "Variants";
  const body = html`<header><b>replaygate compare</b></header>
<main><h1>${title}</h1>${rankingCharts(comparison.rankings, footnotesOf(comparison))}</main>`;
  return documentOf(`${title} · replaygate compare`, body);
}

export const COMPARISON_WRITERS: Record<
  "pretty" | "json" | "markdown" | "html",
  (comparison: Comparison, colour?: boolean) => string
> = { pretty, json: formatJson, markdown, html: page };
