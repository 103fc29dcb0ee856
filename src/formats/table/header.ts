// Finds the header among titles and comments. Where two rows could be it, the file is refused.

import { stopAt } from "../decode.js";
import { isBlankRow, isFilled, type Place, type Row, takeLine, takeRow, takeRows, widthOf } from "./rows.js";

export type IsKnownColumn = (name: string) => boolean;

/** The header is looked for among this many rows, so a wrong delimiter does not cost a pass over the file. */
const HEADER_ROWS = 100;

interface TopRow extends Row {
  isComment: boolean;
  known: number;
  next: Place;
}

export interface Header {
  delimiter: string;
  row: TopRow;
  /** The first rows of the file that are not blank, with the header among them. */
  top: TopRow[];
}

function topRows(text: string, start: Place, delimiter: string, isKnownColumn?: IsKnownColumn): TopRow[] {
  const place = { ...start };
  const rows: TopRow[] = [];
  while (place.at < text.length && rows.length < HEADER_ROWS) {
    const { at, line } = place;
    // A lone "#" is the name of a column of row numbers.
    const isComment =
      isKnownColumn !== undefined && (text.startsWith("//", at) || (text[at] === "#" && text[at + 1] !== delimiter));
    // A quote in a comment must not run on into the header.
    const row = isComment
      ? takeRow(takeLine(text, place), { at: 0, line }, { delimiter })
      : takeRow(text, place, { delimiter });
    const known = row.cells.filter((cell) => isFilled(cell) && isKnownColumn?.(cell.trim())).length;
    if (!isBlankRow(row)) rows.push({ ...row, isComment, known, next: { ...place } });
  }
  return rows;
}

function headerAmong(top: TopRow[]): TopRow | undefined {
  const rows = top.filter((row) => !row.isComment);
  const first = rows.find((row) => row.known > 0);
  if (first === undefined || first.cells.filter(isFilled).length > 1) return first;
  // A word alone on its row is a title where the table below starts with a clear header.
  const firstWide = rows.find((row) => row.line > first.line && row.cells.filter(isFilled).length > 1);
  return firstWide !== undefined && firstWide.known > 1 ? firstWide : first;
}

function noHeader(tops: TopRow[][]): never {
  const comment = tops.flat().find((row) => row.isComment && row.known > 0);
  if (comment) {
    stopAt(comment.line, 'the only row with a known column is a comment. If it is the header, remove its "#" or "//".');
  }
  const [top = []] = tops;
  const syntaxError = top.find((row) => !row.isComment && row.syntaxError)?.syntaxError;
  if (syntaxError && tops.every((rows) => rows.some((row) => row.syntaxError?.line === syntaxError.line)))
    stopAt(syntaxError.line, syntaxError.problem);
  const first = top.find((row) => !row.isComment);
  if (!first) stopAt(1, "the file has no header. Start it with a row of column names.");
  const fix = "Start the table with a row of known column names, separated by commas, semicolons or tabs.";
  return stopAt(first.line, `no header was found: no row names a known column. ${fix}`);
}

/** The header under each delimiter that explains it best. With a single column, that is all of them. */
export function findHeaders(text: string, start: Place, delimiters: string[], isKnownColumn?: IsKnownColumn): Header[] {
  const tops = delimiters.map((delimiter) => topRows(text, start, delimiter, isKnownColumn));
  let headers = tops.flatMap((top, index) => {
    // Under the wrong delimiter, a row of only delimiters would look like a name.
    const row = isKnownColumn ? headerAmong(top) : top.find(({ source }) => /[^\s,;]/.test(source));
    return row ? [{ delimiter: delimiters[index] as string, row, top }] : [];
  });
  if (headers.length === 0) noHeader(tops);
  const preferences: ((row: TopRow) => number)[] = [
    (row) => Number(row.cells.length > 1),
    (row) => Number(widthOf(row) > 1),
    (row) => -row.line,
    (row) => Number(row.syntaxError === undefined),
    (row) => row.known,
  ];
  for (const score of preferences) {
    const best = Math.max(...headers.map(({ row }) => score(row)));
    headers = headers.filter(({ row }) => score(row) === best);
  }
  return headers;
}

/** Whether a row above the header could be the real header, with names that are not known. */
function couldBeHeader(row: TopRow, header: TopRow): boolean {
  if (widthOf(row) < widthOf(header)) return false;
  if (row.isComment) return row.known > 0 && header.known < 2;
  if (header.known < 2) return true;
  // "Cases, March" is a sentence, unless the header has such spaces too.
  const isProse = (cells: string[]) => cells.slice(1).every((cell) => cell.startsWith(" "));
  return !isProse(row.cells) || isProse(header.cells);
}

export function checkHeaderIsClear({ row, top }: Header): void {
  const above = top.find((each) => each.line < row.line && couldBeHeader(each, row));
  if (above) {
    const fix = 'If it is the header, give it a known column name. If it is a title, remove it or start it with "#".';
    stopAt(above.line, `this row or line ${row.line} could be the header. ${fix}`);
  }
  const below = top.filter((each) => each.line > row.line && !each.isComment);
  const rival = below.find((each, index) => each.known > (index === 0 ? row.known - 1 : row.known));
  if (rival && row.known > 0) {
    const fix = 'Remove a title or start it with "#", or move a data row that holds column names further down.';
    stopAt(row.line, `this row or line ${rival.line} could be the header. ${fix}`);
  }
}

/** A header of one name shows no delimiter, and may be a title over a table that uses any of them. */
export function checkSingleColumn(text: string, headers: Header[]): void {
  for (const { delimiter, row, top } of headers.slice(1)) {
    const rows = takeRows(text, row.next, { delimiter }, HEADER_ROWS);
    const split = rows.filter((each) => each.cells.length > 1 && each.syntaxError === undefined);
    const named = top.find((each) => each.line > row.line && each.known > 0 && each.cells.length > 1);
    const doubtful = named ?? (split.length * 2 > rows.length ? split[0] : undefined);
    if (doubtful) {
      const fix = `Remove line ${row.line} if it is a title. If there is one column, put its cells in quotes.`;
      stopAt(doubtful.line, `the delimiter is ambiguous: the header has one column, but this row has more. ${fix}`);
    }
  }
}
