// CSV and TSV as spreadsheets and people save them. Cells stay text.
import { isInputError } from "../../core/basics/errors.js";
import { count } from "../../core/basics/text.js";
import { refuseCodeFence, stopAt, withoutByteOrderMark } from "../decode.js";
import { checkHeaderIsClear, checkSingleColumn, findHeaders, type Header } from "./header.js";
import { isFilled, type Row, takeLine, takeRows, widthOf } from "./rows.js";

export interface TableOptions {
  /** Tells the header from titles above it. Without it, the first row that is not blank is the header. */
  isKnownColumn?: (name: string) => boolean;
  /** One character. Without it, a `sep=` line or the header decides. */
  delimiter?: string;
}

export interface Table {
  columns: string[];
  rows: { line: number; cells: string[] }[];
}

const DELIMITERS = [",", ";", "\t"];
const SEP_LINE = /^"?sep=([^"])"?[\s,;]*$/i;

function checkRow(row: Row, header: Row, width: number, most: number): void {
  if (row.syntaxError) stopAt(row.syntaxError.line, row.syntaxError.problem);
  const { length } = row.cells;
  if (length >= width && length <= most) {
    if (length < 2 || row.source !== header.source) return;
    stopAt(row.line, `the header of line ${header.line} is repeated. Remove this row.`);
  }
  const fix =
    length < width
      ? "Add a delimiter for each empty cell, and quote a cell that has a line break."
      : "Quote a cell that holds the delimiter, or remove the extra cell.";
  const names = count(width, "column");
  stopAt(row.line, `the row has ${count(length, "cell")}, but the header on line ${header.line} has ${names}. ${fix}`);
}

/** The positions of the columns, less those that have neither a name of their own nor data. */
function namedColumns(header: Row, rows: Row[]): Map<string, number> {
  const firstUse = new Map<number, number>();
  for (const { line, cells } of rows) {
    for (const [index, cell] of cells.entries()) if (!firstUse.has(index) && isFilled(cell)) firstUse.set(index, line);
  }
  const columns = new Map<string, number>();
  for (const [index, cell] of header.cells.entries()) {
    const name = cell.trim();
    const line = firstUse.get(index);
    if (name !== "" && !columns.has(name)) columns.set(name, index);
    else if (line !== undefined && name !== "") stopAt(header.line, `the column "${name}" appears twice. Rename one.`);
    else if (line !== undefined) {
      const fix = "Name it or remove it, or quote a cell there that holds the delimiter.";
      stopAt(header.line, `column ${index + 1} has no name, but has data on line ${line}. ${fix}`);
    }
  }
  return columns;
}

function tableUnder(text: string, header: Header): Table {
  const { delimiter, row: names } = header;
  if (names.syntaxError) stopAt(names.syntaxError.line, names.syntaxError.problem);
  checkHeaderIsClear(header);
  const width = widthOf(names);
  const isPadded = width > 1 && names.source.split(delimiter, width).every((name, at) => at === 0 || name[0] === " ");
  const rows = takeRows(text, names.next, { delimiter, isPadded });
  // Empty cells past the header are harmless on every row. On some, they can be what a stray delimiter pushed out.
  const length = rows[0]?.cells.length ?? 0;
  const isEven = rows.every((row) => row.cells.length === length && widthOf(row) <= names.cells.length);
  for (const row of rows) checkRow(row, names, width, Math.max(names.cells.length, isEven ? length : 0));
  const columns = namedColumns(names, rows);
  const positions = [...columns.values()];
  return {
    columns: [...columns.keys()],
    rows: rows.map(({ line, cells }) => ({ line, cells: positions.map((index) => cells[index] as string) })),
  };
}

/** Where the header splits in several ways, the rows decide. */
function onlyReading(text: string, headers: Header[], line: number): Table {
  const tables = headers.flatMap((header) => {
    try {
      return [tableUnder(text, header)];
    } catch (error) {
      if (isInputError(error)) return [];
      throw error;
    }
  });
  if (tables.length === 1) return tables[0] as Table;
  const choices = headers.map(({ delimiter }) => JSON.stringify(delimiter)).join(" and ");
  return stopAt(line, `the delimiter is ambiguous: the header has ${choices}. Name it in a first line such as sep=;`);
}

export function readTable(source: string, { isKnownColumn, delimiter }: TableOptions = {}): Table {
  const text = withoutByteOrderMark(source);
  refuseCodeFence(text);
  const secondLine = { at: 0, line: 1 };
  const stated = SEP_LINE.exec(takeLine(text, secondLine))?.[1];
  const given = stated ?? delimiter;
  const start = stated ? secondLine : { at: 0, line: 1 };
  const headers = findHeaders(text, start, given ? [given] : DELIMITERS, isKnownColumn);
  const first = headers[0] as Header;
  if (headers.length === 1) return tableUnder(text, first);
  if (first.row.cells.length > 1) return onlyReading(text, headers, first.row.line);
  checkSingleColumn(text, headers);
  return tableUnder(text, first);
}
