// Splits delimited text into rows. Syntax errors are noted and not thrown, since they do not matter in a title.

export interface Row {
  line: number;
  cells: string[];
  /** The row as it is written, less its line end. */
  source: string;
  syntaxError: { line: number; problem: string } | undefined;
}

export interface Place {
  at: number;
  line: number;
}

export interface Dialect {
  delimiter: string;
  /** Spaces around unquoted cells are layout, not content. */
  isPadded?: boolean;
}

const UNCLOSED = 'a quote is never closed. Close it, and write a quote inside a quoted cell as "".';
const AFTER_QUOTE = 'there is text after a closing quote. Quote the whole cell, and write a quote inside it as "".';

export const isFilled = (cell: string): boolean => cell.trim() !== "";

/** The number of cells up to the last one that holds something. */
export const widthOf = ({ cells }: Row): number => cells.findLastIndex(isFilled) + 1;

const endsLine = (character: string | undefined) => character === "\n" || character === "\r" || character === undefined;

function passLineEnd(text: string, place: Place, at: number): void {
  place.at = at + (text.startsWith("\r\n", at) ? 2 : 1);
  place.line++;
}

/** Takes the line at `place` with no regard to quotes, and moves past it. */
export function takeLine(text: string, place: Place): string {
  let end = place.at;
  while (!endsLine(text[end])) end++;
  const line = text.slice(place.at, end);
  passLineEnd(text, place, end);
  return line;
}

function closingQuote(text: string, opening: number): number {
  let at = text.indexOf('"', opening + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at < 0 ? text.length : at;
}

/** Takes the row at `place`, and moves past it. */
export function takeRow(text: string, place: Place, { delimiter, isPadded }: Dialect): Row {
  const row: Row = { line: place.line, cells: [], source: "", syntaxError: undefined };
  let at = place.at;
  do {
    if (row.cells.length > 0) at++;
    let start = at;
    while ((text[at] === " " || text[at] === "\t") && text[at] !== delimiter) at++;
    const line = place.line;
    let quoted: string | undefined;
    if (text[at] === '"') {
      const end = closingQuote(text, at);
      if (end === text.length) row.syntaxError ??= { line, problem: UNCLOSED };
      quoted = text.slice(at + 1, end).replaceAll('""', '"');
      place.line += quoted.match(/\r\n?|\n/g)?.length ?? 0;
      at = end + 1;
      start = at;
    }
    while (text[at] !== delimiter && !endsLine(text[at])) at++;
    const bare = text.slice(start, at);
    if (quoted !== undefined && isFilled(bare)) row.syntaxError ??= { line, problem: AFTER_QUOTE };
    row.cells.push(quoted ?? (isPadded ? bare.trim() : bare));
  } while (text[at] === delimiter);
  row.source = text.slice(place.at, at);
  passLineEnd(text, place, at);
  return row;
}

export const isBlankRow = (row: Row): boolean => row.syntaxError === undefined && !row.cells.some(isFilled);

/** The rows from `start` on, less the blank ones. */
export function takeRows(text: string, start: Place, dialect: Dialect, most = Number.POSITIVE_INFINITY): Row[] {
  const place = { ...start };
  const rows: Row[] = [];
  while (place.at < text.length && rows.length < most) {
    const row = takeRow(text, place, dialect);
    if (!isBlankRow(row)) rows.push(row);
  }
  return rows;
}
