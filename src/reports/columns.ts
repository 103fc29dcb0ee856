// Rows of cells as lines of text whose columns line up in a terminal.
import { sum } from "../core/gate/statistics.js";
import { type Colour, type Paint, widthOf } from "./terminal.js";

export type TableCell = string | { text: string; colour: Colour | undefined };
type Rows = readonly (readonly TableCell[])[];

export interface Layout {
  /** Says whether a column lines up on the right, as figures do. */
  isRight?: (column: number) => boolean;
  /** The least width of each of the first columns. */
  least?: readonly number[];
  paint?: Paint;
}

export const GAP = "  ";

const cellOf = (cell: TableCell): Exclude<TableCell, string> =>
  typeof cell === "string" ? { text: cell, colour: undefined } : cell;

export const widest = (cells: readonly TableCell[]): number =>
  cells.reduce((most, cell) => Math.max(most, widthOf(cellOf(cell).text)), 0);

export const columnWidths = (rows: Rows): number[] =>
  (rows[0] ?? []).map((_, column) => widest(rows.map((row) => row[column] ?? "")));

/** The room that columns of these widths take, with the gap before each. */
export const widthOfColumns = (widths: readonly number[]): number => sum(widths) + GAP.length * widths.length;

export function tableLines(rows: Rows, { isRight, least, paint }: Layout = {}): string[] {
  const widths = columnWidths(rows).map((width, column) => Math.max(width, least?.[column] ?? 0));
  function padded(cell: TableCell, column: number): string {
    const { text, colour } = cellOf(cell);
    const shown = paint && colour ? paint(colour, text) : text;
    const padding = " ".repeat((widths[column] as number) - widthOf(text));
    return isRight?.(column) ? padding + shown : shown + padding;
  }
  return rows.map((row) => row.map(padded).join(GAP).trimEnd());
}
