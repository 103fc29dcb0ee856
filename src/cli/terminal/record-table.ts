// A board as lines that fit a screen: its variants, and below them the cases that are under way.

import { count } from "../../core/basics/text.js";
import { money } from "../../core/cost/prices.js";
import { sum } from "../../core/gate/statistics.js";
import { type TableCell, tableLines, widest, widthOfColumns } from "../../reports/columns.js";
import type { Board, Cell, Column, Sheet } from "./record-board.js";
import { cut, cutName, type Screen, windowAt } from "./screen.js";

/** Names keep this much before a column of figures is dropped. */
const LEAST_NAME = 14;

function costOf(columns: readonly Column[]): string {
  const costs = columns.flatMap(({ cost }) => cost ?? []);
  return costs.length === 0 ? "" : money(sum(costs)) + (columns.some(({ lacksCost }) => lacksCost) ? "+" : "");
}

/** In the order in which they are kept on a narrow screen. One that is empty throughout is left out. */
const FIGURES: Record<string, (column: Column) => string> = {
  Cases: ({ finished, cases }) => `${finished}/${cases}`,
  Pass: ({ passed }) => String(passed),
  Cost: (column) => costOf([column]),
  Errors: ({ failed }) => (failed > 0 ? String(failed) : ""),
  Calls: ({ calls }) => String(calls),
};

const columnsOf = ({ sheets }: Board): Column[] => sheets.flatMap(({ columns }) => columns);

function headline(board: Board): string {
  const columns = columnsOf(board);
  const failed = sum(columns.map((column) => column.failed));
  const parts = [
    `${count(sum(columns.map(({ calls }) => calls)) - failed, "call")} done`,
    failed > 0 && `${failed} failed`,
    costOf(columns) && `spent ${costOf(columns)}`,
    board.running() > 0 && `${board.running()} running`,
  ];
  return parts.filter(Boolean).join(", ");
}

export function variantLines(board: Board, { columns: width, rows, paint }: Screen, focus?: Column): string[] {
  const all = columnsOf(board);
  const size = all.length < rows ? all.length : Math.max(1, rows - 2);
  const first = windowAt(focus ? all.indexOf(focus) : 0, size, all.length);
  const shown = all.slice(first, first + size);
  const nameOf = ({ suite, variant }: Column): string =>
    variant === undefined ? suite : board.sheets.length > 1 ? `${suite} › ${variant}` : variant;
  const hasVariants = all.some(({ variant }) => variant !== undefined);
  const digits = String(all.length).length;
  const numbers = ["#", ...shown.map((_, at) => String(first + at + 1))].map((text) =>
    hasVariants ? `${text.padStart(digits)} ` : "",
  );
  const names = [hasVariants ? "Variant" : "Suite", ...shown.map(nameOf)];
  const figures = Object.entries(FIGURES)
    .map(([title, figure]) => [title, ...shown.map(figure)])
    .filter(([, ...cells]) => cells.some(Boolean));
  const room = (): number => width - widest(numbers) - widthOfColumns(figures.map(widest));
  while (figures.length > 0 && room() < Math.min(LEAST_NAME, widest(names))) figures.pop();
  const nameWidth = Math.min(room(), widest(names));
  const [title = "", ...lines] = tableLines(
    names.map((name, at) => [numbers[at] + cutName(name, nameWidth), ...figures.map((cells) => cells[at] as string)]),
    { least: [widest(numbers) + nameWidth], isRight: (column) => column > 0 },
  );
  const rest = size < all.length ? [paint("dim", cut(`and ${all.length - size} more`, width))] : [];
  return [paint("dim", title), ...lines, ...rest];
}

const LOOKS = { pass: ["pass", "green"], fail: ["FAIL", "red"], unevaluable: ["?", "yellow"] } as const;

function lookOf(cell: Cell | undefined): TableCell {
  if (!cell) return "";
  const { trials, isStarted, answered, outcome } = cell;
  if (!outcome && !isStarted && answered === 0) return { text: "·", colour: "dim" };
  if (!outcome) return { text: trials > 1 ? `… ${answered}/${trials}` : "…", colour: "bold" };
  const [word, colour] = LOOKS[outcome.status];
  return {
    text: trials > 1 && outcome.status !== "unevaluable" ? `${word} ${outcome.passed}/${trials}` : word,
    colour,
  };
}

function caseLines(sheet: Sheet, firstNumber: number, { columns: width, rows, paint }: Screen): string[] {
  const size = sheet.rows.length < rows ? sheet.rows.length : rows - 2;
  const focus = sheet.rows.findIndex(({ isFinished }) => !isFinished);
  const first = windowAt(focus < 0 ? sheet.rows.length : focus, size, sheet.rows.length);
  const shown = sheet.rows.slice(first, first + size);
  // Wide enough for what a cell will say at its end, so that the columns stand still.
  const trials = shown.reduce((most, { cells }) => Math.max(most, ...cells.map((cell) => cell?.trials ?? 1)), 1);
  const least = (trials > 1 ? `pass ${trials}/${trials}` : "pass").length;
  const names = ["Case", ...shown.map(({ id }) => id)];
  const widthsOf = (titles: readonly string[]): number[] => titles.map((title) => Math.max(least, widest([title])));
  const fits = (titles: readonly string[], name: number): boolean =>
    width - widthOfColumns(widthsOf(titles)) >= Math.min(name, widest(names));
  const named = sheet.columns.map(({ variant = "" }) => cutName(variant, width));
  const titles = fits(named, 2 * LEAST_NAME) ? named : named.map((name, at) => name && `#${firstNumber + at}`);
  while (titles.length > 1 && !fits(titles, LEAST_NAME)) titles.pop();
  const widths = widthsOf(titles);
  const nameWidth = Math.min(width - widthOfColumns(widths), widest(names));
  if (nameWidth < 2) return [];
  const [title = "", ...lines] = tableLines(
    [
      [cutName("Case", nameWidth), ...titles],
      ...shown.map(({ id, cells }) => [cutName(id, nameWidth), ...cells.slice(0, titles.length).map(lookOf)]),
    ],
    { least: [nameWidth, ...widths], paint },
  );
  const hidden = [
    size < sheet.rows.length && count(sheet.rows.length - size, "more case"),
    titles.length < named.length && count(named.length - titles.length, "more variant"),
  ].filter(Boolean);
  const rest = hidden.length > 0 ? [paint("dim", cut(`and ${hidden.join(", ")}`, width))] : [];
  return [paint("dim", title), ...lines, ...rest].slice(0, rows);
}

/** A title, a line and a count of the rest. */
const LEAST_ROWS = 3;

/** `progress` has a line for each suite that is under way, with its time left. */
export function boardLines(board: Board, screen: Screen, progress: readonly string[] = []): string[] {
  const top = [headline(board), ...progress]
    .slice(0, screen.rows)
    .map((line) => screen.paint("bold", cut(line, screen.columns)));
  const rows = screen.rows - top.length;
  const sheet = board.sheets.find((each) => each.rows.some(({ isFinished }) => !isFinished)) ?? board.sheets.at(-1);
  if (!sheet || rows < LEAST_ROWS) return top;
  const [focus] = sheet.columns;
  const hasRoomForCases = rows > 2 * LEAST_ROWS;
  const share = hasRoomForCases ? Math.max((rows - 1) >> 1, rows - sheet.rows.length - 2) : rows;
  const variants = variantLines(board, { ...screen, rows: share }, focus);
  if (!hasRoomForCases) return [...top, ...variants];
  const number = columnsOf(board).indexOf(focus as Column) + 1;
  return [...top, ...variants, "", ...caseLines(sheet, number, { ...screen, rows: rows - variants.length - 1 })];
}
